// Package programs finds the vendors' agent programs, installs a missing one, and gives the
// environment that any program of the user's starts from.
package programs

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/hostenv"
	"github.com/paperclip-desktop/paperclip-desktop/internal/install"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// Finder looks among the programs that the app installed, then on the user's PATH.
type Finder struct {
	*hostenv.SearchPath
	installer *install.Installer
	// nodes holds the latest nodeAnswer for each path.
	nodes sync.Map
}

// NewFinder installs into dir, and calls changed as an installation proceeds.
func NewFinder(dir string, changed func()) *Finder {
	return &Finder{SearchPath: hostenv.NewSearchPath(), installer: install.New(dir, changed)}
}

// Close ends any installation.
func (f *Finder) Close() { f.installer.Close() }

// Locate returns a program's path, or an empty string if it is not installed.
func (f *Finder) Locate(ctx context.Context, program registry.Program) string {
	if installed := f.installer.Path(program); installed != "" {
		return installed
	}
	found, _ := f.Find(ctx, program.Command, "")
	return found
}

// ForProvider returns the path of the program that signs in to a provider.
func (f *Finder) ForProvider(ctx context.Context, id provider.ID) (string, error) {
	for _, program := range registry.Programs() {
		if program.SignsIn != id {
			continue
		}
		if found := f.Locate(ctx, program); found != "" {
			return found, nil
		}
		return "", fault.New(fault.Refused, "%s is not installed, and a subscription works only through it.", program.Name).WithCode("program_missing")
	}
	return "", fault.New(fault.Refused, "No program signs in to %s.", id.Name())
}

// Variables returns what a program at path inherits: the allow list, and the user's PATH.
func (f *Finder) Variables(ctx context.Context, path string) map[string]string {
	all := hostenv.Allowed()
	// A program that is a script often has its interpreter beside it, as under a Node version manager.
	all["PATH"] = f.Value(ctx) + string(os.PathListSeparator) + filepath.Dir(path)
	return all
}

// Entries returns variables as NAME=value, in order.
func Entries(variables map[string]string) []string {
	entries := make([]string, 0, len(variables))
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		entries = append(entries, name+"="+strings.ReplaceAll(variables[name], "\x00", ""))
	}
	return entries
}

// ProgramStatus says whether a program is there, and how to get it.
type ProgramStatus struct {
	AdapterType    string         `json:"adapterType" enum:"claude_local,codex_local,claude_acp,opencode_local"`
	Name           string         `json:"name"`
	Path           *string        `json:"path" doc:"Null if the program is not installed."`
	Version        string         `json:"version" doc:"The version that the app installs."`
	InstallCommand string         `json:"installCommand"`
	Instructions   string         `json:"instructions" doc:"The vendor's command, which needs no npm."`
	GuideURL       string         `json:"guideUrl"`
	Install        install.Status `json:"install"`
	Optional       bool           `json:"optional,omitempty" doc:"Set if only some kinds of agent need it."`
	Node           int            `json:"node,omitempty" doc:"The oldest major version of Node.js that runs it."`
	Problem        string         `json:"problem,omitempty" doc:"Why it cannot run, although it is installed."`
}

// Statuses describes every program.
func (f *Finder) Statuses(ctx context.Context) []ProgramStatus {
	var all []ProgramStatus
	for _, program := range registry.Programs() {
		progress := f.installer.Status(program) // Read first, so that "installed" never comes without a path.
		path := f.Locate(ctx, program)
		status := ProgramStatus{
			AdapterType: program.AdapterType, Name: program.Name, Path: optional.Of(path), Version: program.Version,
			InstallCommand: program.InstallCommand(), Instructions: program.Instructions, GuideURL: program.Guide, Install: progress,
			Optional: program.Optional, Node: program.Node,
		}
		if path != "" {
			if err := f.checkNode(ctx, program, path, nodeMemory); err != nil {
				status.Problem = err.Error()
			}
		}
		all = append(all, status)
	}
	return all
}

// HasNPM reports whether Install can work.
func (f *Finder) HasNPM(ctx context.Context) bool {
	_, err := f.Find(ctx, "npm", "")
	return err == nil
}

// Install starts installing an adapter's program with the user's own npm and its settings.
func (f *Finder) Install(ctx context.Context, adapterType string) error {
	program, known := registry.ProgramOf(adapterType)
	if !known {
		return fault.New(fault.NotFound, "The adapter %q has no program to install.", text.Clip(adapterType, 100))
	}
	npm, err := f.Find(ctx, "npm", "")
	if err := f.CheckNode(ctx, program, npm); err != nil {
		return err
	}
	if err != nil {
		return fault.New(fault.Refused, "npm is not installed. Install %s with: %s", program.Name, program.Instructions).WithCode("npm_missing")
	}
	f.installer.Start(program, npm, f.NPMVariables(ctx, npm))
	return nil
}
