package mirror_test

import (
	"archive/tar"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/mirror"
)

// surroundings is a workspace with a repository, and a neighbour that it has links to.
var surroundings = tree{
	"neighbour": "755/", "neighbour/file": "644 private",
	"space": "755/", "space/.git": "755/", "space/.git/config": "644 [core]", "space/.git/hooks": "755/",
	"space/out": "-> ../neighbour", "space/hooks": "-> .git/hooks", "space/config": "-> .git/config",
}

// listed is a manifest of one file with every folder above it.
func listed(name string) mirror.Manifest {
	manifest := mirror.Manifest{name: {Kind: mirror.File, Mode: 0o644}}
	for parent := path.Dir(name); parent != "." && parent != "/"; parent = path.Dir(parent) {
		manifest[parent] = mirror.Entry{Kind: mirror.Folder, Mode: 0o755}
	}
	return manifest
}

func TestWhatNoWorkspaceCouldHoldIsRefusedWhole(t *testing.T) {
	around := newFolder(t, surroundings)
	space := filepath.Join(around, "space")
	refused := func(wanted mirror.Manifest, headers ...tar.Header) {
		t.Helper()
		_, err := mirror.Apply(space, mirror.Plan{Base: scan(t, space), Wanted: wanted, Aside: aside}, archiveOf(t, headers...))
		if fault.KindOf(err) != fault.Refused || !strings.Contains(err.Error(), "Nothing was changed") {
			t.Errorf("%v with %v gave %v", slices.Collect(maps.Keys(wanted)), headers, err)
		}
		holds(t, around, surroundings)
	}
	for _, name := range []string{
		filepath.Join(around, "neighbour/file"), "../neighbour/file", "a/../../neighbour/file", "..", ".",
		".git/hooks/pre-commit", ".git/config", ".GIT/config", "sub/.git", ".g\u200cit/config", ".paperclip-arriving-X/0",
	} {
		refused(listed(name), file(name))
		refused(listed("harmless"), file("harmless"), file(name))
	}
	refused(mirror.Manifest{"out": {Kind: mirror.Link, Target: "../neighbour"}, "out/file": {Kind: mirror.File}}, file("out/file"))
	refused(mirror.Manifest{"x": {Kind: mirror.File, Mode: fs.ModeSetuid | 0o755}}, file("x"))
	refused(listed("x"), file("x"), file("x"))
	for _, kind := range []byte{tar.TypeSymlink, tar.TypeLink, tar.TypeFifo, tar.TypeChar} {
		refused(listed("x"), tar.Header{Typeflag: kind, Name: "x", Linkname: "../neighbour/file"})
	}
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	for _, name := range []string{"out/file", "hooks/pre-commit", "config"} {
		// The link was there when the folder went out, or has been made since, or has replaced what was.
		for _, base := range []string{"link", "none", "folder"} {
			around := newFolder(t, surroundings)
			space := filepath.Join(around, "space")
			plan := mirror.Plan{Wanted: listed(name), Aside: aside}
			plan.Wanted[name] = mirror.Entry{Kind: mirror.File, Mode: 0o755}
			plan.Base = map[string]mirror.Manifest{"link": scan(t, space), "folder": listed(name)}[base]
			outcome, err := mirror.Apply(space, plan, archiveOf(t, file(name)))
			check(t, err)
			if (len(outcome.Conflicts) == 0) != (base == "link") {
				t.Errorf("%s over a base with %s gave %+v", name, base, outcome)
			}
			for _, guarded := range []string{"neighbour", "space/.git"} {
				holds(t, filepath.Join(around, guarded), under(surroundings, guarded))
			}
		}
	}
}

func under(content tree, folder string) tree {
	found := tree{}
	for name, entry := range content {
		if rest, inside := strings.CutPrefix(name, folder+"/"); inside {
			found[rest] = entry
		}
	}
	return found
}

func TestLinksThatLeadOutOrIntoGitAreNotMade(t *testing.T) {
	allowed := tree{"sub": "755/", "sub/top": "-> ..", "sub/beside": "-> ../sub", "self": "-> ."}
	theirs := tree{"absolute": "-> /", "up": "-> ..", "sub/up": "-> ../../x", "winding": "-> sub/top/..", "hooks": "-> .git/hooks", "sub/config": "-> ../.Git/config"}
	want := slices.Sorted(maps.Keys(theirs))
	maps.Copy(theirs, allowed)
	here := newFolder(t, nil)
	if got := carry(t, newFolder(t, theirs), here, nil, aside).Refused; !slices.Equal(got, want) {
		t.Errorf("refused %q, want %q", got, want)
	}
	holds(t, here, allowed)
}

func TestALocalEditIsKeptAndTheOtherVersionIsPutBesideIt(t *testing.T) {
	long := "a" + strings.Repeat("港", 84)
	for name, c := range map[string]struct {
		base, ours, theirs, want tree
		conflicts                []mirror.Conflict
	}{
		"both edit": {
			tree{"f": "644 old"}, tree{"f": "644 ours"}, tree{"f": "644 theirs"},
			tree{"f": "644 ours", "f.theirs": "644 theirs"}, []mirror.Conflict{{Path: "f", Aside: "f.theirs"}},
		},
		"both add a long name": {
			nil, tree{long: "644 ours"}, tree{long: "644 theirs"},
			tree{long: "644 ours", long[:199] + aside: "644 theirs"}, []mirror.Conflict{{Path: long, Aside: long[:199] + aside}},
		},
		"both make the same edit": {tree{"f": "644 old"}, tree{"f": "644 new"}, tree{"f": "644 new"}, tree{"f": "644 new"}, nil},
		"each edits another file": {
			tree{"f": "644 old", "g": "644 old"}, tree{"f": "644 ours", "g": "644 old"}, tree{"f": "644 old", "g": "644 theirs"},
			tree{"f": "644 ours", "g": "644 theirs"}, nil,
		},
		"they delete what we edit": {tree{"f": "644 old"}, tree{"f": "644 ours"}, nil, tree{"f": "644 ours"}, []mirror.Conflict{{Path: "f"}}},
		"they edit what we delete": {
			tree{"f": "644 old"}, nil, tree{"f": "644 theirs"}, tree{"f.theirs": "644 theirs"}, []mirror.Conflict{{Path: "f", Aside: "f.theirs"}},
		},
		"they delete a folder that we add to": {
			tree{"d": "555/", "d/f": "644 old"}, tree{"d": "555/", "d/f": "644 old", "d/g": "644 ours"}, nil, tree{"d": "555/", "d/g": "644 ours"}, nil,
		},
		"they make a folder of what we edit": {
			tree{"f": "644 old"}, tree{"f": "644 ours"}, tree{"f": "755/", "f/g": "644 theirs"},
			tree{"f": "644 ours", "f_g.theirs": "644 theirs"}, []mirror.Conflict{{Path: "f"}, {Path: "f/g", Aside: "f_g.theirs"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			asOrdinaryUser(t)
			here := newFolder(t, c.ours)
			if got := carry(t, newFolder(t, c.theirs), here, scan(t, newFolder(t, c.base)), aside).Conflicts; !slices.Equal(got, c.conflicts) {
				t.Errorf("got the conflicts %v, want %v", got, c.conflicts)
			}
			holds(t, here, c.want)
		})
	}
}
