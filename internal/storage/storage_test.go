package storage_test

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/storage"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSpaceIsCountedByKindOnceAndNotThroughLinks(t *testing.T) {
	t.Parallel()
	const mib = 1 << 20
	dir, outside := datadir.Dir(t.TempDir()), filepath.Join(t.TempDir(), "big")
	for file, size := range map[string]int{
		filepath.Join(dir.RunLog("a"), "log"): 3, filepath.Join(dir.RunLog("b"), "log"): 1, dir.Database(): 1, dir.Database() + "-wal": 2,
		filepath.Join(dir.Workspace("mara"), "x"): 2, filepath.Join(string(dir), "notes"): 1, outside: 5,
	} {
		content := make([]byte, size*mib)
		_, _ = rand.Read(content) // So that no file system compresses it.
		check(t, errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, content, 0o600)))
	}
	workspace := dir.Workspace("mara")
	check(t, errors.Join(os.Link(filepath.Join(workspace, "x"), filepath.Join(workspace, "y")), os.Symlink(filepath.Dir(outside), filepath.Join(workspace, "z"))))

	shares, err := storage.Measure(t.Context(), dir)
	check(t, err)
	for i := range shares {
		shares[i].Bytes /= mib
	}
	if got, want := fmt.Sprint(shares), "[{run_logs 4} {database 3} {workspaces 2} {other 1}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEveryLogGoesOnTheFirstDailyLookAfterItsTime(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		ctx, dir := t.Context(), datadir.Dir(t.TempDir())
		data, err := store.Open(ctx, dir.Database())
		check(t, err)
		defer data.Close()
		const runs = 501 // More than one batch.
		check(t, data.Write(ctx, func(tx *store.Tx) error {
			none := column.Object{}
			err := errors.Join(
				tx.SaveCompany(ctx, db.SaveCompanyParams{ID: "c"}),
				tx.SaveAgent(ctx, db.SaveAgentParams{ID: "a", CompanyID: "c", AdapterConfig: none, RuntimeConfig: none}),
			)
			for n := range runs {
				run := db.SaveRunParams{ID: strconv.Itoa(n), AgentID: "a", Status: "failed", StartedAt: &tx.Now, FinishedAt: &tx.Now, ContextSnapshot: none}
				err = cmp.Or(err, tx.SaveRun(ctx, run), os.MkdirAll(dir.RunLog(run.ID), 0o700))
			}
			return err
		}))
		go storage.PruneDaily(ctx, data, dir)
		expect := func(after time.Duration, want int) {
			t.Helper()
			time.Sleep(after)
			synctest.Wait()
			if left, err := os.ReadDir(dir.RunLog("")); err != nil || len(left) != want {
				t.Errorf("%d logs are left, want %d (%v)", len(left), want, err)
			}
		}
		expect((90*24+23)*time.Hour, runs)
		expect(time.Hour, 0)
	})
}
