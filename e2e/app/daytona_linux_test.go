package app_test

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git/gittest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain/keychaintest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd/runnerdtest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
	"github.com/paperclip-desktop/paperclip-desktop/plugins/daytona/daytonatest"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

const daytonaPlugin = "/plugins/paperclip.daytona-sandbox-provider"

// shipDaytona puts the plugin where an installation has it, for the app in binDir or in any folder beside that.
var shipDaytona = sync.OnceValue(func() error {
	const source = "../../plugins/daytona"
	folder := filepath.Join(filepath.Dir(binDir), "lib", "paperclip-desktop", "plugins", "daytona")
	build := exec.Command("go", "build", "-ldflags=-s", "-o", filepath.Join(folder, "daytona"), source)
	build.Env = append(slices.Clone(buildEnv), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	manifest, err := os.ReadFile(filepath.Join(source, pluginsdk.ManifestFile))
	return errors.Join(err, os.WriteFile(filepath.Join(folder, pluginsdk.ManifestFile), manifest, 0o644))
})

// withDaytona is for startApp.
func withDaytona(w *world) {
	check(w.t, shipDaytona())
	folder, err := os.MkdirTemp(filepath.Dir(binDir), "bin")
	check(w.t, err)
	w.supervisor = filepath.Join(folder, runnerd.Program)
	check(w.t, os.Symlink(runnerdtest.Path(w.t), w.supervisor))
}

// daytonaAt makes every config in these tests, since one with no apiUrl would reach the live service.
func daytonaAt(fake *daytonatest.Fake, changes object) object {
	config := object{"provider": "daytona", "apiKey": daytonatest.Key}
	maps.Copy(config, changes)
	config["apiUrl"] = fake.URL
	return object{"driver": "sandbox", "config": config}
}

func named(name string, settings object) object {
	settings["name"] = name
	return settings
}

func (w *world) addDaytona(fake *daytonatest.Fake, changes object) string {
	w.t.Helper()
	return id(w.create(w.company+"/environments", named("Cloud", daytonaAt(fake, changes))))
}

func (w *world) leaseOf(live *puppetRun) string {
	w.t.Helper()
	return "/environment-leases/" + w.get(live.route()).Get("contextSnapshot.paperclipEnvironment.leaseId").Str
}

func onlySandbox(t *testing.T, fake *daytonatest.Fake) daytonatest.Sandbox {
	t.Helper()
	all := fake.Sandboxes()
	equal(t, len(all), 1)
	return all[0]
}

func TestDaytonaIsInstalledOnFirstUseAndItsKeyBecomesASecret(t *testing.T) {
	t.Parallel()
	fake := daytonatest.Start(t)
	w := startApp(t, withDaytona)
	all, offer := w.company+"/environments", `sandboxProviders.#(provider=="daytona")`
	has(t, w.get(all+"/capabilities").Get(offer), object{"available": true, "configSchema.properties.apiKey.format": "secret-ref"})
	has(t, w.get("/plugins"), object{"#": 0})

	has(t, w.post(all+"/probe-config", daytonaAt(fake, nil)), object{"ok": true})
	wrong := w.post(all+"/probe-config", daytonaAt(fake, object{"apiKey": "dtn_mistyped"}))
	has(t, wrong, object{"ok": false})
	lacks(t, wrong.Raw, "dtn_mistyped")
	has(t, w.get(daytonaPlugin), object{"packageName": "@paperclipai/plugin-daytona", "packagePath": "", "status": "ready"})
	for words, changes := range map[string]object{
		"apiKey is required":   {"apiKey": nil},
		"cpu":                  {"cpu": "many"},
		"refused the settings": {"snapshot": "small", "image": "debian:13"},
		"true or false":        {"reuseLease": "yes"},
	} {
		w.refused(http.StatusBadRequest, words, "POST", all, named("Cloud", daytonaAt(fake, changes)))
	}
	w.refused(http.StatusUnprocessableEntity, `provider "nimbus"`, "POST", all, named("Cloud", daytonaAt(fake, object{"provider": "nimbus"})))
	has(t, w.get(w.company+"/secrets"), object{"#": 0})

	route := "/environments/" + w.addDaytona(fake, object{"apiKey": "dtn_mistyped"})
	secretID := w.get(route).Get("config.apiKey").Str
	has(t, w.get(route+"/secret-refs"), object{"refs.#": 1, "refs.0.configPath": "apiKey", "refs.0.secretId": secretID, "refs.0.name": "Cloud: API key"})
	has(t, w.get(w.company+"/secrets"), object{"0.usedByEnvironments": `["Cloud"]`})
	// A wrong key holds the task, and leaves nothing to clean up.
	issue := w.assign(w.addPuppetIn(path.Base(route)).id, "")
	w.until(issue, "wait.kind", "environment")
	has(t, w.get(route+"/leases"), object{"#": 1, "0.status": "released"})
	w.patch(issue, object{"status": "cancelled"})

	has(t, w.patch(route, object{"config": object{"apiKey": daytonatest.Key}}), object{"config.apiKey": secretID, "config.apiUrl": fake.URL})
	has(t, w.patch(route, object{"config": object{"target": "eu"}}), object{"config.apiKey": secretID})
	has(t, w.post(route+"/probe", nil), object{"ok": true})
	direct := w.create(all, object{"name": "Direct", "driver": "plugin", "config": object{
		"pluginKey": path.Base(daytonaPlugin), "driverKey": "daytona", "driverConfig": object{"apiUrl": fake.URL, "apiKey": secretID},
	}})
	has(t, w.post("/environments/"+id(direct)+"/probe", nil), object{"ok": true})
	has(t, w.get("/environments/"+id(direct)+"/secret-refs"), object{"refs.0.configPath": "driverConfig.apiKey"})
	absentFrom(t, w.dataDir, daytonatest.Key)

	w.post(daytonaPlugin+"/disable", object{})
	contains(t, w.get(all+"/capabilities").Get(offer+".reason").Str, "Daytona is turned off")
	contains(t, w.post(route+"/probe", nil).Get("summary").Str, "Daytona is turned off")
	w.expect(http.StatusOK, "DELETE", daytonaPlugin, nil)
	contains(t, w.post(route+"/probe", nil).Get("summary").Str, "Daytona is not installed")
	has(t, w.post("/plugins/install", localOrigin(w.get("/plugins/examples").Get("0.localPath").Str)), object{"packageName": "@paperclipai/plugin-daytona"})
	w.expect(http.StatusOK, "DELETE", "/secrets/"+secretID, nil)
	contains(t, w.post(route+"/probe", nil).Get("summary").Str, "Paste it again")
	equal(t, fake.Created(), 0)
}

func TestADriverWithNoChannelIsRefused(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.installRaw(rawFiles("shed", object{
		"capabilities": []string{"environment.drivers.register"}, "jobs": []object{},
		"environmentDrivers": []object{{"driverKey": "shed", "displayName": "Shed", "configSchema": object{}}},
	}).writeTo(t, t.TempDir()))
	has(t, w.get(w.company+"/environments/capabilities"), object{`sandboxProviders.#(provider=="shed").available`: false})
	w.refused(http.StatusUnprocessableEntity, "no two-way channel", "POST", w.company+"/environments", object{"name": "Shed", "driver": "sandbox", "config": object{"provider": "shed"}})
}

func TestACancelLeavesNoProcessAndNoMachine(t *testing.T) {
	t.Parallel()
	fake, folder := daytonatest.Start(t), t.TempDir()
	w := startApp(t, withDaytona)
	environmentID := w.addDaytona(fake, nil)
	leases := "/environments/" + environmentID + "/leases"
	mara := w.addPuppetIn(environmentID, object{"cwd": folder})

	// First while the machine is being made, which cannot be called off.
	arrived, hold := make(chan struct{}, 1), make(chan struct{})
	fake.Inject(daytonatest.Fault{Route: "POST /sandbox", Arrived: arrived, Hold: hold})
	issue := w.assign(mara.id, "")
	receive(t, arrived)
	recorded := w.get(leases)
	has(t, recorded, object{"#": 1, "0.status": "active", "0.providerLeaseId": "", "0.leasePolicy": "ephemeral"})
	w.post("/heartbeat-runs/"+recorded.Get("0.heartbeatRunId").Str+"/cancel", nil)
	w.until(issue, "wait.kind", "stopped")
	has(t, w.get(leases), object{"0.status": "pending_cleanup"})
	close(hold)
	w.until(leases, "0.cleanupStatus", "success")
	equal(t, fake.Created(), 1)
	equal(t, len(fake.Sandboxes()), 0)

	w.post(issue+"/retry", nil)
	live := receive(t, mara.runs)
	machine := onlySandbox(t, fake)
	equal(t, live.env["HOME"], machine.Home)
	has(t, w.get(w.leaseOf(live)), object{"status": "active", "provider": "daytona", "providerLeaseId": machine.ID})
	check(t, os.WriteFile(filepath.Join(live.env["PWD"], "half.txt"), []byte("done"), 0o644))
	gone := live.stubborn()
	w.post(live.route()+"/cancel", nil)
	receive(t, gone)
	has(t, w.until(w.leaseOf(live), "status", "released"), object{"cleanupStatus": "success"})
	equal(t, len(fake.Sandboxes()), 0)
	equal(t, gittest.Folder{Path: folder}.Read("half.txt"), "done")
}

func TestAKeptMachineIsResumedReplacedAndDeletedWithItsEnvironment(t *testing.T) {
	t.Parallel()
	fake, folder := daytonatest.Start(t), t.TempDir()
	w := startApp(t, withDaytona)
	environmentID := w.addDaytona(fake, object{"reuseLease": true})
	mara := w.addPuppetIn(environmentID, object{"cwd": folder})
	issue := w.assign(mara.id, "")

	// A machine whose link is lost still holds the run's work.
	live := receive(t, mara.runs)
	first := onlySandbox(t, fake)
	check(t, os.WriteFile(filepath.Join(live.env["PWD"], "half.txt"), []byte("done"), 0o644))
	gone := live.stubborn()
	fake.CutLinks()
	receive(t, gone)
	resumed := receive(t, mara.runs)
	has(t, w.get(live.route()), object{"status": "failed"})
	equal(t, gittest.Folder{Path: folder}.Read("half.txt"), "done")
	resumed.finish()
	has(t, w.until(w.leaseOf(resumed), "status", "retained"), object{"providerLeaseId": first.ID, "leasePolicy": "reuse_by_environment"})
	w.settled(issue, 2)
	equal(t, fake.Created(), 1)
	contains(t, onlySandbox(t, fake).State, "stop")

	fake.SetState(first.ID, "destroyed")
	issue = w.assign(mara.id, "")
	live = receive(t, mara.runs)
	live.finish()
	has(t, w.settled(issue, 1)[0], object{"status": "succeeded"})
	has(t, w.get(w.leaseOf(live)), object{"status": "retained", "providerLeaseId": onlySandbox(t, fake).ID})
	equal(t, fake.Created(), 2)

	route := "/environments/" + environmentID
	w.patch("/agents/"+mara.id, object{"defaultEnvironmentId": nil})
	w.refused(http.StatusConflict, "kept for later runs", "DELETE", route, nil)
	fake.Inject(daytonatest.Fault{Route: "DELETE /sandbox/{id}", Status: http.StatusForbidden})
	w.refused(http.StatusConflict, "could not all be deleted", "DELETE", route+"?destroyReusableSandboxLeases=true", nil)
	w.expect(http.StatusOK, "DELETE", route+"?destroyReusableSandboxLeases=true", nil)
	equal(t, len(fake.Sandboxes()), 0)
	w.expect(http.StatusNotFound, "GET", w.leaseOf(live), nil)
}

func TestAMachineThatAKilledAppNeverHeardOfIsSweptAtStart(t *testing.T) {
	t.Parallel()
	check(t, shipDaytona())
	fake := daytonatest.Start(t)
	p := startProcess(t, keychaintest.Start(t).Env())
	environmentID := p.addDaytona(fake, nil)
	mara := p.addPuppetIn(environmentID)
	// The plugin looks for the machine by its name, makes it, and then waits to see it start.
	fake.Inject(daytonatest.Fault{Route: "GET /sandbox/{id}"})
	arrived, hold := make(chan struct{}, 1), make(chan struct{})
	fake.Inject(daytonatest.Fault{Route: "GET /sandbox/{id}", Arrived: arrived, Hold: hold})
	p.assign(mara.id, "")
	receive(t, arrived)
	lease := p.get("/environments/" + environmentID + "/leases").Get("0")
	has(t, lease, object{"status": "active", "providerLeaseId": ""})
	// As in a power cut: a plugin that outlived the app would delete the machine itself.
	worker := int(p.get(daytonaPlugin).Get("worker.pid").Int())
	if worker <= 0 {
		t.Fatal("the plugin has no worker")
	}
	check(t, syscall.Kill(p.pid, syscall.SIGSTOP))
	check(t, syscall.Kill(worker, syscall.SIGKILL))
	p.kill()
	close(hold)
	orphan := onlySandbox(t, fake)
	equal(t, orphan.Labels["paperclip-lease-id"], id(lease))

	p.start()
	p.until("/environment-leases/"+id(lease), "cleanupStatus", "success")
	resumed := receive(t, mara.runs)
	lacks(t, onlySandbox(t, fake).ID, orphan.ID)
	resumed.finish()
	p.until(p.leaseOf(resumed), "cleanupStatus", "success")
	equal(t, len(fake.Sandboxes()), 0)
}

// hiringStoryOnDaytona keeps the machines, so that they can be searched afterwards.
func hiringStoryOnDaytona(t *testing.T, manager provider.ID, runner trial.Runner) {
	t.Helper()
	fake := daytonatest.Start(t)
	fake.Path = adaptertest.BinDir(t) + ":" + fake.Path
	w := startApp(t, knowingTheStory, withDaytona)
	cloud := w.addDaytona(fake, object{"reuseLease": true})
	w.hiringStoryIn(cloud, manager, runner)
	// Each agent has a machine, and a second one if two of its runs overlapped.
	kept := w.get("/environments/" + cloud + "/leases").Get(`#(status=="retained")#.agentId`).Array()
	equal(t, len(fake.Sandboxes()), len(kept))
	owners := map[string]bool{}
	for _, agentID := range kept {
		owners[agentID.Str] = true
	}
	equal(t, len(owners), 3)
	for _, machine := range fake.Sandboxes() {
		absentFrom(t, machine.Home, canary)
		absentFrom(t, machine.Home, daytonatest.Key)
	}
	if strings.Contains(string(fake.Received()), canary) {
		t.Error("the provider's key was sent to Daytona")
	}
}

func TestTheHiringStoryOnDaytona(t *testing.T) {
	t.Parallel()
	hiringStoryOnDaytona(t, provider.OpenAI, trial.Legacy)
}
