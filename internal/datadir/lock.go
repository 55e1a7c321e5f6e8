package datadir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// Lock is one process's hold on a data folder. The kernel lets go of it when the process dies.
type Lock struct {
	Dir  Dir
	file *os.File
}

type holder struct {
	PID int    `json:"pid"`
	URL string `json:"url,omitempty"`
}

// Acquire creates the folder if need be, makes it private and takes it. If another process
// has it, the error names the folder and that process.
func Acquire(folder string) (*Lock, error) {
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(absolute, 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder: %w", err)
	}
	// Making a folder such as /tmp private would lock everyone else out of it.
	if info, err := os.Stat(absolute); err == nil && info.Mode()&fs.ModeSticky != 0 {
		return nil, fault.New(fault.Refused, "%s is shared with other users, so it cannot be the data folder. Choose a folder inside it.", absolute)
	}
	dir := Dir(absolute)
	file, err := os.OpenFile(dir.join("instance.lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("open the data folder: %w", err)
	}
	lock := &Lock{Dir: dir, file: file}
	if err := lock.take(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return lock, nil
}

func (l *Lock) take() error {
	err := unix.Flock(int(l.file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return fault.New(fault.Conflict,
			"The data folder %s is already in use by another Paperclip Desktop%s. Quit that one, or choose another folder with --data-dir.",
			l.Dir, l.describeHolder())
	}
	if err != nil {
		return fmt.Errorf("lock the data folder %s: %w", l.Dir, err)
	}
	if err := os.Chmod(string(l.Dir), 0o700); err != nil {
		return fmt.Errorf("make the data folder private: %w", err)
	}
	return l.Announce("")
}

func (l *Lock) describeHolder() string {
	var other holder
	switch {
	case json.NewDecoder(l.file).Decode(&other) != nil:
		return ""
	case other.URL == "":
		return fmt.Sprintf(" (process %d)", other.PID)
	default:
		return fmt.Sprintf(" (process %d, at %s)", other.PID, other.URL)
	}
}

// Announce records the holder's address, for a second process to show.
func (l *Lock) Announce(address string) error {
	text, err := json.Marshal(holder{PID: os.Getpid(), URL: address})
	if err != nil {
		return err
	}
	if _, err := l.file.WriteAt(text, 0); err != nil {
		return err
	}
	return l.file.Truncate(int64(len(text)))
}

// Release lets another process in.
func (l *Lock) Release() error {
	// Closing alone is not enough while a child between fork and exec shares the descriptor.
	return errors.Join(unix.Flock(int(l.file.Fd()), unix.LOCK_UN), l.file.Close())
}
