package pack_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

func filesOf(texts map[string]string) pack.Files {
	files := pack.Files{"COMPANY.md": []byte(company), ".paperclip.yaml": nil}
	for name, content := range texts {
		files[name] = []byte(content)
	}
	return files
}

func TestAPackageWrittenByHand(t *testing.T) {
	t.Parallel()
	contents, err := pack.Parse(filesOf(map[string]string{
		"COMPANY.md":                        "---\nname: 1984\ndescription: >\n  Books, and\n  nothing else\nlicense: MIT\nincludes: [teams/x/TEAM.md]\n---",
		"agents/Chief Editor/AGENTS.md":     "No front matter.\n\n---\n\nA rule.",
		"agents/Chief Editor/notes/TASK.md": "Not a task.",
		"projects/a/tasks/kickoff/TASK.md":  "---\ntitle: First # a remark\n---\n",
		"projects/b/tasks/kickoff/TASK.md":  "---\nname: 'Second'\n---\n",
		"notes.txt":                         "",
		".paperclip.yaml":                   "tasks:\n  kickoff: {createdAt: 2026-01-02T03:04:05Z, monitor: {every: 5}, metadata: null}\n  gone: {}\n",
	}))
	check(t, err)
	got := fmt.Sprintf("%s|%s|%s|%q|%v|%s %s %s|%s %s", contents.Company.Name, contents.Company.Text, contents.Agents[0].Slug, contents.Agents[0].Text, contents.Agents[0].Files,
		contents.Tasks[0].Slug, contents.Tasks[0].Name, contents.Tasks[0].CreatedAt.Time().Format(time.DateTime), contents.Tasks[1].Slug, contents.Tasks[1].Name)
	want := `1984|Books, and nothing else|chief-editor|"No front matter.\n\n---\n\nA rule."|map[notes/TASK.md:Not a task.]|kickoff First 2026-01-02 03:04:05|kickoff-2 Second`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if want := []string{
		"Company 1984: the setting license is left out.", "COMPANY.md includes teams/x/TEAM.md, which is not in the package.",
		"Task First: the setting monitor is left out.", ".paperclip.yaml lists gone under tasks, but the package has no file for it.", "The file notes.txt is left out.",
	}; !slices.Equal(contents.Unread, want) {
		t.Errorf("got %q", contents.Unread)
	}
}

func TestStringsThatAreJSONButNotYAML(t *testing.T) {
	t.Parallel()
	contents, err := pack.Parse(filesOf(map[string]string{
		"tasks/a/TASK.md": "", ".paperclip.yaml": "tasks:\n  a:\n    comments:\n      -\n        body: \"a\u007f\u0085\u2028 \\ud83d\"\n",
	}))
	if check(t, err); contents.Tasks[0].Comments[0].Body != "a\u007f\u0085\u2028 \ufffd" {
		t.Fatalf("got %+q", contents.Tasks[0].Comments[0].Body)
	}
}

func TestMalformedFilesAreNamed(t *testing.T) {
	t.Parallel()
	hash := strings.Repeat("0", 64)
	for words, texts := range map[string]map[string]string{
		"agents/a/AGENTS.md cannot be read: line 3: name is given twice": {"agents/a/AGENTS.md": "---\nname: a\nname: b\n---\n"},
		"COMPANY.md cannot be read: its front matter has no closing":     {"COMPANY.md": "---\nname: a\n"},
		"COMPANY.md cannot be read: it is not text":                      {"COMPANY.md": "caf\xe9"},
		"newer Paperclip":                                     {".paperclip.yaml": "schemaVersion: 8"},
		"aliases are not read":                                {".paperclip.yaml": "a: &a [1]\nb: *a"},
		"nested at most 64 deep":                              {".paperclip.yaml": "a: " + strings.Repeat("[", 70) + strings.Repeat("]", 70)},
		".inf is not a usable":                                {".paperclip.yaml": "a: .inf"},
		"its agents cannot be this":                           {".paperclip.yaml": "agents: [a]"},
		"for a under tasks, its status cannot be this number": {"tasks/a/TASK.md": "", ".paperclip.yaml": "tasks: {a: {status: 3}}"},
		"../../plan.md leads out":                             {"tasks/a/TASK.md": "", ".paperclip.yaml": "tasks: {a: {documents: [{key: plan, path: ../../plan.md}]}}"},
		"../AGENTS.md leads out":                              {"COMPANY.md": "---\nincludes: [../AGENTS.md]\n---\n"},
		"map.png is damaged":                                  {"tasks/a/TASK.md": "", "blobs/" + hash: "x", ".paperclip.yaml": "tasks: {a: {attachments: [{originalFilename: map.png, sha256: '" + hash + "'}]}}"},
	} {
		_, err := pack.Parse(filesOf(texts))
		refused(t, err, words)
	}
}

func TestAFileCountsOnceForEachUse(t *testing.T) {
	t.Parallel()
	blob := make([]byte, 1<<20)
	hash := fmt.Sprintf("%x", sha256.Sum256(blob))
	_, err := pack.Parse(filesOf(map[string]string{
		"tasks/a/TASK.md": "", "blobs/" + hash: string(blob), ".paperclip.yaml": "tasks: {a: {attachments: [" + strings.Repeat("{sha256: '"+hash+"'},", 257) + "]}}",
	}))
	refused(t, err, "256 MB")
}

func TestAnyTextSurvivesBeingWrittenAndRead(t *testing.T) {
	t.Parallel()
	pieces := []string{"a", "日本", "🙂", " ", "\n", "\r\n", "\r", "\t", "---", "\n---\n", ": ", "# ", `"`, "'", `\`, `\ud83d`, "- ", "{", "null", "1", "\x00", "\x7f", "\u0085", "\u2028", "\ufeff"}
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string {
		var built strings.Builder
		for range random.IntN(6) {
			built.WriteString(pieces[random.IntN(len(pieces))])
		}
		return built.String()
	}
	for range 200 {
		page := func(slug string) pack.Page { return pack.Page{Slug: slug, Name: "<" + word() + ">", Text: word()} }
		written := pack.Package{
			Company:  pack.Company{Page: page("c")},
			Agents:   []pack.Agent{{Page: page("null"), Files: map[string]string{"a/b.md": word()}, Metadata: column.Object{word(): []any{word(), map[string]any{word(): 1.5}}}}},
			Projects: []pack.Project{{Page: page("1")}},
			Tasks:    []pack.Task{{Work: pack.Work{Page: page("t")}, Comments: []pack.Comment{{Body: word()}}, Documents: []pack.Document{{Key: "plan", Body: word()}}}},
		}
		first, err := pack.Render(written)
		check(t, err)
		read, err := pack.Parse(first)
		check(t, err)
		second, err := pack.Render(read)
		check(t, err)
		if first.Digest() != second.Digest() || len(read.Unread) > 0 || read.Agents[0].Name != written.Agents[0].Name ||
			!reflect.DeepEqual(read.Agents[0].Metadata, written.Agents[0].Metadata) || read.Tasks[0].Comments[0] != written.Tasks[0].Comments[0] {
			t.Fatalf("%q became %q, with %q unread", first, second, read.Unread)
		}
	}
}
