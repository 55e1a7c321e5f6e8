package fulltext

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// An excerpt starts a little before its first match, so that the match shows on a narrow screen.
const (
	leadBytes    = 36
	excerptBytes = 240
)

// Highlight is a match in a text, counted in UTF-16 units as JavaScript does.
type Highlight struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Highlights returns the matches in text, in order and without overlaps.
func (q Query) Highlights(text string) []Highlight {
	var spans []span
	for _, found := range q.occurrences(text) {
		spans = append(spans, found)
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	units := func(end int) int { return len(utf16.Encode([]rune(text[:end]))) }
	highlights := []Highlight{}
	for _, found := range spans {
		next := Highlight{units(found.start), units(found.end)}
		if last := len(highlights) - 1; last >= 0 && next.Start <= highlights[last].End {
			highlights[last].End = max(highlights[last].End, next.End)
		} else {
			highlights = append(highlights, next)
		}
	}
	return highlights
}

// Excerpt returns one line from around the first match in text, or else from its start.
func (q Query) Excerpt(text string) string {
	var first span
	for _, first = range q.occurrences(text) {
		break
	}
	start := runeStart(text, max(0, first.start-leadBytes))
	end := runeStart(text, max(first.end, start+excerptBytes))
	end = min(end, runeStart(text, start+2*excerptBytes))
	var before, after string
	if start > 0 {
		before = "…"
		start += max(0, strings.IndexFunc(text[start:first.start], unicode.IsSpace))
	}
	if end < len(text) {
		after = "…"
	}
	plain := oneLine(markup.ReplaceAllString(text[start:end], ""))
	if len(q.Highlights(plain)) == 0 {
		plain = oneLine(text[start:end])
	}
	return before + plain + after
}

// markup is the Markdown that would clutter a line: bold, code, headings and the rules of tables.
var markup = regexp.MustCompile("(?m)\\*\\*|`+|^#+ |^[|: -]+$|^\\||\\|$")

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// runeStart returns the first index from at on where text can be cut.
func runeStart(text string, at int) int {
	for at < len(text) && at > 0 && !utf8.RuneStart(text[at]) {
		at++
	}
	return min(at, len(text))
}
