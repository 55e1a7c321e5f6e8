package mirror_test

import (
	"archive/tar"
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/mirror"
)

func TestModesLinksAndDeletionsGoOutAndComeBack(t *testing.T) {
	asOrdinaryUser(t)
	long := strings.Repeat("港", 80)
	first := tree{
		"bin": "750/", "bin/run": "755 #!/bin/sh", "empty": "700/", "nothing": "600 ", long: "644 long", "two\nlines": "640 x",
		"latest": "-> bin/run", "dangling": "-> nowhere", "outside": "-> /etc", "old": "755/", "old/file": "444 old", "turns": "644 a file",
	}
	here, there := newFolder(t, first), newFolder(t, tree{"stale": "555/", "stale/file": "444 x", "bin": "644 in the way"})
	push(t, here, there)
	holds(t, there, first)

	second := tree{
		"bin": "755/", "bin/run": "644 #!/bin/sh", "empty": "644 a file now", "nothing": "-> " + long, long: "644 edited",
		"latest": "-> bin", "outside": "-> /etc", "turns": "555/", "turns/up": "-> ../bin/run",
	}
	base := scan(t, here)
	fill(t, there, second)
	if outcome := carry(t, there, here, base, aside); len(outcome.Conflicts)+len(outcome.Refused) > 0 {
		t.Fatalf("got %+v", outcome)
	}
	holds(t, here, second)
}

func TestInterleavedReadOnlyFoldersArriveWholeAndStayReadOnly(t *testing.T) {
	for name, aside := range map[string]string{"out": "", "back": aside} {
		t.Run(name, func(t *testing.T) {
			asOrdinaryUser(t)
			folder := func(name string) tar.Header { return tar.Header{Typeflag: tar.TypeDir, Name: name, Mode: 0o555} }
			skills := tree{"a": "555/", "b": "555/", "a/deep": "555/", "a/SKILL.md": "444 a/SKILL.md", "b/SKILL.md": "444 b/SKILL.md", "a/deep/x": "444 a/deep/x"}
			source, target := newFolder(t, skills), newFolder(t, nil)
			check(t, os.Chmod(target, 0o500))
			for range 2 {
				archive := archiveOf(t, folder("a/"), folder("b/"), file("a/SKILL.md"), folder("a/deep/"), file("b/SKILL.md"), file("a/deep/x"))
				_, err := mirror.Apply(target, mirror.Plan{Base: scan(t, target), Wanted: scan(t, source), Aside: aside}, archive)
				check(t, err)
				holds(t, target, skills)
			}

			skills = tree{"a": "555/", "b": "555/", "a/SKILL.md": "444 rewritten", "b/new": "555/", "b/new/x": "444 x", "a/link": "-> SKILL.md"}
			fill(t, source, skills)
			carry(t, source, target, scan(t, target), aside)
			holds(t, target, skills)
			for _, closed := range []string{".", "a", "b/new"} {
				if err := os.WriteFile(filepath.Join(target, closed, "more"), nil, 0o600); !errors.Is(err, fs.ErrPermission) {
					t.Errorf("writing in %s gave %v", closed, err)
				}
			}
		})
	}
}

func TestAScanLeavesOutGitAndWhatIsIgnoredUnlessItWasMirrored(t *testing.T) {
	folder := newFolder(t, tree{
		".git": "755/", ".git/config": "644 x", "sub": "755/", "sub/.git": "644 gitdir: x", ".env": "600 x",
		"cache": "755/", "cache/x": "644 x", "dist": "755/", "dist/kept": "644 x", "dist/new": "644 x",
	})
	check(t, syscall.Mkfifo(filepath.Join(folder, "pipe"), 0o600))
	keep := mirror.Manifest{"dist": {Kind: mirror.Folder}, "dist/kept": {Kind: mirror.File}}
	found, err := mirror.Scan(t.Context(), folder, []string{".env", "cache/", "dist/"}, keep)
	check(t, err)
	if got := slices.Sorted(maps.Keys(found)); !slices.Equal(got, []string{"dist", "dist/kept", "sub"}) {
		t.Fatalf("got %q", got)
	}
}

func TestAFileThatCannotBeReadIsNamed(t *testing.T) {
	asOrdinaryUser(t)
	_, err := mirror.Scan(t.Context(), newFolder(t, tree{"private": "000 x"}), nil, nil)
	if err == nil || !strings.Contains(err.Error(), `"private" could not be copied: permission denied`) {
		t.Fatalf("got %v", err)
	}
}

func TestFilesThatChangeAfterTheScanAreSentAsTheyAre(t *testing.T) {
	source, target := newFolder(t, tree{"grows": "644 a", "goes": "644 b"}), newFolder(t, nil)
	sent := scan(t, source)
	wanted := maps.Clone(sent)
	fill(t, source, tree{"grows": "644 abc"})
	var archive bytes.Buffer
	check(t, mirror.Pack(&archive, source, sent, mirror.Changed(nil, sent)))
	_, err := mirror.Apply(target, mirror.Plan{Wanted: wanted}, &archive)
	check(t, err)
	holds(t, target, tree{"grows": "644 abc"})
	if !maps.Equal(sent, scan(t, target)) {
		t.Fatalf("the manifest says %v", sent)
	}
}

func TestAnArchiveThatIsCutOffOrTooLargeChangesNothing(t *testing.T) {
	before := tree{"old": "644 renamed there"}
	source, target := newFolder(t, tree{"a": "644 a", "new": "644 renamed there"}), newFolder(t, before)
	plan := mirror.Plan{Base: scan(t, target), Wanted: scan(t, source), Aside: aside}
	var archive bytes.Buffer
	check(t, mirror.Pack(&archive, source, plan.Wanted, []string{"a", "new"}))
	for length := 0; length < archive.Len(); length += 256 {
		if _, err := mirror.Apply(target, plan, bytes.NewReader(archive.Bytes()[:length])); err == nil {
			t.Fatalf("%d of %d bytes passed for the whole", length, archive.Len())
		}
		holds(t, target, before)
	}
	plan.MostBytes = 5
	if _, err := mirror.Apply(target, plan, &archive); err == nil || !strings.Contains(err.Error(), "disk space") {
		t.Fatalf("got %v", err)
	}
	holds(t, target, before)
}

func TestWhatAKilledCopyLeftIsRemovedUnlessAnotherRunMayOwnIt(t *testing.T) {
	left := tree{".paperclip-arriving-OLD": "700/", ".paperclip-arriving-NEW": "700/"}
	source, target := newFolder(t, nil), newFolder(t, left)
	lastWeek := time.Now().AddDate(0, 0, -7)
	check(t, os.Chtimes(filepath.Join(target, ".paperclip-arriving-OLD"), lastWeek, lastWeek))
	carry(t, source, target, nil, aside)
	holds(t, target, tree{".paperclip-arriving-NEW": "700/"})
	push(t, source, target)
	holds(t, target, nil)
}

func TestRemoveAllOpensNothingThroughALink(t *testing.T) {
	asOrdinaryUser(t)
	content := tree{"closed": "555/", "closed/link": "-> ../other", "other": "555/", "other/sub": "555/"}
	folder := newFolder(t, content)
	if err := mirror.RemoveAll(filepath.Join(folder, "closed/link")); !errors.Is(err, fs.ErrPermission) {
		t.Fatalf("got %v", err)
	}
	holds(t, folder, content)
}
