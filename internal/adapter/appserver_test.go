package adapter_test

import (
	"context"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/codex"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

func newAppServer(t *testing.T) *rig {
	t.Helper()
	t.Parallel()
	return newRig(t, codex.AppServer{})
}

func TestRealAppServerRunsAndResumesWithItsTokenOnThePipe(t *testing.T) {
	r := newAppServer(t)
	first := r.succeed(adapter.Request{Config: unrestricted, Instructions: "Old rules.", Prompt: script("run env", "run echo no; exit 3", "say Done.")})
	calls := first.Finished()
	if len(calls) != 2 || !strings.Contains(calls[0].Output, "HOME=") || calls[1].State != adapter.ToolFailed || calls[1].Output != "no\n" ||
		first.Summary != "Done." || len(first.Texts(adapter.KindNotice)) > 0 || !strings.Contains(r.lastRequest().Instructions, "Old rules.") {
		t.Errorf("want two commands, the instructions and no notice:\n%s", first)
	}
	checkMetered(t, r, first)
	checkSecretsStayHidden(t, r, first)

	second := r.succeed(adapter.Request{Instructions: "New rules.", SessionID: first.session(), Prompt: script("say Again.")})
	if seen := r.lastRequest(); !strings.Contains(seen.Conversation, "Done.") || !strings.Contains(seen.Prompt, "New rules.") || len(second.Finished()) > 0 {
		t.Errorf("want the thread resumed with new instructions, and nothing replayed:\n%s", second)
	}
	for _, id := range []string{"0199a213-81c0-7800-8aa1-bbab2a035a53", "not a thread"} {
		if got := r.run(adapter.Request{SessionID: id}); !got.SessionLost || len(got.calls) > 0 {
			t.Errorf("want %q lost:\n%s", id, got)
		}
	}
}

func TestRealAppServerAsksFirst(t *testing.T) {
	r := newAppServer(t)
	adaptertest.WriteFile(t, r.path("work", "old.txt"), "one\ntwo\n")
	const patch = "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: new.txt\n+café\n" +
		"*** Update File: old.txt\n*** Move to: moved.txt\n@@\n one\n-two\n+three\n*** End Patch\nEOF"
	r.script = func(turn scripted.Turn) []scripted.Step {
		return turn.Remaining(scripted.Run("touch allowed"), scripted.Run("touch denied"), scripted.Run(patch), scripted.Run("touch stopped"))
	}
	var asked []adapter.Permission
	got := r.run(adapter.Request{
		Config: adapter.Config{CodexPermissionMode: "untrusted", BypassSandbox: true}, Prompt: "Go.",
		Permit: func(_ context.Context, request adapter.Permission) bool {
			if asked = append(asked, request); request.Command == "touch stopped" {
				r.stop()
			}
			return request.Command != "touch denied"
		},
	})
	calls := got.Finished()
	if len(calls) != 4 || len(asked) != 4 || asked[0].Input != "" {
		t.Fatalf("want four calls, each asked about once; asked %+v:\n%s", asked, got)
	}
	for i, want := range []standing{
		{State: adapter.ToolSucceeded, Permission: adapter.ConsentAllowed},
		{State: adapter.ToolFailed, Permission: adapter.ConsentDenied},
		{State: adapter.ToolSucceeded, Permission: adapter.ConsentAllowed},
		{State: adapter.ToolFailed, CutOff: true},
	} {
		if call := calls[i]; (standing{call.State, call.Output, call.Permission, call.CutOff}) != want || call.ID != asked[i].CallID {
			t.Errorf("call %d is %+v", i, call)
		}
	}
	diffs := []adapter.Diff{
		{Path: r.path("work", "new.txt"), Patch: "@@ -0,0 +1 @@\n+café\n"},
		{Path: r.path("work", "old.txt"), Patch: "\\ Moved to " + adapter.OneLine(r.path("work", "moved.txt")) + "\n"},
		{Path: r.path("work", "moved.txt"), Patch: "@@ -1,2 +1,2 @@\n one\n-two\n+three\n"},
	}
	if !slices.Equal(asked[2].Diffs, diffs) || !slices.Equal(calls[2].Diffs, diffs) {
		t.Errorf("asked about %q, and recorded %q", asked[2].Diffs, calls[2].Diffs)
	}
	for name, made := range map[string]bool{"allowed": true, "denied": false, "new.txt": true, "stopped": false} {
		if _, err := os.Stat(r.path("work", name)); (err == nil) != made {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestRealAppServerKeepsToItsSandboxAndReportsErrors(t *testing.T) {
	r := newAppServer(t)
	// The sandbox leaves the temporary folder, and so this whole test, open unless told.
	careful := adapter.Config{ExtraArgs: []string{"-c", "sandbox_workspace_write.exclude_slash_tmp=true"}}
	got := r.run(adapter.Request{Config: careful, Prompt: script("run touch inside ../home/outside", "fail 400")})
	_, inside := os.Stat(r.path("work", "inside"))
	if _, outside := os.Stat(r.path("home", "outside")); inside != nil || outside == nil {
		t.Errorf("want a file in its folder alone:\n%s", got)
	}
	if got.Failure != "The scripted model turned this request down." {
		t.Errorf("want the provider's words:\n%s", got)
	}
}

func TestRealAppServerOnASubscription(t *testing.T) {
	r := newAppServer(t)
	request, folder := r.subscribe(r.model)
	request.Prompt = script("run true", "say Done.")
	first := r.succeed(request)
	request.SessionID, request.Prompt = first.session(), script("say Again.")
	if second := r.succeed(request); first.Metered() != usageOf(2) || second.Metered() != usageOf(1) {
		t.Errorf("want each call metered once, got %+v and %+v", first.Metered(), second.Metered())
	}

	if zone, set := os.LookupEnv("TZ"); set {
		r.env = append(r.env, "TZ="+zone)
	}
	reset := time.Now().Add(72 * time.Hour).Truncate(time.Second)
	request, _ = r.subscribe(refuse(http.StatusTooManyRequests,
		`{"error": {"type": "usage_limit_reached", "plan_type": "plus", "resets_at": `+strconv.FormatInt(reset.Unix(), 10)+`}}`))
	if got := r.run(request); !got.LimitReached || got.ResetAt.Sub(reset).Abs() > time.Minute {
		t.Errorf("want a limit until %s:\n%s", reset, got)
	}

	request, _ = r.subscribe(refuse(http.StatusUnauthorized, `{"error": {"code": "refresh_token_expired", "message": "Expired."}}`))
	check(t, os.RemoveAll(folder))
	if got := r.run(request); !got.SignedOut {
		t.Errorf("want a missing login noticed:\n%s", got)
	}
}
