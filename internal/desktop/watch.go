package desktop

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/event"
	"github.com/paperclip-desktop/paperclip-desktop/internal/inbox"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

// Pace says how eagerly news is told.
type Pace struct {
	// Gather is how long after a change the inbox is read, so that a burst is read once.
	Gather time.Duration
	// Quiet is the least time between two notifications. What happens meanwhile is told as one.
	Quiet time.Duration
}

// DefaultPace is the app's.
var DefaultPace = Pace{Gather: 750 * time.Millisecond, Quiet: 15 * time.Second}

// newestRead bounds one reading of the inboxes.
const newestRead = 50

// inboxEvents are the events after which an inbox can differ.
var inboxEvents = []string{"activity.logged", "issue.wait", "issue.worktree", "heartbeat.run.queued", "heartbeat.run.status", "company.deleted"}

// audience is whom a watcher tells.
type audience interface {
	showCount(waiting int64)
	isInFront() bool
	notify(Notification)
}

// watcher turns an instance's events into the count in the title, and into notifications.
type watcher struct {
	data    *store.Store
	to      audience
	pace    Pace
	changed chan struct{}
	news    news

	mu sync.Mutex
	// done holds the ids of tasks that others than the user have marked as done, until they are read.
	done []string
}

// watch takes what is in the inboxes now as known, and tells of all that follows until stop.
func watch(ctx context.Context, data *store.Store, to audience, pace Pace) (stop func()) {
	w := &watcher{data: data, to: to, pace: cmp.Or(pace, DefaultPace), changed: make(chan struct{}, 1)}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopObserving := data.Events.Observe(w.observe)
	w.read(ctx)
	var running sync.WaitGroup
	running.Go(func() { w.run(ctx) })
	return func() {
		stopObserving()
		cancel()
		running.Wait()
	}
}

func (w *watcher) observe(happened event.Event) {
	if !slices.Contains(inboxEvents, happened.Type) {
		return
	}
	row, isActivity := happened.Payload.(db.Activity)
	if isActivity && row.Action == "issue.updated" && row.Details["status"] == task.Done && row.ActorType != string(actor.Board().Type) {
		w.await(row.EntityID)
	}
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

func (w *watcher) await(issueIDs ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.done = append(w.done, issueIDs...)
}

func (w *watcher) run(ctx context.Context) {
	var gathering, quiet <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.changed:
			if gathering == nil {
				gathering = time.After(w.pace.Gather)
			}
			continue
		case <-gathering:
			gathering = nil
			w.read(ctx)
		case <-quiet:
			quiet = nil
		}
		if w.to.isInFront() {
			w.news.take()
		} else if quiet == nil && gathering == nil && len(w.news.untold) > 0 {
			w.to.notify(notificationOf(w.news.take()))
			quiet = time.After(w.pace.Quiet)
		}
	}
}

func (w *watcher) read(ctx context.Context) {
	w.mu.Lock()
	done := w.done
	w.done = nil
	w.mu.Unlock()

	var summary inbox.Summary
	var finished []tiding
	var running []string
	err := w.data.Read(ctx, func(tx *store.Tx) (err error) {
		if finished, running, err = finishedOf(ctx, tx, done); err != nil {
			return err
		}
		summary, err = inbox.Summarize(ctx, tx, newestRead)
		return err
	})
	if err != nil {
		if ctx.Err() == nil {
			slog.Error("the inbox could not be read for notifications", "error", err)
		}
		w.await(done...)
		return
	}
	w.await(running...)
	w.news.absorb(summary, finished)
	w.to.showCount(summary.Count)
}

// finishedOf returns those of the tasks that the user made and that are still done. One whose run
// has not ended is returned as running, since the end can leave more to say of it.
func finishedOf(ctx context.Context, tx *store.Tx, issueIDs []string) (finished []tiding, running []string, err error) {
	for _, id := range issueIDs {
		issue, err := store.Maybe(tx.GetIssue(ctx, id))
		switch {
		case err != nil:
			return nil, nil, err
		case issue == nil || issue.Status != task.Done || issue.CreatedByUserID == nil || issue.HiddenAt != nil:
		case issue.ExecutionRunID != nil:
			running = append(running, id)
		default:
			company, err := tx.GetCompany(ctx, issue.CompanyID)
			if err != nil {
				return nil, nil, err
			}
			finished = append(finished, tiding{prefix: company.IssuePrefix, identifier: issue.Identifier, title: issue.Title})
		}
	}
	return finished, running, nil
}
