package scratch_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/scratch"
)

func TestOnlyAbandonedFoldersAreRemoved(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	held, removeHeld, heldErr := scratch.Folder()
	abandoned, foreign := held+"0", filepath.Join(temp, "paperclip-run")
	setUpErr := errors.Join(os.MkdirAll(filepath.Join(abandoned, "inside"), 0o700), os.Mkdir(foreign, 0o700))
	used, remove, err := scratch.Folder()
	if err := errors.Join(heldErr, setUpErr, err); err != nil {
		t.Fatal(err)
	}
	defer removeHeld()
	remove()
	for path, stays := range map[string]bool{held: true, foreign: true, abandoned: false, used: false} {
		if _, err := os.Stat(path); (err == nil) != stays {
			t.Errorf("%s should stay: %t, and looking for it gives %v", path, stays, err)
		}
	}
}
