package app_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"strings"
	"testing"
)

// rowCounts returns how many rows each table has. The search index's inner tables keep pages of their own.
func (w *world) rowCounts() map[string]string {
	w.t.Helper()
	counts := map[string]string{}
	for _, table := range w.query("SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite%'") {
		counts[table] = w.query(`SELECT count(*) FROM "` + table + `"`)[0]
	}
	return counts
}

// files lists the data folder's files, and the folders that belong to one record.
func (w *world) files() []string {
	w.t.Helper()
	var found []string
	check(w.t, fs.WalkDir(os.DirFS(w.dataDir), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.Contains(name, "/") && !strings.HasPrefix(name, "supervision/") && !strings.HasPrefix(name, "backups/") {
			found = append(found, name)
		}
		return err
	}))
	return found
}

// populate gives the company some of everything, and returns a run that is still live.
func (w *world) populate() (mara *puppet, live *puppetRun) {
	w.t.Helper()
	mara = w.addPuppet("Mara")
	w.keyOf(mara.id)
	w.expect(http.StatusOK, "PUT", "/agents/"+mara.id+"/instructions-bundle/file", object{"path": "AGENTS.md", "content": "Use blue ink."})
	atlas := id(w.create(w.company+"/projects", object{"name": "Atlas", "leadAgentId": mara.id}))
	issue := w.assign(mara.id, "")
	live = mara.next(w.t, "issue_assigned")
	live.create(issue+"/comments", object{"body": "Under way"})
	live.expect(http.StatusCreated, "PUT", issue+"/documents/plan", object{"format": "markdown", "body": "Plan"})
	live.create(w.company+"/agent-hires", object{"name": "Ivo", "adapterConfig": object{"command": "true"}})
	live.create(w.company+"/issues", object{"title": "Part", "parentId": path.Base(issue), "projectId": atlas, "blockedByIssueIds": []string{path.Base(w.addIssue(nil))}})
	live.create(issue+"/interactions", confirmation("May I?"))
	w.patch(issue, object{"labelIds": []string{w.addLabel("Maps")}})
	w.create(w.company+"/goals", object{"title": "Chart the coast", "ownerAgentId": mara.id})
	w.addWebhook(w.addRoutine(mara.id, object{"projectId": atlas}), "bearer")
	w.addSecret("Printer", "printer-password-1234")
	w.create(w.company+"/cost-events", spending(mara.id, 90))
	w.setBudget("agent", mara.id, 100)
	w.setBudget("project", atlas, 100)
	w.upload(issue, "map.txt", strings.NewReader("North"), http.StatusCreated)
	return mara, live
}

func TestDeletingAnAgentKeepsTheCompanysHistory(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, live := w.populate()
	report := id(w.create(w.company+"/agents", object{"name": "Noor", "reportsTo": mara.id}))
	w.keyOf(report).expect(http.StatusForbidden, "DELETE", "/agents/"+mara.id, nil)
	w.expect(http.StatusOK, "DELETE", "/agents/"+mara.id, nil)

	for _, route := range []string{"/agents/" + mara.id, live.route()} {
		w.expect(http.StatusNotFound, "GET", route, nil)
	}
	has(t, w.get(live.issue()), object{"assigneeAgentId": "", "executionRunId": "", "wait.kind": "stalled"})
	contains(t, w.get(live.issue()+"/comments").Raw, "Under way")
	has(t, w.get("/agents/"+report), object{"reportsTo": ""})
	has(t, w.get(w.company), object{"spentMonthlyCents": 90})
	for _, route := range []string{"/inbox", "/dashboard", "/routines", "/goals", "/budgets/overview", "/costs/by-agent", "/approvals"} {
		w.get(w.company + route)
	}
	rows := w.rowCounts()
	for table, want := range map[string]string{"runs": "0", "run_events": "0", "stray_files": "0", "agent_keys": "1"} {
		equal(t, rows[table], want)
	}
	left := fmt.Sprint(w.files())
	lacks(t, left, mara.id)
	lacks(t, left, "runs/")
}

func TestDeletingACompanyAsksBeforeLosingUnmergedWork(t *testing.T) {
	t.Parallel()
	p := startGitProject(t)
	p.complete("Draw the harbour", "harbour", "Boats\n")
	p.refused(http.StatusConflict, "LAN-1", "DELETE", p.company, nil)
	has(t, p.get(p.company), object{"status": "active"})
	p.expect(http.StatusOK, "DELETE", p.company+"?discardUnmerged=true", nil)
	p.leftNothing()
	equal(t, p.user.Git("status", "--porcelain"), "")
}
