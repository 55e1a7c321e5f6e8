package backup

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

// Kind is why a backup is in the data folder.
type Kind string

// The kinds of backup.
const (
	Daily         Kind = "daily"
	Manual        Kind = "manual"
	BeforeUpgrade Kind = "before-upgrade"
	BeforeRestore Kind = "before-restore"
	Uploaded      Kind = "uploaded"
)

// kept is how many of each kind stay, so that many of one kind never push out another.
var kept = map[Kind]int{Daily: 7, Manual: 5, BeforeUpgrade: 3, BeforeRestore: 3, Uploaded: 2}

// undoTime is how long a restore can be undone however many follow it. Someone who tries one backup
// after another has their latest work only in what the first try replaced.
const undoTime = 7 * day

const stampLayout = "20060102-150405.000"

var shelvedName = regexp.MustCompile(`^paperclip-(\d{8}-\d{6}\.\d{3})-([a-z-]+)\.zip$`)

// Backup is one that the app keeps.
type Backup struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Kind Kind   `json:"kind" enum:"daily,manual,before-upgrade,before-restore,uploaded"`
	Size int64  `json:"size" doc:"In bytes."`
	Contents
	Problem string `json:"problem,omitempty" doc:"Why it cannot be restored, if that shows without reading all of it."`
}

// Shelf is the backups of one data folder. Only the holder of the folder's lock may change it,
// and one call at a time. It leaves alone any file that it did not name.
type Shelf struct {
	Dir datadir.Dir
	// Version is the app's, which each backup records.
	Version string
}

func (s Shelf) path(name string) string { return filepath.Join(s.Dir.Backups(), name) }

func (s Shelf) newName(kind Kind) string {
	return fmt.Sprintf("paperclip-%s-%s.zip", time.Now().UTC().Format(stampLayout), kind)
}

// shelved lists the backups from their names alone, the latest to arrive first.
func (s Shelf) shelved() []Backup {
	files, _ := os.ReadDir(s.Dir.Backups()) // There is no folder before the first backup.
	all := []Backup{}
	for _, file := range slices.Backward(files) {
		parts := shelvedName.FindStringSubmatch(file.Name())
		if parts == nil || kept[Kind(parts[2])] == 0 {
			continue
		}
		if at, err := time.Parse(stampLayout, parts[1]); err == nil {
			all = append(all, Backup{
				Name: file.Name(), Path: s.path(file.Name()), Kind: Kind(parts[2]), Contents: Contents{CreatedAt: column.At(at), Companies: []string{}},
			})
		}
	}
	return all
}

// List returns the backups, the latest to arrive first.
func (s Shelf) List() []Backup {
	all := s.shelved()
	for i := range all {
		all[i].read()
	}
	return all
}

// Find returns the backup of that name.
func (s Shelf) Find(name string) (Backup, error) {
	for _, one := range s.shelved() {
		if one.Name == name {
			one.read()
			return one, nil
		}
	}
	return Backup{}, fault.New(fault.NotFound, "Backup not found")
}

func (b *Backup) read() {
	if info, err := os.Stat(b.Path); err == nil {
		b.Size = info.Size()
	}
	opened, err := openArchive(b.Path, "This file")
	if err != nil {
		b.Problem = strings.TrimSuffix(err.Error(), " Nothing was changed.")
		return
	}
	b.Contents = opened.Contents
	_ = opened.Close()
}

// Latest returns the newest of the folder's own backups that matches its checksums, or nil.
func (s Shelf) Latest(ctx context.Context) *Backup {
	for _, one := range s.shelved() {
		if one.Kind != Uploaded && verify(ctx, one.Path, one.Name) == nil {
			one.read()
			return &one
		}
	}
	return nil
}

func verify(ctx context.Context, file, label string) error {
	opened, err := openArchive(file, label)
	if err != nil {
		return err
	}
	defer opened.Close()
	return opened.verify(ctx)
}

// Take adds a backup, and only then removes the oldest of its kind.
func (s Shelf) Take(ctx context.Context, kind Kind) (Backup, error) {
	if err := os.MkdirAll(s.Dir.Backups(), 0o700); err != nil {
		return Backup{}, datadir.Explain(string(s.Dir), err)
	}
	name := s.newName(kind)
	if _, err := Write(ctx, s.Dir, s.Version, s.path(name)); err != nil {
		return Backup{}, err
	}
	s.prune(kind, name)
	return s.Find(name)
}

// Receive adds an archive from elsewhere, if it matches its checksums.
func (s Shelf) Receive(ctx context.Context, content io.Reader) (Backup, error) {
	name := s.newName(Uploaded)
	partial := s.path(partialPrefix + name)
	defer os.Remove(partial)
	err := save(s.Dir.Backups(), filepath.Base(partial), content)
	if err == nil {
		err = verify(ctx, partial, "This file")
	}
	if err == nil {
		err = move(partial, s.path(name))
	}
	if err != nil {
		return Backup{}, datadir.Explain(s.Dir.Backups(), err)
	}
	s.prune(Uploaded, name)
	return s.Find(name)
}

// prune spares the newest by name, since after the clock is set back it does not look it.
func (s Shelf) prune(kind Kind, newest string) {
	others := slices.DeleteFunc(s.shelved(), func(one Backup) bool { return one.Kind != kind || one.Name == newest })
	// Those that a wrong clock dated ahead go first, or they would hold their places until then.
	now := time.Now()
	ahead := 0
	for ahead < len(others) && others[ahead].CreatedAt.Time().After(now.Add(day)) {
		ahead++
	}
	others = slices.Concat(others[ahead:], others[:ahead])
	for _, old := range others[min(len(others), kept[kind]-1):] {
		if kind == BeforeRestore && now.Sub(old.CreatedAt.Time()).Abs() < undoTime {
			continue
		}
		if err := os.Remove(old.Path); err != nil {
			slog.Warn("an old backup stays on disk", "error", err)
		}
	}
}

// removePartials clears up after a kill. It leaves recent ones, which the backup command may be writing.
func (s Shelf) removePartials() {
	files, _ := os.ReadDir(s.Dir.Backups())
	for _, file := range files {
		if info, err := file.Info(); err == nil && strings.HasPrefix(file.Name(), partialPrefix) && time.Since(info.ModTime()) > time.Hour {
			_ = os.RemoveAll(s.path(file.Name())) // The next look tries again.
		}
	}
}
