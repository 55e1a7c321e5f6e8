package signin_test

import (
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/signin"
	"github.com/paperclip-desktop/paperclip-desktop/internal/signin/signintest"
)

var commands = map[provider.ID]string{provider.Anthropic: "claude", provider.OpenAI: "codex"}

func program(t *testing.T, id provider.ID, binDir string) signin.Program {
	home := t.TempDir()
	return signin.Program{
		Provider: id, Path: filepath.Join(binDir, commands[id]), ConfigDir: filepath.Join(home, "Zoë's account"),
		Env: append(adaptertest.Offline(t), "HOME="+home, "PATH="+os.Getenv("PATH")),
	}
}

func fake(t *testing.T, id provider.ID) signin.Program {
	dir := filepath.Join(t.TempDir(), "my programs")
	signintest.Install(t, dir)
	return program(t, id, dir)
}

// faulty is a codex whose sign-in is the given shell script, and which is never signed in.
func faulty(t *testing.T, script string) signin.Program {
	p := fake(t, provider.OpenAI)
	// A process forked meanwhile would keep the file from running.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	check(t, os.WriteFile(p.Path, []byte("#!/bin/sh\n[ \"$2\" = status ] && echo 'Not logged in' && exit 1\n"+script), 0o700))
	return p
}

type watched struct {
	*signin.Attempt
	t       *testing.T
	changes chan struct{}
}

func start(t *testing.T, p signin.Program) watched {
	t.Helper()
	changes := make(chan struct{}, 64)
	attempt, err := signin.Start(p, func() { changes <- struct{}{} })
	check(t, err)
	t.Cleanup(attempt.Cancel)
	return watched{attempt, t, changes}
}

func (w watched) until(reached func(signin.State) bool) signin.State {
	w.t.Helper()
	timeout := time.After(time.Minute)
	for {
		state := w.State()
		if reached(state) {
			return state
		}
		if state.Phase == signin.Failed {
			w.t.Fatalf("the attempt failed: %+v", state)
		}
		select {
		case <-w.changes:
		case <-timeout:
			w.t.Fatalf("the attempt is stuck at %+v", state)
		}
	}
}

func (w watched) end() signin.State {
	<-w.Done()
	return w.State()
}

func asksForCode(s signin.State) bool { return s.Phase == signin.Waiting && s.NeedsCode }
func waits(s signin.State) bool       { return s.Phase == signin.Waiting }

func checkSignedIn(t *testing.T, p signin.Program, want bool) {
	t.Helper()
	if got, err := p.SignedIn(t.Context()); err != nil || got != want {
		t.Errorf("SignedIn = %v, %v; want %v", got, err, want)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRealClaudeShowsItsLinkAndJudgesCodes(t *testing.T) {
	t.Parallel()
	attempt := start(t, program(t, provider.Anthropic, adaptertest.BinDir(t)))
	if state := attempt.until(asksForCode); !strings.HasPrefix(state.URL, "https://claude.") || strings.ContainsAny(state.URL, "\x1b\a ") {
		t.Errorf("wrong link: %+v", state)
	}
	check(t, attempt.SubmitCode("half-a-code"))
	if state := attempt.until(asksForCode); !strings.Contains(state.Message, "not accepted") {
		t.Errorf("want the code refused: %+v", state)
	}
	check(t, attempt.SubmitCode("made-up#code"))
	if state := attempt.end(); state.Phase != signin.Failed || !strings.Contains(state.Message, "sign-in service") || state.URL != "" {
		t.Errorf("want the program's own reason: %+v", state)
	}
}

// Codex's port is fixed, so this test shares it with no other.
func TestRealCodexChoosesItsFlowByItsPort(t *testing.T) {
	codex := program(t, provider.OpenAI, adaptertest.BinDir(t))
	first := start(t, codex)
	if state := first.until(waits); !strings.HasPrefix(state.URL, "https://auth.openai.com/") || !strings.Contains(state.URL, "originator=") || state.NeedsCode {
		t.Errorf("want the whole link: %+v", state)
	}
	if state := start(t, codex).end(); !strings.Contains(state.Message, "deviceauth") {
		t.Errorf("want a second sign-in to try a device code: %+v", state)
	}
	second := start(t, fake(t, provider.OpenAI))
	second.until(func(s signin.State) bool { return s.UserCode == "FAKE-12345" })
	if state := first.State(); state.Phase != signin.Waiting {
		t.Errorf("the first sign-in was disturbed: %+v", state)
	}
	first.Cancel()
	listener, err := net.Listen("tcp", "127.0.0.1:1455")
	check(t, err)
	check(t, listener.Close())
}

func TestRealProgramsTellASubscriptionFromAKey(t *testing.T) {
	t.Parallel()
	for id, key := range map[provider.ID][2]string{
		provider.Anthropic: {".claude.json", `{"primaryApiKey": "sk-ant-made-up"}`},
		provider.OpenAI:    {"auth.json", `{"auth_mode": "apikey", "OPENAI_API_KEY": "sk-made-up"}`},
	} {
		t.Run(commands[id], func(t *testing.T) {
			t.Parallel()
			p := program(t, id, adaptertest.BinDir(t))
			checkSignedIn(t, p, false)
			adaptertest.WriteFile(t, filepath.Join(p.ConfigDir, key[0]), key[1])
			checkSignedIn(t, p, false)
			adaptertest.StoreLogin(t, id, p.ConfigDir)
			checkSignedIn(t, p, true)
			check(t, p.SignOut(t.Context()))
			checkSignedIn(t, p, false)
			check(t, p.SignOut(t.Context()))
		})
	}
}

func TestAPastedCodeSignsIn(t *testing.T) {
	t.Parallel()
	p := fake(t, provider.Anthropic)
	attempt := start(t, p)
	link := attempt.until(asksForCode).URL
	for _, code := range []string{"", " ", "one\ntwo", "stop\x03", "\x1b[A", strings.Repeat("a", 1001)} {
		if err := attempt.SubmitCode(code); fault.KindOf(err) != fault.Invalid {
			t.Errorf("SubmitCode(%q) = %v", code, err)
		}
	}
	for _, code := range []string{"https://pasted.invalid/", "ABCD-12345"} {
		check(t, attempt.SubmitCode(code))
		if state := attempt.until(asksForCode); state.URL != link || state.UserCode != "" || state.Message == "" {
			t.Errorf("after %q: %+v", code, state)
		}
	}
	check(t, attempt.SubmitCode(" "+signintest.GoodCode+"\n"))
	if state := attempt.end(); state != (signin.State{Phase: signin.Done}) {
		t.Errorf("want done: %+v", state)
	}
	checkSignedIn(t, p, true)
	if err := attempt.SubmitCode(signintest.GoodCode); fault.KindOf(err) != fault.Conflict {
		t.Errorf("a late code gave %v", err)
	}
	attempt.Cancel()
	if state := attempt.State(); state.Phase != signin.Done {
		t.Errorf("a late Cancel gave %+v", state)
	}
}

func TestApprovalInTheBrowserSignsIn(t *testing.T) {
	t.Parallel()
	p := fake(t, provider.OpenAI)
	attempt := start(t, p)
	attempt.until(waits)
	if err := attempt.SubmitCode("code"); fault.KindOf(err) != fault.Conflict {
		t.Errorf("a code that nobody asked for gave %v", err)
	}
	signintest.Approve(t, p.ConfigDir)
	if state := attempt.end(); state.Phase != signin.Done {
		t.Errorf("want done: %+v", state)
	}
	check(t, p.SignOut(t.Context()))
	checkSignedIn(t, p, false)
}

func TestFailuresAreExplained(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		"exit 0":                           "Codex finished, but is not signed in to a subscription.",
		"echo 'node: not found'; exit 127": "Codex could not sign in. It said: node: not found",
		"echo https://a.invalid; echo 'private words'; exit 1":                        "Codex could not sign in.",
		"echo 'Error logging in: bad token abcdefghijklmnopqrstuvwxyz012345'; exit 1": "Codex could not sign in. It said: bad token …",
	} {
		if state := start(t, faulty(t, script)).end(); state != (signin.State{Phase: signin.Failed, Message: want}) {
			t.Errorf("%s gave %+v, want %q", script, state, want)
		}
	}
}

func TestOnlyAWholeHTTPSLinkIsShown(t *testing.T) {
	t.Parallel()
	attempt := start(t, faulty(t, `echo http://a.invalid; echo 'javascript:alert(1)'; printf '\033]8;;file:///a\007x\033]8;;\007\n'
		printf '\033]8;id=1;https://b.invalid/'; sleep 0.1; printf 'whole\033\\here\033]8;;\033\\\n'; read -r _`))
	if state := attempt.until(waits); state.URL != "https://b.invalid/whole" {
		t.Errorf("wrong link: %+v", state)
	}
}

func TestCancelEndsEveryProcess(t *testing.T) {
	t.Parallel()
	attempt := start(t, faulty(t, `trap '' TERM HUP; set -m; sleep 600 & echo "https://a.invalid/$!"; wait`))
	child, err := strconv.Atoi(strings.TrimPrefix(attempt.until(waits).URL, "https://a.invalid/"))
	check(t, err)
	attempt.Cancel()
	if process, found := proctree.Find(child); found && !process.Zombie {
		t.Error("the program's child lives on")
	}
	if state := attempt.State(); state != (signin.State{Phase: signin.Failed, Message: "The sign-in was cancelled."}) {
		t.Errorf("wrong state: %+v", state)
	}
}

func TestAMissingProgramIsAFault(t *testing.T) {
	t.Parallel()
	p := program(t, provider.Anthropic, t.TempDir())
	_, startErr := signin.Start(p, func() {})
	_, statusErr := p.SignedIn(t.Context())
	for _, err := range []error{startErr, statusErr, p.SignOut(t.Context())} {
		if fault.KindOf(err) != fault.Unavailable || !strings.Contains(err.Error(), "Claude Code could not be started") {
			t.Errorf("got %v", err)
		}
	}
}

func TestOwnConfigDirFollowsTheProgramsVariable(t *testing.T) {
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	t.Setenv("CODEX_HOME", "/somewhere")
	if claude, codex := signin.OwnConfigDir(provider.Anthropic), signin.OwnConfigDir(provider.OpenAI); claude != "" || codex != "/somewhere" {
		t.Errorf("got %q and %q", claude, codex)
	}
}
