package app_test

import (
	_ "embed"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

//go:embed testdata/raw-worker.sh
var rawWorker string

// tree holds files' contents by their paths.
type tree map[string]string

func (files tree) with(more tree) tree {
	all := maps.Clone(files)
	maps.Copy(all, more)
	return all
}

func (files tree) writeTo(t *testing.T, folder string) string {
	t.Helper()
	syscall.ForkLock.RLock() // A process forked meanwhile would keep a script from running.
	defer syscall.ForkLock.RUnlock()
	for name, content := range files {
		name = filepath.Join(folder, name)
		check(t, errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o755)))
	}
	return folder
}

func rawManifest(key string, changes object) string {
	all := object{
		"id": key, "apiVersion": 1, "version": "1.0.0", "displayName": "Raw " + key, "description": "Does as it is told.", "author": "The tests",
		"categories": []string{"automation"}, "entrypoints": object{"worker": "worker.sh"},
		"capabilities": []string{"plugin.state.read", "plugin.state.write", "events.subscribe", "jobs.schedule", "secrets.read-ref"},
		"jobs":         []object{{"jobKey": "act", "displayName": "Act"}},
	}
	maps.Copy(all, changes)
	encoded, _ := json.Marshal(all) // The tests give only what JSON can hold.
	return string(encoded)
}

func rawFiles(key string, changes object) tree {
	return tree{pluginsdk.ManifestFile: rawManifest(key, changes), "worker.sh": rawWorker}
}

func localOrigin(folder string) object { return object{"packageName": folder, "isLocalPath": true} }

// withPluginPolicy restarts a worker twice, at once. Only a limit that a test shortens is ever reached.
func withPluginPolicy(shorten func(*plugin.Policy)) func(*world) {
	return func(w *world) {
		policy := plugin.DefaultPolicy()
		policy.Start, policy.Call, policy.Probe = patience, patience, patience
		policy.Restarts = []time.Duration{time.Millisecond, time.Millisecond}
		shorten(&policy)
		w.pluginPolicy = &policy
	}
}

var quickRestarts = withPluginPolicy(func(*plugin.Policy) {})

// rawPlugin is an installed one whose worker is rawWorker.
type rawPlugin struct {
	w             *world
	folder, route string
}

func (w *world) addRawPlugin(key string, hooks tree) rawPlugin {
	w.t.Helper()
	return w.installRaw(rawFiles(key, nil).with(hooks).writeTo(w.t, w.t.TempDir()))
}

func (w *world) installRaw(folder string) rawPlugin {
	w.t.Helper()
	installed := w.post("/plugins/install", localOrigin(folder))
	has(w.t, installed, object{"status": "ready", "worker.status": "running"})
	return rawPlugin{w: w, folder: folder, route: "/plugins/" + installed.Get("pluginKey").Str}
}

func (p rawPlugin) write(files tree) { files.writeTo(p.w.t, p.folder) }

// try has the worker run a script for the world's company.
func (p rawPlugin) try(script string) (int, gjson.Result) {
	p.w.t.Helper()
	p.write(tree{"act.sh": script})
	return p.w.try("POST", p.route+"/actions/act", object{"companyId": path.Base(p.w.company)})
}

// run returns what the script leaves in $result.
func (p rawPlugin) run(script string) gjson.Result {
	p.w.t.Helper()
	status, reply := p.try(script)
	if status != 200 {
		p.w.t.Fatalf("%s failed: %s", script, reply.Raw)
	}
	return reply.Get("data")
}

func (p rawPlugin) configure(company string, config object) gjson.Result {
	p.w.t.Helper()
	return p.w.post(p.route+"/config", object{"companyId": path.Base(company), "configJson": config})
}

// logged waits until count lines of the log hold some words.
func (p rawPlugin) logged(words, count string) gjson.Result {
	p.w.t.Helper()
	return p.w.until(p.route+"/logs", `#(message%"*`+words+`*")#|#`, count)
}

// awaitWorker waits for one that has crashed so many times to be in a state.
func (p rawPlugin) awaitWorker(status, crashes string) gjson.Result {
	p.w.t.Helper()
	return p.w.until(p.route, "worker.[status,totalCrashes]", `["`+status+`",`+crashes+`]`)
}

func (w *world) pluginFolders() int {
	folders, _ := os.ReadDir(filepath.Join(w.dataDir, "plugins")) // It is made by the first install.
	return len(folders)
}

func isRunning(pid gjson.Result) bool { return syscall.Kill(int(pid.Int()), 0) == nil }
