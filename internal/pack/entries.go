package pack

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// entry is a file that has been listed but not read. A link's contents are its target.
type entry struct {
	name string
	size uint64
	mode fs.FileMode
	open func() (io.ReadCloser, error)
}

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
