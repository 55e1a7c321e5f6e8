package doctor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/redact"
)

// These find what is private by its form, for when its record is gone or cannot be read.
var (
	// The app's errors put whatever a person wrote in quotes.
	quoted = regexp.MustCompile(`“[^”]*(?:”|$)|"(?:[^"\\]|\\.)*(?:"|$)`)
	// A task's branch and worktree are named after its title.
	taskFolder  = regexp.MustCompile(`\b(paperclip|worktrees)/[^\s/:'"]+`)
	credentials = regexp.MustCompile(`(?i)(://)[^\s/]+@|\b(bearer\s+|basic\s+)\S+`)
	longWord    = regexp.MustCompile(`[\w+=-]{20,}`)
	uuidOrWords = regexp.MustCompile(`^(?:\D*[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[A-Z_]+|[a-z_-]+|(?:[A-Z]?[a-z]+)+)$`)
	// frame matches the lines of a stack trace, and not the panic's own message.
	frame = regexp.MustCompile(`^(?:goroutine \d+ .*:|created by \S+.*|\t\S.*:\d+(?: .*)?|[\w./*()\[\]-]+\((?:0x|[\da-f{}?,. _])*\)|panic: runtime error: .*|fatal error: .*|)$`)
)

// scrubber removes what is private from the texts of a support bundle.
type scrubber struct {
	known *redact.Redactor
	// home matches the home folder, and user its name within any other path. Both may be nil.
	home, user *regexp.Regexp
}

func newScrubber(private []string) scrubber {
	s := scrubber{known: redact.New(private...)}
	home, err := os.UserHomeDir()
	if home = filepath.Clean(home); err != nil || home == "/" {
		return s
	}
	resolved, _ := filepath.EvalSymlinks(home)
	const end = `($|[^\pL\pN_-])`
	s.home = regexp.MustCompile(`(?:` + regexp.QuoteMeta(cmp.Or(resolved, home)) + `|` + regexp.QuoteMeta(home) + `)` + end)
	s.user = regexp.MustCompile(`/` + regexp.QuoteMeta(filepath.Base(home)) + end)
	return s
}

func (s scrubber) withoutHome(value string) string {
	if s.home == nil {
		return value
	}
	return s.user.ReplaceAllString(s.home.ReplaceAllString(value, "~${1}"), "/[user]${1}")
}

func (s scrubber) text(value string) string {
	value = s.withoutHome(s.known.String(value))
	value = quoted.ReplaceAllLiteralString(value, "“"+redact.Mark+"”")
	value = taskFolder.ReplaceAllString(value, "${1}/"+redact.Mark)
	value = credentials.ReplaceAllString(value, "${1}${2}"+redact.Mark)
	return longWord.ReplaceAllStringFunc(value, func(word string) string {
		if uuidOrWords.MatchString(word) {
			return word
		}
		return redact.Mark
	})
}

func (s scrubber) report(report Report) Report {
	report.Checks = slices.Clone(report.Checks)
	for i := range report.Checks {
		check := &report.Checks[i]
		check.Title, check.Detail, check.Fix = s.text(check.Title), s.text(check.Detail), s.text(check.Fix)
		check.Command = s.text(check.Command)
	}
	return report
}

// logEntries are the log's records, decoded so that no escape hides a value from the scrubber.
type logEntries []map[string]any

// parseLog drops any line that is not a record, since nothing is known of what it holds.
func parseLog(records []byte) (entries logEntries) {
	for line := range bytes.Lines(records) {
		var entry map[string]any
		if json.Unmarshal(line, &entry) == nil && entry != nil {
			entries = append(entries, entry)
		}
	}
	return entries
}

// rewrite applies change to each text of a record other than its time and level.
func rewrite(entry map[string]any, change func(string) string) {
	for key, value := range entry {
		switch value := value.(type) {
		case string:
			if key != slog.TimeKey && key != slog.LevelKey {
				entry[key] = change(value)
			}
		case map[string]any:
			rewrite(value, change)
		}
	}
}

func (entries logEntries) texts() (all []byte) {
	for _, entry := range entries {
		rewrite(entry, func(value string) string {
			all = append(append(all, value...), '\n')
			return value
		})
	}
	return all
}

// log lays the records out for reading, one to a line.
func (s scrubber) log(entries logEntries) (out []byte) {
	for _, entry := range entries {
		rewrite(entry, s.text)
		out = fmt.Appendf(out, "%v %v %s", entry[slog.TimeKey], entry[slog.LevelKey], printable(fmt.Sprint(entry[slog.MessageKey])))
		for _, key := range slices.Sorted(maps.Keys(entry)) {
			if key != slog.TimeKey && key != slog.LevelKey && key != slog.MessageKey {
				out = fmt.Appendf(out, " %s=%q", key, fmt.Sprint(entry[key]))
			}
		}
		out = append(out, '\n')
	}
	return out
}

// crashes keeps the stack traces. A panic's message could be any text, unless it is the runtime's.
func (s scrubber) crashes(reports []byte) (out []byte) {
	for line := range strings.Lines(string(reports)) {
		if !frame.MatchString(strings.TrimSuffix(line, "\n")) {
			line = redact.Mark + "\n"
		}
		out = append(out, s.withoutHome(line)...)
	}
	return out
}
