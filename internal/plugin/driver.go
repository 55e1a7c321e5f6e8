package plugin

import (
	"context"
	"slices"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/worker"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

const (
	defaultCommandTime = 5 * time.Minute
	// commandAllowance is what a driver gets beyond its command's own limit.
	commandAllowance = 30 * time.Second
)

// driver is for the board. It returns the worker that serves an environment driver for a company.
func (h *Host) driver(ctx context.Context, by actor.Actor, reference, driverKey, companyID string) (*session, pluginsdk.DriverDeclaration, error) {
	var none pluginsdk.DriverDeclaration
	row, err := h.find(ctx, by, reference)
	if err == nil && companyID == "" {
		err = fault.New(fault.Invalid, "The request needs a companyId.")
	}
	if err == nil {
		_, err = h.companyFor(ctx, by, companyID)
	}
	if err != nil {
		return nil, none, err
	}
	live, err := h.ready(ctx, row)
	if err != nil {
		return nil, none, err
	}
	drivers := live.manifest.EnvironmentDrivers
	at := slices.IndexFunc(drivers, func(one pluginsdk.DriverDeclaration) bool { return one.DriverKey == driverKey })
	if at < 0 {
		return nil, none, fault.New(fault.NotFound, "%s has no driver %q.", nameOf(row), text.Clip(driverKey, 100))
	}
	return live, drivers[at], nil
}

// RunCommand is for the board. output gets what the driver streams for this command and no other,
// in order, and nothing once RunCommand has returned. It must not block for long.
func (h *Host) RunCommand(ctx context.Context, by actor.Actor, reference string, request pluginsdk.ExecuteRequest, output func(stream, chunk string)) (result pluginsdk.ExecuteResult, err error) {
	live, _, err := h.driver(ctx, by, reference, request.DriverKey, request.CompanyID)
	if err != nil {
		return result, err
	}
	if request.Config == nil {
		request.Config = pluginsdk.Object{}
	}
	if request.TimeoutMs <= 0 {
		request.TimeoutMs = defaultCommandTime.Milliseconds()
	}
	limit := time.Duration(min(request.TimeoutMs, (24*time.Hour).Milliseconds()))*time.Millisecond + commandAllowance
	err = live.call(ctx, worker.Call{Method: "environmentExecute", Params: request, CompanyID: request.CompanyID, By: by, Timeout: limit, Output: output}, &result)
	return result, err
}

// OpenTerminal is for the board, which must close the terminal.
func (h *Host) OpenTerminal(ctx context.Context, by actor.Actor, reference string, request pluginsdk.TerminalRequest) (*worker.Terminal, error) {
	live, declared, err := h.driver(ctx, by, reference, request.DriverKey, request.CompanyID)
	switch {
	case err != nil:
		return nil, err
	case !declared.SupportsLoginPty && !declared.SupportsSetupTokenLogin:
		return nil, fault.New(fault.Refused, "%s has no login terminal.", declared.DisplayName)
	case !slices.Contains([]string{"claude", "codex", "grok"}, request.LoginCommandKey):
		return nil, fault.New(fault.Invalid, "The program to sign in to must be claude, codex or grok.")
	case request.ProviderLeaseID == "":
		return nil, fault.New(fault.Invalid, "The request needs the providerLeaseId of a machine.")
	}
	request.Command = ""
	terminal, err := live.worker.OpenTerminal(ctx, request)
	return terminal, live.conceal(err)
}
