package plugin

import (
	"context"
	"slices"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/worker"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

const (
	defaultCommandTime = 5 * time.Minute
	longestCommand     = 24 * time.Hour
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

// savedConfig returns an environment's config for its own driver. For any other it returns nil.
func (s *session) savedConfig(ctx context.Context, declared pluginsdk.DriverDeclaration, environmentID string) (pluginsdk.Object, error) {
	place, err := store.Value(ctx, s.host.Store.Read, func(tx *store.Tx) (*db.Environment, error) { return store.Maybe(tx.GetEnvironment(ctx, environmentID)) })
	if err != nil || place == nil || !site.HasMachines(*place) {
		return nil, err
	}
	if offer, _ := s.host.offerFor(ctx, *place); offer.row.ID != s.row.ID || offer.DriverKey != declared.DriverKey {
		return nil, nil
	}
	config, _, err := s.reveal(ctx, *place, declared.ConfigSchema)
	return pluginsdk.Object(config), err
}

// RunCommand is for the board. output gets what the driver streams for this command and no other,
// in order, and nothing once RunCommand has returned. It must not block for long.
func (h *Host) RunCommand(ctx context.Context, by actor.Actor, reference string, request pluginsdk.ExecuteRequest, output func(stream, chunk string)) (result pluginsdk.ExecuteResult, err error) {
	live, declared, err := h.driver(ctx, by, reference, request.DriverKey, request.CompanyID)
	if err == nil && len(request.Config) == 0 {
		request.Config, err = live.savedConfig(ctx, declared, request.EnvironmentID)
	}
	if err != nil {
		return result, err
	}
	if request.Config == nil {
		request.Config = pluginsdk.Object{}
	}
	if request.TimeoutMs <= 0 {
		request.TimeoutMs = defaultCommandTime.Milliseconds()
	}
	limit := time.Duration(min(request.TimeoutMs, longestCommand.Milliseconds()))*time.Millisecond + commandAllowance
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
	if request.Config, err = live.savedConfig(ctx, declared, request.EnvironmentID); err != nil {
		return nil, err
	}
	terminal, err := live.worker.OpenTerminal(ctx, request)
	return terminal, live.conceal(err)
}
