package app_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain/keychaintest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
	"github.com/paperclip-desktop/paperclip-desktop/internal/sshlink/sshtest"
	"github.com/paperclip-desktop/paperclip-desktop/plugins/daytona/daytonatest"
)

func TestATrialNamesAnEnvironmentThatItCannotUseAndLeavesNothing(t *testing.T) {
	t.Parallel()
	w, host := startApp(t), startHost(t)
	w.addHost(host)
	host.ChangeKey()
	rows := fmt.Sprint(w.rowCounts())
	for name, words := range map[string]string{
		"":          "--environment needs the name",
		"Moon":      "There is no environment called “Moon”. Give “sandbox” for the sandbox on this computer, or one of these: “Local”, “Build box”.",
		"build BOX": "the environment “build BOX” cannot be used",
	} {
		contains(t, newConsole(t, "trial", "--url", w.origin, "--environment", name).start().ends(1), words)
	}
	equal(t, fmt.Sprint(w.rowCounts()), rows)
}

func TestAnInterruptedTrialDeletesItsSandboxAndItsCompany(t *testing.T) {
	t.Parallel()
	p := startProcessOn(t, func(scripted.Turn) []scripted.Step { return []scripted.Step{scripted.Hold("thinking")} }, keychaintest.Start(t).Env())
	p.connect("anthropic")
	p.connect("openai")
	rows := fmt.Sprint(p.rowCounts())
	c := newConsole(t, "trial", "--live", "--yes", "--url", p.origin, "--manager", "codex", "--environment", "sandbox").start()
	receive(t, p.model.Reached("thinking"))
	contains(t, c.signal(syscall.SIGINT).ends(1), "interrupted")
	found, _ := c.evidence()
	has(t, found, object{
		"state": "cancelled", "stories.0.runs.#.status": `["cancelled"]`, "stories.0.environment.driver": "sandbox",
		"stories.0.runs.0.contextSnapshot.paperclipEnvironment.id": found.Get("stories.0.environment.id").Str,
	})
	equal(t, fmt.Sprint(p.rowCounts()), rows)
}

// standInClaude returns a folder for another computer's PATH. Its program leaves a read-only folder
// there, and holds a connection open for as long as it lives.
func standInClaude(t *testing.T) (tools string, started, gone chan struct{}) {
	t.Helper()
	started, gone = make(chan struct{}), make(chan struct{})
	lifeline := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		close(started)
		<-request.Context().Done()
		close(gone)
	}))
	t.Cleanup(lifeline.Close)
	tools, err := os.MkdirTemp("", "host-tools-") //nolint:usetesting // The host's user must be able to reach it.
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(tools) })
	claude, _ := registry.ProgramOf(registry.Claude)
	install := exec.Command("sh", "-c", `cat >"$0/claude" && chmod 755 "$0" "$0/claude"`, tools)
	install.Stdin = strings.NewReader(fmt.Sprintf("#!/bin/sh\n[ \"$1\" = --version ] && exec echo %s\nmkdir -p closed/in && chmod 555 closed && exec curl -sS %s\n", claude.Version, lifeline.URL))
	check(t, install.Run())
	return tools, started, gone
}

func TestATrialBorrowsAHostWithItsKeyAndClearsOnlyItsOwnFilesThere(t *testing.T) {
	t.Parallel()
	tools, started, gone := standInClaude(t)
	keyring, host := keychaintest.Start(t), sshtest.Start(t, "/bin/sh", "PATH="+tools+":/usr/bin:/bin")
	p := startProcess(t, keyring.Env())
	mara := p.addPuppetIn(p.addHost(host))
	issue := p.assign(mara.id, "")
	mara.next(t, "issue_assigned").finish()
	p.settled(issue, 1)
	has(t, p.get(p.company+"/activity?entityType=environment_lease"), object{"#.action": `["environment.lease_released","environment.lease_acquired"]`})
	mirrors := func() int {
		all, err := os.ReadDir(filepath.Join(host.Home, ".paperclip-desktop", "work"))
		check(t, err)
		return len(all)
	}

	args := []string{"trial", "--manager", "claude", "--data-dir", p.dataDir, "--environment", "Build box"}
	contains(t, newConsole(t, append(args, "--keychain", "memory")...).start().ends(1), "privateKey cannot be borrowed")
	c := newConsole(t, args...).with(keyring.Env()).start()
	receive(t, started)
	equal(t, mirrors(), 2)
	lacks(t, c.signal(syscall.SIGINT).ends(1), "delete what")
	receive(t, gone)
	equal(t, mirrors(), 1)
	found, _ := c.evidence()
	has(t, found, object{"state": "cancelled", "stories.0.runs.#.contextSnapshot.paperclipEnvironment.name": `["Build box"]`})
	lacks(t, found.Raw, "PRIVATE KEY")
	equal(t, len(keyring.Items()), 1)
}

func TestATrialBorrowsDaytonaAndDeletesEvenAMachineThatIsKeptForReuse(t *testing.T) {
	t.Parallel()
	check(t, shipDaytona())
	tools, started, gone := standInClaude(t)
	keyring, fake := keychaintest.Start(t), daytonatest.Start(t)
	fake.Path = tools + ":" + fake.Path
	p := startProcess(t, keyring.Env())
	p.addDaytona(fake, object{"reuseLease": true})
	c := newConsole(t, "trial", "--manager", "claude", "--data-dir", p.dataDir, "--environment", "cloud").with(keyring.Env()).start()
	receive(t, started)
	equal(t, len(fake.Sandboxes()), 1)
	output := c.signal(syscall.SIGINT).ends(1)
	receive(t, gone)
	equal(t, len(fake.Sandboxes()), 0)
	contains(t, output, "may charge for the machines")
	found, _ := c.evidence()
	has(t, found, object{"state": "cancelled", "stories.0.runs.#.contextSnapshot.paperclipEnvironment.name": `["Cloud"]`})
	lacks(t, output+found.Raw, daytonatest.Key)
}
