package claude

import (
	"encoding/json"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
)

// Claude Code refuses to skip permissions as root, so there every tool that would ask is named.
const everyTool = "Bash,Edit,Write,Read,Glob,Grep,NotebookEdit,WebFetch,WebSearch,Agent,Skill,Monitor,Workflow,EnterWorktree"

// An agent with limited permissions still calls Paperclip's API with curl. Claude Code's allow
// list matches no command that has a variable in it, and every such call has some, so a hook
// approves those. These are POSIX patterns for a command as it stands in the hook's JSON input,
// where a backslash, a double quote and a newline each have a backslash before them.
const (
	variable     = `\$PAPERCLIP_[A-Z_]+|\$\{PAPERCLIP_[A-Z_]+\}`
	jsonText     = `[^'"\\]|\\.`
	singleQuoted = `'(` + jsonText + `)*'`
	doubleQuoted = `\\"([^"\\$` + "`" + `]|\\n|\\\\\\"|\\\\[a-z]|` + variable + `)*\\"`
	arguments    = `([ A-Za-z0-9_./:=@%,+-]|\\\\\\n|` + variable + `|` + singleQuoted + `|` + doubleQuoted + `)*`
	// No line of JSON starts with a capital, so none can end the document early.
	hereDocument = `<<'[A-Z]+'(\\n([^A-Z"\\]|\\[^n])([^"\\]|\\[^n])*)*\\n[A-Z]+`
	// curlCall is one curl command that substitutes nothing but Paperclip's variables.
	curlCall = `"tool_input":\{"command":"curl ` + arguments + `(\| *jq ` + arguments + `|` + hereDocument + `)?(\\n)?"[,}]`

	approval = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}`
)

func permissionArgs(request adapter.Request) []string {
	switch {
	case !request.Config.SkipPermissions:
		return []string{"--permission-mode=acceptEdits", "--allowedTools=Bash(curl *)", "--settings=" + curlHookSettings()}
	case request.AsRoot:
		return []string{"--permission-mode=acceptEdits", "--allowedTools=" + everyTool}
	default:
		return []string{"--dangerously-skip-permissions"}
	}
}

func curlHookSettings() string {
	pattern := strings.ReplaceAll(curlCall, "'", `'\''`)
	// A string always marshals.
	command, _ := json.Marshal("if LC_ALL=C grep -Eq '" + pattern + "'; then echo '" + approval + "'; fi")
	return `{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"type":"command","command":` + string(command) + `}]}]}}`
}
