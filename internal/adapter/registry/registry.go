// Package registry lists the adapters by the names that agents' records use.
package registry

import (
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/acp"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/claude"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/codex"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/opencode"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/process"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/webhook"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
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

var types = []string{ACP, Claude, Codex, HTTP, OpenCode, Runner, Process}

// choice is what an adapter type comes to with an agent's settings.
type choice struct {
	adapter adapter.Adapter
	// driver is empty for a legacy run.
	driver   string
	programs []Program
}

// Native reports whether an adapter's agents work through the app's tools instead of its API.
func Native(adapterType string) bool { return adapterType == Runner || adapterType == ACP }

// Lookup returns the adapter that runs an agent, or a fault that names the choices there are.
func Lookup(adapterType string, config adapter.Config) (adapter.Adapter, error) {
	chosen, err := choose(adapterType, config)
	return chosen.adapter, err
}

// Known reports whether there is an adapter of this type.
func Known(adapterType string) bool { return slices.Contains(types, adapterType) }

// DriverKind names the protocol of an agent's native runs. It is empty if they are legacy runs.
func DriverKind(adapterType string, config adapter.Config) string {
	chosen, _ := choose(adapterType, config)
	return chosen.driver
}

// ProgramsOf returns the vendors' programs that an agent needs: the one that is started, which
// the command setting can replace, and then its companion, if it has one.
func ProgramsOf(adapterType string, config adapter.Config) []Program {
	chosen, _ := choose(adapterType, config)
	return chosen.programs
}

func choose(adapterType string, config adapter.Config) (choice, error) {
	switch adapterType {
	case Claude:
		return choice{adapter: claude.Adapter{}, programs: []Program{claudeCode}}, nil
	case Codex:
		return choice{adapter: codex.Adapter{}, programs: []Program{codexCLI}}, nil
	case Runner:
		return chooseRunner(config)
	case OpenCode:
		return checked(choice{adapter: opencode.New(config), programs: []Program{openCode}}, config)
	case ACP:
		return checked(choice{adapter: acp.NewCommand(config), driver: "acp"}, config)
	case Process:
		return choice{adapter: process.Adapter{}}, nil
	case HTTP:
		return choice{adapter: webhook.Adapter{}}, nil
	default:
		return choice{}, fault.New(fault.Refused, "There is no adapter %q. Choose one of %s.", text.Clip(adapterType, 100), strings.Join(types, ", "))
	}
}

// chooseRunner gives the drivers the names that Paperclip's clients know.
func chooseRunner(config adapter.Config) (choice, error) {
	switch config.Runner {
	case "", "codex":
		return checked(choice{codex.AppServer{}, "codex_app_server", []Program{codexCLI}}, config)
	case "acpx":
		if config.ACPXAgent != "" && config.ACPXAgent != "claude" {
			return choice{}, fault.New(fault.Refused,
				"The provider acpx runs only the acpxAgent claude here, not %q. For Codex, choose the provider codex. For another ACP agent, choose the adapter acp.",
				text.Clip(config.ACPXAgent, 100))
		}
		return checked(choice{claude.ACP{}, "acpx_runtime", []Program{claudeACP, claudeCode}}, config)
	case "opencode":
		return checked(choice{opencode.New(config), "opencode_server", []Program{openCode}}, config)
	default:
		return choice{}, fault.New(fault.Refused, "The native runner does not run the provider %q here. Choose codex, acpx or opencode.", text.Clip(config.Runner, 100))
	}
}

// checked is for adapters whose settings decide their account and permissions, and so must be
// right before an agent is saved.
func checked(chosen choice, config adapter.Config) (choice, error) {
	if err := chosen.adapter.Validate(config); err != nil {
		return choice{}, err
	}
	return chosen, nil
}

// Reach is whose models an adapter can run.
type Reach struct {
	// Any says that it runs every provider's. Otherwise it runs those of Only, if that is set.
	Any  bool
	Only provider.ID
	// Subscriptions says that it can use a vendor's plan as well as a key.
	Subscriptions bool
}

// ReachOf needs only the setting that chooses a program, so it serves an agent that has no model yet.
func ReachOf(adapterType string, config adapter.Config) (Reach, error) {
	switch {
	case adapterType == OpenCode || (adapterType == Runner && config.Runner == "opencode"):
		return Reach{Any: true}, nil
	case adapterType == ACP:
		return Reach{Only: provider.ID(config.Runner)}, nil
	}
	chosen, err := choose(adapterType, config)
	if err != nil {
		return Reach{}, err
	}
	return Reach{Only: chosen.adapter.Provider(), Subscriptions: true}, nil
}
