package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/e2e/soak/journal"
	"github.com/paperclip-desktop/paperclip-desktop/e2e/soak/rest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

// runNative answers the app's requests up to the end of one turn.
func runNative() error {
	var as native
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var request struct {
			ID, Params json.RawMessage
			Method     string
		}
		if err := requests.Decode(&request); err != nil {
			return err
		}
		params, result := gjson.ParseBytes(request.Params), rest.Object{}
		switch request.Method {
		case "initialize":
			result = rest.Object{"protocolVersion": 1, "agentCapabilities": rest.Object{"loadSession": true, "mcpCapabilities": rest.Object{"http": true}}}
		case "session/new", "session/load":
			server := params.Get("mcpServers.0")
			as.tools = rest.Client{Base: server.Get("url").Str, Token: strings.TrimPrefix(server.Get(`headers.#(name=="Authorization").value`).Str, "Bearer ")}
			result["sessionId"] = rand.Text()
		case "session/prompt":
			for _, block := range params.Get("prompt.#.text").Array() {
				as.prompt += block.Str
			}
			if err := work(as, rest.Client{Base: os.Getenv("MODEL_URL"), Token: os.Getenv("MODEL_PASS")}); err != nil {
				return err
			}
			result["stopReason"] = "end_turn"
		}
		if err := replies.Encode(rest.Object{"jsonrpc": "2.0", "id": request.ID, "result": result}); err != nil || request.Method == "session/prompt" {
			return err
		}
	}
}

// native works through the tools.
type native struct {
	tools  rest.Client
	prompt string
}

func (n native) use(tool string, arguments rest.Object) (gjson.Result, error) {
	reply, err := call(n.tools, http.MethodPost, "", rest.Object{
		"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": rest.Object{"name": tool, "arguments": arguments},
	})
	if result := reply.Get("result"); err == nil && (!result.Exists() || result.Get("isError").Bool()) {
		err = fmt.Errorf("%s: %s", tool, reply.Raw)
	}
	return gjson.Parse(reply.Get("result.content.0.text").Str), err
}

func (n native) comment(body string) error {
	_, err := n.use("report_progress", rest.Object{"idempotencyKey": body, "body": body})
	return err
}

func (n native) delegate(key, assigneeID string, blockers []string) (string, error) {
	made, err := n.use("create_task", rest.Object{
		"idempotencyKey": key, "title": key, "description": "work", "assigneeActorId": assigneeID, "blockedByTaskIds": append([]string{}, blockers...),
	})
	return made.Get("task.id").Str, err
}

func (n native) dependOn(blockers []string) error {
	_, err := n.use("set_dependencies", rest.Object{"idempotencyKey": "dependencies", "blockedByTaskIds": blockers})
	return err
}

func (n native) yield() error {
	claim := scripted.Claim(n.prompt, "yielded", "Handed out.")
	claim["continuation"] = rest.Object{"kind": "response_wake", "summary": "The parts are to come.", "idempotencyKey": runID}
	return n.claim(claim)
}

func (n native) finish() error { return n.claim(scripted.Claim(n.prompt, "done", "Finished.")) }

func (n native) claim(claim rest.Object) error {
	_, err := n.use("paperclip_finish", claim)
	return acknowledged(journal.Claim, runID, err)
}
