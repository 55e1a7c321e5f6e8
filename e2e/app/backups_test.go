package app_test

import (
	"bytes"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/paperclip-desktop/paperclip-desktop/internal/backup"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/instance"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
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

func TestADamagedDatabaseIsRefusedAndTheLastBackupOffered(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func([]byte) []byte{
		"header":  func(sound []byte) []byte { return append([]byte("not a database at all"), sound[21:]...) },
		"middle":  func(sound []byte) []byte { copy(sound[len(sound)/2:], bytes.Repeat([]byte{0xa5}, 9000)); return sound },
		"cut":     func(sound []byte) []byte { return sound[:len(sound)/2] },
		"emptied": func([]byte) []byte { return []byte{} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := startApp(t)
			w.addIssue(object{"title": "Saved"})
			sound := w.backUp()
			check(t, os.Truncate(w.backUp(), 1000))
			w.stop()
			database := filepath.Join(w.dataDir, "paperclip.db")
			content, err := os.ReadFile(database)
			check(t, err)
			content = damage(content)
			check(t, os.WriteFile(database, content, 0o600))

			_, err = instance.Start(t.Context(), w.config())
			failure, _ := errors.AsType[*instance.Failure](err)
			equal(t, failure.Code, store.CodeDamaged)
			equal(t, failure.Backup.Path, sound)
			_, inspected := instance.InspectDatabase(t.Context(), datadir.Dir(w.dataDir))
			equal(t, inspected.Error(), failure.Error())

			_, offered, _ := strings.Cut(w.command(1, "serve", "--port", "0"), "\n\n")
			shell := exec.Command("sh", "-c", offered)
			shell.Env = []string{"PATH=" + binDir}
			output, err := shell.CombinedOutput()
			contains(t, string(output), "What it replaced is kept in")
			check(t, err)
			w.start()
			equal(t, w.titles(), "Saved")
			kept, err := os.ReadFile(filepath.Join(w.get("/instance/restore").Get("last.kept").Str, "paperclip.db"))
			check(t, err)
			equal(t, bytes.Equal(kept, content), true)
		})
	}
}

func TestDamageMetWhileRunningIsNamedAndRestoredFromInside(t *testing.T) {
	t.Parallel()
	p := startProcess(t)
	p.addLabel("Maps")
	file := p.backUp()
	p.stop()
	root, _ := strconv.Atoi(p.query("SELECT rootpage FROM sqlite_schema WHERE name = 'labels'")[0])
	p.start()
	database, err := os.OpenFile(filepath.Join(p.dataDir, "paperclip.db"), os.O_WRONLY, 0)
	check(t, err)
	_, err = database.WriteAt(bytes.Repeat([]byte{0xa5}, 4096), int64(root-1)*4096)
	check(t, errors.Join(err, database.Close()))

	p.refused(http.StatusServiceUnavailable, "is damaged. Restore a backup", "GET", p.company+"/labels", nil)
	p.refused(http.StatusServiceUnavailable, "was not backed up", "POST", "/instance/backups", nil)
	contains(t, p.restore(file), "replaced-")
	has(t, p.get(p.company+"/labels"), object{"0.name": "Maps"})
}

// eventually is for what a process does on disk, which no event announces.
func eventually(t *testing.T, what string, pause time.Duration, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(pause) {
		if time.Now().After(deadline) {
			t.Fatal("this never happened:", what)
		}
	}
}

func TestAKillDuringAnUpgradeLosesNothing(t *testing.T) {
	t.Parallel()
	p := &process{world: newWorld(t), home: t.TempDir(), output: filepath.Join(t.TempDir(), "stderr")}
	check(t, os.Mkdir(p.dataDir, 0o700))
	old, err := sql.Open("sqlite3", (&url.URL{Scheme: "file", Path: filepath.Join(p.dataDir, "paperclip.db"), RawQuery: "_journal_mode=WAL"}).String())
	check(t, err)
	migrator, err := goose.NewProvider(goose.DialectSQLite3, old, store.Migrations())
	check(t, err)
	_, err = migrator.UpTo(t.Context(), 4)
	check(t, err)
	// The trigger holds the seventh migration just before its commit, with all of its changes made.
	_, err = old.ExecContext(t.Context(), `
		INSERT INTO companies VALUES ('old', 'Old Maps', NULL, 'active', 'OLD', 0, 0, 'local-board', FALSE, FALSE, 1, 1);
		CREATE TRIGGER hold BEFORE INSERT ON goose_db_version WHEN new.version_id = 7 BEGIN
			SELECT count(*) FROM (WITH RECURSIVE endless (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM endless) SELECT n FROM endless);
		END`)
	check(t, errors.Join(err, old.Close()))

	serve := func() *exec.Cmd {
		return serverCommand(t, p.home, "serve", "--data-dir", p.dataDir, "--port", "0", "--no-browser")
	}
	held := serve()
	check(t, held.Start())
	kill := sync.OnceFunc(func() { _ = held.Process.Kill(); _ = held.Wait() })
	defer kill()
	eventually(t, "the sixth migration", 50*time.Millisecond, func() bool {
		_, noted := os.Stat(filepath.Join(p.dataDir, "upgrading"))
		return noted == nil && p.query("SELECT max(version_id) FROM goose_db_version")[0] == "6"
	})
	kill()
	equal(t, fmt.Sprint(p.query("SELECT name FROM sqlite_schema WHERE name = 'budget_policies'")), "[]")
	p.query("DROP TRIGGER hold")

	p.company = "/companies/old"
	p.launch(serve())
	has(t, p.get(p.company), object{"name": "Old Maps"})
	has(t, p.get("/instance/backups"), object{"backups.#.kind": `["before-upgrade"]`, "backups.0.format": 4, "backups.0.companies.0": "Old Maps"})
	output, err := os.ReadFile(p.output)
	check(t, err)
	contains(t, string(output), "An upgrade of the database was interrupted")
}

func TestAKillDuringARestoreLeavesTheOldDataOrTheNew(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	var agents []string
	for n := range 12 {
		agents = append(agents, w.addAgent(fmt.Sprint("Agent ", n), "process", nil))
	}
	mark := func(state string) {
		w.patch(w.company, object{"name": state})
		for _, agentID := range agents {
			w.instruct(agentID, state)
		}
	}
	mark("earlier")
	file := w.backUp()
	mark("later")
	w.stop()
	original := w.dataDir
	for _, sign := range []string{"restore/new/paperclip.db", "restore/clear.json", "restore/old/agents/" + agents[6], "restore/fill.json"} {
		w.dataDir = filepath.Join(t.TempDir(), "data")
		check(t, os.CopyFS(w.dataDir, os.DirFS(original)))
		restoring := serverCommand(t, t.TempDir(), "restore", "--data-dir", w.dataDir, file)
		check(t, restoring.Start())
		there := func(name string) bool { _, err := os.Stat(filepath.Join(w.dataDir, name)); return err == nil }
		eventually(t, sign, 100*time.Microsecond, func() bool { return there(sign) || there("last-restore.json") })
		_ = restoring.Process.Kill()
		_ = restoring.Wait()
		want := "later"
		if there("restore/clear.json") || there("restore/fill.json") || there("last-restore.json") {
			want = "earlier"
		}
		t.Logf("killed at %s; finished: %t", sign, there("last-restore.json"))

		w.start()
		has(t, w.get(w.company), object{"name": want})
		for _, agentID := range agents {
			equal(t, w.instructions(agentID), want)
		}
		if want == "earlier" {
			has(t, w.get("/instance/backups"), object{"backups.0.kind": "before-restore", "backups.0.companies.0": "later"})
		}
		equal(t, there("restore"), false)
		w.stop()
	}
}
