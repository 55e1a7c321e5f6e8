package plugin

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/worker"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// quitPatience is how long a worker has to shut down when the app quits.
const quitPatience = time.Second

var errQuitting = fault.New(fault.Unavailable, "The app is quitting.")

// runner keeps one plugin's worker going, until it is stopped or the plugin is parked.
type runner struct {
	host *Host
	log  *logbook
	// row is as of the launch.
	row  db.Plugin
	stop context.CancelFunc
	// settled is closed once the first start has worked or failed, and done once the runner has ended.
	settled, done chan struct{}
	// failure is why the first start failed, for a launch that is not patient. It is set before settled is closed.
	failure error
	// current is nil while there is no worker to call.
	current atomic.Pointer[session]

	mu      sync.Mutex
	history WorkerState
}

// WorkerState is how a plugin's process is doing.
type WorkerState struct {
	Status             string       `json:"status" enum:"starting,running,backoff,stopped"`
	PID                *int         `json:"pid"`
	StartedAt          *column.Time `json:"startedAt"`
	ConsecutiveCrashes int          `json:"consecutiveCrashes"`
	TotalCrashes       int          `json:"totalCrashes"`
	LastCrash          *string      `json:"lastCrash"`
	LastCrashAt        *column.Time `json:"lastCrashAt"`
	NextRestartAt      *column.Time `json:"nextRestartAt"`
}

func (r *runner) state() WorkerState {
	if r == nil {
		return WorkerState{Status: "stopped"}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.history
}

func (r *runner) note(change func(*WorkerState)) {
	r.mu.Lock()
	change(&r.history)
	r.mu.Unlock()
	r.host.announce(r.row.PluginKey)
}

// noteCrash takes no restart for a plugin that is parked.
func (r *runner) noteCrash(why string, inARow int, restart *column.Time) {
	r.note(func(state *WorkerState) {
		*state = WorkerState{
			Status: "stopped", ConsecutiveCrashes: inARow, TotalCrashes: state.TotalCrashes + 1,
			LastCrash: &why, LastCrashAt: new(column.At(time.Now())), NextRestartAt: restart,
		}
		if restart != nil {
			state.Status = "backoff"
		}
	})
}

// launch starts a plugin that is not running. Unless it is to be patient, a first start that fails
// parks the plugin at once, since someone is waiting to hear.
func (h *Host) launch(row db.Plugin, patient bool) *runner {
	place := h.slot(row.PluginKey)
	ctx, stop := context.WithCancel(h.life)
	r := &runner{host: h, log: place.log, row: row, stop: stop, settled: make(chan struct{}), done: make(chan struct{}), history: WorkerState{Status: "starting"}}
	h.mu.Lock()
	place.runner = r
	h.mu.Unlock()
	if !h.spawn(func() { r.supervise(ctx, patient) }) {
		r.failure = errQuitting
		close(r.settled)
		close(r.done)
	}
	return r
}

// halt returns once a plugin has no worker. The caller holds its slot's changing.
func (h *Host) halt(key string) {
	if r := h.runnerOf(key); r != nil {
		r.stop()
		<-r.done
	}
}

func (r *runner) supervise(ctx context.Context, patient bool) {
	settle := sync.OnceFunc(func() { close(r.settled) })
	defer close(r.done)
	defer settle()
	defer r.note(func(state *WorkerState) { state.Status, state.PID, state.NextRestartAt = "stopped", nil, nil })
	policy := r.host.Policy
	for failures := 0; ; failures++ {
		began := time.Now()
		live, err := r.start(ctx)
		if err == nil {
			patient = true
			err = r.attend(ctx, live, settle)
		}
		if ctx.Err() != nil {
			if !patient {
				r.failure = errQuitting
			}
			return
		}
		if time.Since(began) > policy.Steady {
			failures = 0
		}
		why := r.explain(err)
		r.log.Log("error", why, nil)
		code := fault.CodeOf(err)
		if !patient {
			r.failure = fault.New(fault.Invalid, "%s", why).WithCode(code)
		}
		if onlyUserCanMend := code == CodeNewCapabilities || code == codeFilesMissing; !patient || onlyUserCanMend || failures >= len(policy.Restarts) {
			r.park(ctx, why, code)
			r.noteCrash(why, failures+1, nil)
			return
		}
		// Jitter keeps plugins that failed together from returning together.
		wait := time.Duration(float64(policy.Restarts[failures]) * (0.75 + rand.Float64()/2))
		r.noteCrash(why, failures+1, new(column.At(time.Now().Add(wait))))
		settle()
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

// attend serves a worker until it ends, and returns why it did.
func (r *runner) attend(ctx context.Context, live *session, settle func()) error {
	r.current.Store(live)
	r.note(func(state *WorkerState) {
		state.Status, state.PID, state.StartedAt, state.NextRestartAt = "running", new(live.worker.PID()), new(column.At(time.Now())), nil
	})
	settle()
	live.serve()
	select {
	case <-live.worker.Gone():
		// So the calls that it leaves have failed, and were not cancelled.
		live.end(worker.ErrGone)
	case <-ctx.Done():
	}
	r.current.Store(nil)
	live.close()
	return live.worker.Failure()
}

func (r *runner) explain(err error) string {
	const mostBytes = 4 << 10
	return text.Clip(r.log.Redact(store.Explain("the data folder", err).Error()), mostBytes)
}

func (r *runner) park(ctx context.Context, why, code string) {
	status := Parked
	if code == CodeNewCapabilities {
		status = UpgradePending
	}
	if _, err := r.host.amend(context.WithoutCancel(ctx), r.row.ID, func(row *db.Plugin) { row.Status, row.LastError = status, &why }); err != nil {
		slog.Warn("a plugin that has stopped is not marked so", "plugin", r.row.PluginKey, "error", err)
	}
}

// amend changes a stored plugin.
func (h *Host) amend(ctx context.Context, id string, change func(*db.Plugin)) (db.Plugin, error) {
	return store.Value(ctx, h.Store.Write, func(tx *store.Tx) (db.Plugin, error) {
		row, err := tx.FindPlugin(ctx, id)
		if err != nil {
			return row, err
		}
		change(&row)
		return row, save(ctx, tx, &row)
	})
}

func save(ctx context.Context, tx *store.Tx, row *db.Plugin) error {
	row.UpdatedAt = tx.Now
	tx.Publish("", eventUpdated, about{PluginKey: row.PluginKey})
	return tx.SavePlugin(ctx, db.SavePluginParams(*row))
}

// worker returns a plugin's running worker. It waits for one that is starting for the first time.
func (h *Host) worker(ctx context.Context, row db.Plugin) (*session, error) {
	r := h.runnerOf(row.PluginKey)
	if r != nil {
		select {
		case <-r.settled:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if live := r.current.Load(); live != nil {
			return live, nil
		}
	}
	why := "is not running"
	if r.state().Status == "backoff" {
		why = "has crashed, and is about to be restarted"
	}
	return nil, pluginrpc.Errorf(pluginrpc.CodeWorkerUnavailable, "%s %s.", nameOf(row), why)
}

// requireReady refuses a plugin that nothing will start by itself.
func requireReady(row db.Plugin) error {
	switch row.Status {
	case Ready, Installed:
		return nil
	case Disabled:
		return pluginrpc.Errorf(pluginrpc.CodeWorkerUnavailable, "%s is turned off.", nameOf(row))
	default:
		return pluginrpc.Errorf(pluginrpc.CodeWorkerUnavailable, "%s has stopped. %s", nameOf(row), optional.Value(row.LastError))
	}
}

func nameOf(row db.Plugin) string { return fmt.Sprint(row.ManifestJSON["displayName"]) }

// conceal removes the plugin's secrets from an error of its worker's.
func (l *logbook) conceal(err error) error {
	if coded, ok := errors.AsType[*pluginrpc.Error](err); ok {
		return &pluginrpc.Error{Code: coded.Code, Message: text.Clip(l.Redact(coded.Message), maxLineBytes)}
	}
	return err
}
