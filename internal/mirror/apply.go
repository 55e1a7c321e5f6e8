package mirror

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Plan takes a folder from Base to Wanted.
type Plan struct {
	Base, Wanted Manifest
	// Aside, if set, marks the other side as untrusted, and this folder as one that people work in.
	// Whatever no longer matches Base is then left as it is, and the other side's file is put
	// beside it with Aside after its name. A link that would lead out of the folder is not made.
	Aside string
	// MostBytes bounds the archive's files. Zero is no bound.
	MostBytes int64
}

// Outcome is what Apply did not simply do.
type Outcome struct {
	Conflicts []Conflict
	// Refused are links that would lead out of the folder.
	Refused []string
}

// Conflict is a path that both sides changed.
type Conflict struct {
	Path string
	// Aside is where the other side's file is. It is empty if that side has no file there.
	Aside string
}

// Apply changes nothing until the whole archive has arrived. It never writes through a link.
// Read-only folders are opened for as long as it takes, and get their modes back deepest first.
func Apply(folder string, plan Plan, archive io.Reader) (outcome Outcome, err error) {
	if err := plan.Wanted.check(); err != nil {
		return outcome, err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return outcome, explain(folder, err)
	}
	defer root.Close()
	a := &applier{Plan: plan, root: root, modes: map[string]fs.FileMode{}}
	defer func() { err = errors.Join(err, a.restoreModes()) }()
	staging := stagingPrefix + rand.Text()
	if err := errors.Join(a.open("."), a.removeLeftovers(), root.Mkdir(staging, 0o700)); err != nil {
		return outcome, explain(folder, err)
	}
	defer func() { _ = root.RemoveAll(staging) }()
	if plan.MostBytes == 0 {
		plan.MostBytes = math.MaxInt64
	}
	if a.staged, err = stage(root, staging, archive, plan.Wanted, plan.MostBytes); err != nil {
		return outcome, err
	}
	changed := Changed(plan.Base, plan.Wanted)
	for _, name := range slices.Backward(changed) {
		if err := a.clear(name); err != nil {
			return a.Outcome, explain(name, err)
		}
	}
	for _, name := range changed {
		if err := a.put(name); err != nil {
			return a.Outcome, explain(name, err)
		}
	}
	return a.Outcome, nil
}

type applier struct {
	Plan
	Outcome
	root   *os.Root
	staged map[string]string
	// modes holds the mode that each opened folder is to end with.
	modes map[string]fs.FileMode
}

// removeLeftovers spares recent ones in a folder that people work in, where they may be another run's.
func (a *applier) removeLeftovers() error {
	const abandonedAfter = 24 * time.Hour
	left, err := fs.Glob(a.root.FS(), stagingPrefix+"*")
	for _, name := range left {
		if info, statErr := a.root.Lstat(name); statErr == nil && (a.Aside == "" || time.Since(info.ModTime()) > abandonedAfter) {
			err = errors.Join(err, a.root.RemoveAll(name))
		}
	}
	return err
}

// open makes a folder writable. It fails with ENOTDIR for anything else, a link to a folder included.
func (a *applier) open(folder string) error {
	if _, opened := a.modes[folder]; opened {
		return nil
	}
	info, err := a.root.Lstat(folder)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return syscall.ENOTDIR
	}
	a.modes[folder] = info.Mode() &^ fs.ModeDir
	if info.Mode()&0o700 == 0o700 {
		return nil
	}
	return a.root.Chmod(folder, a.modes[folder]|0o700)
}

// reach opens every folder above name. With create, it makes those that are missing.
func (a *applier) reach(name string, create bool) error {
	parent := path.Dir(name)
	if _, opened := a.modes[parent]; opened {
		return nil
	}
	if err := a.reach(parent, create); err != nil {
		return err
	}
	err := a.open(parent)
	if errors.Is(err, fs.ErrNotExist) && create {
		return a.makeFolder(parent)
	}
	return err
}

func (a *applier) makeFolder(name string) error {
	a.modes[name] = a.Wanted[name].Mode
	return a.root.Mkdir(name, 0o700)
}

func (a *applier) restoreModes() (err error) {
	for _, folder := range slices.Backward(slices.SortedFunc(maps.Keys(a.modes), func(x, y string) int { return len(path.Join("/", x)) - len(path.Join("/", y)) })) {
		if info, statErr := a.root.Lstat(folder); statErr == nil && info.IsDir() && info.Mode()&^fs.ModeDir != a.modes[folder] {
			err = errors.Join(err, explain(folder, a.root.Chmod(folder, a.modes[folder])))
		}
	}
	return err
}

// present is what is at name now, with the mode that a folder had before it was opened.
func (a *applier) present(name string) (Entry, error) {
	entry, err := read(a.root, name)
	if mode, opened := a.modes[name]; opened && entry.Kind == Folder {
		entry.Mode = mode.Perm()
	}
	return entry, err
}

func (a *applier) untouched(name string, present Entry) bool {
	return a.Aside == "" || present == a.Base[name]
}

// clear removes what is to go, or to give way to something of another kind.
func (a *applier) clear(name string) error {
	if a.Base[name].Kind == Absent || a.Base[name].Kind == a.Wanted[name].Kind {
		return nil
	}
	if err := a.reach(name, false); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	} else if err != nil {
		return err
	}
	present, err := a.present(name)
	switch {
	case err != nil || present.Kind == Absent || present == a.Wanted[name]:
		return err
	case !a.untouched(name, present):
		if a.Wanted[name].Kind == Absent {
			a.Conflicts = append(a.Conflicts, Conflict{Path: name})
		}
		return nil
	}
	err = a.root.Remove(name)
	if present.Kind == Folder && (errors.Is(err, syscall.ENOTEMPTY) || errors.Is(err, syscall.EEXIST)) {
		if a.Aside != "" {
			return nil // It holds something that the other side never had.
		}
		err = RemoveAll(path.Join(a.root.Name(), name))
	}
	delete(a.modes, name)
	return err
}

func (a *applier) put(name string) error {
	wanted := a.Wanted[name]
	switch {
	case wanted.Kind == Absent || (wanted.Kind == File && a.staged[name] == ""):
		return nil
	case wanted.Kind == Link && a.Aside != "" && leadsOut(name, wanted.Target):
		a.Refused = append(a.Refused, name)
		return nil
	}
	if err := a.reach(name, true); errors.Is(err, syscall.ENOTDIR) && a.Aside != "" {
		return a.setAside(name, strings.ReplaceAll(name, "/", "_"))
	} else if err != nil {
		return err
	}
	present, err := a.present(name)
	// Where the kind changes, clear has already taken the old entry away.
	cleared := present.Kind == Absent && a.Base[name].Kind != wanted.Kind
	switch {
	case err != nil || present == wanted:
		return err
	case present.Kind == Folder && wanted.Kind == Folder:
		if err := a.open(name); err != nil || !a.untouched(name, present) {
			return err
		}
		a.modes[name] = wanted.Mode
		return nil
	case a.Aside != "" && !cleared && (present != a.Base[name] || present.Kind != wanted.Kind):
		return a.setAside(name, name)
	}
	return a.replace(name, present)
}

func (a *applier) replace(name string, present Entry) error {
	wanted := a.Wanted[name]
	// A rename replaces a file in one step. Anything else has to go first.
	if present.Kind != Absent && (present.Kind == Folder || wanted.Kind != File) {
		if err := RemoveAll(path.Join(a.root.Name(), name)); err != nil {
			return err
		}
	}
	switch wanted.Kind {
	case Folder:
		return a.makeFolder(name)
	case Link:
		return a.root.Symlink(wanted.Target, name)
	default:
		return a.root.Rename(a.staged[name], name)
	}
}

func (a *applier) setAside(name, beside string) error {
	conflict := Conflict{Path: name}
	if a.Wanted[name].Kind == File {
		// A name can have 255 bytes, and some disks refuse half a character.
		folder, base := path.Split(beside)
		conflict.Aside = folder + strings.ToValidUTF8(base[:min(len(base), 200)], "") + a.Aside
		if _, err := a.root.Lstat(conflict.Aside); err == nil {
			conflict.Aside += "-" + rand.Text()[:6]
		}
		if err := a.root.Rename(a.staged[name], conflict.Aside); err != nil {
			return err
		}
	}
	a.Conflicts = append(a.Conflicts, conflict)
	return nil
}

// leadsOut allows ".." only at the start of a target, since after another link it could lead anywhere.
func leadsOut(name, target string) bool {
	rest := target
	for strings.HasPrefix(rest+"/", "../") {
		rest = strings.TrimPrefix(rest[2:], "/")
	}
	climbsLater := slices.ContainsFunc(strings.Split(rest, "/"), func(part string) bool { return part == ".." || reserved(part) })
	return target == "" || path.IsAbs(target) || climbsLater || strings.HasPrefix(path.Join(path.Dir(name), target)+"/", "../")
}

// RemoveAll is os.RemoveAll for a tree that has read-only folders.
func RemoveAll(tree string) error {
	if os.RemoveAll(tree) == nil {
		return nil
	}
	// A folder is visited before it is read. What cannot be opened makes the removal fail.
	_ = filepath.WalkDir(tree, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(tree)
}
