package applog

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
)

// The records take at most fileCount files of fileBytes each.
const (
	fileBytes = 1 << 20
	fileCount = 5
)

func fileOfAge(folder string, age int) string {
	if age == 0 {
		return filepath.Join(folder, "app.log")
	}
	return filepath.Join(folder, fmt.Sprintf("app.%d.log", age))
}

func crashFile(folder string) string { return filepath.Join(folder, "crash.log") }

// rotating takes one whole line in each Write. It opens the file for each, which the throttle
// makes cheap, and so carries on after the folder is deleted or a full disk is cleared.
type rotating struct {
	folder string
	// failing is whether the terminal has been told of a failure since the last success.
	failing bool
}

func (r *rotating) Write(line []byte) (int, error) {
	path := fileOfAge(r.folder, 0)
	if info, err := os.Stat(path); err == nil && info.Size()+int64(len(line)) > fileBytes {
		if err := r.rotate(); err != nil {
			return 0, err
		}
	}
	file, err := openToAppend(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	before, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return 0, err
	}
	if _, err := file.Write(line); err != nil {
		// A full disk takes part of a line, which would spoil the next one.
		return 0, errors.Join(err, file.Truncate(before))
	}
	return len(line), nil
}

func (r *rotating) rotate() error {
	for age := fileCount - 1; age > 0; age-- {
		if err := os.Rename(fileOfAge(r.folder, age-1), fileOfAge(r.folder, age)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// catchCrashes has the runtime copy a fatal panic to a file, since a desktop launch has no terminal.
// Without that file the panic still goes to stderr, so failures are dropped.
func catchCrashes(folder string) (stop func()) {
	if info, err := os.Stat(crashFile(folder)); err == nil && info.Size() > fileBytes {
		_ = os.Remove(crashFile(folder))
	}
	if file, err := openToAppend(crashFile(folder)); err == nil {
		_ = debug.SetCrashOutput(file, debug.CrashOptions{})
		_ = file.Close()
	}
	return func() { _ = debug.SetCrashOutput(nil, debug.CrashOptions{}) }
}

// openToAppend makes the file's own folder, but does not bring back a data folder that has gone.
func openToAppend(path string) (*os.File, error) {
	if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return openRegular(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND)
}

// openRegular refuses a link, which could lead a support bundle to any file, and does not wait on a pipe.
func openRegular(path string, flags int) (*os.File, error) {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not an ordinary file", path)
	}
	return os.OpenFile(path, flags, 0o600)
}
