package app_test

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// conformance is an app with two companies and two plugins on one runtime.
type conformance struct {
	// The probe has every capability that works, and keeps companies' configs apart.
	probe
	// bare has none that the host's methods need, and serves one company.
	bare probe
	// otherID is the second company's, and watchedID the agent's that a subscription is narrowed to.
	otherID, watchedID string
}

// TestPluginConformance runs the same cases against a worker on each SDK. Starting a worker costs
// more than most cases, so they share theirs, and those about configs depend on their order.
//
// An action with no actor cannot be sent through the app. The tests of pluginsdk send one.
func TestPluginConformance(t *testing.T) {
	t.Parallel()
	for _, runtime := range []probeRuntime{goProbe, nodeProbe} {
		t.Run(string(runtime), func(t *testing.T) {
			t.Parallel()
			c := startConformance(t, runtime)
			c.run("installing lists what will not work", conformance.installing)
			c.run("events", conformance.events)
			c.run("inbox events", conformance.inboxEvents)
			c.run("calls with no invocation", conformance.noInvocation)
			c.run("overlapping invocations", conformance.overlapping)
			c.run("stale invocations", conformance.stale)
			c.run("data and actions", conformance.dataAndActions)
			c.run("jobs", conformance.jobs)
			c.run("webhooks", conformance.webhooks)
			c.run("routes", conformance.routes)
			c.run("tools in a legacy run", conformance.legacyTools)
			c.run("tools in a native run", conformance.nativeTools)
			c.run("capabilities and companies", conformance.refusals)
			c.run("methods that are not implemented", conformance.notImplemented)
			c.run("state and entities", conformance.storage)
			c.run("reports", conformance.reports)
			c.run("fetch", conformance.fetching)
			c.run("tasks", conformance.tasks)
			c.run("documents", conformance.documents)
			c.run("projects and goals", conformance.projectsAndGoals)
			c.run("approvals", conformance.approvals)
			c.run("another company's records", conformance.foreignRecords)
			c.run("invoking an agent", conformance.invoking)
			c.run("sessions", conformance.sessions)
			c.run("spans", conformance.spans)
			c.run("commands", conformance.commands)
			c.run("login terminal", conformance.terminal)
			c.run("config validation", conformance.validation)
			c.run("secrets", conformance.secrets)
			c.run("a second company's config", conformance.secondCompany)
			c.run("a plugin that reads its config once", conformance.configAtSetup)
			c.stop()
			c.query("UPDATE plugin_jobs SET next_run_at = ? WHERE job_key = 'yearly'", missedAt.UnixMilli())
			c.start()
			c.run("configs after a restart", conformance.replay)
			c.run("a missed job", conformance.missedJob)

			// A job that a wrong clock planned is planned afresh.
			planned := c.get(c.route + "/jobs").Get("2.nextRunAt")
			c.stop()
			c.query("UPDATE plugin_jobs SET next_run_at = ? WHERE job_key = 'yearly'", planned.Time().AddDate(5, 0, 0).UnixMilli())
			c.start()
			c.until(c.route+"/jobs", "2.nextRunAt", planned.Str)
		})
	}
}

// bareManifest holds the changes for a probe that declares only its webhook.
func bareManifest(key string) object {
	return object{
		"id": key, "displayName": "Bare", "capabilities": []string{"ui.page.register", "webhooks.receive", "agents.pause"},
		"jobs": nil, "tools": nil, "apiRoutes": nil, "environmentDrivers": nil,
	}
}

func startConformance(t *testing.T, runtime probeRuntime) conformance {
	t.Helper()
	w := startApp(t)
	c := conformance{otherID: path.Base(w.addCompany("Rival")), watchedID: w.addAgent("Watched", "process", nil)}
	c.probe = w.installPlugin(runtime, nil, object{"multiCompanyConfig": true, "subscriptions": []object{
		{"pattern": "goal.*"}, {"pattern": "goal.created"}, {"pattern": "plugin.probe.*"}, {"pattern": "inbox.item.created"},
		{"pattern": "agent.updated", "filter": object{"agentId": c.watchedID}}, {"pattern": "agent.run.finished"},
	}})
	c.bare = w.installPlugin(runtime, bareManifest("bare"), nil)
	return c
}

func (c conformance) run(name string, test func(conformance)) {
	c.t.Run(name, func(t *testing.T) {
		own := *c.world
		own.t = t
		c.world, c.bare.world = &own, &own
		test(c)
	})
}

func refusedWith(t *testing.T, outcome gjson.Result, code int, words string) {
	t.Helper()
	has(t, outcome, object{"code": code})
	contains(t, outcome.Get("message").Str, words)
}

func outOfScope(t *testing.T, outcome gjson.Result, words string) {
	t.Helper()
	refusedWith(t, outcome, pluginsdk.CodeScopeDenied, words)
}

// nowhereKept looks in the plugin's log, and in every file of the data folder, the database's among them.
func (p probe) nowhereKept(texts ...string) {
	p.t.Helper()
	kept, folder := map[string]string{"the plugin's log": p.get(p.route + "/logs?limit=1000").Raw}, os.DirFS(p.dataDir)
	check(p.t, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		// A run's files can go during the walk.
		if err == nil && entry.Type().IsRegular() {
			content, _ := fs.ReadFile(folder, name)
			kept[name] = string(content)
		}
		return nil
	}))
	contains(p.t, kept["paperclip.db"], "SQLite")
	for name, content := range kept {
		for _, text := range texts {
			if strings.Contains(content, text) {
				p.t.Errorf("%q is kept in %s", text, name)
			}
		}
	}
}

func (c conformance) installing() {
	has(c.t, c.get(c.route), object{
		"unsupportedCapabilities": "[]", "supportsConfigTest": true, "runtime": map[probeRuntime]string{goProbe: "executable", nodeProbe: "node"}[c.runtime],
	})
	has(c.t, c.get(c.bare.route), object{"unsupportedCapabilities": `["ui.page.register","agents.pause"]`, "capabilities.0.words": "Receive webhooks"})
	has(c.t, c.get(c.route+"/health"), object{"healthy": true, `checks.#(name=="plugin").message`: "All is well."})
}
