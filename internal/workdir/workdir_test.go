package workdir_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/workdir"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// tree lists everything under top, with each file's content.
func tree(t *testing.T, top string) (all []string) {
	t.Helper()
	must(t, filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && entry.Type().IsRegular() {
			content, err = os.ReadFile(path)
		}
		all = append(all, path+"="+string(content))
		return err
	}))
	return all
}

func TestLinksThatStayInsideAreFollowed(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	script := top + "/work/run.sh"
	must(t, os.Mkdir(top+"/work", 0o700), os.WriteFile(script, nil, 0o700), os.Symlink("work", top+"/alias"),
		os.Symlink(script, top+"/work/absolute"), os.Symlink("../work/run.sh", top+"/work/relative"))
	folder := workdir.Folder(top + "/alias")
	for _, path := range []string{script, top + "/alias/absolute", top + "/work/relative"} {
		must(t, folder.WriteFile(t.Context(), path, []byte(path)))
		content, err := folder.ReadFile(t.Context(), script)
		info, statErr := os.Stat(script)
		must(t, err, statErr)
		if string(content) != path || info.Mode() != 0o700 {
			t.Errorf("through %s, the file has %q and the mode %v", path, content, info.Mode())
		}
	}
}

func TestARefusalNamesItsCauseAndChangesNothing(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	work := top + "/work"
	must(t, os.Mkdir(work, 0o700), os.WriteFile(top+"/work-notes", []byte("mine"), 0o600), syscall.Mkfifo(work+"/pipe", 0o600),
		os.Symlink(top, work+"/up"), os.Symlink("../work-notes", work+"/notes"), os.Symlink("../absent", work+"/dangling"), os.Symlink("loop", work+"/loop"))
	before, folder := tree(t, top), workdir.Folder(work)
	for path, cause := range map[string]string{
		top + "/work-notes":        "outside",
		work + "/../work-notes":    "outside",
		work + "/up/new/file":      "outside",
		work + "/notes":            "outside",
		work + "/missing/../notes": "outside",
		work + "/dangling":         "outside",
		work + "/loop":             "too many levels",
		work + "/pipe":             "not a regular file",
		work:                       "not a regular file",
		"notes":                    "not absolute",
	} {
		content, err := folder.ReadFile(t.Context(), path)
		for _, err := range []error{err, folder.WriteFile(t.Context(), path, []byte("new"))} {
			if content != nil || err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s gave %q and %v, want %q", path, content, err, cause)
			}
		}
	}
	// This one fails only after its folders and its draft are made.
	if err := folder.WriteFile(t.Context(), work+"/a/b/"+strings.Repeat("n", 300), []byte("new")); !errors.Is(err, syscall.ENAMETOOLONG) {
		t.Errorf("a long name gave %v", err)
	}
	if after := tree(t, top); !slices.Equal(after, before) {
		t.Errorf("got  %q\nwant %q", after, before)
	}
}

func TestAHugeFileIsNotRead(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	must(t, os.WriteFile(top+"/huge", nil, 0o600), os.Truncate(top+"/huge", 32<<20+1))
	if _, err := workdir.Folder(top).ReadFile(t.Context(), top+"/huge"); err == nil || err.Error() != "it is larger than 32 MB" {
		t.Errorf("got %v", err)
	}
}
