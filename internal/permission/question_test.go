package permission

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/redact"
)

const secret = "made-up-secret-value"

func TestAlwaysCoversOnlyPlainEditsInsideTheFolder(t *testing.T) {
	t.Parallel()
	base := t.TempDir()
	folder := filepath.Join(base, "work")
	for _, name := range []string{"work/src", "work/.git", "work-2"} {
		if err := os.MkdirAll(filepath.Join(base, name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for name, target := range map[string]string{"out": "../work-2", "hooks": ".git", "code": "src", "dangling": "../new", "loop": "loop"} {
		if err := os.Symlink(target, filepath.Join(folder, name)); err != nil {
			t.Fatal(err)
		}
	}
	edit := func(paths ...string) Question {
		request := adapter.Permission{Action: adapter.ActionEdit}
		for _, path := range paths {
			request.Diffs = append(request.Diffs, adapter.Diff{Path: path})
		}
		return NewQuestion(request, folder, nil)
	}
	for path, covered := range map[string]bool{
		"/a.txt": true, "/src/new/deep/a.b.go": true, "/code/a.go": true,
		"": false, "-2/a": false, "/../a": false, "/out/../a": false, "/out/a": false, "/dangling": false, "/dangling/a": false, "/loop/a": false,
		"/.git/config": false, "/hooks/config": false, "/src/.claude/settings.json": false, "/.mcp.json": false, "/a\x00b": false,
	} {
		if got := edit(folder+"/first.txt", folder+path).scope == scopeEdits; got != covered {
			t.Errorf("an edit of %q is covered: %v", "work"+path, got)
		}
	}
	for name, question := range map[string]Question{"no file": edit(), "a relative path": edit("a.txt")} {
		if question.scope != "" {
			t.Errorf("an edit of %s is covered", name)
		}
	}
}

func TestARuleSpeaksForTheWholeRequestOrIsNotOffered(t *testing.T) {
	t.Parallel()
	run, other := adapter.ActionExecute, adapter.ActionOther
	for name, test := range map[string]struct {
		request     adapter.Permission
		scope, text string
	}{
		"a command":           {adapter.Permission{Action: run, Title: "Test", Command: " make  test"}, scopeCommand, " make  test"},
		"another tool":        {adapter.Permission{Action: other, Title: "Fetch", Input: "{}"}, scopeCall, "Fetch\n{}"},
		"no command":          {request: adapter.Permission{Action: run, Title: "Terminal"}},
		"a title alone":       {request: adapter.Permission{Action: other, Title: "Fetch"}},
		"a title of 2 lines":  {request: adapter.Permission{Action: other, Title: "Fetch\n{", Input: "}"}},
		"a command elsewhere": {request: adapter.Permission{Action: run, Command: "make", Input: "In /srv"}},
		"a secret":            {request: adapter.Permission{Action: run, Command: "echo " + secret}},
		"a script":            {request: adapter.Permission{Action: run, Command: strings.Repeat("x", maxRuleBytes+1)}},
	} {
		if got := NewQuestion(test.request, "/work", redact.New(secret)); got.scope != test.scope || got.text != test.text {
			t.Errorf("%s has the rule %q %q", name, got.scope, got.text)
		}
	}
}

func TestAQuestionHoldsNoSecretAndItsSummaryHidesNothing(t *testing.T) {
	t.Parallel()
	question := NewQuestion(adapter.Permission{
		CallID: secret, Title: secret, Input: secret, Command: "echo\n" + secret + " \u202egpj.sh\u200b\x1b",
		Diffs: []adapter.Diff{{Path: secret, Patch: secret}},
	}, "/work", redact.New(secret))
	if all := fmt.Sprint(question); strings.Contains(all, secret) {
		t.Errorf("the secret is in %s", all)
	}
	if got, want := question.call.summary(), "run “echo "+redact.Mark+" ⟨U+202E⟩gpj.sh⟨U+200B⟩⟨U+001B⟩”"; got != want {
		t.Errorf("the summary is %q, want %q", got, want)
	}
}
