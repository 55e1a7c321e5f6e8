package mirror_test

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/mirror"
)

// tree describes a folder by its paths: "755/" is a folder, "644 text" a file and "-> target" a link.
type tree map[string]string

// asOrdinaryUser drops root, whom no mode stops, for the whole process. So no test here is parallel.
func asOrdinaryUser(t *testing.T) {
	t.Helper()
	if os.Geteuid() == 0 {
		const nobody = 65534
		check(t, syscall.Seteuid(nobody))
		t.Cleanup(func() { check(t, syscall.Seteuid(0)) })
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFolder(t *testing.T, content tree) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "work")
	t.Cleanup(func() { check(t, mirror.RemoveAll(folder)) })
	fill(t, folder, content)
	return folder
}

// fill replaces a folder with one that holds content.
func fill(t *testing.T, folder string, content tree) {
	t.Helper()
	check(t, mirror.RemoveAll(folder))
	check(t, os.Mkdir(folder, 0o700))
	names := slices.Sorted(maps.Keys(content))
	for _, name := range names {
		switch kind, rest, spaced := strings.Cut(content[name], " "); {
		case kind == "->":
			check(t, os.Symlink(rest, filepath.Join(folder, name)))
		case spaced:
			check(t, os.WriteFile(filepath.Join(folder, name), []byte(rest), 0o600))
		default:
			check(t, os.Mkdir(filepath.Join(folder, name), 0o700))
		}
	}
	for _, name := range slices.Backward(names) {
		if mode, err := strconv.ParseUint(content[name][:3], 8, 32); err == nil {
			check(t, os.Chmod(filepath.Join(folder, name), fs.FileMode(mode)))
		}
	}
}

// look reads a folder without the package's help.
func look(t *testing.T, folder string) tree {
	t.Helper()
	found := tree{}
	check(t, filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		name, inside := strings.CutPrefix(path, folder+"/")
		switch {
		case err != nil || !inside:
		case info.IsDir():
			found[name] = fmt.Sprintf("%03o/", info.Mode().Perm())
		case info.Mode()&fs.ModeSymlink != 0:
			target, err := os.Readlink(path)
			found[name] = "-> " + target
			return err
		default:
			content, err := os.ReadFile(path)
			found[name] = fmt.Sprintf("%03o %s", info.Mode().Perm(), content)
			return err
		}
		return err
	}))
	return found
}

func holds(t *testing.T, folder string, want tree) {
	t.Helper()
	if got := look(t, folder); !maps.Equal(got, want) {
		t.Fatalf("the folder holds\n%q, want\n%q", got, want)
	}
}

func scan(t *testing.T, folder string) mirror.Manifest {
	t.Helper()
	manifest, err := mirror.Scan(t.Context(), folder, nil, nil)
	check(t, err)
	return manifest
}

const aside = ".theirs"

// carry applies to a folder whatever differs in another from base.
func carry(t *testing.T, from, to string, base mirror.Manifest, aside string) mirror.Outcome {
	t.Helper()
	var archive bytes.Buffer
	wanted := scan(t, from)
	check(t, mirror.Pack(&archive, from, wanted, mirror.Changed(base, wanted)))
	outcome, err := mirror.Apply(to, mirror.Plan{Base: base, Wanted: wanted, Aside: aside}, &archive)
	check(t, err)
	return outcome
}

func push(t *testing.T, from, to string) {
	t.Helper()
	carry(t, from, to, scan(t, to), "")
}

// archiveOf keeps the order that it is given. Each file holds its own name.
func archiveOf(t *testing.T, headers ...tar.Header) *bytes.Buffer {
	t.Helper()
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for _, header := range headers {
		check(t, archive.WriteHeader(&header))
		_, err := archive.Write([]byte(header.Name)[:header.Size])
		check(t, err)
	}
	check(t, archive.Close())
	return &out
}

func file(name string) tar.Header {
	return tar.Header{Typeflag: tar.TypeReg, Name: name, Size: int64(len(name)), Mode: 0o644}
}
