package app_test

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/backup"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/instance"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/vault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

const formatsFolder = "testdata/formats"

var keepFixture = flag.Bool("keep-fixture", false, "write the current format's fixture to "+formatsFolder)

// formatRecord is what a fixture's data meant to the build that wrote it.
type formatRecord struct {
	// Migrations holds the checksum of each migration, by file name.
	Migrations map[string]string `json:"migrations"`
	// Replies holds, by route and then by path within the reply, what the API said.
	Replies map[string]object `json:"replies"`
}

func migrationSums(t *testing.T) map[string]string {
	t.Helper()
	names, err := fs.Glob(store.Migrations(), "*.sql")
	check(t, err)
	sums := map[string]string{}
	for _, name := range names {
		content, err := fs.ReadFile(store.Migrations(), name)
		check(t, err)
		sums[name] = fmt.Sprintf("%x", sha256.Sum256(content))
	}
	return sums
}

func currentFixture() string {
	return filepath.Join(formatsFolder, fmt.Sprintf("%04d", store.Format()))
}

func readRecord(t *testing.T, fixture string) (record formatRecord) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(fixture, "record.json"))
	if err != nil {
		t.Fatalf("%v. Make it as docs/data.md says.", err)
	}
	check(t, json.Unmarshal(content, &record))
	return record
}

// unpacked returns a world, not started yet, whose data folder holds a fixture's files as they are.
func unpacked(t *testing.T, fixture string) *world {
	t.Helper()
	w := newWorld(t)
	archive, err := zip.OpenReader(filepath.Join(fixture, "backup.zip"))
	check(t, err)
	defer archive.Close()
	check(t, os.CopyFS(w.dataDir, archive))
	return w
}

func (w *world) requireEveryTableFilled() {
	w.t.Helper()
	for table, count := range w.rowCounts() {
		if count == "0" {
			w.t.Errorf("the table %s is empty: have makeFixture fill it", table)
		}
	}
}

func (w *world) readBack(record formatRecord) {
	w.t.Helper()
	app, err := instance.Start(w.t.Context(), w.config())
	check(w.t, err)
	defer func() { check(w.t, app.Close()) }()
	w.origin = app.URL
	for route, want := range record.Replies {
		has(w.t, w.get(route), want)
	}
	for _, attachment := range w.query("SELECT id FROM attachments") {
		sum := fmt.Sprintf("%x", sha256.Sum256(w.download("/attachments/"+attachment+"/content")))
		equal(w.t, sum, w.query("SELECT sha256 FROM attachments WHERE id = ?", attachment)[0])
	}
	company := "/companies/" + id(w.get("/companies").Get("0"))
	w.create(company+"/issues", object{"title": "Written after the upgrade"})
	w.requireTrueCounts()
	equal(w.t, fmt.Sprint(w.query("SELECT \"table\" FROM pragma_foreign_key_check")), "[]")
}

func TestEveryReleasedFormatOpensAndRestores(t *testing.T) {
	t.Parallel()
	readRecord(t, currentFixture())
	unpacked(t, currentFixture()).requireEveryTableFilled()
	fixtures, err := filepath.Glob(filepath.Join(formatsFolder, "*"))
	check(t, err)
	sums := migrationSums(t)
	for _, fixture := range fixtures {
		record := readRecord(t, fixture)
		for name, sum := range record.Migrations {
			if sums[name] != sum {
				t.Fatalf("%s has changed since %s was made. Users' databases will not run it again, so add a migration instead.", name, fixture)
			}
		}
		for name := range sums {
			if _, recorded := record.Migrations[name]; !recorded && name[:4] <= filepath.Base(fixture) {
				t.Fatalf("%s came after %s, whose databases would skip it. Give it the next number.", name, fixture)
			}
		}
		unpacked(t, fixture).readBack(record)

		w := newWorld(t)
		_, err := instance.Restore(t.Context(), w.config(), filepath.Join(fixture, "backup.zip"))
		check(t, err)
		w.readBack(record)
	}
}

func TestMakingAFixtureFillsEveryTable(t *testing.T) {
	t.Parallel()
	fixture := t.TempDir()
	makeFixture(t, fixture)
	unpacked(t, fixture).requireEveryTableFilled()
	unpacked(t, fixture).readBack(readRecord(t, fixture))
	if *keepFixture && !t.Failed() {
		check(t, errors.Join(os.RemoveAll(currentFixture()), os.CopyFS(currentFixture(), os.DirFS(fixture))))
	}
}

// makeFixture leaves nothing that would run, or change with the date, when the fixture is opened.
func makeFixture(t *testing.T, folder string) {
	t.Helper()
	p := startGitProject(t)
	w, company := p.world, p.company
	changed := p.complete("Draw the harbour 港", "harbour", "Quay\n")
	dropped := p.complete("Draw the reef", "reef", "Coral\n")
	goal := id(w.create(company+"/goals", object{"title": "Map the bay"}))
	w.patch(p.route, object{"goalIds": []string{goal}})
	w.connect(provider.OpenAI)
	w.chargeThirtyCentsACall(provider.OpenAI)

	w.finishNatively()
	w.allowAlways()
	mara, live := w.populate()
	issue := live.issue()
	asked := purchase("Paper")
	asked["issueIds"] = []string{path.Base(issue)}
	approval := "/approvals/" + id(live.create(company+"/approvals", asked))
	w.create(approval+"/comments", object{"body": "Which weight?"})
	handed := "/issues/" + id(live.create(company+"/issues", object{"title": "Ink the coast", "assigneeAgentId": p.mara.id}))
	inking, _ := p.next()
	inking.finish()
	w.settled(handed, 1)
	w.patch(handed, object{"status": "todo", "comment": "Once more, in blue."})
	inking, _ = p.next()
	inking.finish()
	w.settled(handed, 2)
	w.patch("/instance", object{"paused": true})
	w.until(company+"/live-runs", "#", "0")
	w.expect(http.StatusAccepted, "POST", "/agents/"+p.mara.id+"/wakeup", object{"idempotencyKey": "once"})
	routine := "/routines/" + id(w.get(company+"/routines").Get("0"))
	w.fire(routine+"/run", nil)
	w.create(company+"/cost-events", spending(mara.id, 20))

	w.create("/model-providers", object{"name": "Lab", "baseUrl": w.modelURL, "apiKey": canary, "models": []string{"small"}})
	d := w.startDen()
	d.publish("Acme AI")
	d.join()

	plugin := w.installPlugin(goProbe, nil, nil)
	plugin.configure(object{"greeting": "Ahoy"})
	plugin.call("state.set", object{"scopeKind": "issue", "scopeId": path.Base(issue), "stateKey": "thread", "value": 7})
	plugin.call("entities.upsert", object{"entityType": "ticket", "scopeKind": "instance", "externalId": "T-1", "data": object{"size": 1}})
	w.post(plugin.route+"/jobs/broken/trigger", nil)
	w.until(plugin.route+"/jobs/broken/runs", "0.status", "failed")
	w.post(plugin.route+"/disable", object{})
	w.query("UPDATE plugins SET package_path = '/plugins/probe', package_name = 'probe'")

	box := w.addUnreached("Build box")
	w.patch("/agents/"+mara.id, object{"defaultEnvironmentId": box})

	w.turnHiringOff()
	record := formatRecord{Migrations: migrationSums(t), Replies: map[string]object{}}
	for route, paths := range map[string]string{
		"/organisation":               "name orgId",
		"/model-providers":            `#(source=="endpoint")#.modelIds`,
		"/instance":                   "paused maxConcurrentRuns",
		company:                       "name issuePrefix issueCounter createdAt",
		company + "/environments":     "#.name #.driver #.isDefault",
		"/environments/" + box:        "config.host envVars.INK agents.#.name",
		localEnvironment + "/leases":  "#.status #.heartbeatRunId",
		company + "/agents":           "#.name #.adapterType #.budgetMonthlyCents",
		company + "/projects":         "#.name #.goalIds #.useWorktrees",
		company + "/goals":            "#.title #.ownerAgentId",
		company + "/labels":           "#.name #.color",
		company + "/issues":           "#.identifier #.title #.status #.parentId #.assigneeAgentId",
		company + "/heartbeat-runs":   "#.id #.status",
		company + "/ai-connections":   "connections.#.name connections.#.keyHint",
		company + "/approvals":        "#.type #.status",
		company + "/search?q=harbour": "results.#.title",
		company + "/costs/summary?from=2020-01-01T00:00:00Z":              "spendCents",
		company + "/budgets/overview":                                     "policies.#.amount",
		company + "/activity?entityId=" + path.Base(changed):              "#.action",
		"/agents/" + mara.id + "/keys":                                    "#.id",
		"/agents/" + mara.id + "/instructions-bundle/file?path=AGENTS.md": "content",
		issue:                               "title labelIds",
		issue + "/comments":                 "#.body #.authorAgentId",
		issue + "/documents/plan/revisions": "#.body",
		issue + "/interactions":             "#.kind #.payload.prompt",
		issue + "/attachments":              "#.originalFilename #.sha256",
		issue + "/approvals":                "#.id",
		changed:                             "status worktree.branch",
		approval + "/comments":              "#.body",
		routine:                             "title triggers.#.kind",
		plugin.route:                        "status version tools.#.name",
		plugin.route + "/config?companyId=" + plugin.companyID: "configJson.greeting",
		plugin.route + "/jobs":                                 "#.jobKey #.lastRun.error",
		routine + "/runs":                                      "#.source",
	} {
		reply := w.get(route)
		record.Replies[route] = object{}
		for at := range strings.FieldsSeq(paths) {
			if value := reply.Get(at).String(); value == "" || value == "[]" {
				t.Errorf("%s of %s is empty: %s", at, route, reply.Raw)
			}
			record.Replies[route][at] = reply.Get(at).String()
		}
	}
	w.stop()

	dir := leaveChoresUndone(t, w.dataDir, path.Base(company), path.Base(dropped))
	_, err := backup.Write(t.Context(), dir, "fixture", filepath.Join(folder, "backup.zip"))
	check(t, err)
	encoded, err := json.MarshalIndent(record, "", "  ")
	check(t, err)
	check(t, os.WriteFile(filepath.Join(folder, "record.json"), append(encoded, '\n'), 0o600))
}

// leaveChoresUndone fills the tables that a running app empties at once, by calling the rules on
// a copy of the data folder as if it had been killed just after each.
func leaveChoresUndone(t *testing.T, original, companyID, worktreeOf string) datadir.Dir {
	t.Helper()
	ctx, dir := t.Context(), datadir.Dir(filepath.Join(t.TempDir(), "copy"))
	check(t, os.CopyFS(string(dir), os.DirFS(original)))
	data, err := store.Open(ctx, dir.Database())
	check(t, err)
	addSecret := func(tx *store.Tx, name string) (vault.Secret, error) {
		return vault.Create(ctx, tx, actor.Board(), companyID, vault.Naming{Name: name}, &db.StrayKey{KeyID: store.NewID(), KeyStore: "os"})
	}
	_, err = store.Value(ctx, data.Write, func(tx *store.Tx) (vault.Secret, error) { return addSecret(tx, "Borrowed") })
	check(t, errors.Join(err, work.Arrive(ctx, data, dir)))
	check(t, data.Write(ctx, func(tx *store.Tx) error {
		deleted, err := addSecret(tx, "Deleted")
		return errors.Join(err, vault.Delete(ctx, tx, actor.Board(), deleted.ID), tx.DeleteWorktree(ctx, worktreeOf), work.Discard(ctx, tx, dir, dir.RunLog("gone")))
	}))
	check(t, data.Close())
	return dir
}
