package run

import (
	"context"
	"log/slog"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/event"
	"github.com/paperclip-desktop/paperclip-desktop/internal/permission"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// permit returns the run's adapter.Permit. The time limit stands still while it waits.
func (p *performance) permit(runCtx context.Context, limit *timeLimit) adapter.Permit {
	return func(ctx context.Context, request adapter.Permission) bool {
		id, settled := store.NewID(), make(chan string, 1)
		// Listening starts first, since the answer can come as soon as the question is stored.
		defer p.Store.Events.Observe(func(happened event.Event) {
			if end, isEnd := happened.Payload.(permission.Settled); isEnd && end.ID == id {
				settled <- end.Status
			}
		})()
		question := permission.NewQuestion(request, p.layout.Folder, p.redactor)
		status, err := store.Value(ctx, p.Store.Write, func(tx *store.Tx) (string, error) {
			return permission.Ask(ctx, tx, p.actor(), id, question)
		})
		if err != nil {
			if ctx.Err() == nil {
				slog.Error("a call is denied because the user cannot be asked", "run", p.row.ID, "error", err)
			}
			return false
		}
		if status == permission.Pending {
			defer limit.suspend()()
			select {
			case status = <-settled:
			case <-ctx.Done():
			case <-runCtx.Done():
			}
		}
		if status == permission.Pending {
			p.record("withdraw a permission request", func(ctx context.Context, tx *store.Tx) error { return permission.Withdraw(ctx, tx, id) })
		}
		return status == permission.Allowed && ctx.Err() == nil && runCtx.Err() == nil
	}
}

// awaitedOn returns what the runs that work on a task are waiting to be allowed.
func awaitedOn(ctx context.Context, tx *store.Tx, issue db.Issue, runs []db.Run) ([]permission.Request, error) {
	var live []string
	for _, row := range runs {
		if row.Status == Running {
			live = append(live, row.ID)
		}
	}
	if holder := issue.ExecutionRunID; holder != nil && !slices.Contains(live, *holder) {
		live = append(live, *holder)
	}
	return permission.OfRuns(ctx, tx, live...)
}
