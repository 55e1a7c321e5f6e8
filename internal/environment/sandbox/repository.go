package sandbox

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// AddCheckout grants a folder to write in. If it is the top of a git checkout, commits can be made
// there, while the hooks and settings that git would run outside stay as they are.
func (g *Grants) AddCheckout(folder string) error {
	g.Writable = append(g.Writable, folder)
	entry := filepath.Join(resolved(folder), ".git")
	if info, err := os.Lstat(entry); err == nil && info.IsDir() {
		// As a grant of its own, it cannot be moved aside.
		g.Writable = append(g.Writable, entry)
		g.Guarded = append(g.Guarded, filepath.Join(entry, "config"), filepath.Join(entry, "hooks"))
		_ = os.Mkdir(filepath.Join(entry, "hooks"), 0o755) // Where this fails, an agent cannot make it either.
		return nil
	}
	record := pointer(entry, "gitdir: ")
	// An agent may have written the first pointer, but not the one that leads back.
	if record == "" || filepath.Base(filepath.Dir(record)) != "worktrees" || pointer(filepath.Join(record, "gitdir"), "") != entry {
		return nil
	}
	common := filepath.Dir(filepath.Dir(record))
	if within(common, filepath.Dir(entry)) {
		return nil
	}
	g.Readable, g.Writable = append(g.Readable, common), append(g.Writable, record)
	for _, name := range []string{"objects", "refs", "logs", "reftable", "lfs"} {
		g.Writable = append(g.Writable, filepath.Join(common, name))
	}
	settings := filepath.Join(record, "config.worktree")
	g.Guarded = append(g.Guarded, entry, settings, filepath.Join(record, "gitdir"), filepath.Join(record, "commondir"))
	// Only what exists can be granted or guarded.
	return errors.Join(os.MkdirAll(filepath.Join(common, "logs"), 0o777), createEmpty(settings))
}

// pointer returns the real path that one of git's one-line files names, or an empty string.
func pointer(name, prefix string) string {
	const longest = 4096
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	content, _ := io.ReadAll(io.LimitReader(file, longest))
	path, found := strings.CutPrefix(strings.TrimSuffix(string(content), "\n"), prefix)
	if !found {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(name), path)
	}
	return resolved(path)
}

func createEmpty(name string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}
