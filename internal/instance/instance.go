// Package instance opens a data folder, wires the app's parts together, and starts and stops them.
package instance

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/api"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/environment/local"
	"github.com/paperclip-desktop/paperclip-desktop/internal/gateway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/programs"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/run"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/settings"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/transfer"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
	"github.com/paperclip-desktop/paperclip-desktop/internal/worktree"
)

// shutdownTimeout is how long requests in flight get to finish.
const shutdownTimeout = 2 * time.Second

// Config says which instance to start, and how.
type Config struct {
	DataDir string
	// Port is the board's port on 127.0.0.1. Zero takes any free one.
	Port int
	// NextFreePort moves on from a Port that is taken, rather than failing.
	NextFreePort bool
	// MemoryKeychain holds keys in memory and leaves the OS keychain alone.
	MemoryKeychain bool
	ProviderURLs   map[provider.ID]string
	// Supervisor is the path of paperclip-runnerd.
	Supervisor string
	Policy     run.Policy
	Interface  fs.FS
	Version    string
	Window     bool
}

// Instance is a running app, without its window.
type Instance struct {
	// URL is where the board's interface and API are served.
	URL string

	// undo holds what Close must do, in the order of starting.
	undo []func() error
}

// Start returns once the instance answers. It never waits for the keychain or the network.
func Start(ctx context.Context, config Config) (*Instance, error) {
	started := &Instance{}
	if err := started.start(ctx, config); err != nil {
		return nil, errors.Join(err, started.Close())
	}
	return started, nil
}

// Close stops the runs so that they resume at the next start, and lets go of the data folder.
// It is safe to call twice, but not at once.
func (i *Instance) Close() error {
	var err error
	for _, step := range slices.Backward(i.undo) {
		err = errors.Join(err, step())
	}
	i.undo = nil
	return err
}

func (i *Instance) onClose(step func()) {
	i.undo = append(i.undo, func() error { step(); return nil })
}

func (i *Instance) start(ctx context.Context, config Config) error {
	providers, err := provider.NewClient(config.ProviderURLs)
	if err != nil {
		return err
	}
	lock, err := datadir.Acquire(config.DataDir)
	if err != nil {
		return err
	}
	i.undo = append(i.undo, lock.Release)
	data, err := store.Open(ctx, lock.Dir.Database())
	if err != nil {
		return err
	}
	i.undo = append(i.undo, data.Close)
	// This ends whatever an earlier process left running, so it comes after the lock and before recovery.
	machine, err := local.New(local.Config{Supervisor: config.Supervisor, StateDir: lock.Dir.Supervision()})
	if err != nil {
		return err
	}
	i.onClose(machine.Close)
	finder := programs.NewFinder(lock.Dir.Programs(), func() { data.Events.Publish("", settings.Updated, struct{}{}) })
	i.onClose(finder.Close)
	accounts := &work.Accounts{Store: data, Dir: lock.Dir, Providers: providers, Programs: finder, MemoryOnly: config.MemoryKeychain}
	if err := i.openAccounts(ctx, accounts); err != nil {
		return err
	}
	boardListener, agentsListener, err := i.listen(config)
	if err != nil {
		return err
	}
	i.URL = "http://" + boardListener.Addr().String()

	trials := trial.NewPlayer(i.URL, func(companyID string) { data.Events.Publish(companyID, "trial.updated", struct{}{}) })
	models := gateway.New(providers)
	worktrees := worktree.NewKeeper(data, lock.Dir, finder)
	scheduler := run.NewScheduler(run.Config{
		Store: data, Dir: lock.Dir, Accounts: accounts, Gateway: models, Environment: machine, Programs: finder,
		Origin: "http://" + agentsListener.Addr().String(), Policy: config.Policy, Worktrees: worktrees,
	})
	if err := scheduler.Recover(ctx); err != nil {
		return fmt.Errorf("resume interrupted runs: %w", err)
	}
	transfers := &transfer.Service{Store: data, Dir: lock.Dir, Accounts: accounts}
	transfers.Recover(ctx)
	i.onClose(transfers.Close)
	routes := api.New(api.Config{
		Version: config.Version, Store: data, Dir: lock.Dir, Accounts: accounts, Scheduler: scheduler, Worktrees: worktrees,
		Programs: finder, Trials: trials, Transfers: transfers, Runs: machine, Interface: config.Interface, Window: config.Window,
	})
	i.serve(ctx, routes.Agents(models), agentsListener)
	i.serve(ctx, routes.Board(), boardListener)
	i.background(ctx, scheduler.Run)
	i.background(ctx, func(ctx context.Context) { worktrees.Tidy(ctx, worktree.Scope{}) })
	i.background(ctx, func(ctx context.Context) { work.SweepFiles(ctx, data, lock.Dir) })
	i.onClose(trials.Close)
	return lock.Announce(i.URL)
}

// background runs a job until Close, which waits for it.
func (i *Instance) background(ctx context.Context, job func(context.Context)) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() { job(ctx) })
	i.onClose(func() {
		cancel()
		running.Wait()
	})
}

// openAccounts gives accounts their keychain and the scripted model, and clears up after the last process.
func (i *Instance) openAccounts(ctx context.Context, accounts *work.Accounts) error {
	stored, err := store.Value(ctx, accounts.Store.Read, func(tx *store.Tx) (db.Instance, error) { return tx.GetInstance(ctx) })
	if err != nil {
		return err
	}
	accounts.Keychain = keychain.Memory()
	if !accounts.MemoryOnly {
		accounts.Keychain = keychain.OS(stored.ID)
	}
	i.onClose(accounts.Keychain.Close)
	simulated := newSimulation()
	accounts.Simulation = work.Simulation{Key: secret.New(trial.SampleKey), Client: simulated.client}
	i.undo = append(i.undo, simulated.server.Close)
	if err := errors.Join(accounts.ForgetMemoryKeys(ctx), accounts.SweepLogins(ctx)); err != nil {
		return err
	}
	i.background(ctx, accounts.WatchKeychain)
	i.onClose(accounts.CloseSignIns)
	return nil
}
