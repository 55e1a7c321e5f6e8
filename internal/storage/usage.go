// Package storage says what takes the space in the data folder, and prunes old run logs.
package storage

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/settings"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Kind is a sort of file in the data folder.
type Kind string

// The kinds, named as the API shows them.
const (
	Database    Kind = "database"
	Attachments Kind = "attachments"
	RunLogs     Kind = "run_logs"
	Worktrees   Kind = "worktrees"
	Workspaces  Kind = "workspaces"
	Agents      Kind = "agents"
	Programs    Kind = "programs"
	Plugins     Kind = "plugins"
	Backups     Kind = "backups"
	AppLog      Kind = "app_log"
	Other       Kind = "other"
)

// Share is the space that one kind takes.
type Share struct {
	Kind  Kind  `json:"kind" enum:"database,attachments,run_logs,worktrees,workspaces,agents,programs,plugins,backups,app_log,other"`
	Bytes int64 `json:"bytes"`
}

// Usage describes the data folder's space.
type Usage struct {
	settings.Retention
	Shares     []Share `json:"shares" doc:"The kinds that take any space, largest first."`
	TotalBytes int64   `json:"totalBytes"`
	FreeBytes  *int64  `json:"freeBytes" doc:"What is left on the folder's disk, or null if it does not say."`
}

// Report is for the board.
func Report(ctx context.Context, data *store.Store, dir datadir.Dir, by actor.Actor) (usage Usage, err error) {
	if err := by.RequireBoard(); err != nil {
		return usage, err
	}
	stored, err := store.Value(ctx, data.Read, func(tx *store.Tx) (db.Instance, error) { return tx.GetInstance(ctx) })
	if err != nil {
		return usage, err
	}
	usage.RunLogDays = stored.RunLogDays
	if usage.Shares, err = Measure(ctx, dir); err != nil {
		return usage, err
	}
	for _, share := range usage.Shares {
		usage.TotalBytes += share.Bytes
	}
	if free, known := datadir.FreeSpace(string(dir)); known {
		usage.FreeBytes = &free
	}
	return usage, nil
}

// Measure counts as du does: blocks on the disk, a file with several names once, and nothing
// behind a link. It opens no file, and passes over what it may not list.
func Measure(ctx context.Context, dir datadir.Dir) ([]Share, error) {
	entries, err := os.ReadDir(string(dir))
	if err != nil {
		return nil, err
	}
	sizes, linked := map[Kind]int64{}, map[uint64]bool{}
	for _, top := range entries {
		path := filepath.Join(string(dir), top.Name())
		kind := kindOf(dir, path)
		err := filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil {
				sizes[kind] += sizeOnDisk(entry, linked)
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
	}
	shares := []Share{}
	for kind, size := range sizes {
		if size > 0 {
			shares = append(shares, Share{kind, size})
		}
	}
	slices.SortFunc(shares, func(a, b Share) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Kind, b.Kind)) })
	return shares, nil
}

func sizeOnDisk(entry fs.DirEntry, linked map[uint64]bool) int64 {
	const blockBytes = 512
	info, err := entry.Info()
	if err != nil {
		return 0 // An agent has just removed it.
	}
	stat, _ := info.Sys().(*syscall.Stat_t)
	if stat.Nlink > 1 && !entry.IsDir() {
		if linked[stat.Ino] {
			return 0
		}
		linked[stat.Ino] = true
	}
	return stat.Blocks * blockBytes
}

// kindOf sorts an entry at the top of the data folder. With no id, Dir names the folder of all.
func kindOf(dir datadir.Dir, path string) Kind {
	if slices.Contains(dir.DatabaseFiles(), path) {
		return Database
	}
	kinds := map[string]Kind{
		dir.Attachments(): Attachments, dir.RunLog(""): RunLogs, dir.Worktrees(): Worktrees, dir.Workspace(""): Workspaces,
		dir.Agents(): Agents, dir.Logins(): Agents, dir.Programs(): Programs, dir.Plugins(): Plugins, dir.Backups(): Backups, dir.Logs(): AppLog,
	}
	return cmp.Or(kinds[path], Other)
}
