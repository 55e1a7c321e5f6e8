package app_test

import (
	"net/http"
	"path"
	"testing"
)

func TestGoalsFormATreeThatReachesThePrompt(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	addGoal := func(fields object) string { return id(w.create(w.company+"/goals", fields)) }
	top := addGoal(object{"title": "Map every town", "level": "company", "status": "active", "description": "By winter."})
	middle := addGoal(object{"title": "Spring edition", "parentId": top})
	leaf := addGoal(object{"title": "Harbour sheet", "parentId": middle})
	addGoal(object{"title": "Unrelated"})
	w.refused(http.StatusUnprocessableEntity, "its own subgoals", "PATCH", "/goals/"+top, object{"parentId": leaf})
	atlas := w.create(w.company+"/projects", object{"name": "Maps", "description": "Printed ones.", "goalIds": []string{middle}, "targetDate": "2027-03-01"})
	has(t, atlas, object{"goalId": middle, "goals.0.title": "Spring edition", "targetDate": "2027-03-01"})
	w.refused(http.StatusBadRequest, "2026-01-31", "PATCH", "/projects/"+id(atlas), object{"targetDate": "03/01/2027"})

	mara := w.addPuppet("Mara")
	w.addIssue(object{"assigneeAgentId": mara.id, "projectId": id(atlas)})
	run := mara.next(t, "issue_assigned")
	for _, part := range []string{"Goal (active): Map every town\n> By winter.", "part of “Map every town”): Spring edition", "Project: Maps\n> Printed ones."} {
		contains(t, run.prompt, part)
	}
	lacks(t, run.prompt, "Harbour sheet")
	lacks(t, run.prompt, "Unrelated")
	run.expect(http.StatusForbidden, "DELETE", "/goals/"+leaf, nil)
	run.finish()

	own := w.addIssue(object{"assigneeAgentId": mara.id, "goalId": leaf})
	contains(t, mara.next(t, "issue_assigned").prompt, "Harbour sheet")
	has(t, w.get(w.addIssue(object{"parentId": path.Base(own)})), object{"goal.title": "Harbour sheet"})
	has(t, w.get("/goals/"+top), object{"taskCount": 3, "doneCount": 1})

	w.expect(http.StatusOK, "DELETE", "/goals/"+middle, nil)
	has(t, w.get("/goals/"+leaf), object{"parentId": top})
	has(t, w.get("/projects/"+id(atlas)), object{"goalIds": "[]"})
}

func TestOnlyTheBoardDecidesWhereAProjectsAgentsWork(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	first, second := t.TempDir(), t.TempDir()
	atlas := "/projects/" + id(w.create(w.company+"/projects", object{"name": "Maps", "useWorktrees": true, "workspace": object{"cwd": first}}))
	added := atlas + "/workspaces/" + id(w.create(atlas+"/workspaces", object{"cwd": second, "isPrimary": true}))
	has(t, w.get(atlas), object{"codebase.localFolder": second, "workspaces.#.isPrimary": "[true,false]"})
	w.refused(http.StatusUnprocessableEntity, "clone it first", "POST", atlas+"/workspaces", object{"repoUrl": "maps.git"})

	mara := w.keyOf(w.addAgent("Mara", "process", nil))
	mara.patch(atlas, object{"name": "Atlas"})
	for _, change := range []object{{"useWorktrees": false}, {"workspace": object{"cwd": first}}, {"archivedAt": "2026-01-01T09:00:00Z"}} {
		mara.refused(http.StatusForbidden, "Only the board", "PATCH", atlas, change)
	}
	for _, call := range [][2]string{{"POST", atlas + "/workspaces"}, {"PATCH", added}, {"DELETE", added}, {"DELETE", atlas}, {"GET", "/instance/folder"}} {
		mara.refused(http.StatusForbidden, "Only the board", call[0], call[1], object{"cwd": first})
	}
	w.expect(http.StatusOK, "DELETE", added, nil)
	has(t, w.get(atlas), object{"name": "Atlas", "primaryWorkspace.cwd": first, "primaryWorkspace.isPrimary": true})
}

func TestArchivingAProjectHoldsItsWorkAndKeepsItsChanges(t *testing.T) {
	t.Parallel()
	p := startGitProject(t)
	issue, _, folder := p.begin("Draw")
	folder.Write("harbour", "h\n")
	idle, _, _ := p.begin("Think")
	p.patch(p.route, object{"archivedAt": "2026-01-01T09:00:00Z"})
	has(t, p.until(issue, "wait.kind", "archived"), object{"worktree.unmerged": true})
	has(t, p.until(idle, "wait.kind", "archived"), object{"worktree": ""})

	p.patch(p.route, object{"archivedAt": nil})
	receive(t, p.mara.runs)
	equal(t, folder.Read("harbour"), "h\n")
}

func TestDeletingAProjectAsksAboutUnmergedWorkAndLeavesNothing(t *testing.T) {
	t.Parallel()
	p := startGitProject(t)
	finished := p.complete("Draw", "harbour", "h\n")
	live, _, _ := p.begin("Print")
	weekly := id(p.create(p.company+"/routines", object{"title": "Weekly", "assigneeAgentId": p.mara.id, "projectId": path.Base(p.route)}))
	p.user.Write("notes", "mine\n")
	has(t, p.refused(http.StatusConflict, "LAN-1, LAN-2", "DELETE", p.route, nil), object{"code": "unmerged_work"})
	has(t, p.get(p.route+"/unmerged"), object{"#.title": `["Draw","Print"]`})

	p.expect(http.StatusOK, "DELETE", p.route+"?discardUnmerged=true", nil)
	p.settled(live, 1)
	p.quiet(live)
	has(t, p.get(live), object{"status": "backlog", "projectId": "", "worktree": ""})
	has(t, p.get("/routines/"+weekly), object{"status": "paused"})
	has(t, p.get(finished), object{"status": "done"})
	p.leftNothing()
	equal(t, p.user.Git("status", "--porcelain"), "?? notes")
}

func TestARunTakesOnNoTaskOfAnotherBranchOrOfAnArchivedProject(t *testing.T) {
	t.Parallel()
	p := startGitProject(t)
	_, live, _ := p.begin("Draw")
	shelved := id(p.create(p.company+"/projects", object{"name": "Old maps"}))
	ofShelved, ofBranch := p.addIssue(object{"projectId": shelved}), p.addIssue(object{"projectId": path.Base(p.route)})
	p.patch("/projects/"+shelved, object{"archivedAt": "2026-01-01T09:00:00Z"})
	claim := object{"agentId": p.mara.id, "expectedStatuses": []string{"backlog"}}
	live.refused(http.StatusConflict, "is archived", "POST", ofShelved+"/checkout", claim)
	live.refused(http.StatusConflict, "a run of its own", "POST", ofBranch+"/checkout", claim)
}
