package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// The codes of the faults that a data folder can have.
const (
	CodeDiskFull = "disk_full"
	CodeReadOnly = "read_only"
	CodeInUse    = "folder_in_use"
	CodeUnusable = "folder_unusable"
)

// LeastSpace is the free space, in bytes, below which the disk counts as full.
const LeastSpace = 1 << 20

// Trouble returns a fault whose message is a cause and then the next step. The step is also
// the detail "step", for whatever shows the two apart.
func Trouble(kind fault.Kind, code, cause, step string) *fault.Error {
	return fault.New(kind, "%s %s", cause, step).WithCode(code).With("step", step)
}

// Full is the fault for a disk with no room for a write to folder.
func Full(folder string) *fault.Error {
	return Trouble(fault.Unavailable, CodeDiskFull, fmt.Sprintf("The disk that holds %s is full.", folder),
		"Free some space and try again. Nothing that was saved is lost.")
}

// ReadOnly is the fault for a file or folder that this user cannot change.
func ReadOnly(path string) *fault.Error {
	return Trouble(fault.Unavailable, CodeReadOnly, fmt.Sprintf("Paperclip Desktop cannot write to %s: it is read-only, or belongs to another user.", path),
		"Give yourself permission to write there, or choose another folder. Nothing that was saved is lost.")
}

// Explain returns the fault for a write to folder that met a full disk or was not allowed, and any other error as it is.
func Explain(folder string, err error) error {
	switch {
	case fault.KindOf(err) != fault.Internal:
		return err
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return Full(folder)
	case errors.Is(err, syscall.EROFS), errors.Is(err, syscall.EACCES):
		if failed, ok := errors.AsType[*fs.PathError](err); ok && filepath.IsAbs(failed.Path) {
			folder, _, _ = nearest(failed.Path)
			if unix.Access(folder, unix.W_OK) == nil {
				return err // It was not writing that was refused.
			}
		}
		return ReadOnly(folder)
	}
	return err
}

// Inspect says why Acquire would refuse a folder, other than for being in use. It changes
// nothing, and the folder need not exist.
func Inspect(folder string) (Dir, error) {
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	dir := Dir(absolute)
	existing, info, err := nearest(absolute)
	switch {
	case err != nil:
		return dir, err
	case !info.IsDir():
		return dir, Trouble(fault.Refused, CodeUnusable, fmt.Sprintf("%s is a file, so %s cannot be the data folder.", existing, absolute), "Choose another with --data-dir.")
	case existing == absolute && info.Mode()&fs.ModeSticky != 0:
		// Making a folder such as /tmp private would lock everyone else out of it.
		return dir, Trouble(fault.Refused, CodeUnusable, absolute+" is shared with other users, so it cannot be the data folder.", "Choose a folder inside it.")
	case unix.Access(existing, unix.W_OK|unix.X_OK) != nil:
		return dir, ReadOnly(existing)
	}
	for _, file := range append(dir.DatabaseFiles(), dir.lockFile()) {
		if err := unix.Access(file, unix.R_OK|unix.W_OK); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return dir, ReadOnly(file)
		}
	}
	return dir, RequireSpace(absolute, 0)
}

// nearest returns path, or else the closest folder above it that can be seen.
func nearest(path string) (string, fs.FileInfo, error) {
	for {
		info, err := os.Stat(path)
		if err == nil || path == filepath.Dir(path) {
			return path, info, err
		}
		path = filepath.Dir(path)
	}
}

// FreeSpace returns how many bytes this user can still write under folder, which need not exist.
// Some network and virtual file systems do not say.
func FreeSpace(folder string) (bytes int64, known bool) {
	existing, _, err := nearest(folder)
	var disk unix.Statfs_t
	if err != nil || unix.Statfs(existing, &disk) != nil || disk.Blocks == 0 {
		return 0, false
	}
	return int64(disk.Bavail) * int64(disk.Bsize), true //nolint:unconvert // Bsize is narrower on macOS.
}

// RequireSpace returns a fault unless the disk would still not be full after taking so many bytes.
func RequireSpace(folder string, bytes int64) error {
	free, known := FreeSpace(folder)
	switch {
	case !known || free-LeastSpace >= bytes:
		return nil
	case free < LeastSpace:
		return Full(folder)
	}
	return Trouble(fault.Unavailable, CodeDiskFull,
		fmt.Sprintf("The disk that holds %s is too full: this needs about %d MB, and %d MB is free.", folder, (bytes+LeastSpace)>>20+1, free>>20),
		"Free some space and try again. Nothing that was saved is lost.")
}
