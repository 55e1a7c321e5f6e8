package programs

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/tether"
)

const (
	versionTimeout = 30 * time.Second
	// nodeMemory bounds how long a status rests on what Node.js last said, since a version
	// manager's stand-in for it stays the same file whatever version it runs.
	nodeMemory = time.Minute
)

// nodeAnswer is the version that a file gave, or is empty if that did not run.
type nodeAnswer struct {
	version string
	file    fs.FileInfo
	at      time.Time
}

var versionNumber = regexp.MustCompile(`\d+\.\d+\.\d+`)

// Version asks the program at path for its version. It may write to home.
func (f *Finder) Version(ctx context.Context, name, path, home string) (string, error) {
	variables := f.Variables(ctx, path)
	maps.DeleteFunc(variables, func(name, _ string) bool { return strings.HasPrefix(name, "XDG_") })
	variables["HOME"], variables["TMPDIR"] = home, home
	return version(ctx, name, path, variables)
}

// CheckNode returns a fault if the program at path would find no Node.js that is new enough.
func (f *Finder) CheckNode(ctx context.Context, program registry.Program, path string) error {
	return f.checkNode(ctx, program, path, 0)
}

func (f *Finder) checkNode(ctx context.Context, program registry.Program, path string, maxAge time.Duration) error {
	if program.Node == 0 {
		return nil
	}
	has := "none"
	node, err := f.Find(ctx, "node", "")
	if err != nil && path != "" {
		node, err = f.Find(ctx, filepath.Join(filepath.Dir(path), "node"), "")
	}
	if err == nil {
		found := f.nodeVersion(ctx, node, maxAge)
		major, _, _ := strings.Cut(found, ".")
		if number, _ := strconv.Atoi(major); number >= program.Node {
			return nil
		}
		if has = "version " + found; found == "" {
			has = "one that does not run, at " + node
		}
	}
	return fault.New(fault.Refused, "%s needs Node.js %d or later, and this computer has %s.", program.Name, program.Node, has).WithCode(CodeNodeMissing)
}

// nodeVersion runs node, unless the same file has answered within maxAge.
func (f *Finder) nodeVersion(ctx context.Context, node string, maxAge time.Duration) string {
	file, err := os.Stat(node)
	if err != nil {
		return ""
	}
	kept, _ := f.nodes.Load(node)
	if last, ok := kept.(nodeAnswer); ok && time.Since(last.at) < maxAge && os.SameFile(last.file, file) && last.file.ModTime().Equal(file.ModTime()) {
		return last.version
	}
	found, _ := version(ctx, "Node.js", node, f.Variables(ctx, node))
	if ctx.Err() == nil {
		f.nodes.Store(node, nodeAnswer{found, file, time.Now()})
	}
	return found
}

func version(ctx context.Context, name, path string, variables map[string]string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	stdout, _, err := tether.Command{Path: path, Args: []string{"--version"}, Dir: "/", Env: Entries(variables)}.Output(ctx)
	if found := versionNumber.FindString(stdout); err == nil && found != "" {
		return found, nil
	}
	return "", fault.New(fault.Unavailable, "%s did not give its version.", name)
}
