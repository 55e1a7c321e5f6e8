package app_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/backup"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/instance"
)

// backUp takes a backup through the API, and returns its path.
func (w *world) backUp() string {
	w.t.Helper()
	return w.create("/instance/backups", nil).Get("path").Str
}

// command runs one of the binary's commands on the world's data folder, and returns its output.
func (w *world) command(status int, args ...string) string {
	w.t.Helper()
	return newConsole(w.t, append(args, "--data-dir", w.dataDir)...).start().ends(status)
}

// restore restores a backup into the running app, and returns where the replaced data is kept.
func (w *world) restore(file string) (kept string) {
	w.t.Helper()
	contains(w.t, w.command(0, "restore", file), "Restored")
	http.DefaultClient.CloseIdleConnections()
	w.arrive(w.origin)
	return w.get("/instance/restore").Get("last.kept").Str
}

func (w *world) titles() string {
	w.t.Helper()
	var titles []string
	for _, title := range w.get(w.company + "/issues").Get("#.title").Array() {
		titles = append(titles, title.Str)
	}
	slices.Sort(titles)
	return strings.Join(titles, ", ")
}

func (w *world) instruct(agentID, content string) {
	w.t.Helper()
	w.expect(http.StatusOK, "PUT", "/agents/"+agentID+"/instructions-bundle/file", object{"path": "AGENTS.md", "content": content})
}

func (w *world) instructions(agentID string) string {
	w.t.Helper()
	return w.get("/agents/" + agentID + "/instructions-bundle/file?path=AGENTS.md").Get("content").Str
}

func TestARunningAppIsBackedUpRestoredAndPutBack(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	w.instruct(mara.id, "Use blue ink.")
	issue := w.addIssue(object{"title": "Early", "assigneeAgentId": mara.id})
	live := mara.next(t, "issue_assigned")
	attachment := "/attachments/" + id(w.upload(issue, "map.txt", strings.NewReader("North"), http.StatusCreated))
	file := filepath.Join(t.TempDir(), "mes données.zip")
	contains(t, w.command(0, "backup", file), "1 company with 1 task")
	contains(t, w.command(1, "backup", file), "exists already")
	contains(t, w.command(1, "backup", "--force", filepath.Join(w.dataDir, "paperclip.db")), "cannot take the place")
	live.expect(http.StatusForbidden, "POST", "/instance/restore", object{"path": file})
	live.expect(http.StatusForbidden, "GET", "/instance/backups/"+filepath.Base(w.backUp()), nil)

	w.addIssue(object{"title": "Late"})
	w.instruct(mara.id, "Use red ink.")
	w.expect(http.StatusOK, "DELETE", attachment, nil)
	contains(t, w.command(1, "restore", filepath.Join(w.dataDir, "instance.lock")), "is not a backup")
	has(t, w.get(live.route()), object{"status": "running"})
	gone := live.stubborn()

	kept := w.restore(file)
	receive(t, gone)
	equal(t, w.titles(), "Early")
	equal(t, w.instructions(mara.id), "Use blue ink.")
	equal(t, string(w.download(attachment+"/content")), "North")
	has(t, w.get(live.route()), object{"status": "interrupted"})
	receive(t, mara.runs).finish()
	w.until(issue, "status", "done")

	w.restore(kept)
	equal(t, w.titles(), "Early, Late")
	equal(t, w.instructions(mara.id), "Use red ink.")
	w.expect(http.StatusNotFound, "GET", attachment+"/content", nil)
}

func TestABackupRestoredElsewhereLeavesTheOriginalsRunAlone(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	issue := w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	file := w.backUp()

	elsewhere := startApp(t, func(other *world) {
		other.company = w.company
		other.command(0, "restore", file)
	})
	has(t, elsewhere.get(live.route()), object{"status": "interrupted"})
	live.patch(issue, object{"status": "done"})
	live.exit <- `test -d "$TMPDIR"`
	has(t, w.settled(issue, 1)[0], object{"status": "succeeded"})
}

func TestABackupRestoredElsewhereLeavesTheOriginalsBranchAlone(t *testing.T) {
	t.Parallel()
	p := startGitProject(t)
	issue := p.complete("Draw the harbour", "harbour", "Quay\n")
	file := p.backUp()
	elsewhere := startApp(t, func(other *world) {
		other.company = p.company
		other.command(0, "restore", file)
	})
	elsewhere.until(issue, "worktree.unmerged", "false")
	elsewhere.get(issue + "/changes") // It waits for the tidying to end.
	contains(t, p.user.Git("worktree", "list"), "[paperclip/lan-1-draw-the-harbour]")
	p.post(issue+"/changes/merge", object{})
	equal(t, p.user.Read("harbour"), "Quay\n")
}

func TestABackupUnderWritesHasEveryFileThatItsDatabaseNames(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	issue := w.addIssue(nil)
	var attachments []string
	attach := func() {
		attachments = append(attachments, id(w.upload(issue, "x", strings.NewReader(strings.Repeat(rand.Text(), 4000)), http.StatusCreated)))
	}
	for range 20 {
		attach()
	}
	var files []string
	done := make(chan error)
	go func() {
		var failures error
		for n := range 3 {
			files = append(files, filepath.Join(w.dataDir, fmt.Sprint(n, ".zip")))
			_, err := backup.Write(t.Context(), datadir.Dir(w.dataDir), "test", files[n])
			failures = errors.Join(failures, err)
		}
		done <- failures
	}()
	for writing := true; writing; {
		select {
		case err := <-done:
			check(t, err)
			writing = false
		default:
			attach()
			w.expect(http.StatusOK, "DELETE", "/attachments/"+attachments[0], nil)
			attachments = attachments[1:]
		}
	}
	for _, file := range files {
		restored := newWorld(t)
		_, err := instance.Restore(t.Context(), restored.config(), file)
		check(t, err)
		named := restored.query("SELECT id FROM attachments")
		equal(t, len(named) >= 20, true)
		for _, name := range named {
			_, err := os.Stat(filepath.Join(restored.dataDir, "attachments", name))
			check(t, err)
		}
	}
}

func TestAMovedFolderKeepsItsWorktrees(t *testing.T) {
	t.Parallel()
	p := startGitProject(t)
	issue := p.complete("Draw the harbour", "harbour", "Quay\n")
	p.stop()
	moved := filepath.Join(t.TempDir(), "moved")
	check(t, os.Rename(p.dataDir, moved))
	p.dataDir = moved
	p.start()

	has(t, p.get(issue+"/changes"), object{"files.#.path": `["harbour"]`})
	contains(t, p.user.Git("worktree", "list"), filepath.Join("moved", "worktrees"))
	lacks(t, p.user.Git("worktree", "list"), "prunable")
	contains(t, p.query("SELECT folder FROM runs")[0], filepath.Join("moved", "worktrees"))
	p.patch(issue, object{"status": "todo"})
	run, folder := p.next()
	contains(t, folder.Git("status", "--short"), "harbour")
	run.finish()
	p.settled(issue, 2)
	p.post(issue+"/changes/merge", object{})
	equal(t, p.user.Read("harbour"), "Quay\n")
}
