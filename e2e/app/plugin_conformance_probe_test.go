package app_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

const probeSource = "../probe"

// probeRuntime is one of the two workers in probeSource, which behave alike.
type probeRuntime string

const (
	goProbe   probeRuntime = "go"
	nodeProbe probeRuntime = "node"
)

var buildProbe = sync.OnceValue(func() error {
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", filepath.Join(binDir, "probe"), probeSource)
	build.Env = buildEnv
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
})

// probeFolder returns a plugin's folder. The members of changes replace those of the manifest, and options are the worker's.
func probeFolder(t *testing.T, runtime probeRuntime, changes, options object) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "ma sonde #1")
	check(t, os.Mkdir(folder, 0o700))
	read := func(name string) []byte {
		content, err := os.ReadFile(filepath.Join(probeSource, name))
		check(t, err)
		return content
	}
	write := func(name, content string) {
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	var manifest object
	check(t, json.Unmarshal(read("paperclip-plugin.json"), &manifest))
	maps.Copy(manifest, changes)
	if options == nil {
		options = object{}
	}
	write("options.json", asJSON(t, options))
	if runtime == goProbe {
		check(t, buildProbe())
		check(t, os.Symlink(filepath.Join(binDir, "probe"), filepath.Join(folder, "worker")))
		write("paperclip-plugin.json", asJSON(t, manifest))
		return folder
	}
	modules, err := filepath.Abs("../../.tools/plugin-sdk/node_modules")
	check(t, err)
	if _, err := os.Stat(modules); err != nil {
		t.Fatal("Paperclip's plugin SDK is missing. `make test` installs it.")
	}
	check(t, os.Symlink(modules, filepath.Join(folder, "node_modules")))
	for _, name := range []string{"manifest.mjs", "worker.mjs", "steps.mjs"} {
		write(name, string(read(name)))
	}
	write("declared.mjs", "export default "+asJSON(t, manifest))
	write("package.json", `{"name":"probe","paperclipPlugin":{"manifest":"./manifest.mjs","worker":"./worker.mjs"}}`)
	return folder
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	check(t, err)
	return string(encoded)
}

// probe is an installed plugin, which is called for the world's company.
type probe struct {
	*world
	runtime probeRuntime
	// route is the path of the plugin's routes.
	route, companyID string
}

func (w *world) installPlugin(runtime probeRuntime, changes, options object) probe {
	w.t.Helper()
	installed := w.post("/plugins/install", object{"packageName": probeFolder(w.t, runtime, changes, options), "isLocalPath": true})
	has(w.t, installed, object{"status": "ready", "worker.status": "running"})
	return probe{world: w, runtime: runtime, route: "/plugins/" + installed.Get("pluginKey").Str, companyID: path.Base(w.company)}
}

// in returns the probe as it is called for another company, or for none.
func (p probe) in(companyID string) probe {
	p.companyID = companyID
	return p
}

// probeStep is a call of the host's, or one of the probe's own.
func probeStep(method string, params object) object {
	return object{"method": method, "params": params}
}

func noteStep(kind string) object { return probeStep("probe.note", object{"kind": kind}) }

func awaitStep(kind string, count int) object {
	return probeStep("probe.await", object{"kind": kind, "count": count})
}

// fatalStep lets the step's error fail its handler.
func fatalStep(method string, params object) object {
	return object{"method": method, "params": params, "fatal": true}
}

func (p probe) script(steps ...object) object {
	return object{"companyId": p.companyID, "params": object{"steps": steps}}
}

// act runs steps in an action of the board's. Each outcome has a result, or a code and a message.
func (p probe) act(steps ...object) (outcomes gjson.Result) {
	p.t.Helper()
	return p.post(p.route+"/actions/run", p.script(steps...)).Get("data.outcomes")
}

// call returns the result of one of the host's methods, for which it names the company.
func (p probe) call(method string, params object) gjson.Result {
	p.t.Helper()
	outcome := p.outcome(method, params)
	if !outcome.Get("result").Exists() {
		p.t.Fatalf("%s was refused: %s", method, outcome.Raw)
	}
	return outcome.Get("result")
}

func (p probe) outcome(method string, params object) gjson.Result {
	p.t.Helper()
	all := object{"companyId": p.companyID}
	maps.Copy(all, params)
	return p.act(probeStep(method, all)).Get("0")
}

// notes waits until the worker has at least count of a kind, and returns them all.
func (p probe) notes(kind string, count int) gjson.Result {
	p.t.Helper()
	return p.in("").act(awaitStep(kind, count)).Get("0.result")
}

// exactly is notes for a kind of which there must be no more.
func (p probe) exactly(kind string, count int) gjson.Result {
	p.t.Helper()
	notes := p.notes(kind, count)
	has(p.t, notes, object{"#": strconv.Itoa(count)})
	return notes
}

// unscoped runs steps in a webhook, which belongs to no invocation.
func (p probe) unscoped(steps ...object) (outcomes gjson.Result) {
	p.t.Helper()
	return p.notes(p.post(p.route+"/webhooks/run", object{"steps": steps}).Get("deliveryId").Str, 1).Get("0.outcomes")
}

func (p probe) configure(config object) gjson.Result {
	p.t.Helper()
	return p.post(p.route+"/config", p.settings(config))
}
