package plugin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/worker"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// Driver is a plugin's environment driver with one environment's config. It lasts no longer than
// the plugin's worker. Its errors are faults.
type Driver struct {
	pluginsdk.DriverDeclaration
	live  *session
	place db.Environment
	// base holds the values of the secrets, and pasted the paths of those that are not stored.
	base   pluginsdk.DriverRequest
	pasted []string
}

// Driver returns the one that serves an environment, saved or not, for a company.
func (h *Host) Driver(ctx context.Context, place db.Environment, companyID string) (*Driver, error) {
	offer, err := h.offerFor(ctx, place)
	switch {
	case err != nil:
		return nil, err
	case offer.row.ID == "":
		return nil, fault.New(fault.Refused, "The plugin %s is not installed. Install it in Plugins.", nameOf(offer.row))
	case offer.Obstacle != nil:
		return nil, offer.Obstacle
	}
	d := &Driver{DriverDeclaration: offer.DriverDeclaration, place: place}
	if d.live, err = h.worker(ctx, offer.row); err != nil {
		return nil, asFault(err)
	}
	if err := d.live.requireChannel(); err != nil {
		return nil, err
	}
	config, pasted, err := d.live.reveal(ctx, place, d.ConfigSchema)
	d.base, d.pasted = pluginsdk.DriverRequest{DriverKey: d.DriverKey, CompanyID: companyID, EnvironmentID: place.ID, Config: pluginsdk.Object(config)}, pasted
	return d, err
}

func (d *Driver) explain(err error) error {
	coded, ok := errors.AsType[*pluginrpc.Error](err)
	if !ok {
		return err
	}
	said := text.Sentence(text.Line(coded.Message, 1000))
	switch coded.Code {
	case pluginrpc.CodeUnreachable, pluginrpc.CodeTimeout:
		return fault.New(fault.Unavailable, "%s", said).WithCode(environment.CodeUnreachable)
	case pluginrpc.CodeWorkerUnavailable:
		return fault.New(fault.Unavailable, "%s", said)
	default:
		return fault.New(fault.Refused, "%s", said)
	}
}

// patience is how long the driver may take over one step.
func (d *Driver) patience() time.Duration {
	if ms, _ := d.base.Config["timeoutMs"].(float64); ms >= 1 {
		return time.Duration(min(ms, float64(longestCommand.Milliseconds()))) * time.Millisecond
	}
	return defaultCommandTime
}

func (d *Driver) call(ctx context.Context, method string, params, result any) error {
	return d.explain(d.live.call(ctx, worker.Call{
		Method: method, Params: params, CompanyID: d.base.CompanyID, Timeout: d.patience() + commandAllowance,
		// The result repeats what is streamed.
		Output: func(string, string) {},
	}, result))
}

// Probe asks the plugin whether the config works.
func (d *Driver) Probe(ctx context.Context) (probe pluginsdk.Probe, err error) {
	err = d.call(ctx, "environmentProbe", d.base, &probe)
	probe.Summary = text.Line(d.live.Redact(probe.Summary), 1000)
	return probe, err
}

// Acquire has a machine made. It fills in the request's base.
func (d *Driver) Acquire(ctx context.Context, request pluginsdk.AcquireRequest, issueID string) (lease pluginsdk.Lease, err error) {
	request.DriverRequest = d.base
	request.IssueID = issueID
	if err = d.call(ctx, "environmentAcquireLease", request, &lease); err == nil && lease.ProviderLeaseID == "" {
		err = fault.New(fault.Refused, "%s did not name the machine that it made.", d.DisplayName)
	}
	return d.screened(lease), err
}

// screened drops metadata that holds a secret, since leases are stored and shown.
func (d *Driver) screened(lease pluginsdk.Lease) pluginsdk.Lease {
	maps.DeleteFunc(lease.Metadata, func(_ string, value any) bool {
		encoded, _ := json.Marshal(value) // It was decoded from JSON.
		return d.live.Redact(string(encoded)) != string(encoded)
	})
	return lease
}

func (d *Driver) naming(leaseID string, lease pluginsdk.Lease) pluginsdk.LeaseRequest {
	return pluginsdk.LeaseRequest{DriverRequest: d.base, LeaseID: leaseID, ProviderLeaseID: lease.ProviderLeaseID, LeaseMetadata: lease.Metadata}
}

// Resume starts a machine that was kept. It returns the zero lease if that has gone.
func (d *Driver) Resume(ctx context.Context, leaseID string, kept pluginsdk.Lease) (lease pluginsdk.Lease, err error) {
	if !d.live.worker.Supports("environmentResumeLease") {
		return lease, d.Destroy(ctx, leaseID, kept)
	}
	err = d.call(ctx, "environmentResumeLease", d.naming(leaseID, kept), &lease)
	return d.screened(lease), err
}

// Keep stops a machine so that it can be resumed.
func (d *Driver) Keep(ctx context.Context, leaseID string, lease pluginsdk.Lease) error {
	request := d.naming(leaseID, lease)
	// Drivers delete what is released unless this is set.
	request.Config = maps.Clone(request.Config)
	request.Config["reuseLease"] = true
	return d.call(ctx, "environmentReleaseLease", request, nil)
}

// Destroy deletes a machine. Given no ProviderLeaseID, the driver looks for one by leaseID.
func (d *Driver) Destroy(ctx context.Context, leaseID string, lease pluginsdk.Lease) error {
	method := "environmentDestroyLease"
	if !d.live.worker.Supports(method) {
		method = "environmentReleaseLease"
	}
	return d.call(ctx, method, d.naming(leaseID, lease), nil)
}

// Machine is a leased one. It implements outpost.Machine.
type Machine struct {
	*Driver
	Lease pluginsdk.Lease
}

// Run returns a script's standard output.
func (m Machine) Run(ctx context.Context, script, stdin string) (string, error) {
	var result pluginsdk.ExecuteResult
	err := m.call(ctx, "environmentExecute", pluginsdk.ExecuteRequest{
		DriverRequest: m.base, Lease: m.Lease, Command: "sh", Args: []string{"-c", script}, Stdin: stdin, TimeoutMs: m.patience().Milliseconds(),
	}, &result)
	switch {
	case err != nil:
		return "", err
	case result.TimedOut || result.ExitCode == nil:
		return "", fault.New(fault.Unavailable, "A command on the machine did not finish.").WithCode(environment.CodeUnreachable)
	case *result.ExitCode != 0:
		said := text.Line(m.live.Redact(cmp.Or(result.Stderr, result.Stdout)), 500)
		return "", fault.New(fault.Refused, "A command on the machine exited with code %d. %s", *result.ExitCode, text.Sentence(cmp.Or(said, "It printed nothing")))
	}
	return result.Stdout, nil
}

// Open starts a script, and returns its standard input and output.
func (m Machine) Open(ctx context.Context, script string) (io.ReadWriteCloser, error) {
	channel, err := m.live.worker.OpenChannel(ctx, pluginsdk.ChannelRequest{
		DriverKey: m.DriverKey, CompanyID: m.base.CompanyID, EnvironmentID: m.base.EnvironmentID, ProviderLeaseID: m.Lease.ProviderLeaseID,
		Command: []string{"sh", "-c", script}, Config: m.base.Config,
	})
	if err != nil {
		return nil, m.explain(m.live.conceal(err))
	}
	return channel, nil
}
