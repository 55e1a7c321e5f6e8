package app_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

func (w *world) download(route string) []byte {
	w.t.Helper()
	response, err := http.Get(w.origin + "/api" + route)
	check(w.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	check(w.t, err)
	equal(w.t, response.StatusCode, http.StatusOK)
	return content
}

// exported returns all of the world's company as a package.
func (w *world) exported() pack.Files {
	w.t.Helper()
	archive := w.download(w.company + "/export/zip")
	files, err := pack.ReadZip(bytes.NewReader(archive), int64(len(archive)))
	check(w.t, err)
	return files
}

func sameFiles(t *testing.T, got, want pack.Files) {
	t.Helper()
	equal(t, strings.Join(got.Paths(), "\n"), strings.Join(want.Paths(), "\n"))
	for name := range want {
		equal(t, string(got[name]), string(want[name]))
	}
}

func TestExportImportExportIsStableAndHoldsNoSecret(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.adopt(inline(orchardFiles(t), nil))
	w.connect(provider.OpenAI)
	w.patch(w.company, object{"name": "丘の果樹園", "budgetMonthlyCents": 9000})
	hidden := []string{canary, "vault-value-1", "plain-value-2", "dsn-password-3", "header-value-4", "query-value-5", "option-value-6", "setting-value-7", w.dataDir}
	secret := id(w.create(w.company+"/secrets", object{"name": "Printer", "value": hidden[1]}))
	var helpers []string
	for _, name := range []string{"さくら", "もみじ"} {
		helpers = append(helpers, id(w.create(w.company+"/agents", object{
			"name": name, "adapterType": "http", "instructionsBundle": object{"entryFile": "START.md", "files": object{"START.md": "\r\nBegin.\r\n"}},
			"adapterConfig": object{
				"env":     object{"PRINTER": object{"type": "secret_ref", "secretId": secret}, "SHOP_TOKEN": hidden[2], "DATABASE": "postgres://app:" + hidden[3] + "@db/x", "SIZE": "A3"},
				"headers": object{"Authorization": hidden[4]}, "url": w.modelURL + "/hook?token=" + hidden[5], "args": []string{"--api-key", hidden[6]},
				"payloadTemplate": object{"password": hidden[7], "a: b": true}, "cwd": w.dataDir,
			},
		})))
	}
	w.patch("/agents/"+helpers[0], object{"reportsTo": helpers[1]})
	goal := id(w.create(w.company+"/goals", object{"title": "Sell out", "ownerAgentId": helpers[0]}))
	w.patch("/goals/"+goal, object{"parentId": id(w.create(w.company+"/goals", object{"title": "Stay open"}))})
	project := id(w.create(w.company+"/projects", object{"name": "春", "goalIds": []string{goal}, "workspace": object{"cwd": w.dataDir}}))
	w.post(w.company+"/budgets/policies", object{"scopeType": "project", "scopeId": project, "amount": 700, "windowKind": "lifetime"})
	issue := w.addIssue(object{"title": `A "quoted": title`, "goalId": goal, "assigneeUserId": "local-board", "description": "---\nPasted: " + strings.Join(hidden[:3], " ")})
	w.patch(issue, object{"status": "blocked", "unblockDescriptor": object{"owner": "board", "action": "Choose a bottle"}})
	w.upload(issue, "empty.bin", strings.NewReader(""), http.StatusCreated)

	first := w.exported()
	for name, content := range first {
		for _, value := range hidden {
			lacks(t, name+string(content), value)
		}
	}
	for _, carried := range []string{`default: "A3"`, `secretName: "Printer"`, `windowKind: "lifetime"`, `needs: "Choose a bottle"`, `parent: "stay-open"`, "budgetMonthlyCents: 9000"} {
		contains(t, string(first[pack.SettingsFile]), carried)
	}
	contains(t, w.get(w.company+"/export/summary").Get("warnings").Raw, "a secret is struck out")

	other := startApp(t)
	other.adopt(inline(first, nil))
	sameFiles(t, other.exported(), first)
	has(t, other.get(other.company+"/secrets"), object{`#(name=="Printer").usedBy.#`: 2})
}

func TestAnExportHoldsWhatWasAskedFor(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.adopt(inline(orchardFiles(t), nil))
	has(t, w.post(w.company+"/export", nil), object{"rootPath": "hillside-orchard", "manifest.agents.#": 3, "manifest.projects.#": 0, "manifest.issues.#": 0})
	has(t, w.post(w.company+"/export", object{"agents": []string{"osk"}, "issues": []string{"hil-4"}}), object{
		"manifest.agents.#.name": `["Osk"]`, "manifest.issues.#.identifier": `["HIL-4"]`, `files.blobs*.encoding`: "base64",
	})
	has(t, w.post(w.company+"/export", object{"projectIssues": []string{"autumn-harvest"}}), object{"manifest.projects.#": 1, "manifest.issues.#": 5})
	has(t, w.get(w.company+"/export/summary?attachments=false"), object{"counts.tasks": 4, "counts.attachments": 0})
	w.refused(422, "nothing called HIL-99", "POST", w.company+"/export", object{"issues": []string{"HIL-99"}})
}

func TestStrikingOutASecretLeavesAnExportWhole(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.adopt(inline(pack.Files{pack.CompanyFile: []byte("---\nname: Quay\n---\n")}, nil))
	for name, value := range map[string]string{"Database": "postgres", "Weak": "priority", "Deploy": "dep_0a1b2c3d"} {
		w.addSecret(name, value)
	}
	mara := id(w.create(w.company+"/agents", object{"name": "Mara", "metadata": object{"author": "Ines Duarte"},
		"adapterConfig": object{"env": object{"GIT_AUTHOR_NAME": "Ines Duarte"}}}))
	project := id(w.create(w.company+"/projects", object{"name": "Postgres upgrade", "status": "planned"}))
	w.addRoutine(mara, object{"title": "Renew dep_0a1b2c3d", "projectId": project})
	w.addIssue(object{"title": "Ask Ines Duarte about postgres", "projectId": project, "priority": "high"})

	first := w.exported()
	for name, content := range first {
		lacks(t, name+string(content), "0a1b2c3d")
	}
	contains(t, string(first[pack.SettingsFile]), `default: "Ines Duarte"`)
	other := startApp(t)
	other.adopt(inline(first, nil))
	has(t, other.get(other.company+"/issues"), object{"0.title": "Ask Ines Duarte about [redacted]", "0.priority": "high"})
	has(t, other.get(other.company+"/projects"), object{"0.status": "planned", "0.taskCount": 1})
	sameFiles(t, other.exported(), first)
}
