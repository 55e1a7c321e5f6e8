package registry

import "github.com/paperclip-desktop/paperclip-desktop/internal/provider"

// ClaudeACP stands for claude-agent-acp where a program goes by its adapter's type.
const ClaudeACP = "claude_acp"

// Program is a vendor's agent program, which the user installs.
type Program struct {
	// AdapterType identifies the program in the API.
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
	// SignsIn is the provider whose subscription the program can keep a login for.
	SignsIn provider.ID
	// Optional marks a program that goes unmentioned until an agent needs it.
	Optional bool
	// Node is the oldest major version of Node.js that runs it, or 0 if any will do.
	Node int
	// Lean leaves out its optional packages, which hold a copy of its companion.
	Lean bool
}

var (
	claudeCode = Program{
		AdapterType: Claude, Name: "Claude Code", Command: "claude", SignsIn: provider.Anthropic,
		Package: "@anthropic-ai/claude-code", Version: "2.1.358", InstallBytes: 495e6,
		Guide:        "https://code.claude.com/docs/en/setup",
		Instructions: "curl -fsSL https://claude.ai/install.sh | bash",
	}
	codexCLI = Program{
		AdapterType: Codex, Name: "Codex", Command: "codex", SignsIn: provider.OpenAI,
		Package: "@openai/codex", Version: "0.177.3", InstallBytes: 590e6,
		Guide:        "https://developers.openai.com/codex/cli",
		Instructions: "curl -fsSL https://chatgpt.com/codex/install.sh | sh",
	}
	claudeACP = Program{
		AdapterType: ClaudeACP, Name: "Claude Agent ACP", Command: "claude-agent-acp", Optional: true, Node: 22, Lean: true,
		Package: "@agentclientprotocol/claude-agent-acp", Version: "0.101.0", InstallBytes: 93e6,
		Guide: "https://github.com/agentclientprotocol/claude-agent-acp",
		// It has no other installer. Node.js, which it needs anyway, brings npm.
		Instructions: "npm install -g @agentclientprotocol/claude-agent-acp",
	}
	openCode = Program{
		AdapterType: OpenCode, Name: "OpenCode", Command: "opencode", Optional: true,
		Package: "opencode-ai", Version: "1.19.5", InstallBytes: 590e6,
		Guide:        "https://opencode.ai/docs",
		Instructions: "curl -fsSL https://opencode.ai/install | bash",
	}
)

// Programs returns the vendors' programs that adapters run by default.
func Programs() []Program { return []Program{claudeCode, codexCLI, claudeACP, openCode} }

// ProgramOf returns the program with this AdapterType. ProgramsOf says what an agent needs.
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
