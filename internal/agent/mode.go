package agent

import (
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Mode is how much an agent may do on this computer without the user, on a scale that holds across
// programs. A greater one is looser.
type Mode int

const (
	// Usual is no mode. It asks Draft for the one that each program has when the board names none.
	Usual Mode = iota
	// Refusing agents only read.
	Refusing
	// Asking agents ask before each command and edit.
	Asking
	// Careful agents act unasked, within their program's own checks or sandbox.
	Careful
	// Unrestricted agents run any command unasked.
	Unrestricted
)

// modeSetting is a key of adapterConfig that bears on the mode, with the value for each mode.
// For a mode that the program lacks, it has that of the next stricter one, or of its strictest.
type modeSetting struct {
	key    string
	values map[Mode]any
}

var (
	claudeChecks = modeSetting{"dangerouslySkipPermissions", map[Mode]any{Usual: true, Refusing: false, Asking: false, Careful: false, Unrestricted: true}}
	codexSandbox = modeSetting{"dangerouslyBypassApprovalsAndSandbox", claudeChecks.values}
	codexMode    = modeSetting{"codexPermissionMode", map[Mode]any{Refusing: "untrusted", Asking: "untrusted", Careful: "never", Unrestricted: "never"}}
	acpMode      = modeSetting{"acpxPermissionMode", map[Mode]any{Refusing: "deny-all", Asking: "approve-reads", Careful: "approve-reads", Unrestricted: "approve-all"}}
	opencodeMode = modeSetting{"opencodePermissionMode", map[Mode]any{Refusing: "deny", Asking: "ask", Careful: "ask", Unrestricted: "allow"}}
)

// modeOf returns the strictest mode that value stands for. With no value, or one that it cannot run with, a program asks.
func (s modeSetting) modeOf(value any) Mode {
	for mode := Refusing; mode <= Unrestricted; mode++ {
		if s.values[mode] == value {
			return mode
		}
	}
	return Asking
}

// ModeOf returns an agent's mode. One that is an arbitrary program or service is Unrestricted.
func ModeOf(row db.Agent) (Mode, error) {
	config, _, err := Settings(row)
	mode, _ := readMode(row.AdapterType, config.Config)
	return mode, err
}

// readMode also returns the settings that the mode follows from.
func readMode(adapterType string, config adapter.Config) (Mode, []modeSetting) {
	unless := func(free bool) Mode {
		if free {
			return Unrestricted
		}
		return Careful
	}
	isRunner := adapterType == registry.Runner
	switch {
	case adapterType == registry.Claude:
		return unless(config.SkipPermissions), []modeSetting{claudeChecks}
	case adapterType == registry.Codex:
		return unless(config.BypassSandbox), []modeSetting{codexSandbox}
	case adapterType == registry.OpenCode, isRunner && config.Runner == "opencode":
		return opencodeMode.modeOf(config.OpenCodePermissionMode), []modeSetting{opencodeMode}
	case adapterType == registry.ACP, isRunner && config.Runner == "acpx":
		return acpMode.modeOf(config.ACPXPermissionMode), []modeSetting{acpMode}
	case isRunner && config.CodexPermissionMode == codexMode.values[Asking]:
		return Asking, []modeSetting{codexMode, codexSandbox}
	case isRunner:
		return unless(config.BypassSandbox), []modeSetting{codexMode, codexSandbox}
	default:
		return Unrestricted, nil
	}
}

// fillMode gives the settings that row leaves out their values for mode.
func fillMode(row *db.Agent, mode Mode) {
	config, _, _ := Settings(*row) // prepare reports settings that cannot be read.
	_, settings := readMode(row.AdapterType, config.Config)
	for _, setting := range settings {
		if _, chosen := row.AdapterConfig[setting.key]; !chosen && setting.values[mode] != nil {
			row.AdapterConfig[setting.key] = setting.values[mode]
		}
	}
}
