package adapter

import (
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// Config is the part of an agent's adapterConfig that adapters read.
type Config struct {
	Model     string   `json:"model"`
	Command   string   `json:"command"`
	Args      []string `json:"args"`
	ExtraArgs []string `json:"extraArgs"`
	MaxTurns  int      `json:"maxTurnsPerRun"`
	// SkipPermissions lets Claude Code run any command unasked.
	SkipPermissions bool `json:"dangerouslySkipPermissions"`
	// BypassSandbox lets Codex run any command outside its own sandbox.
	BypassSandbox bool `json:"dangerouslyBypassApprovalsAndSandbox"`

	// Runner is the program that paperclip_runner drives: codex, acpx or opencode.
	// For the acp adapter it is the provider whose account the agent uses, if any.
	Runner    string `json:"provider"`
	ACPXAgent string `json:"acpxAgent"`
	// Each program has its own names for its permission modes.
	CodexPermissionMode    string `json:"codexPermissionMode"`
	ACPXPermissionMode     string `json:"acpxPermissionMode"`
	OpenCodePermissionMode string `json:"opencodePermissionMode"`
	// URLVariable and PassVariable name the variables in which the acp adapter's program takes a
	// provider's base URL and key. They get the gateway's address and the run's token.
	URLVariable  string `json:"urlVariable"`
	PassVariable string `json:"passVariable"`

	URL             string            `json:"url"`
	Method          string            `json:"method"`
	Headers         map[string]string `json:"headers"`
	PayloadTemplate map[string]any    `json:"payloadTemplate"`
	TimeoutMs       int               `json:"timeoutMs"`
}

// ValidateProgram returns a fault if no program could be started with these settings.
func (c Config) ValidateProgram() error {
	for _, setting := range []struct {
		name   string
		values []string
	}{{"model", []string{c.Model}}, {"command", []string{c.Command}}, {"args", c.Args}, {"extraArgs", c.ExtraArgs}} {
		if strings.ContainsRune(strings.Join(setting.values, ""), 0) {
			return fault.New(fault.Refused, "The agent's %s setting cannot contain a NUL character.", setting.name)
		}
	}
	if c.MaxTurns < 0 {
		return fault.New(fault.Refused, "The agent's maxTurnsPerRun setting cannot be negative. Use 0 for no limit.")
	}
	return nil
}
