package app_test

import (
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/git/gittest"
)

// gitProject is an app with a project whose tasks get their own worktrees.
type gitProject struct {
	*world
	user  gittest.Folder
	mara  *puppet
	route string
}

func startGitProject(t *testing.T) gitProject {
	t.Helper()
	w := startApp(t)
	user := gittest.New(t, "map", "one\ntwo\n", ".gitignore", "*.log\n")
	created := w.create(w.company+"/projects", object{"name": "Maps", "useWorktrees": true, "workspace": object{"cwd": user.Path}})
	return gitProject{world: w, user: user, mara: w.addPuppet("Mara"), route: "/projects/" + id(created)}
}

func (p gitProject) give(title string) string {
	p.t.Helper()
	return p.addIssue(object{"title": title, "assigneeAgentId": p.mara.id, "projectId": path.Base(p.route)})
}

func (p gitProject) next() (*puppetRun, gittest.Folder) {
	p.t.Helper()
	run := receive(p.t, p.mara.runs)
	return run, gittest.Folder{T: p.t, Path: run.env["PAPERCLIP_WORKSPACE_CWD"]}
}

func (p gitProject) begin(title string) (string, *puppetRun, gittest.Folder) {
	p.t.Helper()
	issue := p.give(title)
	run, folder := p.next()
	return issue, run, folder
}

// complete returns a task that is done, and that wrote files without committing them.
func (p gitProject) complete(title string, files ...string) string {
	p.t.Helper()
	issue, run, folder := p.begin(title)
	folder.Write(files...)
	run.finish()
	p.settled(issue, 1)
	return issue
}

func (p gitProject) leftNothing() {
	p.t.Helper()
	left, err := os.ReadDir(filepath.Join(p.dataDir, "worktrees"))
	check(p.t, err)
	equal(p.t, len(left), 0)
	equal(p.t, p.user.Git("branch", "--list", "paperclip/*"), "")
	equal(p.t, strings.Count(p.user.Git("worktree", "list"), "\n"), 0)
}

func TestATasksChangesAreReviewedSentBackAndMerged(t *testing.T) {
	t.Parallel()
	p := startGitProject(t)
	issue, run, folder := p.begin("--Draw the harbour")
	other, beside, _ := p.begin("Think")
	contains(t, run.prompt, "on the branch paperclip/lan-1-draw-the-harbour")
	folder.Write("map", "one\n`2`\n")
	p.refused(http.StatusConflict, "still working", "POST", issue+"/changes/merge", object{})
	p.refused(http.StatusConflict, "still working", "DELETE", issue+"/changes", nil)
	run.expect(http.StatusForbidden, "POST", issue+"/changes/merge", object{})
	review := object{"status": "in_review", "assigneeAgentId": nil, "assigneeUserId": "local-board"}
	run.patch(issue, review)
	run.end()
	beside.finish()
	p.settled(issue, 1)
	p.settled(other, 1)
	has(t, p.get(other), object{"worktree": ""})
	has(t, p.get(issue), object{"worktree.unmerged": true, "worktree.filesChanged": 1, "worktree.additions": 1})
	equal(t, p.user.Read("map"), "one\ntwo\n")

	seen := p.get(issue + "/changes")
	has(t, seen, object{"targetBranch": "main", "obstacle": "", "files.#.path": `["map"]`})
	has(t, p.get(issue+"/changes/patch?oldBlob="+seen.Get("files.0.oldBlob").Str+"&newBlob="+seen.Get("files.0.newBlob").Str), object{"hunks.0.lines.2.text": "`2`"})
	p.create(issue+"/changes/comments", object{"path": "map", "line": 2, "excerpt": "`2`", "body": "Spell it out."})
	run, again := p.next()
	equal(t, again.Path, folder.Path)
	contains(t, run.prompt, "On `map`, line 2:\n\n> `` `2` ``\n\nSpell it out.")
	folder.Commit("map", "one\nTwo\n")
	run.patch(issue, review)
	run.end()
	p.settled(issue, 2)

	p.refused(http.StatusConflict, "no longer those that you saw", "POST", issue+"/changes/merge", object{"revision": seen.Get("revision").Str})
	has(t, p.post(issue+"/changes/merge", object{}), object{"branch": "main"})
	equal(t, p.user.Read("map"), "one\nTwo\n")
	has(t, p.get(issue), object{"status": "done", "worktree": ""})
	p.refused(http.StatusNotFound, "no branch of its own", "POST", issue+"/changes/merge", object{})
	p.leftNothing()
}

func TestAConflictIsExplainedAndGoesBackToTheAgent(t *testing.T) {
	t.Parallel()
	p := startGitProject(t)
	issue := p.complete("Draw", "map", "agent\n")
	p.user.Commit("map", "user\n")
	has(t, p.get(issue+"/changes"), object{"obstacle.code": "merge_conflict", "obstacle.files": `["map"]`})
	has(t, p.refused(http.StatusConflict, "main has changed", "POST", issue+"/changes/merge", object{}), object{"details.files": `["map"]`})

	p.post(issue+"/changes/resolve", nil)
	run, folder := p.next()
	contains(t, run.prompt, "resolve the conflicts in:\n\n- `map`")
	run.finish()
	p.settled(issue, 2)
	p.refused(http.StatusConflict, "markers", "POST", issue+"/changes/merge", object{})

	p.post(issue+"/changes/resolve", nil)
	run, _ = p.next()
	folder.Write("map", "both\n")
	run.finish()
	p.settled(issue, 3)
	p.post(issue+"/changes/merge", object{})
	equal(t, p.user.Read("map"), "both\n")
	p.leftNothing()
}

func TestWorkStaysUntilItIsDiscarded(t *testing.T) {
	t.Parallel()
	p := startGitProject(t)
	p.user.Git("branch", "paperclip/lan-1-draw")
	drawn, logged := p.complete("Draw", "harbour", "h\n"), p.complete("Log", "report.log", "the result\n")
	nested, run, folder := p.begin("Nest")
	folder.Git("clone", "--quiet", p.user.Path, "inner")
	run.finish()
	p.settled(nested, 1)
	p.refused(http.StatusConflict, "added a repository", "POST", nested+"/changes/merge", object{})
	p.stop()
	p.start()
	p.patch(p.route, object{"archivedAt": "2026-01-01T09:00:00Z"})
	has(t, p.get(drawn+"/changes"), object{"fileCount": 1, "branch": "paperclip/lan-1-draw-2"})
	equal(t, gittest.Folder{Path: p.get(logged + "/changes").Get("folder").Str}.Read("report.log"), "the result\n")

	for _, issue := range []string{drawn, logged, nested} {
		p.expect(http.StatusOK, "DELETE", issue+"/changes", nil)
	}
	p.user.Git("branch", "--delete", "paperclip/lan-1-draw")
	p.leftNothing()
}

func TestAnUnreadyRepositoryIsExplainedAndTheTaskResumesOnceItIsFixed(t *testing.T) {
	t.Parallel()
	p := startGitProject(t)
	moveTo := func(workspace object) { p.patch(p.route, object{"workspace": workspace}) }
	moveTo(object{"cwd": t.TempDir()})
	issue := p.give("Draw")
	failsWith := func(runs int, words string) {
		t.Helper()
		p.settled(issue, runs)
		contains(t, p.get(issue).Get("wait.message").Str, words)
	}
	failsWith(1, "not in a git repository")
	moveTo(object{"cwd": gittest.Empty(t).Path})
	failsWith(2, "no commit")
	moveTo(object{"cwd": p.user.Path, "repoRef": "--all"})
	failsWith(3, "no branch “--all”")

	p.user.Commit("site/page", "p\n")
	p.user.Git("switch", "--detach")
	moveTo(object{"cwd": filepath.Join(p.user.Path, "site")})
	run, folder := p.next()
	equal(t, folder.Read("page"), "p\n")
	folder.Write("page", "P\n")
	run.finish()
	p.settled(issue, 4)
	p.refused(http.StatusConflict, "no branch to merge into", "POST", issue+"/changes/merge", object{})

	p.user.Git("switch", "main")
	check(t, os.Rename(p.user.Path, p.user.Path+" moved"))
	p.user.Path += " moved"
	has(t, p.get(issue+"/changes"), object{"obstacle.code": "unreadable"})
	moveTo(object{"cwd": filepath.Join(p.user.Path, "site")})
	p.post(issue+"/changes/merge", object{})
	equal(t, p.user.Read("site/page"), "P\n")
	p.leftNothing()
}

func TestChangesAreNotSentBackToAnAgentThatWouldWorkElsewhere(t *testing.T) {
	t.Parallel()
	p := startGitProject(t)
	issue := p.complete("Draw", "map", "agent\n")
	p.user.Commit("map", "user\n")
	inCheckout := id(p.create(p.company+"/projects", object{"name": "Direct", "workspace": object{"cwd": p.user.Path}}))
	for _, projectID := range []any{inCheckout, nil} {
		p.patch(issue, object{"projectId": projectID})
		p.refused(http.StatusConflict, "Move it back", "POST", issue+"/changes/resolve", nil)
		p.refused(http.StatusConflict, "Move it back", "POST", issue+"/changes/comments", object{"path": "map", "line": 1, "body": "Undo this."})
	}
}
