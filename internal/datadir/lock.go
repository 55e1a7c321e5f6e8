package datadir

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

const glance = 20 * time.Millisecond

// Lock is one process's hold on a data folder. The kernel lets go of it when the process dies.
type Lock struct {
	Dir  Dir
	file *os.File
}

// Holder is the process that has a data folder. URL is empty until it answers.
type Holder struct {
	PID int    `json:"pid"`
	URL string `json:"url,omitempty"`
}

func (d Dir) lockFile() string { return d.join("instance.lock") }

// Acquire creates the folder if need be, makes it private and takes it. If another process
// has it, the fault's code is CodeInUse, and its details "pid" and "url" describe that process.
func Acquire(folder string) (*Lock, error) {
	dir, err := Inspect(folder)
	if err != nil {
		// A second launch must find the first, even on a full disk.
		return nil, cmp.Or(dir.RequireUnused(), err)
	}
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return nil, Explain(string(dir), fmt.Errorf("create the data folder: %w", err))
	}
	file, err := os.OpenFile(dir.lockFile(), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, Explain(string(dir), fmt.Errorf("open the data folder: %w", err))
	}
	lock := &Lock{Dir: dir, file: file}
	if err := lock.take(); err != nil {
		_ = file.Close() // Nothing in it is needed.
		return nil, Explain(string(dir), err)
	}
	return lock, nil
}

func (l *Lock) take() error {
	err := unix.Flock(int(l.file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		// Holder takes a shared lock for an instant, which must not turn a start away.
		time.Sleep(glance)
		err = unix.Flock(int(l.file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	}
	if errors.Is(err, unix.EWOULDBLOCK) {
		return l.Dir.inUse(readHolder(l.file))
	}
	if err != nil {
		return fmt.Errorf("lock the data folder %s: %w", l.Dir, err)
	}
	if err := os.Chmod(string(l.Dir), 0o700); err != nil {
		return fmt.Errorf("make the data folder private: %w", err)
	}
	return l.Announce("")
}

// Holder returns the process that has the folder, which may be this one. It changes nothing.
func (d Dir) Holder() (holder Holder, held bool) {
	file, err := os.Open(d.lockFile())
	if err != nil {
		return Holder{}, false
	}
	defer file.Close()
	if errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB), unix.EWOULDBLOCK) {
		return readHolder(file), true
	}
	_ = unix.Flock(int(file.Fd()), unix.LOCK_UN) // As in Release.
	return Holder{}, false
}

// RequireUnused returns the fault that Acquire would, if a process has the folder.
func (d Dir) RequireUnused() error {
	if holder, held := d.Holder(); held {
		return d.inUse(holder)
	}
	return nil
}

func readHolder(file *os.File) (holder Holder) {
	_ = json.NewDecoder(file).Decode(&holder) // It is empty just after the lock is first taken.
	return holder
}

func (d Dir) inUse(by Holder) error {
	var who string
	switch {
	case by.URL != "":
		who = fmt.Sprintf(" (process %d, at %s)", by.PID, by.URL)
	case by.PID != 0:
		who = fmt.Sprintf(" (process %d)", by.PID)
	}
	return Trouble(fault.Conflict, CodeInUse, fmt.Sprintf("The data folder %s is already in use by another Paperclip Desktop%s.", d, who),
		"Quit that one, or choose another folder with --data-dir.").With("pid", by.PID).With("url", by.URL)
}

// Announce records the holder's address, for a second process to show.
func (l *Lock) Announce(address string) error {
	text, err := json.Marshal(Holder{PID: os.Getpid(), URL: address})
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
