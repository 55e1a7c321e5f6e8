package main_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/paperclip-desktop/paperclip-desktop/"

// layers lists folders of internal from the top down. Each may import its own layer
// and those below. Any other folder is a plain library, which is below them all.
var layers = [][]string{
	{"cli"},
	{"instance"},
	{"api"},
	{"desktop"},
	{"run", "tool", "doctor", "storage", "backup", "transfer", "organisation", "plugin", "fleet"},
	{"work", "completion", "inbox", "dashboard"},
	{"routine", "vault", "permission"},
	{"company", "agent", "task", "label", "search", "project", "goal", "worktree", "connection", "catalog", "site", "cost", "budget", "approval", "settings", "runaway"},
	{"activity", "wake", "wait", "interaction"},
	{"store"},
}

// soleImporters maps a library to the only folder, or pattern of files, that may import it.
var soleImporters = map[string]string{
	"github.com/wailsapp":           "app*.go",
	"github.com/zalando/go-keyring": "internal/keychain",
}

// baseline is no part of the app. It is Wails with none of our code, for the bench to hold the window against.
const baseline = "e2e/bench/bare/main.go"

func TestImportsPointOneWay(t *testing.T) {
	t.Parallel()
	for file, imports := range importsByFile(t) {
		// Tests may set a package up with the layers above it, and so may commands.
		if strings.HasSuffix(file, "_test.go") || !within(file, "internal") {
			continue
		}
		for _, imported := range imports {
			if path, ours := strings.CutPrefix(imported, module); ours && depth(path) < depth(file) {
				t.Errorf("%s imports %s, which is above it; have instance hand it a function instead", file, path)
			}
		}
	}
}

func TestWailsAndTheKeyringEachHaveOneImporter(t *testing.T) {
	t.Parallel()
	files := importsByFile(t)
	delete(files, baseline)
	for library, allowed := range soleImporters {
		used := false
		for file, imports := range files {
			if !slices.ContainsFunc(imports, func(imported string) bool { return within(imported, library) }) {
				continue
			}
			used = true
			if matches, _ := filepath.Match(allowed, file); !matches && !within(file, allowed) {
				t.Errorf("%s imports %s, which only %s may", file, library, allowed)
			}
		}
		if !used {
			t.Errorf("nothing imports %s, so its rule checks nothing", library)
		}
	}
}

// Templates call methods by name, so the linker would keep every exported one: 3.5 MB more in the server.
func TestTheAppUsesNoTemplates(t *testing.T) {
	t.Parallel()
	for file, imports := range importsByFile(t) {
		shipped := within(file, "internal") && !within(file, "internal/den/standin") && !strings.HasSuffix(file, "_test.go")
		if shipped && (slices.Contains(imports, "html/template") || slices.Contains(imports, "text/template")) {
			t.Errorf("%s imports a template package; write its markup with gomponents", file)
		}
	}
}

func depth(path string) int {
	// The column types sit beside the schema, but are values that know no database.
	if within(path, "internal/store/column") {
		return len(layers)
	}
	for depth, layer := range layers {
		if slices.ContainsFunc(layer, func(name string) bool { return within(path, "internal/"+name) }) {
			return depth
		}
	}
	return len(layers)
}

func within(path, root string) bool { return path == root || strings.HasPrefix(path, root+"/") }

// importsByFile parses the sources itself, so that no build tag or platform hides a file.
func importsByFile(t *testing.T) map[string][]string {
	t.Helper()
	imports := map[string][]string{}
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (entry.Name()[0] == '.' || entry.Name() == "node_modules" || entry.Name() == "testdata"):
			return filepath.SkipDir
		case entry.IsDir() || filepath.Ext(path) != ".go":
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, err := strconv.Unquote(spec.Path.Value)
			if err != nil {
				return err
			}
			imports[path] = append(imports[path], imported)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}
