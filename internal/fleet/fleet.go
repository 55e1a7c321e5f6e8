// Package fleet reaches the places where agents run. It gives a run its site in any kind of
// environment, tests environments, and sees that no machine is left running.
package fleet

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/environment/local"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin"
	"github.com/paperclip-desktop/paperclip-desktop/internal/programs"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// Config is what a Fleet works with.
type Config struct {
	Store    *store.Store
	Dir      datadir.Dir
	Accounts *work.Accounts
	Programs *programs.Finder
	Plugins  *plugin.Host
	// Local starts processes on this computer, under the supervisor at the path Supervisor.
	Local      *local.Environment
	Supervisor string
	// Origin is the address of the runs' own listener.
	Origin string
	// Patience is how long a link to another computer may be silent.
	Patience time.Duration
}

// Fleet is safe for concurrent use.
type Fleet struct {
	Config
	// editing lets one environment be added or changed at a time, and sweeping one sweep run.
	editing, sweeping sync.Mutex
	due               chan struct{}
	// sandboxWorks says that the latest probe of the sandbox on this computer passed.
	sandboxWorks atomic.Bool
	// orders holds, by the lease's id, each *order whose run has not taken its machine.
	orders sync.Map
}

// New starts nothing.
func New(config Config) *Fleet { return &Fleet{Config: config, due: make(chan struct{}, 1)} }

// target is an environment that is about to be used, saved or not.
type target struct {
	db.Environment
	// companyID is where a pasted secret is kept, and for whom a plugin is called.
	companyID string
	// key is its SSH key, or empty.
	key secret.Value
}

// kind is one way of providing environments. Its errors are faults for the user. One that may pass
// by itself has the code environment.CodeUnreachable.
type kind interface {
	// prepare checks a target's config and puts it in the form that is stored, moving any SSH key
	// to its key. With keep, it stores other pasted secrets and leaves references to them.
	prepare(ctx context.Context, by actor.Actor, t *target, keep bool) error
	// probe leaves nothing behind that costs money.
	probe(ctx context.Context, t target) (Probe, error)
	// open may change the lease's machine, and records that at once with Fleet.noteMachine.
	open(ctx context.Context, t target, lease *db.EnvironmentLease, request site.Request) (site.Site, error)
	// release stops a lease's machine so that it can be resumed, or with destroy deletes it. It is
	// also called for a lease whose machine was never named, and must then look for one.
	release(ctx context.Context, t target, lease db.EnvironmentLease, destroy bool) error
}

func (f *Fleet) kindOf(row db.Environment) (kind, error) {
	switch {
	case row.Driver == site.Local:
		return plainKind{f}, nil
	case site.IsSandboxedHere(row):
		return sandboxKind{f}, nil
	case row.Driver == site.SSH:
		return sshKind{f}, nil
	case site.HasMachines(row):
		return pluggedKind{f}, nil
	}
	return nil, fault.New(fault.Refused, "There is no driver %q.", row.Driver)
}

// targetOf reads a stored environment's key.
func (f *Fleet) targetOf(ctx context.Context, row db.Environment, companyID string) (t target, err error) {
	t = target{Environment: row, companyID: companyID}
	if row.KeyID == nil {
		return t, nil
	}
	t.key, err = f.Accounts.Item(ctx, "The key of “"+row.Name+"”", row.KeyID, row.KeyStore)
	if errors.Is(err, keychain.ErrNotFound) {
		err = fault.New(fault.Refused, "The key of “%s” is no longer in the keychain. Paste it again.", row.Name)
	}
	return t, err
}

// Probe is what a test of an environment found.
type Probe struct {
	OK      bool          `json:"ok"`
	Driver  string        `json:"driver"`
	Summary string        `json:"summary"`
	Details column.Object `json:"details" doc:"For a failure, code and the rest say what would put it right."`
}

// Open implements site.Opener.
func (f *Fleet) Open(ctx context.Context, request *site.Request) (site.Site, error) {
	serving, err := f.kindOf(request.Environment)
	if err != nil {
		return nil, err
	}
	t, err := f.targetOf(ctx, request.Environment, request.Run.CompanyID)
	if err != nil {
		return nil, err
	}
	return serving.open(ctx, t, &request.Lease, *request)
}

// noteMachine records what is known of a lease's machine, even if its run is being stopped.
func (f *Fleet) noteMachine(ctx context.Context, lease *db.EnvironmentLease) error {
	ctx = context.WithoutCancel(ctx)
	return f.Store.Write(ctx, func(tx *store.Tx) error { return site.SaveLease(ctx, tx, lease) })
}
