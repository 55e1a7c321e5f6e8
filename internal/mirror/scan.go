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
	"sync"
	"syscall"
	"unicode"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

const (
	// MaxEntries is how many files, folders and links a mirrored folder can have.
	MaxEntries = 500_000
	// maxNameBytes bounds their paths and the links' targets together, since a manifest travels as one message.
	maxNameBytes = 128 << 20
)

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
	nameBytes   int
}

func (s *scanner) visit(ctx context.Context, folder string, underIgnored bool) error {
	opened, err := s.root.Open(folder)
	if err != nil {
		return explain(folder, err)
	}
	defer opened.Close()
	for {
		// One folder can hold far more than the limit.
		children, err := opened.Readdirnames(1000)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return explain(folder, err)
		}
		for _, child := range children {
			if err := s.add(ctx, path.Join(folder, child), underIgnored); err != nil {
				return err
			}
		}
	}
}

func (s *scanner) add(ctx context.Context, name string, underIgnored bool) error {
	ignored := underIgnored || s.ignored[name]
	if reserved(path.Base(name)) || (ignored && s.keep[name].Kind == Absent) {
		return nil
	}
	entry, err := read(s.root, name)
	if entry.Kind != Absent {
		s.found[name] = entry
		s.nameBytes += len(name) + len(entry.Target)
	}
	const advice = "Remove some, or have git ignore those that can be rebuilt."
	switch {
	case err != nil:
		return explain(name, err)
	case ctx.Err() != nil:
		return ctx.Err()
	case len(s.found) > MaxEntries:
		return fault.New(fault.Refused, "The folder %s has more than the limit of %d,000 entries to copy. %s", s.root.Name(), MaxEntries/1000, advice)
	case s.nameBytes > maxNameBytes:
		return fault.New(fault.Refused, "The paths and links in the folder %s are longer in all than the limit of %d MB. %s", s.root.Name(), maxNameBytes>>20, advice)
	case entry.Kind == Folder:
		return s.visit(ctx, name, ignored)
	default:
		return nil
	}
}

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

var buffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// copyFile is io.Copy without a new buffer for each file, which would be 16 GB of garbage for a full workspace.
func copyFile(to io.Writer, from io.Reader) (int64, error) {
	buffer, _ := buffers.Get().(*[32 << 10]byte)
	defer buffers.Put(buffer)
	// A file's own WriteTo and ReadFrom would make one all the same.
	return io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, buffer[:])
}

func digest(content io.Reader, mode fs.FileMode) (Entry, error) {
	hash := sha256.New()
	size, err := copyFile(hash, content)
	return Entry{Kind: File, Mode: mode.Perm(), Size: size, Sum: [sha256.Size]byte(hash.Sum(nil))}, err
}

// check refuses a manifest that no folder could have, since one from another computer may be anything.
func (m Manifest) check() error {
	if len(m) > MaxEntries {
		return fault.New(fault.Refused, "The other side named more than the limit of %d,000 entries. Nothing was changed.", MaxEntries/1000)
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
