package app_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/instance"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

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
