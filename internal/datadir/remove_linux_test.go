package datadir_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
)

func TestRemoveTakesReadOnlyFoldersAndFollowsNoLink(t *testing.T) {
	t.Parallel()
	// Root may change any folder, so this thread alone uses files as an ordinary user, and ends with the test.
	runtime.LockOSThread()
	const nobody = 65534
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(unix.Setfsuid(nobody))
	top := t.TempDir()
	dir, outside := datadir.Dir(filepath.Join(top, "data")), filepath.Join(top, "mine", "notes.txt")
	cache := filepath.Join(dir.Workspace("mara"), "cache")
	must(errors.Join(os.MkdirAll(filepath.Join(cache, "module"), 0o700), os.Mkdir(filepath.Dir(outside), 0o700)))
	must(errors.Join(os.WriteFile(outside, nil, 0o600), os.Symlink(filepath.Dir(outside), filepath.Join(cache, "link"))))
	must(os.Chmod(cache, 0o500))
	if os.RemoveAll(cache) == nil {
		t.Fatal("the folder is not read-only for this user")
	}

	must(dir.Remove("workspaces/mara"))
	if _, err := os.Stat(dir.Workspace("mara")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the workspace is still there: %v", err)
	}
	if dir.Remove("../mine") == nil {
		t.Error("a name led out of the data folder")
	}
	_, err := os.Stat(outside)
	must(err)
}
