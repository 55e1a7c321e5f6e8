// Package registry lists the adapters by the names that agents' records use.
package registry

import (
	"maps"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/claude"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/codex"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/process"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/webhook"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// The adapter types.
const (
	Claude = "claude_local"
	Codex  = "codex_local"
	// Runner drives the program that its provider setting names.
	Runner   = "paperclip_runner"
	OpenCode = "opencode_local"
	ACP      = "acp"
	Process  = "process"
	HTTP     = "http"
)

var adapters = map[string]adapter.Adapter{
	Claude:  claude.Adapter{},
	Codex:   codex.Adapter{},
	Process: process.Adapter{},
	HTTP:    webhook.Adapter{},
}

// Native reports whether an adapter's agents work through the app's tools instead of its API.
func Native(adapterType string) bool { return adapterType == Runner || adapterType == ACP }

// Lookup returns an adapter, or a fault that lists the ones there are.
func Lookup(adapterType string) (adapter.Adapter, error) {
	found, known := adapters[adapterType]
	if !known {
		return nil, fault.New(fault.Refused, "There is no adapter %q. Choose one of %s.",
			adapterType, strings.Join(slices.Sorted(maps.Keys(adapters)), ", "))
	}
	return found, nil
}

// Program is a vendor's agent program, which the user installs.
type Program struct {
	AdapterType string
	Name        string
	Command     string
	// Package is its name on npm, and Version the one that the adapter is written for.
	Package string
	Version string
	// InstallBytes is roughly what an install writes: the download and its unpacked files.
	InstallBytes int64
	// Guide is the address of the vendor's install instructions.
	Guide string
	// Instructions is the vendor's command for installing without npm, on Linux and macOS alike.
	Instructions string
}

// Programs returns the vendors' programs that adapters run by default.
func Programs() []Program {
	return []Program{
		{
			AdapterType: Claude, Name: "Claude Code", Command: "claude",
			Package: "@anthropic-ai/claude-code", Version: "2.1.358", InstallBytes: 495e6,
			Guide:        "https://code.claude.com/docs/en/setup",
			Instructions: "curl -fsSL https://claude.ai/install.sh | bash",
		},
		{
			AdapterType: Codex, Name: "Codex", Command: "codex",
			Package: "@openai/codex", Version: "0.177.3", InstallBytes: 590e6,
			Guide:        "https://developers.openai.com/codex/cli",
			Instructions: "curl -fsSL https://chatgpt.com/codex/install.sh | sh",
		},
	}
}

// ProgramOf returns the program that an adapter runs by default, if it has one.
func ProgramOf(adapterType string) (Program, bool) {
	for _, program := range Programs() {
		if program.AdapterType == adapterType {
			return program, true
		}
	}
	return Program{}, false
}

// InstallCommand is what the user can type to install the program.
func (p Program) InstallCommand() string { return "npm install -g " + p.Package }
