package mirror_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/mirror"
)

const rounds = 60

// edited draws on few names, so that two edits of one tree often meet. Each text is new.
func edited(random *rand.Rand, base tree, edits int) tree {
	result := tree{}
	maps.Copy(result, base)
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range edits {
		folders := slices.DeleteFunc(slices.Sorted(maps.Keys(result)), func(name string) bool { return !isFolder(result[name]) })
		name := path.Join(pick(append(folders, ".")...), pick("a", "a-b", "é"))
		text := fmt.Sprint(pick("644 ", "444 ", "755 "), random.Uint64())
		entry := pick("", "755/", "555/", "500/", "-> a", "-> é/a", text, text, text)
		if !isFolder(entry) {
			maps.DeleteFunc(result, func(other, _ string) bool { return strings.HasPrefix(other, name+"/") })
		}
		if result[name] = entry; entry == "" {
			delete(result, name)
		}
	}
	return result
}

func isFolder(entry string) bool { return strings.HasSuffix(entry, "/") }

func TestAnyFolderBecomesAnyOther(t *testing.T) {
	asOrdinaryUser(t)
	random := rand.New(rand.NewPCG(1, 2))
	here, there, content := newFolder(t, nil), newFolder(t, nil), tree{}
	for range rounds {
		content = edited(random, content, 5)
		fill(t, here, content)
		push(t, here, there)
		holds(t, there, content)

		content = edited(random, content, 5)
		fill(t, there, content)
		if outcome := carry(t, there, here, scan(t, here), aside); len(outcome.Conflicts)+len(outcome.Refused) > 0 {
			t.Fatalf("nothing was edited here, yet: %+v", outcome)
		}
		holds(t, here, content)
	}
}

func TestNeitherSidesEditIsEverLost(t *testing.T) {
	asOrdinaryUser(t)
	random := rand.New(rand.NewPCG(3, 4))
	here, there := newFolder(t, nil), newFolder(t, nil)
	for range 2 * rounds {
		base := edited(random, nil, 10)
		ours, theirs := edited(random, base, 4), edited(random, base, 4)
		fill(t, here, base)
		sent := scan(t, here)
		fill(t, here, ours)
		fill(t, there, theirs)
		conflicts := carry(t, there, here, sent, aside).Conflicts
		got := look(t, here)
		lost := func(whose, name string) {
			t.Fatalf("%s %s is lost\nbase %q\nours %q\ntheirs %q\ngot %q\nconflicts %v", whose, name, base, ours, theirs, got, conflicts)
		}
		for name, entry := range ours {
			if entry != base[name] && got[name] != entry {
				lost("our", name)
			}
		}
		for name, entry := range theirs {
			if entry == base[name] || got[name] == entry || (isFolder(entry) && isFolder(got[name])) {
				continue
			}
			at := slices.IndexFunc(conflicts, func(conflict mirror.Conflict) bool { return conflict.Path == name })
			if isFile := !isFolder(entry) && entry[0] != '-'; at < 0 || (isFile && got[conflicts[at].Aside] != entry) {
				lost("their", name)
			}
		}
	}
}
