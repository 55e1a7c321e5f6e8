package app_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"

	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
)

const orchard = "testdata/orchard"

func orchardFiles(t *testing.T) pack.Files {
	t.Helper()
	files, err := pack.ReadPath(orchard)
	check(t, err)
	return files
}

// inline returns a request that carries a package, with the given members besides.
func inline(files pack.Files, members object) object {
	sent := object{}
	for name, content := range files {
		sent[name] = object{"encoding": "base64", "data": append([]byte{}, content...)}
	}
	request := object{"source": object{"type": "inline", "files": sent}}
	maps.Copy(request, members)
	return request
}

// edited returns the orchard with pairs of old and new text replaced in one of its files.
func edited(t *testing.T, name string, pairs ...string) pack.Files {
	t.Helper()
	files := orchardFiles(t)
	for pair := range slices.Chunk(pairs, 2) {
		contains(t, string(files[name]), pair[0])
		files[name] = bytes.Replace(files[name], []byte(pair[0]), []byte(pair[1]), 1)
	}
	return files
}

// adopt imports a package as a new company, and points the world at it.
func (w *world) adopt(request object) gjson.Result {
	w.t.Helper()
	result := w.post("/companies/import", request)
	w.company = "/companies/" + result.Get("company.id").Str
	w.arrive(w.origin)
	return result
}

// uploadZip sends an archive in parts, and returns the path of its routes.
func (w *world) uploadZip(archive []byte) string {
	w.t.Helper()
	const partSize = 2000
	started := w.post("/companies/import/transfers", object{"totalBytes": len(archive), "partSizeBytes": partSize, "zipSha256": fmt.Sprintf("%x", sha256.Sum256(archive))})
	route := "/companies/import/transfers/" + started.Get("transferId").Str
	w.refused(http.StatusConflict, "Part 0", "POST", route+"/preview", nil)
	w.refused(http.StatusUnprocessableEntity, "must have", "PUT", route+"/parts/0", strings.NewReader("short"))
	for index, part := range slices.Backward(slices.Collect(slices.Chunk(archive, partSize))) {
		w.expect(http.StatusOK, "PUT", route+"/parts/"+strconv.Itoa(index), bytes.NewReader(part))
	}
	return route
}

// storedFiles lists the files in the data folder that an import could have written.
func (w *world) storedFiles() string {
	w.t.Helper()
	var found []string
	for _, pattern := range []string{"agents/*", "attachments/*", "*.json", ".upload*"} {
		matches, err := fs.Glob(os.DirFS(w.dataDir), pattern)
		check(w.t, err)
		found = append(found, matches...)
	}
	return strings.Join(found, "\n")
}

func TestAPackageArrivesWholeAndStartsNothing(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	folder, err := filepath.Abs(orchard)
	check(t, err)
	request := object{"source": object{"type": "path", "path": folder}}
	before := w.storedFiles()
	preview := w.post("/companies/import/preview", request)
	has(t, preview, object{
		"targetCompanyName":              "Hillside Orchard",
		"plan.counts":                    `{"agents":3,"goals":0,"projects":1,"tasks":4,"routines":1,"labels":1,"comments":2,"documents":1,"attachments":1}`,
		"plan.agentPlans.0.reach.#.kind": `["unrestricted"]`, "plan.agentPlans.2.reach": `[{"kind":"secret","value":"PRINT_SHOP_TOKEN"}]`,
		"plan.agentPlans.1.reach.0.value": `sh -c "echo pressed $CRATE_SIZE"`, "plan.agentPlans.1.reach.1.value": `CRATE_SIZE="20 kg"`,
		"plan.routinePlans.0.schedules.#": 1, "leftOut.#": 8,
	})
	for _, name := range []string{"skill pruning", "Wren: its skills", "agents:configure", "gemini_local", "GEMINI_API_KEY", "copywriter", "workProducts", "webhook"} {
		contains(t, preview.Get("leftOut").Raw, name)
	}
	has(t, w.get("/companies"), object{"#": 1})
	equal(t, w.storedFiles(), before)

	request["digest"] = preview.Get("digest").Str
	result := w.adopt(request)
	equal(t, result.Get("warnings").Raw, preview.Get("warnings").Raw)
	wren, osk := result.Get("agents.0.id").Str, result.Get("agents.1.id").Str
	has(t, w.get(w.company+"/org"), object{"0.name": "Wren", "0.reports.#.name": `["Osk","Tomo"]`})
	has(t, w.get("/agents/"+wren), object{
		"status": "paused", "pauseReason": "import", "budgetMonthlyCents": 2500, "permissions.canCreateSkills": false, "runtimeConfig.aiConnection.mode": "responsible_user",
	})
	contains(t, w.get("/agents/"+wren+"/instructions-bundle/file?path=SEASONS.md").Get("content").Str, "Prune in February")
	has(t, w.get(w.company+"/secrets"), object{"#": 1, "0.name": "PRINT_SHOP_TOKEN for Tomo", "0.hasValue": false})
	has(t, w.get(w.company+"/routines"), object{"0.assigneeAgentId": osk, "0.triggers.0.timezone": "Europe/Oslo", "0.triggers.1.needsSecret": true})
	has(t, w.get("/issues/HIL-7"), object{"status": "blocked", "blockedBy.0.identifier": "HIL-2", "ancestors.0.identifier": "HIL-1", "project.name": "Autumn Harvest"})
	comments, attachment := w.get("/issues/HIL-4/comments?order=asc"), w.get("/issues/HIL-4/attachments").Get("0")
	has(t, comments, object{"0.authorType": "user", "1.authorAgentId": wren, "1.createdAt": "2026-09-02T11:00:00.000Z", "1.id": attachment.Get("issueCommentId").Str})
	has(t, w.get("/issues/HIL-4"), object{
		"description": "The rows are in ![the map](" + attachment.Get("contentPath").Str + ").", "completedAt": "2026-09-02T11:00:00.000Z", "labels.0.name": "outdoors",
	})
	contains(t, w.get("/issues/HIL-4/documents/plan").Get("body").Str, "Walk each row")
	contains(t, string(w.download(strings.TrimPrefix(attachment.Get("contentPath").Str, "/api"))), "row 2: 18 trees")
	has(t, w.get(w.addIssue(nil)), object{"identifier": "HIL-8"})

	w.until("/issues/HIL-2", "wait.message", "Osk is paused.")
	equal(t, w.get(w.company+"/heartbeat-runs").Raw, "[]")
	w.post("/agents/"+osk+"/resume", nil)
	w.until("/issues/HIL-2/runs", `#(status=="succeeded").status`, "succeeded")
	contains(t, w.get("/heartbeat-runs/"+w.get("/issues/HIL-2/runs").Get(`#(status=="succeeded").runId`).Str).Get("stdoutExcerpt").Str, "pressed 20 kg")
}

func TestHowAPackageWasSavedChangesNothing(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	plain := w.adopt(inline(orchardFiles(t), nil))
	want := w.exported()
	for name, encode := range map[string]func([]byte) ([]byte, error){"UTF-8": unicode.UTF8BOM.NewEncoder().Bytes, "UTF-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes} {
		w.expect(http.StatusOK, "DELETE", w.company, nil)
		saved := pack.Files{"__MACOSX/orchard/._COMPANY.md": {0}}
		for path, content := range orchardFiles(t) {
			if !pack.IsBlob(path) {
				var err error
				content, err = encode(bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n")))
				check(t, err)
			}
			saved["orchard/"+path] = content
		}
		var archive bytes.Buffer
		check(t, saved.WriteZip(&archive, name))
		upload := w.uploadZip(archive.Bytes())
		result := w.post(upload+"/apply", nil)
		w.company = "/companies/" + result.Get("company.id").Str
		equal(t, result.Get("warnings").Raw, plain.Get("warnings").Raw)
		sameFiles(t, w.exported(), want)
		w.expect(http.StatusNotFound, "POST", upload+"/apply", nil)
	}
}

func TestAFailedImportLeavesNothing(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	before := w.storedFiles()
	refuse := func(status int, words string, request object) {
		t.Helper()
		w.refused(status, words, "POST", "/companies/import", request)
		has(t, w.get("/companies"), object{"#": 1})
	}
	refuse(422, "Agent Tomo cannot be imported", inline(edited(t, pack.SettingsFile, "gemini_local", "codex_local", `model: "gemini-pro"`, `cwd: "relative"`), nil))
	refuse(422, "leads out", inline(pack.Files{"COMPANY.md": nil, "../escape.md": nil}, nil))
	refuse(422, "no agent nobody", inline(orchardFiles(t), object{"agents": []string{"nobody"}}))
	refuse(422, "clone the repository", object{"source": object{"type": "github"}})
	refuse(409, "changed since", inline(orchardFiles(t), object{"digest": "older"}))
	equal(t, w.storedFiles(), before)

	// The instructions are on disk by the time that the attachment cannot be written.
	check(t, os.WriteFile(filepath.Join(w.dataDir, "attachments"), nil, 0o600))
	refuse(500, "went wrong", inline(orchardFiles(t), nil))
	equal(t, w.storedFiles(), before)
}

func TestAStartRemovesTheFilesOfAnImportThatWasCutOff(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	kept, orphan := w.addAgent("Mara", "process", nil), uuid.NewString()
	before := w.storedFiles()
	w.stop()
	check(t, os.CopyFS(w.dataDir, fstest.MapFS{
		"agents/" + orphan + "/instructions/AGENTS.md": {}, "attachments/" + orphan: {},
		"import-journal.json": {Data: fmt.Appendf(nil, `{"agents":[%q,%q,""],"attachments":[%[2]q]}`, kept, orphan)},
	}))
	w.start()
	equal(t, w.storedFiles(), before)
}

func TestAddingToACompanyOverwritesNothingAndWakesNobody(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	osk := w.addAgent("Osk", "process", object{"command": "true"})
	secret := id(w.create(w.company+"/secrets", object{"name": "PRINT_SHOP_TOKEN for Tomo", "value": "ours-alone"}))
	w.addIssue(nil)
	w.refused(422, "never overwrites", "POST", w.company+"/imports/apply", inline(orchardFiles(t), object{"collisionStrategy": "replace"}))
	has(t, w.post(w.company+"/imports/preview", inline(orchardFiles(t), nil)), object{"plan.agentPlans.1.plannedName": "Osk 2", "plan.companyAction": "none"})

	result := w.post(w.company+"/imports/apply", inline(orchardFiles(t), object{"collisionStrategy": "skip", "secretValues": object{"agent:tomo:PRINT_SHOP_TOKEN": "given-value"}}))
	has(t, result, object{"company.name": "Lantern Maps", "agents.1.action": "skipped", "agents.1.id": osk})
	lacks(t, result.Raw, "given-value")
	has(t, w.get("/issues/LAN-3"), object{"title": "Log the first pressing", "assigneeAgentId": osk, "status": "backlog"})
	has(t, w.get(w.company+"/routines"), object{"0.status": "paused"})
	has(t, w.get(w.company+"/secrets"), object{`#(id=="` + secret + `").usedBy.#`: 0, `#(id!="` + secret + `").hasValue`: true})
	equal(t, w.get(w.company+"/heartbeat-runs").Raw, "[]")
	w.keyOf(osk).expect(http.StatusForbidden, "POST", w.company+"/imports/preview", inline(orchardFiles(t), nil))
	w.keyOf(osk).expect(http.StatusForbidden, "POST", w.company+"/export", nil)
}

func TestAnImportTakesOnlyWhatWasChosen(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	result := w.adopt(inline(orchardFiles(t), object{
		"selectedFiles": []string{"agents/osk/AGENTS.md", "tasks/hil-7/TASK.md", "projects/autumn-harvest/PROJECT.md"}, "include": object{"projects": false},
		"adapterOverrides": object{"osk": object{"adapterType": "codex_local"}}, "pauseAutomations": false,
	}))
	has(t, w.get(w.company+"/agents"), object{"#": 1, "0.status": "idle", "0.adapterType": "codex_local", "0.adapterConfig.command": "", "0.reportsTo": ""})
	has(t, w.get(w.company+"/issues"), object{"#": 1, "0.identifier": "HIL-7", "0.projectId": "", "0.wait.kind": "blocked"})
	for _, words := range []string{"manager wren", "assignee tomo", "project autumn-harvest", "blocker hil-2", "settings for process"} {
		contains(t, result.Get("warnings").Raw, words)
	}
}

func TestCirclesAreCutAndHiddenSettingsAreShown(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	files := edited(t, pack.SettingsFile,
		"  hil-1:\n", "  hil-1:\n    parent: hil-7\n", "  hil-2:\n", "  hil-2:\n    blockedBy: [hil-7, nowhere]\n", "  wren:\n", "  wren:\n    reportsTo: osk\n",
		"30 6 1 1 *", "whenever", `engine: "cli"`, `{CWD: /srv/orchard, Env: {NODE_OPTIONS: "--require\u202ex"}, extraArgs: [--verbose]}`)
	preview := w.post("/companies/import/preview", inline(files, nil))
	for _, words := range []string{"reports to nobody", "subtask of itself", "each would wait for the other", "blocker nowhere", "the trigger whenever"} {
		contains(t, preview.Get("leftOut").Raw, words)
	}
	has(t, preview.Get(`plan.agentPlans.#(slug=="wren").reach`), object{"0.value": "--verbose", "1.value": "/srv/orchard", "2.value": `NODE_OPTIONS="--require\u202ex"`})
}

func TestASkillsOwnAgentsFileIsNoAgentAndNumbersKeepTheirDigits(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	files := pack.Files{
		"COMPANY.md": []byte("---\nname: Shop\n---\n"), "agents/ines/AGENTS.md": []byte("Sell."), "agents/ines/SKILL.md": []byte("Hers."),
		"skills/react/SKILL.md": []byte("Use hooks."), "skills/react/AGENTS.md": []byte("All the rules in one file."),
		".paperclip.yaml": []byte("agents:\n  ines:\n    adapter: {config: {env: {SHOP_ID: 12345678}}}\n"),
	}
	has(t, w.adopt(inline(files, nil)), object{"agents.#.slug": `["ines"]`, "envInputs.0.defaultValue": "12345678"})
}
