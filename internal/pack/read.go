package pack

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// ReadMap takes files that a request carried.
func ReadMap(contents map[string][]byte) (Files, error) {
	var entries []entry
	for _, name := range Files(contents).Paths() {
		entries = append(entries, entry{name: name, size: uint64(len(contents[name])), open: opening(contents[name])})
	}
	return load(entries)
}

func opening(content []byte) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }
}

// ReadZip unpacks an archive in memory, once its index has shown it to be within the limits.
func ReadZip(from io.ReaderAt, size int64) (Files, error) {
	metered := &meteredReader{ReaderAt: from, left: maxIndexBytes}
	archive, err := zip.NewReader(metered, size)
	if metered.left < 0 {
		return nil, ErrTooManyFiles
	}
	metered.left = math.MaxInt64
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fault.New(fault.Refused, "The file is not a zip archive, or it is cut short.")
	}
	var entries []entry
	for _, file := range archive.File {
		const encrypted = 1
		if file.Flags&encrypted != 0 {
			return nil, fault.New(fault.Refused, "The zip archive has a password. Unpack it, and import the folder.")
		}
		if !file.Mode().IsDir() && !strings.HasSuffix(file.Name, `\`) {
			entries = append(entries, entry{name: file.Name, size: file.UncompressedSize64, mode: file.Mode(), open: file.Open})
		}
	}
	return load(entries)
}

// meteredReader fails once more than left bytes have been asked for.
type meteredReader struct {
	io.ReaderAt
	left int64
}

func (m *meteredReader) ReadAt(buffer []byte, offset int64) (int, error) {
	if m.left -= int64(len(buffer)); m.left < 0 {
		return 0, ErrTooManyFiles
	}
	return m.ReaderAt.ReadAt(buffer, offset)
}

// ReadPath reads a folder or a zip archive on this computer.
func ReadPath(name string) (Files, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, unreadable(name, err)
	case info.IsDir():
		return readFolder(name)
	case !info.Mode().IsRegular():
		return nil, fault.New(fault.Refused, "%s is neither a folder nor a zip archive.", name)
	case info.Name() == CompanyFile:
		return readFolder(path.Dir(name))
	case info.Size() > MaxBytes:
		return nil, ErrTooLarge
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	defer file.Close()
	return ReadZip(file, info.Size())
}

func readFolder(folder string) (Files, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, unreadable(folder, err)
	}
	defer root.Close()
	var entries []entry
	err = fs.WalkDir(root.FS(), ".", func(name string, found fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return unreadable(name, err)
		case found.IsDir() && isLitter(name):
			return fs.SkipDir
		case found.IsDir() || isLitter(name):
			return nil
		case len(entries) == MaxFiles:
			return ErrTooManyFiles
		}
		info, err := root.Lstat(name)
		if err != nil {
			return unreadable(name, err)
		}
		listed := entry{name: name, size: uint64(info.Size()), mode: info.Mode(), open: func() (io.ReadCloser, error) { return root.Open(name) }}
		if listed.isLink() {
			target, err := root.Readlink(name)
			if err != nil {
				return unreadable(name, err)
			}
			listed.open = opening([]byte(target))
		}
		entries = append(entries, listed)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return load(entries)
}

func unreadable(name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fault.New(fault.Refused, "There is nothing at %s.", clip(name))
	}
	if located, ok := errors.AsType[*fs.PathError](err); ok {
		err = located.Err
	}
	return fault.New(fault.Refused, "%s cannot be read: %v.", clip(name), err)
}

func clip(name string) string { return text.Clip(strings.ToValidUTF8(name, "\uFFFD"), 300) }
