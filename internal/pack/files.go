package pack

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// The limits of a package.
const (
	MaxBytes = 256 << 20
	MaxFiles = 50_000

	// maxIndexBytes bounds a zip archive's index, which is read whole before its files can be counted.
	maxIndexBytes = 32 << 20
	maxLinkBytes  = 4096
	maxLinkHops   = 8
)

// The refusals that name the limits.
var (
	ErrTooLarge     = fault.New(fault.TooLarge, "A package can hold at most 256 MB unpacked.")
	ErrTooManyFiles = fault.New(fault.TooLarge, "A package can hold at most 50,000 files.")
)

// Files holds a package's files by their paths from the folder of its COMPANY.md.
type Files map[string][]byte

// Paths returns the files' paths in order.
func (f Files) Paths() []string { return slices.Sorted(maps.Keys(f)) }

// Digest changes whenever a path or a file's contents do.
func (f Files) Digest() string {
	hash := sha256.New()
	for _, name := range f.Paths() {
		fmt.Fprintf(hash, "%q %d\n", name, len(f[name]))
		hash.Write(f[name])
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// WriteZip writes the files inside one folder. The same files always give the same bytes.
func (f Files) WriteZip(to io.Writer, folder string) error {
	archive := zip.NewWriter(to)
	for _, name := range f.Paths() {
		header := &zip.FileHeader{Name: folder + "/" + name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 12, 0, 0, 0, time.UTC)}
		header.SetMode(0o644)
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := file.Write(f[name]); err != nil {
			return err
		}
	}
	return archive.Close()
}

// entry is a file that has been listed but not read. A link's contents are its target.
type entry struct {
	name string
	size uint64
	mode fs.FileMode
	open func() (io.ReadCloser, error)
}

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

// load checks what was listed against the limits before it reads any of it.
func load(listed []entry) (Files, error) {
	entries, err := index(listed)
	if err != nil {
		return nil, err
	}
	if entries, err = unwrap(entries); err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(entries))
	resolved := make([]entry, len(names))
	var total uint64
	for i, name := range names {
		if resolved[i], err = follow(entries, name); err != nil {
			return nil, err
		}
		if resolved[i].size > MaxBytes-total {
			return nil, ErrTooLarge
		}
		total += resolved[i].size
	}
	files := make(Files, len(names))
	for i, name := range names {
		if files[name], err = resolved[i].read(); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func index(listed []entry) (map[string]entry, error) {
	entries := map[string]entry{}
	for _, found := range listed {
		name, inside := within(".", found.name)
		_, repeated := entries[name]
		switch {
		case !inside:
			return nil, errLeaves(found.name)
		case isLitter(name):
			continue
		case repeated:
			return nil, fault.New(fault.Refused, "The package holds %s twice.", clip(name))
		case len(entries) == MaxFiles:
			return nil, ErrTooManyFiles
		}
		entries[name] = found
	}
	return entries, nil
}

func errLeaves(name string) error {
	return fault.New(fault.Refused, "The path %s leads out of the package.", clip(name))
}

var absolute = regexp.MustCompile(`^(/|[A-Za-z]:/)`)

// within resolves name from a folder of the package, and reports whether it stays inside.
// Archives made on Windows may use backslashes.
func within(folder, name string) (string, bool) {
	name = strings.ReplaceAll(strings.ToValidUTF8(name, "\uFFFD"), `\`, "/")
	joined := path.Join(folder, name)
	return joined, !absolute.MatchString(name) && fs.ValidPath(joined) && !strings.ContainsRune(name, 0)
}

// isLitter reports whether a path is one that file managers and git leave among a user's files.
func isLitter(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return strings.HasPrefix(part, "._") || slices.Contains([]string{"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git"}, part)
	})
}

// unwrap makes the folder of the topmost COMPANY.md the package, and drops what lies outside it.
func unwrap(entries map[string]entry) (map[string]entry, error) {
	depth := func(name string) int { return strings.Count(name, "/") }
	found := slices.DeleteFunc(slices.Collect(maps.Keys(entries)), func(name string) bool { return path.Base(name) != CompanyFile })
	slices.SortFunc(found, func(a, b string) int { return cmp.Or(depth(a)-depth(b), strings.Compare(a, b)) })
	switch {
	case len(found) == 0:
		return nil, errNoCompany
	case len(found) > 1 && depth(found[0]) == depth(found[1]):
		return nil, fault.New(fault.Refused, "There is a company in %s and another in %s. Import one at a time.", clip(path.Dir(found[0])), clip(path.Dir(found[1])))
	}
	inside := map[string]entry{}
	for name, listed := range entries {
		if rest, wrapped := strings.CutPrefix(name, strings.TrimSuffix(found[0], CompanyFile)); wrapped {
			inside[rest] = listed
		}
	}
	return inside, nil
}

var errNoCompany = fault.New(fault.Refused, "This is not a company package: it has no %s.", CompanyFile)

// follow returns the file that name stands for. Links are resolved among the package's own
// entries, never by the file system.
func follow(entries map[string]entry, name string) (entry, error) {
	at := name
	for range maxLinkHops {
		found, listed := entries[at]
		if listed && found.mode.IsRegular() {
			return found, nil
		}
		if !found.isLink() || found.size > maxLinkBytes {
			break
		}
		target, err := found.read()
		if err != nil {
			return entry{}, err
		}
		var inside bool
		if at, inside = within(path.Dir(at), string(target)); !inside {
			return entry{}, fault.New(fault.Refused, "The link %s leads out of the package.", clip(name))
		}
	}
	return entry{}, fault.New(fault.Refused, "%s is neither a file nor a link to one of the package's files.", clip(name))
}

func (e entry) isLink() bool { return e.mode&fs.ModeSymlink != 0 }

func (e entry) read() ([]byte, error) {
	file, err := e.open()
	if err != nil {
		return nil, unreadable(e.name, err)
	}
	defer file.Close()
	// Reading one byte further reaches the end, where an archive checks its sum.
	content := bytes.NewBuffer(make([]byte, 0, e.size+1+bytes.MinRead))
	read, err := content.ReadFrom(io.LimitReader(file, int64(e.size)+1))
	if err == nil && uint64(read) != e.size {
		err = errors.New("its size is not the one that was listed")
	}
	if err != nil {
		return nil, unreadable(e.name, err)
	}
	return content.Bytes(), nil
}
