package programs

import (
	"context"
	"maps"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/tether"
)

const versionTimeout = 30 * time.Second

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
	if program.Node == 0 {
		return nil
	}
	has := "none"
	node, err := f.Find(ctx, "node", "")
	if err != nil && path != "" {
		node, err = f.Find(ctx, filepath.Join(filepath.Dir(path), "node"), "")
	}
	if err == nil {
		found, err := version(ctx, "Node.js", node, f.Variables(ctx, node))
		major, _, _ := strings.Cut(found, ".")
		if number, _ := strconv.Atoi(major); number >= program.Node {
			return nil
		}
		if has = "version " + found; err != nil {
			has = "one that does not run, at " + node
		}
	}
	return fault.New(fault.Refused, "%s needs Node.js %d or later, and this computer has %s.", program.Name, program.Node, has).WithCode("node_missing")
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
