// Package mirror copies a folder to another computer and brings its changes back. The same code
// runs on both sides. Each side describes its folder in a Manifest, and only the files that differ travel.
package mirror

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// MaxEntries is how many files, folders and links a mirrored folder can have.
const MaxEntries = 500_000

// stagingPrefix begins the name of the folder in which files wait until they have all arrived.
const stagingPrefix = ".paperclip-arriving-"

// Kind is what an entry is.
type Kind uint8

// The kinds. Anything else, such as a socket, is left out.
const (
	Absent Kind = iota
	File
	Folder
	Link
)

// Entry is what is compared. Times and owners are not carried.
type Entry struct {
	Kind Kind
	// Mode holds only the permission bits, and is zero for a link.
	Mode   fs.FileMode
	Size   int64
	Sum    [sha256.Size]byte
	Target string
}

// Manifest holds entries by their paths, which have slashes and are relative to the folder.
type Manifest map[string]Entry

// Changed returns the paths at which two manifests differ, each folder before what is in it.
func Changed(from, to Manifest) []string {
	var names []string
	for name, entry := range to {
		if from[name] != entry {
			names = append(names, name)
		}
	}
	for name := range from {
		if _, stays := to[name]; !stays {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// reserved reports whether a name is git's or ours. Some disks ignore case, and HFS+ also
// ignores invisible characters.
func reserved(name string) bool {
	name = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, name)
	return strings.EqualFold(name, ".git") || strings.HasPrefix(name, stagingPrefix)
}

// Scan describes a folder, without any .git. It leaves out what is ignored, which is given as git
// lists it, unless that is in keep: a file that has been mirrored does not vanish by being ignored.
func Scan(ctx context.Context, folder string, ignored []string, keep Manifest) (Manifest, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, explain(folder, err)
	}
	defer root.Close()
	s := scanner{root: root, ignored: map[string]bool{}, keep: keep, found: Manifest{}}
	for _, name := range ignored {
		s.ignored[strings.TrimSuffix(name, "/")] = true
	}
	return s.found, s.visit(ctx, ".", false)
}

type scanner struct {
	root        *os.Root
	ignored     map[string]bool
	keep, found Manifest
}

func (s scanner) visit(ctx context.Context, folder string, underIgnored bool) error {
	opened, err := s.root.Open(folder)
	if err != nil {
		return explain(folder, err)
	}
	children, err := opened.Readdirnames(-1)
	if err := errors.Join(err, opened.Close()); err != nil {
		return explain(folder, err)
	}
	for _, child := range children {
		name := path.Join(folder, child)
		ignored := underIgnored || s.ignored[name]
		if reserved(child) || (ignored && s.keep[name].Kind == Absent) {
			continue
		}
		entry, err := read(s.root, name)
		if entry.Kind != Absent {
			s.found[name] = entry
		}
		switch {
		case err != nil:
			return explain(name, err)
		case ctx.Err() != nil:
			return ctx.Err()
		case len(s.found) > MaxEntries:
			return errTooMany
		case entry.Kind == Folder:
			if err := s.visit(ctx, name, ignored); err != nil {
				return err
			}
		}
	}
	return nil
}

var errTooMany = fault.New(fault.Refused, "The folder has more than the limit of %d files to copy. Have git ignore those that can be rebuilt.", MaxEntries)

// read describes what is at name, and follows no link there.
func read(root *os.Root, name string) (Entry, error) {
	info, err := root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Entry{}, nil
	case err != nil:
		return Entry{}, err
	case info.IsDir():
		return Entry{Kind: Folder, Mode: info.Mode().Perm()}, nil
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := root.Readlink(name)
		return Entry{Kind: Link, Target: target}, err
	case !info.Mode().IsRegular():
		return Entry{}, nil
	}
	file, err := openFile(root, name)
	if err != nil {
		return Entry{}, err
	}
	defer file.Close()
	return digest(file, info.Mode())
}

// openFile does not wait for a named pipe that has taken a file's place.
func openFile(root *os.Root, name string) (*os.File, error) {
	return root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func digest(content io.Reader, mode fs.FileMode) (Entry, error) {
	hash := sha256.New()
	size, err := io.Copy(hash, content)
	return Entry{Kind: File, Mode: mode.Perm(), Size: size, Sum: [sha256.Size]byte(hash.Sum(nil))}, err
}

// check refuses a manifest that no folder could have, since one from another computer may be anything.
func (m Manifest) check() error {
	if len(m) > MaxEntries {
		return errTooMany
	}
	for _, name := range slices.Sorted(maps.Keys(m)) {
		entry, parent := m[name], path.Dir(name)
		odd := name != path.Clean(name) || path.IsAbs(name) || strings.ContainsRune(name, 0) ||
			slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return part == "." || part == ".." || reserved(part) })
		if odd || (parent != "." && m[parent].Kind != Folder) || entry.Kind == Absent || entry.Kind > Link || entry.Mode != entry.Mode.Perm() || entry.Size < 0 {
			return fault.New(fault.Refused, "The other side named %.200q, which cannot be part of a workspace. Nothing was changed.", name)
		}
	}
	return nil
}

func explain(name string, err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return fault.New(fault.Refused, "%.200q could not be copied: %v.", name, errno)
	}
	return err
}
