package app_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/sshlink/sshtest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

// programsForAnyone returns a folder with the pinned programs that another user can run, wherever the checkout is.
func programsForAnyone(t *testing.T) string {
	t.Helper()
	bin := adaptertest.BinDir(t)
	look := exec.Command("test", "-x", filepath.Join(bin, "claude"))
	look.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	if os.Geteuid() != 0 || look.Run() == nil {
		return bin
	}
	folder, err := os.MkdirTemp("", "programs-") //nolint:usetesting // Another user must be able to reach it.
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	check(t, os.Chmod(folder, 0o755))
	const copying = `for one in agents node; do [ ! -e "$0/$one" ] || cp -al "$0/$one" "$1" || cp -a "$0/$one" "$1" || exit; done; chmod -R a+rX "$1"`
	check(t, exec.Command("sh", "-c", copying, filepath.Join(bin, "..", "..", ".."), folder).Run())
	return filepath.Join(folder, "agents", "node_modules", ".bin")
}

// processesAt returns the environment and the command line of every process that has this home.
func processesAt(home string) (seen []string) {
	all, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range all {
		variables, _ := os.ReadFile(process + "/environ") // Processes come and go.
		if strings.Contains(string(variables), "HOME="+home) {
			command, _ := os.ReadFile(process + "/cmdline")
			seen = append(seen, string(command)+string(variables))
		}
	}
	return seen
}

func startHostWithPrograms(t *testing.T) *sshtest.Host {
	t.Helper()
	return sshtest.Start(t, "/bin/sh", append(adaptertest.Offline(t), "PATH="+programsForAnyone(t)+":/usr/bin:/bin")...)
}

func storyOnAHost(t *testing.T, manager provider.ID, runner trial.Runner) {
	t.Helper()
	host := startHostWithPrograms(t)
	var looks atomic.Int32
	w := startApp(t, knowingTheStory, func(w *world) {
		// Whenever the model is called, an agent is alive there.
		w.modelURL = serveModel(t, http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
			for _, process := range processesAt(host.Home) {
				if looks.Add(1); strings.Contains(process, canary) {
					t.Errorf("the key is in %q", process)
				}
			}
			w.model.ServeHTTP(reply, request)
		}))
	})
	w.hiringStoryIn(w.addHost(host), manager, runner)
	equal(t, looks.Load() > 0, true)
	absentFrom(t, host.Home, canary)
}

func TestTheHiringStoryOnAHost(t *testing.T) {
	t.Parallel()
	storyOnAHost(t, provider.Anthropic, trial.Legacy)
}

func TestASubscriptionIsExplainedBeforeARemoteRun(t *testing.T) {
	t.Parallel()
	p, host := startWithFakePrograms(t), startHost(t)
	p.signedInHere(".claude")
	p.create(p.company+"/ai-connections/local", object{"provider": "anthropic"})
	config := hostConfig(host)
	delete(config, "privateKey")
	place := p.create(p.company+"/environments", object{"name": "Build box", "driver": "ssh", "config": config})
	mara := p.addAgent("Mara", "claude_local", nil)
	p.patch("/agents/"+mara, object{"defaultEnvironmentId": id(place)})
	issue := p.assign(mara, "")
	p.card(issue)
	contains(t, p.get(issue).Get("wait.message").Str, "never leaves this computer")
	p.patch("/agents/"+mara, object{"defaultEnvironmentId": nil})
	p.until(issue, "status", "done")
	left, err := os.ReadDir(host.Home)
	check(t, err)
	equal(t, len(left), 0)
}
