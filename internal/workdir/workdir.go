// Package workdir reads and writes files for an agent, and only under the folder that it works in.
package workdir

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

const (
	maxFileBytes = 32 << 20
	maxLinks     = 40
)

var (
	errOutside    = errors.New("it is outside the workspace")
	errRelative   = errors.New("the path is not absolute")
	errNotRegular = errors.New("it is not a regular file")
	errTooLarge   = fmt.Errorf("it is larger than %d MB", maxFileBytes>>20)
)

// Folder is an adapter.Workspace on this computer. Links are followed as long as they end up
// inside it. An error gives the cause alone, without the path.
type Folder string

// ReadFile returns the bytes of a regular file.
func (f Folder) ReadFile(_ context.Context, path string) (content []byte, err error) {
	err = f.within(path, func(root *os.Root, name string) error {
		file, _, err := openRegular(root, name, os.O_RDONLY)
		if err != nil {
			return err
		}
		defer file.Close()
		if content, err = io.ReadAll(io.LimitReader(file, maxFileBytes+1)); len(content) > maxFileBytes {
			content, err = nil, errTooLarge
		}
		return err
	})
	return content, err
}

// WriteFile replaces a file in one step, or makes it and the folders above it. If that fails,
// nothing new is left.
func (f Folder) WriteFile(_ context.Context, path string, content []byte) error {
	if strings.HasSuffix(path, "/") {
		return errNotRegular
	}
	return f.within(path, func(root *os.Root, name string) error {
		// A rename would replace even a file that may not be written.
		file, before, err := openRegular(root, name, os.O_WRONLY)
		if err == nil {
			err = file.Close()
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		missing := missingFolders(root, name)
		if err = root.MkdirAll(filepath.Dir(name), 0o777); err == nil {
			err = replace(root, name, content, before)
		}
		if err != nil {
			for _, folder := range missing {
				_ = root.Remove(folder) // It stays if something else has filled it meanwhile.
			}
		}
		return err
	})
}

// within calls use with the place that path leads to. The root keeps a link that is swapped in
// after that from leading outside.
func (f Folder) within(path string, use func(root *os.Root, name string) error) error {
	if !filepath.IsAbs(path) {
		return errRelative
	}
	folder, err := filepath.EvalSymlinks(string(f))
	if err != nil {
		return fault.Cause(err)
	}
	target, err := resolve(path)
	name, inside := filepath.Rel(folder, target)
	if inside != nil || !filepath.IsLocal(name) {
		return errOutside
	}
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return fault.Cause(err)
	}
	defer root.Close()
	return fault.Cause(use(root, name))
}

// resolve follows the links in an absolute path whose end need not exist. os.Root follows none
// that is absolute, even one that stays inside. After an error, it returns how far it came.
func resolve(path string) (string, error) {
	reached, rest, links := "/", path, 0
	for rest != "" {
		var step string
		step, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(reached, step)
		target, err := os.Readlink(next)
		if err != nil {
			reached = next
			continue
		}
		if links++; links > maxLinks {
			return reached, syscall.ELOOP
		}
		if rest = target + "/" + rest; filepath.IsAbs(target) {
			reached = "/"
		}
	}
	return reached, nil
}

// openRegular does not wait for the other end of a named pipe.
func openRegular(root *os.Root, name string, flag int) (*os.File, fs.FileInfo, error) {
	file, err := root.OpenFile(name, flag|syscall.O_NONBLOCK, 0)
	if errors.Is(err, syscall.ENXIO) || errors.Is(err, syscall.EISDIR) {
		err = errNotRegular
	}
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, nil, errors.Join(cmp.Or(err, errNotRegular), file.Close())
	}
	return file, info, nil
}

// missingFolders lists those above name that do not exist, the deepest first.
func missingFolders(root *os.Root, name string) (missing []string) {
	for folder := filepath.Dir(name); folder != "."; folder = filepath.Dir(folder) {
		if _, err := root.Lstat(folder); errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, folder)
		}
	}
	return missing
}

// replace keeps the permissions of the file that was there before, if there was one.
func replace(root *os.Root, name string, content []byte, before fs.FileInfo) error {
	draft := filepath.Join(filepath.Dir(name), ".paperclip-"+rand.Text())
	file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if before != nil {
		err = file.Chmod(before.Mode().Perm())
	}
	if err == nil {
		_, err = file.Write(content)
	}
	if err = cmp.Or(err, file.Sync(), file.Close()); err == nil {
		err = root.Rename(draft, name)
	}
	if err != nil {
		_ = root.Remove(draft)
	}
	return err
}
