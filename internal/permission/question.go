package permission

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/redact"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	quoteBytes = 120
	// maxRuleBytes bounds the text of a rule. A longer call is a script, which never comes twice.
	maxRuleBytes = 4 << 10
)

// Question is a call that is ready to be asked about, with the rule that would cover it.
type Question struct {
	call        Call
	scope, text string
}

// NewQuestion clears a request of secrets and works out its rule. It reads the disk for an edit.
func NewQuestion(request adapter.Permission, folder string, secrets *redact.Redactor) Question {
	call := Call{
		CallID: secrets.String(request.CallID), Action: cmp.Or(request.Action, adapter.ActionOther), Folder: folder,
		Title: secrets.String(request.Title), Command: secrets.String(request.Command), Input: secrets.String(request.Input),
	}
	for _, diff := range request.Diffs {
		call.Diffs = append(call.Diffs, adapter.Diff{Path: secrets.String(diff.Path), Patch: secrets.String(diff.Patch)})
	}
	scope, text := ruleFor(request, folder)
	// The user cannot vouch for text that they were not shown, and a rule must not keep a secret.
	if len(text) > maxRuleBytes || secrets.String(text) != text {
		scope, text = "", ""
	}
	return Question{call: call, scope: scope, text: text}
}

// ruleFor returns no scope unless a rule would speak for the whole of the request.
func ruleFor(request adapter.Permission, folder string) (scope, text string) {
	hasCommand, hasDiffs, hasInput := request.Command != "", len(request.Diffs) > 0, request.Input != ""
	switch request.Action {
	case adapter.ActionExecute:
		if hasCommand && !hasDiffs && !hasInput {
			return scopeCommand, request.Command
		}
	case adapter.ActionEdit:
		strays := slices.ContainsFunc(request.Diffs, func(diff adapter.Diff) bool { return !isPlainlyInside(folder, diff.Path) })
		if hasDiffs && !strays && !hasCommand && !hasInput {
			return scopeEdits, ""
		}
	default:
		if hasInput && !hasCommand && !hasDiffs && !strings.Contains(request.Title, "\n") {
			return scopeCall, request.Title + "\n" + request.Input
		}
	}
	return "", ""
}

// isPlainlyInside reports whether path leads to a file under folder with no hidden name on the way.
// Hidden files hold git's hooks and the programs' own settings, by which an edit could run commands.
func isPlainlyInside(folder, path string) bool {
	if !filepath.IsAbs(path) || filepath.Clean(path) != path {
		return false
	}
	root, rootErr := filepath.EvalSymlinks(folder)
	target, err := resolve(path)
	if rootErr != nil || err != nil {
		return false
	}
	// A path that leaves root starts with "..", and so counts as hidden.
	relative, err := filepath.Rel(root, target)
	return err == nil && !strings.Contains("/"+filepath.ToSlash(relative), "/.")
}

// resolve follows the links in a path whose end may not exist yet. A dangling link is an error.
func resolve(path string) (string, error) {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return filepath.EvalSymlinks(path)
	}
	parent, err := resolve(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

func (c Call) summary() string {
	switch {
	case c.Command != "":
		return "run " + quoted(c.Command)
	case len(c.Diffs) == 1:
		return "edit " + quoted(strings.TrimPrefix(c.Diffs[0].Path, c.Folder+string(filepath.Separator)))
	case len(c.Diffs) > 1:
		return fmt.Sprintf("edit %d files", len(c.Diffs))
	case c.Title != "":
		return "use " + quoted(c.Title)
	default:
		return "use a tool"
	}
}

// quoted puts the start of a program's text on one line, and spells out what would not be seen.
func quoted(written string) string {
	var line strings.Builder
	for _, r := range text.Clip(strings.Join(strings.Fields(written), " "), quoteBytes) {
		if unicode.IsPrint(r) && !unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector) {
			line.WriteRune(r)
		} else {
			fmt.Fprintf(&line, "⟨U+%04X⟩", r)
		}
	}
	return "“" + line.String() + "”"
}
