// Package instance opens a data folder, wires the app's parts together, and starts and stops them.
package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/api"
	"github.com/paperclip-desktop/paperclip-desktop/internal/applog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/backup"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/den"
	"github.com/paperclip-desktop/paperclip-desktop/internal/desktop"
	"github.com/paperclip-desktop/paperclip-desktop/internal/environment/local"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fleet"
	"github.com/paperclip-desktop/paperclip-desktop/internal/gateway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/organisation"
	"github.com/paperclip-desktop/paperclip-desktop/internal/outpost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin"
	"github.com/paperclip-desktop/paperclip-desktop/internal/programs"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/run"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/settings"
	"github.com/paperclip-desktop/paperclip-desktop/internal/storage"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/tool"
	"github.com/paperclip-desktop/paperclip-desktop/internal/transfer"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trim"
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
	// Clock, if set, replaces the wall clock that records, waits, schedules and budgets go by.
	Clock func() time.Time
	// PluginPolicy, if set, replaces the usual one.
	PluginPolicy *plugin.Policy
	// LinkPatience replaces how long a link to another computer may be silent.
	LinkPatience time.Duration
	// SyncInterval and SyncTimeout replace the usual pace of an organisation's syncs and the limit on their requests.
	SyncInterval, SyncTimeout time.Duration
	Interface                 fs.FS
	Version                   string
	// Log gets a file in the data folder while the instance has that. It may be nil.
	Log *applog.Log
	// TraceSQL, if set, is told of each statement that the app runs once its database is open.
	TraceSQL func(statement string, args []any)
	// Desktop is nil unless the app has a window of its own.
	Desktop *desktop.Shell
}

// Instance is a running app, without its window.
type Instance struct {
	// URL is where the board's interface and API are served.
	URL string

	config Config
	dir    datadir.Dir
	// board is the bound port, which outlives each server on it.
	board       *net.TCPListener
	lastRestore *backup.Restore
	quit        context.CancelFunc

	// changing is held while starting, restoring or closing, and guards undo.
	changing sync.Mutex
	// undo holds what Close must do, in the order of starting. A restore does and repeats all
	// but the first lasting steps.
	undo    []func() error
	lasting int
}

// Start returns once the instance answers. It never waits for the keychain or the network.
// Its error is a *Failure.
func Start(ctx context.Context, config Config) (*Instance, error) {
	started := &Instance{config: config}
	if err := started.start(ctx); err != nil {
		return nil, Explain(ctx, config.DataDir, errors.Join(err, started.Close()))
	}
	// Any earlier, the start's own garbage would stay in an idle app.
	trim.Pace()
	return started, nil
}

// Close stops the runs so that they resume at the next start, and lets go of the data folder.
// It is safe to call twice.
func (i *Instance) Close() error {
	i.quit()
	i.changing.Lock()
	defer i.changing.Unlock()
	return i.unwind(0)
}

// unwind undoes all but the first steps.
func (i *Instance) unwind(first int) (err error) {
	for _, step := range slices.Backward(i.undo[first:]) {
		err = errors.Join(err, step())
	}
	i.undo = i.undo[:first]
	return err
}

func (i *Instance) onClose(step func()) {
	i.undo = append(i.undo, func() error { step(); return nil })
}

// start takes what lasts through a restore, and then opens the data.
func (i *Instance) start(starting context.Context) (err error) {
	i.changing.Lock()
	defer i.changing.Unlock()
	ctx, quit := context.WithCancel(context.WithoutCancel(starting))
	i.quit = quit
	defer context.AfterFunc(starting, quit)()
	lock, err := datadir.Acquire(i.config.DataDir)
	if err != nil {
		return err
	}
	i.dir, i.undo = lock.Dir, append(i.undo, lock.Release)
	i.keepLog()
	defer func() { i.logStart(err) }()
	if err := i.bindBoard(); err != nil {
		return err
	}
	i.URL = "http://" + i.board.Addr().String()
	i.lasting = len(i.undo)
	if err := i.open(ctx); err != nil {
		return err
	}
	return lock.Announce(i.URL)
}

// open starts everything that depends on the data. It is called again after each restore.
func (i *Instance) open(ctx context.Context) error {
	config := i.config
	providers, err := provider.NewClient(config.ProviderURLs)
	if err != nil {
		return err
	}
	shelf := backup.Shelf{Dir: i.dir, Version: config.Version}
	data, notices, err := shelf.Open(ctx)
	if err != nil {
		return err
	}
	i.undo = append(i.undo, data.Close)
	if config.Clock != nil {
		data.Now = config.Clock
	}
	data.Trace = config.TraceSQL
	for _, notice := range notices {
		slog.Warn(notice)
	}
	if err := work.Arrive(ctx, data, i.dir); err != nil {
		return err
	}
	// This ends whatever an earlier process left running, so it comes after the lock and before recovery.
	machine, err := local.New(local.Config{Supervisor: config.Supervisor, StateDir: i.dir.Supervision()})
	if err != nil {
		return err
	}
	i.onClose(machine.Close)
	finder := programs.NewFinder(i.dir.Programs(), func() { data.Events.Publish("", settings.Updated, struct{}{}) })
	i.onClose(finder.Close)
	accounts := &work.Accounts{Store: data, Dir: i.dir, Providers: providers, Programs: finder, MemoryOnly: config.MemoryKeychain}
	if err := i.openAccounts(ctx, accounts); err != nil {
		return err
	}
	boardListener, agentsListener, err := i.listen()
	if err != nil {
		return err
	}

	trials := trial.NewPlayer(i.URL, func(companyID string) { data.Events.Publish(companyID, "trial.updated", struct{}{}) })
	models := gateway.New(providers)
	models.Now = data.Now
	worktrees := worktree.NewKeeper(data, i.dir, finder)
	lists := work.NewModelLists(accounts)
	i.onClose(lists.Close)
	plugins, workers, err := i.openPlugins(accounts, boardListener, agentsListener)
	if err != nil {
		return err
	}
	origin := "http://" + agentsListener.Addr().String()
	sites := fleet.New(fleet.Config{
		Store: data, Dir: i.dir, Accounts: accounts, Programs: finder, Plugins: plugins, Local: machine, Supervisor: config.Supervisor,
		Origin: origin, Patience: cmp.Or(config.LinkPatience, outpost.DefaultPatience),
	})
	scheduler := run.NewScheduler(run.Config{
		Store: data, Dir: i.dir, Accounts: accounts, Models: lists, Gateway: models, Sites: sites, Programs: finder,
		Origin: origin, Policy: config.Policy, Worktrees: worktrees, StrayLife: outpost.Afterlife(sites.Patience),
	})
	if err := scheduler.Recover(ctx); err != nil {
		return fmt.Errorf("resume interrupted runs: %w", err)
	}
	transfers := &transfer.Service{Store: data, Dir: i.dir, Accounts: accounts}
	transfers.Recover(ctx)
	i.onClose(transfers.Close)
	backups := &backup.Service{Shelf: shelf, Store: data, Discard: accounts.DiscardKeys, Swap: func(staged *backup.Staged) { i.swap(ctx, staged) }}

	server := den.Client{Transport: providers.Transport(), Timeout: cmp.Or(config.SyncTimeout, den.DefaultTimeout)}
	membership := organisation.New(accounts, server, cmp.Or(config.SyncInterval, organisation.DefaultInterval))

	routes := api.New(api.Config{
		Models: lists, Organisation: membership, Plugins: plugins, Workers: workers, Fleet: sites,
		Backups: backups, LastRestore: cmp.Or(i.lastRestore, shelf.LastRestore()),
		Version: config.Version, Store: data, Dir: i.dir, Accounts: accounts, Scheduler: scheduler, Worktrees: worktrees,
		Programs: finder, Trials: trials, Transfers: transfers, Runs: machine, Interface: config.Interface, Desktop: config.Desktop,
		Doctor: newDoctor(config, accounts, i.URL), ToolLimit: tool.LimitFrom(os.LookupEnv),
	})
	plugins.Conform = routes.Conform
	if err := plugins.Start(ctx); err != nil {
		return fmt.Errorf("start the plugins: %w", err)
	}
	tools := tool.NewServer(tool.Config{
		Version: config.Version, Store: data, Dir: i.dir, API: routes, Limit: routes.ToolLimit,
		Authenticate: scheduler.AuthenticateTools, ScratchDir: scheduler.ScratchDir, ReadRemote: scheduler.ReadRemote, Sources: []tool.Source{plugins.NativeTools},
	})
	if config.Desktop != nil {
		i.onClose(config.Desktop.Attach(ctx, i.URL, data))
	}
	// This stops after the servers, because it can be waiting behind an upload that only they can end.
	i.background(ctx, backups.Run)
	i.serve(ctx, routes.Agents(models, tools), agentsListener)
	i.serve(ctx, routes.Board(), boardListener)
	i.background(ctx, sites.Run)
	i.background(ctx, scheduler.Run)
	i.background(ctx, membership.Run)
	i.background(ctx, func(ctx context.Context) { worktrees.Tidy(ctx, worktree.Scope{}) })
	i.background(ctx, func(ctx context.Context) { work.SweepFiles(ctx, data, i.dir) })
	i.background(ctx, func(ctx context.Context) { storage.PruneDaily(ctx, data, i.dir) })
	i.onClose(trials.Close)
	return nil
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
	if err := errors.Join(accounts.ForgetMemoryKeys(ctx), accounts.SweepLogins(ctx, backup.Shelf{Dir: i.dir}.RetainedLogins())); err != nil {
		return err
	}
	i.background(ctx, accounts.WatchKeychain)
	i.onClose(accounts.CloseSignIns)
	return nil
}
