package backup

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/storage"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// keepLogsFor opens the shelf's data, sets how long run logs stay, and prunes them as a start does.
// Negative days leave the setting alone.
func keepLogsFor(t *testing.T, shelf Shelf, days int64) {
	t.Helper()
	data, _, err := shelf.Open(t.Context())
	succeed(t, err)
	if days >= 0 {
		succeed(t, data.Write(t.Context(), func(tx *store.Tx) error {
			_, err := tx.SQL.ExecContext(t.Context(), "UPDATE instance SET run_log_days = ?", days)
			return err
		}))
	}
	succeed(t, storage.Prune(t.Context(), data, shelf.Dir))
	succeed(t, data.Close())
}

func TestARestoreCostsNoRunLog(t *testing.T) {
	t.Parallel()
	for _, present := range []int64{0, 365} {
		shelf := Shelf{Dir: datadir.Dir(t.TempDir())}
		keepLogsFor(t, shelf, 30)
		taken, err := shelf.Take(t.Context(), Manual)
		succeed(t, err)
		keepLogsFor(t, shelf, present)
		log, written := shelf.Dir.RunLog("old"), time.Now().Add(-100*day)
		succeed(t, os.MkdirAll(log, 0o700))
		succeed(t, os.Chtimes(log, written, written))

		staged, err := shelf.Stage(t.Context(), taken.Path)
		succeed(t, err)
		_, err = staged.Commit(t.Context())
		succeed(t, err)
		keepLogsFor(t, shelf, -1)
		if !exists(log) {
			t.Errorf("a log went although the setting was %d days", present)
		}
	}
}

// shelve names a backup of each age, and returns the paths.
func shelve(t *testing.T, shelf Shelf, kind Kind, ages ...time.Duration) (paths []string) {
	t.Helper()
	succeed(t, os.MkdirAll(shelf.Dir.Backups(), 0o700))
	for _, age := range ages {
		path := shelf.path(fmt.Sprintf("paperclip-%s-%s.zip", time.Now().Add(-age).UTC().Format(stampLayout), kind))
		succeed(t, os.WriteFile(path, nil, 0o600))
		paths = append(paths, path)
	}
	return paths
}

func TestTryingBackupAfterBackupKeepsWhatTheFirstReplaced(t *testing.T) {
	t.Parallel()
	shelf := Shelf{Dir: datadir.Dir(t.TempDir())}
	paths := shelve(t, shelf, BeforeRestore, 40*day, 4*time.Minute, 3*time.Minute, 2*time.Minute, time.Minute)
	shelf.prune(BeforeRestore, filepath.Base(paths[4]))
	if exists(paths[0]) || !exists(paths[1]) {
		t.Errorf("these stay: %v", shelf.shelved())
	}
}

func TestThreeBackupsFromBeforeUpgradesAreKept(t *testing.T) {
	t.Parallel()
	shelf := Shelf{Dir: datadir.Dir(t.TempDir())}
	paths := shelve(t, shelf, BeforeUpgrade, 4*day, 3*day, 2*day, day)
	shelf.prune(BeforeUpgrade, filepath.Base(paths[3]))
	if exists(paths[0]) || !exists(paths[1]) {
		t.Errorf("these stay: %v", shelf.shelved())
	}
}

func TestBackupsDatedByAWrongClockDoNotPushOutTrueOnes(t *testing.T) {
	t.Parallel()
	shelf := Shelf{Dir: datadir.Dir(t.TempDir())}
	shelve(t, shelf, Daily, -900*day, -901*day, -902*day, -903*day, -904*day, -905*day)
	paths := shelve(t, shelf, Daily, day, 0)
	shelf.prune(Daily, filepath.Base(paths[1]))
	if !exists(paths[0]) || len(shelf.shelved()) != kept[Daily] {
		t.Errorf("these stay: %v", shelf.shelved())
	}
}

func TestThePresentDataIsNeverOpenedAsABackup(t *testing.T) {
	t.Parallel()
	shelf := Shelf{Dir: datadir.Dir(t.TempDir())}
	data, _, err := shelf.Open(t.Context())
	succeed(t, err)
	defer data.Close()
	link := filepath.Join(t.TempDir(), "link.zip")
	succeed(t, os.Symlink(shelf.Dir.Database(), link))
	for _, file := range []string{shelf.Dir.Database(), shelf.Dir.Database() + "-shm", string(shelf.Dir), link} {
		if _, err := shelf.Stage(t.Context(), file); err == nil || !strings.Contains(err.Error(), "is the present data") {
			t.Errorf("%s: %v", file, err)
		}
	}
}

func TestInspectForeseesAnUpgradeWithNoRoomForItsBackup(t *testing.T) {
	t.Parallel()
	shelf := Shelf{Dir: datadir.Dir(t.TempDir())}
	data, _, err := shelf.Open(t.Context())
	succeed(t, err)
	succeed(t, data.Write(t.Context(), func(tx *store.Tx) error {
		_, err := tx.SQL.ExecContext(t.Context(), `
			DELETE FROM goose_db_version WHERE version_id > 1;
			DROP TABLE attachments;
			CREATE TABLE attachments AS SELECT 1 << 60 AS byte_size`)
		return err
	}))
	succeed(t, data.Close())
	_, foreseen := shelf.Inspect(t.Context())
	_, _, met := shelf.Open(t.Context())
	for _, err := range []error{foreseen, met} {
		if err == nil || !strings.Contains(err.Error(), "too full") {
			t.Errorf("foreseen: %v; met: %v", foreseen, met)
		}
	}
}
