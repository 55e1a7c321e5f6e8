package storage

import (
	"context"
	"log/slog"
	"os"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/settings"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// Pruned is the live event for runs that have lost their logs.
const Pruned = "run_logs.pruned"

const (
	day = 24 * time.Hour
	// batch keeps other writers from waiting behind months of runs.
	batch = 500
)

// Retain is for the board. It returns once the logs that are now too old have gone.
func Retain(ctx context.Context, data *store.Store, dir datadir.Dir, by actor.Actor, retention settings.Retention) error {
	if err := data.Write(ctx, func(tx *store.Tx) error { return settings.Retain(ctx, tx, by, retention) }); err != nil {
		return err
	}
	return Prune(ctx, data, dir)
}

// PruneDaily prunes now and then once a day, until ctx ends.
func PruneDaily(ctx context.Context, data *store.Store, dir datadir.Dir) {
	for {
		if err := Prune(ctx, data, dir); err != nil && ctx.Err() == nil {
			slog.Warn("old run logs are not pruned yet", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(day):
		}
	}
}

// Prune removes the logs and transcripts of the runs that ended longer ago than the setting
// allows. A run is marked in the transaction that discards its files, so a crash parts neither
// from the other.
func Prune(ctx context.Context, data *store.Store, dir datadir.Dir) error {
	for {
		count, err := store.Value(ctx, data.Write, func(tx *store.Tx) (int, error) { return pruneBatch(ctx, tx, dir) })
		if err != nil {
			return err
		}
		if count == 0 {
			return pruneOrphans(ctx, data, dir)
		}
		work.SweepFiles(ctx, data, dir)
		slog.Info("old run logs were pruned", "runs", count)
	}
}

func pruneBatch(ctx context.Context, tx *store.Tx, dir datadir.Dir) (int, error) {
	stored, err := tx.GetInstance(ctx)
	if err != nil || stored.RunLogDays == 0 {
		return 0, err
	}
	endedBefore := tx.Now.Add(-time.Duration(stored.RunLogDays) * day)
	ids, err := tx.PruneRunLogs(ctx, db.PruneRunLogsParams{Now: &tx.Now, EndedBefore: &endedBefore, Most: batch})
	if err != nil || len(ids) == 0 {
		return 0, err
	}
	for _, id := range ids {
		if err := work.Discard(ctx, tx, dir, dir.RunLog(id)); err != nil {
			return 0, err
		}
	}
	tx.Publish("", Pruned, struct{}{})
	return len(ids), nil
}

// pruneOrphans removes the old logs that no run claims, as after an earlier backup was restored.
func pruneOrphans(ctx context.Context, data *store.Store, dir datadir.Dir) error {
	folders, _ := os.ReadDir(dir.RunLog("")) // There is none before the first run.
	return data.Read(ctx, func(tx *store.Tx) error {
		stored, err := tx.GetInstance(ctx)
		if err != nil || stored.RunLogDays == 0 {
			return err
		}
		for _, folder := range folders {
			if info, err := folder.Info(); err != nil || time.Since(info.ModTime()) <= time.Duration(stored.RunLogDays)*day {
				continue
			}
			_, err := tx.GetRun(ctx, folder.Name())
			if store.Missing(err) {
				err = os.RemoveAll(dir.RunLog(folder.Name()))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
