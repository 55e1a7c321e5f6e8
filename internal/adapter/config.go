package adapter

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

	URL             string            `json:"url"`
	Method          string            `json:"method"`
	Headers         map[string]string `json:"headers"`
	PayloadTemplate map[string]any    `json:"payloadTemplate"`
	TimeoutMs       int               `json:"timeoutMs"`
}
