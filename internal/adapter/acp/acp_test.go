package acp_test

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/acp"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/workdir"
)

func content(text string) string {
	return fmt.Sprintf(`"content":[{"type":"content","content":{"type":"text","text":%q}}]`, text)
}

func TestACallEndsOnceWithItsExactOutput(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ first, last, state, output string }{
		"content":          {``, `"status":"completed",` + content(exact), "succeeded", exact},
		"raw over display": {``, `"status":"completed","rawOutput":"a\r\nb",` + content("```a b```"), "succeeded", "a\r\nb"},
		"blocks":           {``, `"status":"completed","rawOutput":[{"type":"text","text":" a"},{"type":"image"}]`, "succeeded", " a\n[image]"},
		"nothing":          {content("What it is for"), `"status":"completed"`, "succeeded", ""},
		"no blocks":        {``, `"status":"completed","rawOutput":[]`, "succeeded", ""},
		"streamed":         {`"status":"in_progress",` + content("all"), `"status":"completed","rawOutput":null`, "succeeded", "all"},
		"error":            {``, `"status":"failed","rawOutput":{"error":" no\n"}`, "failed", " no\n"},
		"error after some": {`"status":"in_progress","rawOutput":"so far"`, `"status":"failed",` + content("broke"), "failed", "broke"},
		"exit code":        {``, `"status":"completed","rawOutput":{"output":"oops","metadata":{"exit":2}}`, "failed", "oops"},
		"a newer agent's":  {`"kind":"conjure"`, `"status":"completed","rawOutput":"done","content":[{"type":"hologram"}]`, "succeeded", "done"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := prompted(t, acp.ApproveAll, adapter.Request{})
			a.call("other", `"sessionUpdate":"tool_call","title":"wait"`)
			a.call("é 1", c.first)
			a.call("é 1", c.last)
			a.call("é 1", `"status":"failed","rawOutput":"again"`)
			a.call("other", `"status":"completed"`)
			equal(t, a.finish(), adapter.Result{Closed: true})
			a.expect(fmt.Sprintf("é 1 %s %q", c.state, c.output), `other succeeded ""`)
		})
	}
}

func TestAnErrorThatNamesNoCallClosesNone(t *testing.T) {
	t.Parallel()
	a := prompted(t, acp.ApproveAll, adapter.Request{})
	a.call("a", `"status":"in_progress"`)
	a.call("", `"status":"failed","rawOutput":"whose?"`)
	for _, id := range []any{nil, 1, 99} {
		a.print(object{"id": id, "error": object{"code": -32603, "message": "stray"}})
	}
	a.call("a", `"status":"completed","rawOutput":"fine"`)
	// Nor does it pass for the reason why the agent then goes.
	equal(t, a.exit(), adapter.Result{})
	a.expect(`a succeeded "fine"`)
	equal(t, strings.Count(a.transcript.String(), "reported an error: stray"), 3)
}

func TestTheEndOfATurnCutsOffItsCalls(t *testing.T) {
	t.Parallel()
	for failure, end := range map[string]func(*agent){
		"“fake” failed: overloaded":                                    func(a *agent) { a.refuse(a.prompt, -32603, "Internal error: overloaded") },
		"The model refused to go on.":                                  func(a *agent) { a.reply(a.prompt, object{"stopReason": "refusal"}) },
		"“fake” was interrupted.":                                      func(a *agent) { a.cancel() },
		"“fake” gave a reply to session/prompt that is not valid ACP.": func(a *agent) { a.reply(a.prompt, 7) },
	} {
		synctest.Test(t, func(t *testing.T) {
			a := prompted(t, acp.ApproveAll, adapter.Request{})
			a.call("a", `"status":"in_progress","rawOutput":"so far"`)
			a.call("b", ``)
			synctest.Wait()
			end(a)
			a.call("a", `"status":"completed","rawOutput":"invented"`)
			a.call("b", `"status":"failed","rawOutput":"borrowed"`)
			equal(t, a.exit().Failure, failure)
			a.expect(`a failed "" cut off`, `b failed "" cut off`)
			if strings.Contains(failure, "interrupted") {
				a.hear("session/cancel")
			}
		})
	}
}

func permission(call object) object {
	call["toolCallId"] = "a"
	var options []object
	for _, kind := range []string{"allow_always", "allow_once", "reject_always", "reject_once"} {
		options = append(options, object{"optionId": kind, "kind": kind, "name": kind})
	}
	return object{"toolCall": call, "options": options}
}

func TestPermissionAndExecutionAreOneCallInEachMode(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		mode            acp.Policy
		kind, title     string
		user, asks      bool
		option, consent string
	}{
		{acp.ApproveAll, "execute", "make", false, false, "allow_once", ""},
		{acp.ApproveReads, "read", "notes", false, false, "allow_once", ""},
		{acp.ApproveReads, "execute", "make", true, true, "allow_once", " allowed"},
		{"", "execute", "make", false, true, "reject_once", " denied"},
		{acp.ApproveReads, "execute", "paperclip_create_task", false, true, "reject_once", " denied"},
		{acp.DenyAll, "read", "notes", true, false, "reject_once", " denied"},
		{acp.DenyAll, "other", "mcp__paperclip__create_task", false, false, "allow_once", ""},
		{acp.DenyAll, "other", "create_task (paperclip MCP Server)", false, false, "allow_once", ""},
	} {
		asked := false
		a := prompted(t, c.mode, adapter.Request{Permit: func(_ context.Context, question adapter.Permission) bool {
			asked = true
			equal(t, question.Command, c.title)
			return c.user
		}})
		a.call("a", fmt.Sprintf(`"status":"in_progress","kind":%q,"title":%q`, c.kind, c.title))
		reply := a.ask("session/request_permission", permission(object{"status": "completed"}))
		equal(t, reply.Get("result.outcome.optionId").Str, c.option)
		equal(t, asked, c.asks)
		a.call("a", content("its own"))
		a.call("a", `"status":"completed"`)
		a.finish()
		a.expect(`a succeeded "its own"` + c.consent)
	}
}

func TestAQuestionIsCancelledIfWithdrawnOrOnlyAllowableForGood(t *testing.T) {
	t.Parallel()
	a := prompted(t, acp.ApproveReads, adapter.Request{Permit: func(ctx context.Context, _ adapter.Permission) bool {
		<-ctx.Done()
		return true
	}})
	a.send("session/request_permission", permission(object{"kind": "execute"}))
	a.print(object{"method": "$/cancel_request", "params": object{"requestId": a.asked}})
	equal(t, a.hear("").Get("result.outcome.outcome").Str, "cancelled")

	forGood := permission(object{"kind": "read"})
	forGood["options"] = []object{{"optionId": "x", "kind": "allow_always", "name": "Always"}}
	equal(t, a.ask("session/request_permission", forGood).Get("result.outcome.outcome").Str, "cancelled")
	a.finish()
	equal(t, strings.Count(a.transcript.String(), "just once"), 1)
}

func TestALoadedSessionDoesNotReplayItsHistory(t *testing.T) {
	t.Parallel()
	a := dial(t, adapter.Request{SessionID: "s", Instructions: "Be brief.", Prompt: "Go on.", Tools: &adapter.ToolServer{Token: "pass"}})
	a.reply(a.hear("initialize"), object{"protocolVersion": 1, "agentCapabilities": object{"loadSession": true, "mcpCapabilities": object{"http": true}}})
	load := a.hear("session/load")
	equal(t, load.Get("params.mcpServers.0.headers.0.value").Str, "Bearer pass")
	for range 1100 {
		a.say("old")
	}
	a.call("old", `"status":"completed"`)
	a.reply(load, nil)
	a.prompt = a.hear("session/prompt")
	equal(t, a.prompt.Get("params.prompt.#.text").Raw, `["Be brief.","Go on."]`)
	a.say("Hello, ")
	a.say("again.")
	equal(t, a.finish(), adapter.Result{Summary: "Hello, again.", Closed: true})
	a.expect()
}

func TestASessionThatCannotBeOpened(t *testing.T) {
	t.Parallel()
	resumes := object{"sessionCapabilities": object{"resume": object{}}}
	lost := adapter.Result{Failure: "“fake” no longer has the conversation to resume.", SessionLost: true}
	for _, c := range []struct {
		version int
		can     object
		code    int
		want    adapter.Result
	}{
		{1, resumes, -32002, lost},
		{1, resumes, -32603, lost},
		{1, object{}, 0, lost},
		{1, resumes, -32000, adapter.Result{Failure: "“fake” is not signed in. Sign in to it in a terminal, then try again. It said: no", Permanent: true, SignedOut: true}},
		{2, resumes, 0, adapter.Result{Failure: "“fake” speaks version 2 of ACP, and this app speaks version 1.", Permanent: true}},
	} {
		a := dial(t, adapter.Request{SessionID: "s"})
		a.reply(a.hear("initialize"), object{"protocolVersion": c.version, "agentCapabilities": c.can})
		if c.code != 0 {
			a.refuse(a.hear("session/resume"), c.code, "no")
		}
		equal(t, a.exit(), c.want)
	}
}

func TestALineOverTenMiBDoesNotEndTheTurn(t *testing.T) {
	t.Parallel()
	a := prompted(t, acp.ApproveAll, adapter.Request{})
	_, err := io.WriteString(a.stdout, `{"id":1,"method":"terminal/create"}`+strings.Repeat(" ", 10<<20)+"\n")
	equal(t, err, nil)
	equal(t, a.hear("").Get("error.code").Int(), -32601)
	equal(t, a.finish(), adapter.Result{Closed: true})
}

func TestAnAgentThatOutstaysItsTurnIsStopped(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		stopped := make(chan struct{})
		a := prompted(t, acp.ApproveAll, adapter.Request{Stop: func() { close(stopped) }})
		a.reply(a.prompt, object{"stopReason": "end_turn"})
		<-stopped
		equal(t, acp.Conclude("fake", a.exit(), -1, ""), adapter.Result{Closed: true})
	})
}

// The rules are checked as the agent is cleaned up.
func FuzzAgentOutput(f *testing.F) {
	const update = `{"method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":"tool_call_update","toolCallId":"a",%s}}}` + "\n"
	f.Add(fmt.Sprintf(update+update, `"title":"paperclip_x","rawInput":{"title":1}`, `"status":"failed","rawOutput":{"error":"no"}`))
	f.Add(fmt.Sprintf(update, `"kind":"edit","content":[{"type":"diff","path":"/a","oldText":"a","newText":"b"}]`))
	f.Add(`{"id":1,"method":"session/request_permission","params":{"toolCall":{"toolCallId":"a","rawInput":{"diff":"@@ -1 +1 @@"}},"options":[]}}`)
	f.Add(`{"id":"x","method":"fs/read_text_file","params":{"path":"/a","line":2,"limit":1}}` + "\n\xff\n" + `{"id":3,"error":{"code":1,"data":{"details":"x"}}}`)
	f.Fuzz(func(t *testing.T, output string) {
		a := prompted(t, acp.ApproveReads, adapter.Request{Workspace: slowFiles{}})
		go func() {
			for range a.heard {
				continue
			}
		}()
		_, err := io.WriteString(a.stdout, output)
		equal(t, err, nil)
	})
}

func TestAnEditIsShownAgainstTheFileAsItIs(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	file := filepath.Join(folder, "map.txt")
	adaptertest.WriteFile(t, file, "Quay\nReef\nQuay\n")
	changed := func(patch string) []adapter.Diff { return []adapter.Diff{{Path: file, Patch: patch}} }
	for name, c := range map[string]struct {
		before, after string
		input         object
		want          []adapter.Diff
	}{
		"some words":  {"Reef", "Pier", nil, changed("@@ -1,3 +1,3 @@\n Quay\n-Reef\n+Pier\n Quay\n")},
		"each match":  {"Quay\n", "", object{"replace_all": true}, changed("@@ -1,3 +1 @@\n-Quay\n Reef\n-Quay\n")},
		"overwritten": {"", "Pier\n", nil, changed("@@ -1,3 +1 @@\n-Quay\n-Reef\n-Quay\n+Pier\n")},
		"no match":    {"Bay\n", "Pier\n", nil, changed("@@ -1 +1 @@\n-Bay\n+Pier\n")},
		"moved there": {
			"a\n", "b\n", object{"files": []object{{"filePath": "/elsewhere/.env", "movePath": file, "patch": "Index: x\n@@ -1 +1 @@\n-a\n+b\n"}}},
			adapter.MoveDiffs("/elsewhere/.env", file, "@@ -1 +1 @@\n-a\n+b\n"),
		},
	} {
		var asked []adapter.Diff
		a := prompted(t, acp.ApproveReads, adapter.Request{Workspace: workdir.Folder(folder), Permit: func(_ context.Context, question adapter.Permission) bool {
			asked = question.Diffs
			return true
		}})
		told := []object{{"type": "diff", "path": file, "oldText": c.before, "newText": c.after}}
		a.ask("session/request_permission", permission(object{"kind": "edit", "rawInput": c.input, "content": told}))
		a.update(object{"sessionUpdate": "tool_call_update", "toolCallId": "a", "status": "completed", "content": told})
		a.finish()
		if recorded := a.transcript.Finished()[0].Diffs; !slices.Equal(asked, c.want) || !slices.Equal(recorded, c.want) {
			t.Errorf("%s: asked about %q and recorded %q, want %q", name, asked, recorded, c.want)
		}
	}
}
