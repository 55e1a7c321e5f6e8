package instance

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/api"
	"github.com/paperclip-desktop/paperclip-desktop/internal/backup"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
)

// reopenDelay spaces out attempts to open the data again after a restore.
const reopenDelay = 5 * time.Second

// Restore puts the backup at file into the data folder of config, which no app may be using.
// Start can follow at once.
func Restore(ctx context.Context, config Config, file string) (backup.Restore, error) {
	lock, err := datadir.Acquire(config.DataDir)
	if err != nil {
		return backup.Restore{}, err
	}
	defer func() { _ = lock.Release() }() // The kernel lets go in any case.
	staged, err := backup.Shelf{Dir: lock.Dir, Version: config.Version}.Stage(ctx, file)
	if err != nil {
		return backup.Restore{}, err
	}
	return staged.Commit(ctx)
}

// swap closes the data, commits staged and opens the result, all in the background. The board's
// port stays bound, so requests wait meanwhile.
func (i *Instance) swap(ctx context.Context, staged *backup.Staged) {
	go func() {
		i.changing.Lock()
		defer i.changing.Unlock()
		if ctx.Err() != nil {
			return // The app has quit, and its next start throws staged away.
		}
		if err := i.unwind(i.lasting); err != nil {
			slog.Warn("the data was not closed cleanly before a restore", "error", err)
		}
		ended, err := staged.Commit(ctx)
		if err != nil {
			slog.Error("a restore failed", "error", err)
		}
		i.lastRestore = &ended
		i.reopen(ctx)
	}()
}

// reopen tries until it succeeds or the app quits, and meanwhile tells every caller what is wrong.
func (i *Instance) reopen(ctx context.Context) {
	for ctx.Err() == nil {
		err := i.open(ctx)
		if err == nil {
			return
		}
		slog.Error("the data cannot be opened after a restore", "error", errors.Join(err, i.unwind(i.lasting)))
		if listener, listenErr := i.shareBoard(); listenErr == nil {
			i.serve(ctx, api.Refusing(Explain(ctx, string(i.dir), err)), listener)
		}
		select {
		case <-ctx.Done():
		case <-time.After(reopenDelay):
		}
		_ = i.unwind(i.lasting) // Those steps report nothing.
	}
}
