package work

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// Discard notes files or folders of the data folder for SweepFiles, so that they go exactly when
// the transaction commits, even if the app is killed just after.
func Discard(ctx context.Context, tx *store.Tx, dir datadir.Dir, paths ...string) error {
	for _, path := range paths {
		inside, err := filepath.Rel(string(dir), path)
		if err == nil {
			err = tx.InsertStrayFile(ctx, inside)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// SweepFiles removes what was discarded. Whatever it cannot remove stays noted for the next time.
func SweepFiles(ctx context.Context, data *store.Store, dir datadir.Dir) {
	paths, err := store.Value(ctx, data.Read, func(tx *store.Tx) ([]string, error) { return tx.ListStrayFiles(ctx) })
	gone := slices.DeleteFunc(paths, func(path string) bool {
		if ctx.Err() != nil {
			return true
		}
		failure := dir.Remove(path)
		err = cmp.Or(err, failure)
		return failure != nil
	})
	if len(gone) > 0 {
		err = errors.Join(err, data.Write(ctx, func(tx *store.Tx) error {
			for _, path := range gone {
				if err := tx.DeleteStrayFile(ctx, path); err != nil {
					return err
				}
			}
			return nil
		}))
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("files of deleted records are not all removed yet", "error", err)
	}
}
