// Package plugin hosts plugins: it installs them, keeps a worker running for each that is enabled,
// and carries calls, events and jobs to it.
package plugin

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/service"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/source"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/worker"
	"github.com/paperclip-desktop/paperclip-desktop/internal/programs"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// The statuses of a plugin.
const (
	Installed      = "installed"
	Ready          = "ready"
	Disabled       = "disabled"
	Parked         = "error"
	UpgradePending = "upgrade_pending"
	Uninstalled    = "uninstalled"
)

// The live events, whose payload has the plugin's id.
const (
	eventUpdated = "plugin.updated"
	eventLogged  = "plugin.logged"
)

// Policy says how patient the host is. Tests shorten it.
type Policy struct {
	worker.Limits
	// Restarts holds the wait before each restart in a row. After the last, the plugin is parked.
	Restarts []time.Duration
	// Steady is how long a worker must last for its end to count as the first in a row.
	Steady time.Duration
	// Job is how long one may run.
	Job time.Duration
}

// DefaultPolicy parks a plugin that has failed for about half a minute.
func DefaultPolicy() Policy {
	return Policy{
		Limits:   worker.DefaultLimits(),
		Restarts: []time.Duration{time.Second, 2 * time.Second, 4 * time.Second, 8 * time.Second, 16 * time.Second},
		Steady:   10 * time.Minute, Job: 5 * time.Minute,
	}
}

// Config is what a Host works with.
type Config struct {
	service.Shared
	Dir         datadir.Dir
	Environment environment.Environment
	Programs    *programs.Finder
	Policy      Policy
	Version     string
	// Examples is a folder of plugins that came with the app. It need not exist.
	Examples string
	// Getenv reads the app's own variables.
	Getenv func(string) string
}

// Host is safe for concurrent use.
type Host struct {
	Config
	reader source.Reader
	// life ends at Close, which waits for working.
	life    context.Context
	end     context.CancelFunc
	working sync.WaitGroup
	// jobSlots bounds the jobs that run at once.
	jobSlots chan struct{}
	news     *news

	mu    sync.Mutex
	slots map[string]*slot
}

// slot is all that the host holds for one plugin key while the app runs.
type slot struct {
	// changing is held through each change to the plugin or its configs.
	changing sync.Mutex
	log      *logbook
	// runner is guarded by the host's mu. It is nil unless the plugin has been started.
	runner *runner
}

// New starts nothing.
func New(config Config) *Host {
	const jobsAtOnce = 10
	h := &Host{Config: config, slots: map[string]*slot{}, jobSlots: make(chan struct{}, jobsAtOnce)}
	h.reader = source.Reader{Programs: config.Programs, Environment: config.Environment, Patience: config.Policy.Start}
	h.life, h.end = context.WithCancel(context.Background())
	h.news = newNews(h)
	return h
}

// Start sets the enabled plugins going, and waits for none of them.
func (h *Host) Start(ctx context.Context) error {
	var all []db.Plugin
	err := h.Store.Read(ctx, func(tx *store.Tx) (err error) {
		if all, err = tx.ListPlugins(ctx); err != nil {
			return err
		}
		return h.applyTracing(ctx, tx)
	})
	if err == nil && len(all) > 0 {
		err = h.Store.Write(ctx, func(tx *store.Tx) error {
			return tx.CancelRunningPluginJobs(ctx, db.CancelRunningPluginJobsParams{Error: new("The app quit during this run."), FinishedAt: &tx.Now})
		})
	}
	if err != nil {
		return err
	}
	// The list is made now, so that it holds no folder of an install that begins later.
	folders, _ := os.ReadDir(h.Dir.Plugins())
	h.spawn(func() { h.sweep(folders, all) })
	stopObserving := h.Store.Events.Observe(h.news.observe)
	h.spawn(func() { h.news.run(stopObserving) })
	for _, row := range all {
		if row.Status == Ready || row.Status == Installed {
			h.launch(row, true)
		}
	}
	return nil
}

// Close stops every worker, and returns when none is left.
func (h *Host) Close() {
	h.mu.Lock()
	h.end()
	h.mu.Unlock()
	h.working.Wait()
}

// spawn runs work that Close waits for. It reports false, and runs nothing, once the host has closed.
func (h *Host) spawn(work func()) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.life.Err() != nil {
		return false
	}
	h.working.Go(work)
	return true
}

func (h *Host) slot(key string) *slot {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.slots[key] == nil {
		h.slots[key] = &slot{log: &logbook{announce: func() { h.Store.Events.Publish("", eventLogged, about{PluginKey: key}) }}}
	}
	return h.slots[key]
}

func (h *Host) runnerOf(key string) *runner {
	h.mu.Lock()
	defer h.mu.Unlock()
	if found := h.slots[key]; found != nil {
		return found.runner
	}
	return nil
}

// sessions returns the workers that are running, in no order.
func (h *Host) sessions() (live []*session) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, one := range h.slots {
		if one.runner != nil {
			if current := one.runner.current.Load(); current != nil {
				live = append(live, current)
			}
		}
	}
	return live
}

type about struct {
	PluginKey string `json:"pluginKey"`
}

func (h *Host) announce(key string) { h.Store.Events.Publish("", eventUpdated, about{PluginKey: key}) }

// sweep removes what an install left when it was cut short. A folder that the app did not name is the user's.
func (h *Host) sweep(folders []os.DirEntry, all []db.Plugin) {
	for _, folder := range folders {
		inUse := slices.ContainsFunc(all, func(row db.Plugin) bool { return row.Folder == folder.Name() })
		if !inUse && uuid.Validate(folder.Name()) == nil {
			h.removeFolder(folder.Name())
		}
	}
}

func (h *Host) removeFolder(name string) {
	if !filepath.IsLocal(name) || name == "." {
		return
	}
	if err := os.RemoveAll(filepath.Join(h.Dir.Plugins(), name)); err != nil && !errors.Is(err, os.ErrNotExist) {
		slog.Warn("a plugin's folder stays on disk", "error", err)
	}
}
