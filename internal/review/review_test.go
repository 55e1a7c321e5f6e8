package review_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/review"
	"github.com/paperclip-desktop/paperclip-desktop/internal/review/reviewtest"
)

func changes(t *testing.T, folder review.Folder) []review.Change {
	t.Helper()
	report, err := folder.Report()
	if err != nil {
		t.Fatal(err)
	}
	return report.Changes
}

func decide(t *testing.T, folder review.Folder, change review.Change, decision review.Decision, note string) {
	t.Helper()
	if err := folder.Decide(change.ID, review.Verdict{Decision: decision, Note: note, Fingerprint: change.Fingerprint}); err != nil {
		t.Error(err)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestVerdictIsSavedAndTakenBack(t *testing.T) {
	t.Parallel()
	folder := review.Folder(t.TempDir())
	reviewtest.Write(t, folder, map[string]string{"a": "red", "b": "blue"})
	decide(t, folder, changes(t, folder)[0], review.Rejected, " 赤すぎる <b> \n")

	var saved map[string]review.Verdict
	content, err := os.ReadFile(filepath.Join(string(folder), "verdicts.json"))
	check(t, err)
	check(t, json.Unmarshal(content, &saved))
	if len(saved) != 1 || saved["a"].Decision != review.Rejected || saved["a"].Note != "赤すぎる <b>" {
		t.Errorf("verdicts.json holds %s", content)
	}
	now := changes(t, folder)
	if now[0].Verdict == nil || *now[0].Verdict != saved["a"] || now[1].Verdict != nil {
		t.Errorf("the verdicts are %v and %v", now[0].Verdict, now[1].Verdict)
	}

	decide(t, folder, now[0], review.Undecided, "")
	if undone := changes(t, folder)[0]; undone.Verdict != nil || undone.Outdated != nil {
		t.Errorf("a verdict that was taken back left %+v", undone)
	}
}

func TestVerdictLastsOnlyAsLongAsItsCaptures(t *testing.T) {
	t.Parallel()
	folder := review.Folder(t.TempDir())
	reviewtest.Write(t, folder, map[string]string{"a": "red", "b": "blue"})
	seen := changes(t, folder)
	decide(t, folder, seen[0], review.Accepted, "")
	decide(t, folder, seen[1], review.Accepted, "")

	// A comparison of some stories alone must not cost the others their verdicts.
	reviewtest.Write(t, folder, map[string]string{"a": "red"})
	decide(t, folder, seen[0], review.Accepted, "Fine")
	reviewtest.Write(t, folder, map[string]string{"a": "redder", "b": "blue"})

	now := changes(t, folder)
	if now[0].Verdict != nil || now[0].Outdated == nil || now[0].Outdated.Note != "Fine" {
		t.Errorf("new captures have the verdict %v and the outdated one %v", now[0].Verdict, now[0].Outdated)
	}
	if now[1].Verdict == nil {
		t.Error("the same captures lost their verdict")
	}
	err := folder.Decide("a", review.Verdict{Decision: review.Accepted, Fingerprint: seen[0].Fingerprint})
	if fault.KindOf(err) != fault.Conflict {
		t.Errorf("a verdict on the old captures gave %v", err)
	}
}

func TestVerdictsGivenAtOnceAreAllKept(t *testing.T) {
	t.Parallel()
	folder, stories := review.Folder(t.TempDir()), map[string]string{}
	for i := range 16 {
		stories[fmt.Sprint("story-", i)] = "red"
	}
	reviewtest.Write(t, folder, stories)
	var reviewers sync.WaitGroup
	for _, change := range changes(t, folder) {
		reviewers.Go(func() { decide(t, folder, change, review.Accepted, change.ID) })
	}
	reviewers.Wait()
	for _, change := range changes(t, folder) {
		if change.Verdict == nil || change.Verdict.Note != change.ID {
			t.Errorf("%s has the verdict %v", change.ID, change.Verdict)
		}
	}
}

func TestBadVerdictsAreRefused(t *testing.T) {
	t.Parallel()
	folder := review.Folder(t.TempDir())
	reviewtest.Write(t, folder, map[string]string{"a": "red"})
	fingerprint := changes(t, folder)[0].Fingerprint
	for name, test := range map[string]struct {
		story    string
		decision review.Decision
		note     string
		want     fault.Kind
	}{
		"unknown story":    {"b", review.Accepted, "", fault.NotFound},
		"unknown decision": {"a", "maybe", "", fault.Invalid},
		"long note":        {"a", review.Rejected, strings.Repeat("é", 4001), fault.TooLarge},
	} {
		err := folder.Decide(test.story, review.Verdict{Decision: test.decision, Note: test.note, Fingerprint: fingerprint})
		if fault.KindOf(err) != test.want {
			t.Errorf("%s gave %v", name, err)
		}
	}
	if _, err := os.Stat(filepath.Join(string(folder), "verdicts.json")); !os.IsNotExist(err) {
		t.Errorf("a refused verdict was written: %v", err)
	}
}

func TestUnusableFolderIsExplained(t *testing.T) {
	t.Parallel()
	write := func(name, content string) func(string) error {
		return func(folder string) error { return os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600) }
	}
	remove := func(name string) func(string) error {
		return func(folder string) error { return os.RemoveAll(filepath.Join(folder, name)) }
	}
	listing := func(changes string) func(string) error {
		return write("report.json", `{"format": 1, "changes": [`+changes+`]}`)
	}
	for want, spoil := range map[string]func(folder string) error{
		"cannot be opened: no such file": remove(""),
		"it has no report.json":          remove("report.json"),
		"which is not in the folder":     remove("images"),
		"report.json cannot be used":     write("report.json", `{"format": 1, "chan`),
		"not a comparison in format 1":   write("report.json", `{"format": 2, "changes": []}`),
		"verdicts.json cannot be used":   write("verdicts.json", `["accepted"]`),
		"listed twice":                   listing(`{"id": "a", "kind": "added"}, {"id": "a", "kind": "added"}`),
		`unknown kind "moved"`:           listing(`{"id": "a", "kind": "moved"}`),
		"which is not a capture":         listing(`{"id": "a", "kind": "added", "dark": {"after": {"file": "../a.png", "width": 1, "height": 1}}}`),
	} {
		folder := review.Folder(t.TempDir())
		reviewtest.Write(t, folder, map[string]string{"a": "red"})
		check(t, spoil(string(folder)))
		_, err := folder.Report()
		if fault.KindOf(err) != fault.Unavailable || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), string(folder)) {
			t.Errorf("got %v, want a fault that names the folder and says %q", err, want)
		}
	}
}

func TestDamagedVerdictsAreNotOverwritten(t *testing.T) {
	t.Parallel()
	folder := review.Folder(t.TempDir())
	reviewtest.Write(t, folder, map[string]string{"a": "red"})
	verdict := review.Verdict{Decision: review.Accepted, Fingerprint: changes(t, folder)[0].Fingerprint}
	file, damaged := filepath.Join(string(folder), "verdicts.json"), `{"b": {"note": "An hour's work"`
	check(t, os.WriteFile(file, []byte(damaged), 0o600))
	err := folder.Decide("a", verdict)
	if content, _ := os.ReadFile(file); err == nil || string(content) != damaged {
		t.Errorf("deciding gave %v, and left %s", err, content)
	}
}

func TestOnlyImagesInsideTheFolderAreRead(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	folder := review.Folder(filepath.Join(parent, "comparison"))
	reviewtest.Write(t, folder, map[string]string{"a": "red"})
	if image, err := folder.Image(changes(t, folder)[0].Light.After.File); err != nil || string(image) != "red" {
		t.Errorf("the capture is %q, %v", image, err)
	}

	outside, link := filepath.Join(parent, "private.png"), "images/"+strings.Repeat("0", 64)+".png"
	check(t, os.WriteFile(outside, []byte("private"), 0o600))
	check(t, os.Symlink(outside, filepath.Join(string(folder), link)))
	for _, name := range []string{link, outside, "../private.png", "images/../../private.png", "report.json"} {
		if image, err := folder.Image(name); fault.KindOf(err) != fault.NotFound {
			t.Errorf("%s gave %q, %v", name, image, err)
		}
	}
}
