package fleet

import (
	"cmp"
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// pluggedBase is the app's folder on a plugin's machine, under the user's home.
const pluggedBase = ".paperclip-desktop"

// Until a lease's machine has a name, its metadata says under orderKey how far the order for it got.
const (
	orderKey     = "paperclipOrder"
	orderSent    = "sent"
	orderRefused = "refused"
)

// order is a machine that is being made. The protocol cannot call one off.
type order struct {
	// done is closed once the rest is set.
	done    chan struct{}
	machine pluginsdk.Lease
	err     error
}

func (k pluggedKind) open(ctx context.Context, t target, lease *db.EnvironmentLease, request site.Request) (site.Site, error) {
	driver, err := k.Plugins.Driver(ctx, t.Environment, t.companyID)
	if err != nil {
		return nil, err
	}
	var machine pluginsdk.Lease
	if lease.ProviderLeaseID != nil {
		request.Notice("Starting the machine that was kept…")
		if machine, err = driver.Resume(ctx, lease.ID, machineOf(*lease)); err != nil {
			return nil, err
		}
		if machine.ProviderLeaseID == "" {
			request.Notice("That machine has gone.")
		}
	}
	if machine.ProviderLeaseID == "" {
		request.Notice("Asking " + driver.DisplayName + " for a machine…")
		if machine, err = k.acquire(ctx, driver, lease, request.Run); err != nil {
			return nil, err
		}
	}
	lease.ProviderLeaseID, lease.Metadata, lease.ExpiresAt = &machine.ProviderLeaseID, column.Object(machine.Metadata), nil
	if machine.ExpiresAt != nil {
		lease.ExpiresAt = new(column.At(*machine.ExpiresAt))
	}
	if err := k.noteMachine(ctx, lease); err != nil {
		return nil, err
	}
	return k.openRemote(ctx, request, plugin.Machine{Driver: driver, Lease: machine}, pluggedBase, func() {})
}

func machineOf(lease db.EnvironmentLease) pluginsdk.Lease {
	if lease.ProviderLeaseID == nil {
		return pluginsdk.Lease{}
	}
	return pluginsdk.Lease{ProviderLeaseID: *lease.ProviderLeaseID, Metadata: pluginsdk.Object(lease.Metadata)}
}

// acquire returns as soon as the run is stopped. The order is then left for release.
func (k pluggedKind) acquire(ctx context.Context, driver *plugin.Driver, lease *db.EnvironmentLease, run db.Run) (pluginsdk.Lease, error) {
	lease.ProviderLeaseID, lease.Metadata, lease.ExpiresAt = nil, column.Object{orderKey: orderSent}, nil
	if err := k.noteMachine(ctx, lease); err != nil {
		return pluginsdk.Lease{}, err
	}
	placed := &order{done: make(chan struct{})}
	k.orders.Store(lease.ID, placed)
	request := pluginsdk.AcquireRequest{LeaseID: lease.ID, RunID: run.ID, AgentID: run.AgentID}
	// The call ends with the plugin's worker at the latest.
	go func() {
		placed.machine, placed.err = driver.Acquire(context.WithoutCancel(ctx), request, optional.Value(run.IssueID))
		close(placed.done)
		k.SweepSoon()
	}()
	select {
	case <-ctx.Done():
		return pluginsdk.Lease{}, ctx.Err()
	case <-placed.done:
	}
	k.orders.Delete(lease.ID)
	if placed.err != nil && fault.KindOf(placed.err) == fault.Refused {
		lease.Metadata = column.Object{orderKey: orderRefused}
		return pluginsdk.Lease{}, cmp.Or(k.noteMachine(ctx, lease), placed.err)
	}
	return placed.machine, placed.err
}

func (k pluggedKind) release(ctx context.Context, t target, lease db.EnvironmentLease, destroy bool) error {
	if lease.ProviderLeaseID == nil && lease.Metadata[orderKey] == nil {
		return nil
	}
	machine := machineOf(lease)
	found, _ := k.orders.Load(lease.ID)
	if placed, left := found.(*order); left {
		select {
		case <-placed.done:
			machine = placed.machine
		default:
			return fault.New(fault.Unavailable, "Its machine is still being made, and will be deleted when it is ready.")
		}
	}
	driver, err := k.Plugins.Driver(ctx, t.Environment, t.companyID)
	if err != nil {
		return err
	}
	if !destroy {
		return driver.Keep(ctx, lease.ID, machine)
	}
	err = driver.Destroy(ctx, lease.ID, machine)
	// A provider that refuses both to make a machine and to look for one, as it does a wrong key, has none.
	if err == nil || (lease.Metadata[orderKey] == orderRefused && fault.KindOf(err) == fault.Refused) {
		k.orders.Delete(lease.ID)
		return nil
	}
	return err
}
