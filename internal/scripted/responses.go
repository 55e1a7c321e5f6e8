package scripted

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// In code mode, which Codex uses for its newer models, a command is run from JavaScript.
const codeModeProgram = `// @exec: {"yield_time_ms": 3600000}
let step = await tools.exec_command(%s);
let output = step.output;
while (step.session_id != null) {
  step = await tools.write_stdin({session_id: step.session_id, yield_time_ms: 300000});
  output += step.output;
}
text("Process exited with code " + step.exit_code + "\nOutput:\n" + output);`

const codeModeCall = `// @exec: {"yield_time_ms": 3600000}
const result = await tools.mcp__paperclip__%s(%s);
for (const part of result.content) text(part.text);`

const codeModeUse = `// @exec: {"yield_time_ms": 3600000}
text(JSON.stringify(await tools.%s(%s)));`

// Outside code mode, Codex hands back a command that is still running after a few seconds.
var stillRunning = regexp.MustCompile(`\A(?:Chunk ID: .*\n)?Wall time: .*\nProcess running with session ID (\d+)\n`)

// responses speaks OpenAI's Responses API to Codex and OpenCode.
type responses struct {
	id, model string
	codeMode  bool
	openCode  bool
	// awaited is Codex's number for a command that has not ended, or 0.
	awaited int
	items   []object
}

func (r *responses) read(body []byte) (question, error) {
	var request struct {
		Model        string  `json:"model"`
		Stream       bool    `json:"stream"`
		Instructions content `json:"instructions"`
		Tools        offered `json:"tools"`
		Input        []struct {
			Type    string  `json:"type"`
			Role    string  `json:"role"`
			Content content `json:"content"`
			Output  content `json:"output"`
		} `json:"input"`
	}
	err := json.Unmarshal(body, &request)
	var seen history
	seen.addMessage("system", request.Instructions)
	outputSoFar := ""
	for _, item := range request.Input {
		switch item.Type {
		case "additional_tools":
			r.codeMode = true
		case "function_call_output", "custom_tool_call_output":
			outputSoFar += item.Output.text()
			r.awaited = 0
			if match := stillRunning.FindStringSubmatch(item.Output.text()); match != nil {
				r.awaited, _ = strconv.Atoi(match[1])
				continue
			}
			seen.addResult(outputSoFar)
			outputSoFar = ""
		case "message", "":
			seen.addMessage(item.Role, item.Content)
			if item.Role == "user" {
				r.awaited, outputSoFar = 0, ""
			}
		}
	}
	r.id, r.model, r.openCode = "resp_"+rand.Text(), request.Model, request.Tools.byOpenCode()
	asked := question{Turn: seen.asTurn(provider.OpenAI, request.Model), streamed: request.Stream}
	if r.awaited != 0 {
		asked.unscripted = []Step{Run("")}
	}
	return asked, err
}

func (r *responses) response(status string) object {
	return object{"id": r.id, "object": "response", "model": r.model, "status": status, "output": r.items, "usage": nil}
}

func (r *responses) begin() ([]object, provider.Usage) {
	r.items = []object{}
	return []object{{"type": "response.created", "response": r.response("in_progress")}}, provider.Usage{}
}

// item streams whole, starting from a copy in which field is empty.
func (r *responses) item(whole object, field string, empty any, deltaType string, deltas ...string) []object {
	index := len(r.items)
	r.items = append(r.items, whole)
	opening := maps.Clone(whole)
	opening[field] = empty
	events := []object{{"type": "response.output_item.added", "output_index": index, "item": opening}}
	for _, delta := range deltas {
		events = append(events, object{"type": deltaType, "output_index": index, "item_id": whole["id"], "delta": delta})
	}
	return append(events, object{"type": "response.output_item.done", "output_index": index, "item": whole})
}

func (r *responses) say(text string) []object {
	message := object{
		"type": "message", "id": "msg_" + rand.Text(), "role": "assistant",
		"content": []object{{"type": "output_text", "text": text}},
	}
	return r.item(message, "content", []object{}, "response.output_text.delta", strings.SplitAfter(text, " ")...)
}

// run goes on waiting for the last command, if that has not ended.
func (r *responses) run(command string) []object {
	if r.openCode {
		return r.use("bash", jsonText(object{"command": command}))
	}
	name, arguments := "exec_command", jsonText(object{"cmd": command})
	if r.codeMode {
		return r.execute(fmt.Sprintf(codeModeProgram, arguments))
	}
	if r.awaited != 0 {
		name, arguments = "write_stdin", jsonText(object{"session_id": r.awaited, "yield_time_ms": 300_000})
	}
	return r.use(name, arguments)
}

func (r *responses) call(tool, arguments string) []object {
	if r.codeMode {
		return r.execute(fmt.Sprintf(codeModeCall, tool, arguments))
	}
	if r.openCode {
		return r.use("paperclip_"+tool, arguments)
	}
	return r.function(object{"namespace": "mcp__paperclip", "name": tool}, arguments)
}

func (r *responses) use(name, arguments string) []object {
	if r.codeMode {
		return r.execute(fmt.Sprintf(codeModeUse, name, arguments))
	}
	return r.function(object{"name": name}, arguments)
}

func (r *responses) execute(program string) []object {
	call := object{"type": "custom_tool_call", "id": "ctc_" + rand.Text(), "call_id": "call_" + rand.Text(), "name": "exec", "input": program}
	return r.item(call, "input", "", "response.custom_tool_call_input.delta", program)
}

func (r *responses) function(call object, arguments string) []object {
	maps.Copy(call, object{"type": "function_call", "id": "fc_" + rand.Text(), "call_id": "call_" + rand.Text(), "arguments": arguments, "status": "completed"})
	return r.item(call, "arguments", "", "response.function_call_arguments.delta", arguments)
}

func (r *responses) fail(failure Failure) []object {
	failed := r.response("failed")
	failed["error"] = failure.fields()
	return []object{{"type": "response.failed", "response": failed}}
}

func (r *responses) end() ([]object, object) {
	usage := CallUsage()
	input := usage.Input + usage.CacheRead + usage.CacheWrite
	whole := r.response("completed")
	whole["usage"] = object{
		"input_tokens": input, "output_tokens": usage.Output, "total_tokens": input + usage.Output,
		"input_tokens_details": object{"cached_tokens": usage.CacheRead, "cache_write_tokens": usage.CacheWrite},
	}
	return []object{{"type": "response.completed", "response": whole}}, whole
}

func (r *responses) keepAlive() []object {
	return []object{{"type": "response.in_progress", "response": r.response("in_progress")}}
}
