// Package atomicfile replaces files so that a crash leaves the old contents or the new.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Write copies content to name inside root, with mode 0600 and any missing folders, and
// returns its size once it is on disk. On an error the old file, if any, is untouched.
func Write(root *os.Root, name string, content io.Reader) (size int64, err error) {
	folder := filepath.Dir(name)
	if err := root.MkdirAll(folder, 0o700); err != nil {
		return 0, err
	}
	partial := filepath.Join(folder, ".partial-"+rand.Text())
	file, err := root.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return 0, err
	}
	defer func() {
		if err != nil {
			_ = root.Remove(partial)
		}
	}()
	size, err = io.Copy(file, content)
	if err = errors.Join(err, syncAndClose(file)); err != nil {
		return 0, err
	}
	if err = root.Rename(partial, name); err != nil {
		return 0, err
	}
	parent, err := root.Open(folder)
	if err != nil {
		return 0, err
	}
	return size, syncAndClose(parent)
}

func syncAndClose(file *os.File) error { return errors.Join(file.Sync(), file.Close()) }
