package workdir_test

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/paperclip-desktop/paperclip-desktop/internal/workdir"
)

func TestAnUnwritablePlaceStaysAsItWas(t *testing.T) {
	t.Parallel()
	// Root may write anywhere, so this thread alone uses files as an ordinary user, and ends with the test.
	runtime.LockOSThread()
	const nobody = 65534
	must(t, unix.Setfsuid(nobody))
	top := t.TempDir()
	must(t, os.Mkdir(top+"/locked", 0o500), os.WriteFile(top+"/read-only", []byte("kept"), 0o400))
	before := tree(t, top)
	for _, name := range []string{"/locked/file", "/locked/deep/file", "/read-only"} {
		if err := workdir.Folder(top).WriteFile(t.Context(), top+name, []byte("new")); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	if after := tree(t, top); !slices.Equal(after, before) {
		t.Errorf("got  %q\nwant %q", after, before)
	}
}
