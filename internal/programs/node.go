package programs

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// CodeNodeMissing is the fault code for a Node.js that is absent or too old.
const CodeNodeMissing = "node_missing"

// GetNode tells the user what to do about that.
const GetNode = "Install Node.js 24 or later from nodejs.org, and try again."

// oldestForPlugins is the oldest major version on which the published plugin SDK is known to work.
const oldestForPlugins = 20

// Node is the user's Node.js.
type Node struct {
	Path         string
	Major, Minor int
	// Variables are all that it needs to start: a version manager's stand-in has to find the real one.
	Variables []string
}

// AtLeast compares its version.
func (n Node) AtLeast(major, minor int) bool {
	return n.Major > major || (n.Major == major && n.Minor >= minor)
}

// Node returns one that can run plugins, or a fault with CodeNodeMissing.
func (f *Finder) Node(ctx context.Context) (Node, error) {
	path, err := f.Find(ctx, "node", "")
	node, has := Node{Path: path}, "none"
	if err == nil {
		found := f.nodeVersion(ctx, path, nodeMemory)
		if _, err := fmt.Sscanf(found, "%d.%d", &node.Major, &node.Minor); err != nil {
			has = "one that does not run, at " + path
		} else {
			has = "version " + found
		}
	}
	if node.Major < oldestForPlugins {
		return node, fault.New(fault.Refused, "This plugin needs Node.js %d or later, and this computer has %s. %s", oldestForPlugins, has, GetNode).WithCode(CodeNodeMissing)
	}
	variables := f.Variables(ctx, path)
	for _, name := range []string{"PATH", "HOME", "ASDF_DIR", "ASDF_DATA_DIR", "MISE_DATA_DIR", "NVM_DIR", "VOLTA_HOME"} {
		if value := variables[name]; value != "" {
			node.Variables = append(node.Variables, name+"="+value)
		}
	}
	return node, nil
}

// NPMVariables is Variables with the user's own settings for npm, which choose its registry.
func (f *Finder) NPMVariables(ctx context.Context, npm string) []string {
	variables := f.Variables(ctx, npm)
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(strings.ToLower(name), "npm_config_") {
			variables[name] = value
		}
	}
	return Entries(variables)
}
