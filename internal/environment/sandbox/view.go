package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Grants lists what a sandbox may reach besides the system's own files. Paths are absolute, and
// one that does not exist is left out.
type Grants struct {
	Readable, Writable []string
	// Guarded stay read-only inside a writable folder.
	Guarded []string
}

type access int

// Of two rules for one path, the later kind holds.
const (
	hidden access = iota
	readable
	writable
	guarded
)

// rule applies to a real path and all below it, unless a deeper rule does.
type rule struct {
	path   string
	access access
}

// link is a symbolic link on the way to something granted. Its path has no other link in it.
type link struct{ path, target string }

// view is the file system as a sandbox sees it. Each rule comes after those above it.
type view struct {
	rules []rule
	links []link
}

var systemFolders = map[string][]string{
	"linux": {
		"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/opt", "/sys",
		"/nix/store", "/gnu/store", "/run/current-system", "/home/linuxbrew/.linuxbrew", "/var/lib/ca-certificates",
		// The resolver's file is often a link into one of these, and is replaced when the network changes.
		"/run/systemd/resolve", "/run/resolvconf", "/etc/resolv.conf",
	},
	"darwin": {
		"/usr", "/bin", "/sbin", "/etc", "/opt", "/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot/Cryptexes",
		"/Library", "/Applications", "/nix/store", "/var/db/timezone", "/var/db/dyld", "/var/select", "/var/run/resolv.conf",
	},
}

func (p Private) viewOf(grants Grants) (view, error) {
	var v view
	var open []string
	for _, folder := range grants.Writable {
		open = append(open, resolved(folder))
	}
	add := func(paths []string, granted access) {
		for _, path := range paths {
			target, links := follow(path)
			// An agent may have made such a link, to be given what it leads to.
			planted := slices.ContainsFunc(links, func(l link) bool { return withinAny(l.path, open) })
			if _, err := os.Stat(target); err != nil || planted {
				continue
			}
			if v.links = append(v.links, links...); granted != readable || !withinAny(target, open) {
				v.rules = append(v.rules, rule{target, granted})
			}
		}
	}
	add(slices.Concat(systemFolders[runtime.GOOS], grants.Readable), readable)
	add(grants.Writable, writable)
	add(grants.Guarded, guarded)
	for _, granted := range v.rules {
		if granted.access == writable {
			if err := p.checkWritable(granted.path); err != nil {
				return view{}, err
			}
		}
	}
	for _, path := range p.all() {
		v.rules = append(v.rules, rule{path, hidden})
	}
	slices.SortFunc(v.rules, func(a, b rule) int { return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.access, b.access)) })
	v.rules = slices.Compact(v.rules)
	return v, nil
}

const maxLinks = 40

// follow returns where an absolute path leads, whether or not that exists, and the links on the way.
func follow(path string) (reached string, links []link) {
	reached = "/"
	for rest := path; rest != ""; {
		var step string
		step, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(reached, step)
		target, err := os.Readlink(next)
		if err != nil || len(links) == maxLinks {
			reached = next
			continue
		}
		links = append(links, link{next, target})
		if rest = target + "/" + rest; filepath.IsAbs(target) {
			reached = "/"
		}
	}
	return reached, links
}

func resolved(path string) string {
	target, _ := follow(path)
	return target
}

// within reports whether path is folder or lies below it. A Mac's disk usually ignores case.
func within(path, folder string) bool {
	if runtime.GOOS == "darwin" {
		path, folder = strings.ToLower(path), strings.ToLower(folder)
	}
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, "/")+"/")
}

func withinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return within(path, folder) })
}

// heldBy returns the first of paths that is within folder, or an empty string.
func heldBy(folder string, paths []string) string {
	if at := slices.IndexFunc(paths, func(path string) bool { return within(path, folder) }); at >= 0 {
		return paths[at]
	}
	return ""
}
