package pack_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
)

const company = "---\nname: \"Orchard\"\n---\n"

// member is one entry of an archive. claims is the size that the index states, if it lies.
type member struct {
	name, content string
	mode          fs.FileMode
	claims        uint64
}

func readZip(t *testing.T, members ...member) (pack.Files, error) {
	t.Helper()
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for _, m := range members {
		size := uint64(len(m.content))
		header := &zip.FileHeader{Name: m.name, CRC32: crc32.ChecksumIEEE([]byte(m.content)), CompressedSize64: size, UncompressedSize64: cmp.Or(m.claims, size)}
		header.SetMode(m.mode | 0o644)
		file, err := archive.CreateRaw(header)
		check(t, err)
		_, err = io.WriteString(file, m.content)
		check(t, err)
	}
	check(t, archive.Close())
	return pack.ReadZip(bytes.NewReader(buffer.Bytes()), int64(buffer.Len()))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, words string) {
	t.Helper()
	if fault.KindOf(err) == fault.Internal || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want a refusal that says %q", err, words)
	}
}

func TestWrappingAndLitterChangeNothing(t *testing.T) {
	t.Parallel()
	want := pack.Files{"COMPANY.md": []byte(company), "agents/a/AGENTS.md": []byte("Work.")}
	for name, members := range map[string][]member{
		"bare":        {{name: "./COMPANY.md", content: company}, {name: "agents/", mode: fs.ModeDir}, {name: "agents/a/AGENTS.md", content: "Work."}},
		"backslashes": {{name: `Orchard\COMPANY.md`, content: company}, {name: `Orchard\agents\`}, {name: `Orchard\agents\a\AGENTS.md`, content: "Work."}},
		"Finder": {
			{name: "Downloads/果樹園/COMPANY.md", content: company}, {name: "Downloads/果樹園/agents/a/AGENTS.md", content: "Work."},
			{name: "__MACOSX/COMPANY.md"}, {name: "Downloads/果樹園/agents/a/._AGENTS.md"}, {name: "Downloads/果樹園/.DS_Store"},
			{name: "Downloads/果樹園/.git/HEAD"}, {name: "Downloads/unrelated.txt"},
		},
	} {
		got, err := readZip(t, members...)
		if check(t, err); got.Digest() != want.Digest() {
			t.Errorf("%s gave %q", name, got.Paths())
		}
	}
}

func TestArchivesThatAreRefused(t *testing.T) {
	t.Parallel()
	link := func(name, target string) member { return member{name: name, content: target, mode: fs.ModeSymlink} }
	for name, test := range map[string]struct {
		words   string
		members []member
	}{
		"parent":            {"../x.md leads out", []member{{name: "../x.md"}}},
		"parent on Windows": {"leads out", []member{{name: `p\..\..\x.md`}}},
		"absolute":          {"/x.md leads out", []member{{name: "/x.md"}}},
		"drive":             {"leads out", []member{{name: `C:\x.md`}}},
		"absolute link":     {"link x.md leads out", []member{link("p/x.md", "/x.md")}},
		"link past the top": {"link x.md leads out", []member{link("p/x.md", "../beside.md"), {name: "beside.md"}}},
		"circle of links":   {"neither a file nor a link", []member{link("p/a", "b"), link("p/b", "a")}},
		"pipe":              {"neither a file nor a link", []member{{name: "p/a", mode: fs.ModeNamedPipe}}},
		"twice":             {"twice", []member{{name: "p/./COMPANY.md"}}},
		"two companies":     {"one at a time", []member{{name: "q/COMPANY.md"}}},
		"large":             {"256 MB", []member{{name: "p/a", claims: 200 << 20}, {name: "p/b", claims: 57 << 20}}},
		"large by links":    {"256 MB", []member{{name: "p/a", claims: 200 << 20}, link("p/b", "a")}},
		"overflowing size":  {"256 MB", []member{{name: "p/a", claims: math.MaxUint64}}},
		"understated size":  {"p/a cannot be read", []member{{name: "p/a", content: "longer", claims: 1}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, err := readZip(t, append(test.members, member{name: "p/COMPANY.md", content: company})...)
			refused(t, err, test.words)
		})
	}
	_, err := readZip(t, member{name: "README.md"})
	refused(t, err, "no COMPANY.md")
	_, err = pack.ReadZip(strings.NewReader("text"), 4)
	refused(t, err, "not a zip archive")
}

func TestTheNumberOfFilesIsLimited(t *testing.T) {
	t.Parallel()
	contents := map[string][]byte{"COMPANY.md": nil}
	for n := range pack.MaxFiles {
		contents[strconv.Itoa(n)] = nil
	}
	_, err := pack.ReadMap(contents)
	refused(t, err, "50,000 files")
}

func TestAFolderFollowsOnlyLinksThatStayInside(t *testing.T) {
	t.Parallel()
	outer := t.TempDir()
	folder := filepath.Join(outer, "orchard")
	check(t, os.CopyFS(outer, fstest.MapFS{"private.md": {Data: []byte("private")}, "orchard/COMPANY.md": {Data: []byte(company)}}))
	check(t, os.Symlink("COMPANY.md", filepath.Join(folder, "copy.md")))
	files, err := pack.ReadPath(folder)
	if check(t, err); string(files["copy.md"]) != company {
		t.Fatalf("got %q", files)
	}
	for _, target := range []string{"../private.md", filepath.Join(outer, "private.md"), ".."} {
		check(t, os.Symlink(target, filepath.Join(folder, "out")))
		_, err := pack.ReadPath(folder)
		refused(t, err, "The link out leads out of the package.")
		check(t, os.Remove(filepath.Join(folder, "out")))
	}
	_, err = pack.ReadPath(filepath.Join(outer, "gone"))
	refused(t, err, "There is nothing at")
}
