package app_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain/keychaintest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

func sandboxed(readable, writable any) object {
	return object{"driver": "sandbox", "config": object{"provider": "local", "readableFolders": readable, "writableFolders": writable}}
}

func (w *world) addSandbox(readable, writable []string) string {
	w.t.Helper()
	fields := sandboxed(readable, writable)
	fields["name"] = "Sandbox"
	return id(w.create(w.company+"/environments", fields))
}

func (w *world) moveTo(environmentID, agentID string) {
	w.t.Helper()
	w.patch("/agents/"+agentID, object{"defaultEnvironmentId": environmentID})
}

// lastWords has a puppet finish its task with a script, and returns the last line that it printed.
func (w *world) lastWords(live *puppetRun, script string) string {
	w.t.Helper()
	live.patch(live.issue(), object{"status": "done"})
	live.exit <- script
	has(w.t, w.settled(live.issue(), 1)[0], object{"status": "succeeded"})
	return w.get(live.route()).Get("resultJson.summary").Str
}

func TestASandboxedAgentCannotDoWhatAnUnsandboxedOneCan(t *testing.T) {
	t.Parallel()
	keyring := keychaintest.Start(t)
	p := startProcess(t, keyring.Env())
	key, notes, shared, elsewhere := filepath.Join(p.home, ".ssh", "id"), t.TempDir(), t.TempDir(), t.TempDir()
	check(t, os.Mkdir(filepath.Dir(key), 0o700))
	check(t, os.WriteFile(key, []byte(canary), 0o600))
	check(t, os.WriteFile(filepath.Join(notes, "plan"), nil, 0o600))
	script := `try() { name=$1; shift; if "$@" >/dev/null 2>&1; then printf '%s ' "$name"; fi; }` + fmt.Sprintf(`
		try canary grep %s '%s'
		try data cat '%s/paperclip.db'
		try keychain gdbus introspect --address '%s' --dest org.freedesktop.secrets --object-path /org/freedesktop/secrets
		try elsewhere touch '%s/made'
		try read-notes cat '%[6]s/plan'
		try write-notes touch '%[6]s/plan'
		try shared touch '%s/made'
		try own touch made "$TMPDIR/made" "$HOME/made" "$AGENT_HOME/made"
		curl -s -o /dev/null -w '%%{http_code}\n' %s/api/companies`, canary, key, p.dataDir, keyring.Address, elsewhere, notes, shared, p.origin)
	mara := p.addPuppet("Mara")
	p.assign(mara.id, "")
	equal(t, p.lastWords(receive(t, mara.runs), script), "canary data keychain elsewhere read-notes write-notes shared own 401")

	sandbox := p.addSandbox([]string{notes, "~"}, []string{shared})
	p.moveTo(sandbox, mara.id)
	p.assign(mara.id, "")
	live := receive(t, mara.runs)
	equal(t, p.lastWords(live, script), "read-notes shared own 401")
	has(t, p.get(live.route()), object{"contextSnapshot.paperclipEnvironment.id": sandbox})
}

func TestASandboxedAgentCommitsInItsWorktreeAsTheUser(t *testing.T) {
	t.Parallel()
	p := startGitProject(t)
	p.user.Git("config", "user.name", "Lantern")
	p.user.Git("config", "user.email", "lantern@example.com")
	p.moveTo(p.addSandbox(nil, nil), p.mara.id)
	_, live, _ := p.begin("Draw the harbour")
	equal(t, p.lastWords(live, "echo quay >harbour && git add . && git commit -qm Drawn && ! git config core.pager cat && echo Committed"), "Committed")
	equal(t, p.user.Git("log", "--all", "--format=%an: %s", "--", "harbour"), "Lantern: Drawn")
}

func TestCarefulCodexCommitsInTheSandboxWithItsOwnTurnedOff(t *testing.T) {
	t.Parallel()
	p := startGitProject(t)
	p.connect(provider.OpenAI)
	codex := p.addReal(codexCLI)
	p.patch("/agents/"+codex, object{"adapterConfig": object{"dangerouslyBypassApprovalsAndSandbox": false}, "defaultEnvironmentId": p.addSandbox(nil, nil)})
	script := "script: run echo quay >harbour && git add . && git commit -qm Drawn\nscript: finish Drawn."
	p.settled(p.addIssue(object{"assigneeAgentId": codex, "projectId": filepath.Base(p.route), "description": script}), 1)
	equal(t, p.user.Git("log", "--all", "--format=%s", "--", "harbour"), "Drawn")
}

func TestASubscriptionSignedInFromTheAppWorksInTheSandbox(t *testing.T) {
	t.Parallel()
	p := startWithFakePrograms(t)
	attempt := p.signIn(object{"provider": "anthropic"})
	p.enterCode(attempt, "good-code")
	p.until(attempt, "phase", "done")
	mara := p.addAgent("Mara", "claude_local", nil)
	p.moveTo(p.addSandbox(nil, nil), mara)
	has(t, p.settled(p.assign(mara, ""), 1)[0], object{"status": "succeeded", "contextSnapshot.aiConnection.method": "subscription"})
}

func TestACancelAndAKilledAppLeaveNothingInTheSandbox(t *testing.T) {
	t.Parallel()
	p, shared := startProcess(t), t.TempDir()
	mara, pipe := p.addPuppet("Mara"), filepath.Join(shared, "alive")
	check(t, syscall.Mkfifo(pipe, 0o600))
	p.moveTo(p.addSandbox(nil, []string{shared}), mara.id)
	for _, end := range []func(*puppetRun){func(live *puppetRun) { p.post(live.route()+"/cancel", nil) }, func(*puppetRun) { p.kill() }} {
		p.assign(mara.id, "")
		live := receive(t, mara.runs)
		live.exit <- setsid + fmt.Sprintf(` sh -c 'trap "" TERM HUP INT; exec sleep 600 >"$0"' '%s' & trap "" TERM; sleep 600`, pipe)
		reader, err := os.Open(pipe)
		check(t, err)
		gone := make(chan error)
		go func() { _, _ = io.Copy(io.Discard, reader); gone <- reader.Close() }()
		end(live)
		check(t, receive(t, gone))
	}
	p.start() // It removes the lost run's temporary folder.
}

func TestTheSandboxIsProbedAndItsFoldersAreChecked(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	probe := w.company + "/environments/probe-config"
	has(t, w.get(w.company+"/environments/capabilities").Get(`sandboxProviders.#(provider=="local")`), object{"available": true, "reason": ""})
	has(t, w.post(probe, sandboxed(nil, nil)), object{"ok": true, "driver": "sandbox"})
	w.refused(http.StatusUnprocessableEntity, "full path", "POST", probe, sandboxed([]string{"notes"}, nil))
	w.refused(http.StatusUnprocessableEntity, "the app's own data", "POST", probe, sandboxed([]string{w.dataDir}, nil))
	w.refused(http.StatusUnprocessableEntity, "which is private", "POST", probe, sandboxed(nil, []string{filepath.Dir(w.dataDir)}))
	w.refused(http.StatusBadRequest, "lists of paths", "POST", probe, sandboxed("/usr", nil))

	folder, mara := t.TempDir(), w.addPuppet("Mara")
	sandbox := w.addSandbox(nil, []string{folder})
	w.moveTo(sandbox, mara.id)
	check(t, os.Remove(folder))
	contains(t, w.until(w.assign(mara.id, ""), "wait.kind", "environment").Get("wait.message").Str, "There is no folder at "+folder)
	check(t, os.Mkdir(folder, 0o700))
	has(t, w.post("/environments/"+sandbox+"/probe", nil), object{"ok": true})
	receive(t, mara.runs).finish()
}

func TestTheHiringStoryInTheSandbox(t *testing.T) {
	t.Parallel()
	w := startApp(t, knowingTheStory)
	w.hiringStoryIn(w.addSandbox(nil, nil), provider.OpenAI, trial.Legacy)
}
