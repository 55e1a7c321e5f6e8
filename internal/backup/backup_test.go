package backup_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/backup"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newService(t *testing.T) *backup.Service {
	t.Helper()
	shelf := backup.Shelf{Dir: datadir.Dir(t.TempDir()), Version: "test"}
	data, _, err := shelf.Open(t.Context())
	check(t, err)
	t.Cleanup(func() { _ = data.Close() })
	return &backup.Service{Shelf: shelf, Store: data}
}

func addCompany(t *testing.T, s *backup.Service) {
	t.Helper()
	check(t, s.Store.Write(t.Context(), func(tx *store.Tx) error {
		_, err := company.Create(t.Context(), tx, actor.Board(), company.NewCompany{Name: "Lantern Maps"})
		return err
	}))
}

func count(s *backup.Service, kind backup.Kind) int {
	return len(slices.DeleteFunc(s.List(), func(one backup.Backup) bool { return one.Kind != kind }))
}

func TestADailyBackupIsDueByTheWallClockAndOldOnesGo(t *testing.T) {
	t.Parallel()
	s, ctx := newService(t), t.Context()
	pass := func(later time.Duration, want int) time.Duration {
		t.Helper()
		nap := s.Pass(ctx, time.Now().Add(later))
		if got := count(s, backup.Daily); got != want || nap <= 0 || nap > time.Hour {
			t.Fatalf("%s later there are %d, want %d; the next look is in %s", later, got, want, nap)
		}
		return nap
	}
	pass(0, 0)
	addCompany(t, s)
	pass(0, 1)
	if nap := pass(time.Hour, 1); nap != time.Hour {
		t.Errorf("it looks again in %s", nap)
	}
	if nap := pass(24*time.Hour-time.Minute, 1); nap > time.Minute {
		t.Errorf("it oversleeps by %s", nap-time.Minute)
	}
	pass(-time.Hour, 2)

	manual, own := must(s.TakeNow(ctx, backup.Manual)), filepath.Join(s.Dir.Backups(), "mine.zip")
	check(t, os.WriteFile(own, nil, 0o600))
	for n := 3; n < 10; n++ {
		pass(72*time.Hour, min(n, 7))
	}
	must(os.Stat(manual.Path))
	must(os.Stat(own))
}

func TestAFailedDailyBackupShowsUntilOneSucceeds(t *testing.T) {
	t.Parallel()
	s := newService(t)
	addCompany(t, s)
	check(t, os.WriteFile(s.Dir.Backups(), nil, 0o600))
	if s.Pass(t.Context(), time.Now()); s.Status().Problem == nil {
		t.Fatal("the failure is not shown")
	}
	check(t, os.Remove(s.Dir.Backups()))
	if s.Pass(t.Context(), time.Now()); s.Status().Problem != nil || count(s, backup.Daily) != 1 {
		t.Fatalf("got %+v", s.Status())
	}
}

// contents is an archive's files, by name.
type contents map[string][]byte

func unzip(file string) contents {
	archive, files := must(zip.OpenReader(file)), contents{}
	defer archive.Close()
	for _, entry := range archive.File {
		files[entry.Name] = must(fs.ReadFile(archive, entry.Name))
	}
	return files
}

func (c contents) zipped(t *testing.T, prefix string) string {
	t.Helper()
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for name, content := range c {
		must(must(archive.Create(prefix + name)).Write(content))
	}
	file := filepath.Join(t.TempDir(), "backup.zip")
	check(t, errors.Join(archive.Close(), os.WriteFile(file, buffer.Bytes(), 0o600)))
	return file
}

func (c contents) amend(change func(manifest map[string]any)) {
	var manifest map[string]any
	must(0, json.Unmarshal(c["backup.json"], &manifest))
	change(manifest)
	c["backup.json"] = must(json.Marshal(manifest))
}

// list gives the manifest a correct entry for name.
func (c contents) list(name string) {
	c.amend(func(manifest map[string]any) {
		files, _ := manifest["files"].(map[string]any)
		files[name] = map[string]any{"size": len(c[name]), "sha256": fmt.Sprintf("%x", sha256.Sum256(c[name]))}
	})
}

func TestAnUnsoundArchiveIsRefusedAndLeavesNothing(t *testing.T) {
	t.Parallel()
	s := newService(t)
	sound := must(s.TakeNow(t.Context(), backup.Manual)).Path
	check(t, s.Store.Write(t.Context(), func(tx *store.Tx) error {
		_, err := tx.SQL.ExecContext(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)")
		return err
	}))
	newer := unzip(must(s.TakeNow(t.Context(), backup.Manual)).Path)
	for _, bad := range []struct {
		words  string
		change func(contents)
	}{
		{"does not match its checksum", func(c contents) { c["paperclip.db"][5000]++ }},
		{"does not match its checksum", func(c contents) { c["paperclip.db"] = append(c["paperclip.db"], 0) }},
		{"paperclip.db is missing", func(c contents) { delete(c, "paperclip.db") }},
		{"import it instead", func(c contents) { delete(c, "backup.json") }},
		{"backup.json cannot be read", func(c contents) { c["backup.json"] = c["backup.json"][:40] }},
		{"holds a damaged database", func(c contents) { clear(c["paperclip.db"][40960:49152]); c.list("paperclip.db") }},
		{"holds a damaged database", func(c contents) { c["paperclip.db"] = nil; c.list("paperclip.db") }},
		{"made by a newer", func(c contents) { maps.Copy(c, newer) }},
		{"made by a newer", func(c contents) { c["paperclip.db"] = newer["paperclip.db"]; c.list("paperclip.db") }},
		{"made by a newer", func(c contents) { c.amend(func(manifest map[string]any) { manifest["layout"] = 2 }) }},
		{"leads out of it", func(c contents) { c["../outside"] = nil }},
		{"no backup holds", func(c contents) { c.list("agents/../instructions/../../outside") }},
		{"no backup holds", func(c contents) { c["programs/claude"] = nil; c.list("programs/claude") }},
	} {
		files, target := unzip(sound), backup.Shelf{Dir: datadir.Dir(t.TempDir())}
		bad.change(files)
		_, err := target.Stage(t.Context(), files.zipped(t, ""))
		if fault.KindOf(err) != fault.Refused || !strings.Contains(err.Error(), bad.words) {
			t.Errorf("got %v, want %q", err, bad.words)
		}
		if left := must(os.ReadDir(string(target.Dir))); len(left) > 0 {
			t.Errorf("%q left %v", bad.words, left)
		}
	}
}

func TestABackupIsStillOneAfterABrowserUnpacksIt(t *testing.T) {
	t.Parallel()
	s := newService(t)
	addCompany(t, s)
	taken := must(s.TakeNow(t.Context(), backup.Manual))
	archive, folder := must(zip.OpenReader(taken.Path)), t.TempDir()
	check(t, errors.Join(os.CopyFS(folder, archive), archive.Close()))
	files := unzip(taken.Path)
	files[".DS_Store"] = []byte("x")
	for _, source := range []string{folder, files.zipped(t, "my backup [2]/")} {
		target := backup.Shelf{Dir: datadir.Dir(t.TempDir())}
		restored := must(must(target.Stage(t.Context(), source)).Commit(t.Context()))
		if !slices.Equal(restored.Backup.Companies, []string{"Lantern Maps"}) || must(target.Inspect(t.Context())) != store.Format() {
			t.Errorf("%s gave %+v", source, restored)
		}
	}
}

func TestALinkAmongInstructionsIsNotFollowed(t *testing.T) {
	t.Parallel()
	s := newService(t)
	addCompany(t, s)
	check(t, s.Store.Write(t.Context(), func(tx *store.Tx) error {
		_, err := tx.SQL.ExecContext(t.Context(), `INSERT INTO agents (id, company_id, name, url_key, role, status, adapter_type, adapter_config,
			runtime_config, budget_monthly_cents, can_create_agents, can_create_skills, can_assign_tasks, instructions_entry_file, created_at, updated_at)
			SELECT 'mara', id, 'Mara', 'mara', 'general', 'idle', 'process', '{}', '{}', 0, 0, 0, 0, 'AGENTS.md', 1, 1 FROM companies`)
		return err
	}))
	folder, login := s.Dir.Instructions("mara"), filepath.Join(s.Dir.Agent("mara"), "login")
	check(t, errors.Join(os.MkdirAll(filepath.Join(folder, "道具"), 0o700), os.WriteFile(login, []byte("token"), 0o600),
		os.Symlink(login, filepath.Join(folder, "link")), os.WriteFile(filepath.Join(folder, "道具", "tidy.sh"), []byte("true"), 0o700)))
	taken := must(s.TakeNow(t.Context(), backup.Manual))
	if got := fmt.Sprint(slices.Sorted(maps.Keys(unzip(taken.Path)))); got != "[agents/mara/instructions/道具/tidy.sh backup.json paperclip.db]" {
		t.Fatal(got)
	}
	target := backup.Shelf{Dir: datadir.Dir(t.TempDir())}
	must(must(target.Stage(t.Context(), taken.Path)).Commit(t.Context()))
	if mode := must(os.Stat(filepath.Join(target.Dir.Instructions("mara"), "道具", "tidy.sh"))).Mode(); mode != 0o700 {
		t.Fatal(mode)
	}
}
