// Package scratch makes temporary folders that a crash does not leave for good. Each is locked
// while its process lives, and making one removes those that nobody holds.
package scratch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/paperclip-desktop/paperclip-desktop/internal/mirror"
)

// prefix is short, because programs make sockets here and a socket's path has a low limit.
const prefix = "paperclip-tmp-"

// Folder makes one in the system's place for them, which only this user can enter.
func Folder() (path string, remove func(), err error) {
	removeAbandoned()
	for {
		if path, err = os.MkdirTemp("", prefix); err != nil {
			return "", nil, err
		}
		lock, err := os.Open(path)
		if err == nil {
			// Where there are no locks, no folder counts as abandoned.
			_ = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX)
			if _, err = os.Stat(path); err == nil {
				// The next call tries again if this fails.
				return path, func() { _, _ = mirror.RemoveAll(path), lock.Close() }, nil
			}
			_ = lock.Close()
		}
		// If it is gone, another process took it for abandoned before it was locked.
		if !errors.Is(err, fs.ErrNotExist) {
			return "", nil, err
		}
	}
}

func removeAbandoned() {
	entries, _ := os.ReadDir(os.TempDir()) // Making the new folder reports any trouble.
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), prefix) {
			removeIfAbandoned(filepath.Join(os.TempDir(), entry.Name()))
		}
	}
}

func removeIfAbandoned(path string) {
	lock, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return
	}
	defer lock.Close()
	var stat syscall.Stat_t
	own := syscall.Fstat(int(lock.Fd()), &stat) == nil && int(stat.Uid) == os.Geteuid()
	if own && syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
		_ = mirror.RemoveAll(path)
	}
}
