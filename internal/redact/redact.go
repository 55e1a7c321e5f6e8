// Package redact removes known secret values from text, whole or streamed.
package redact

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/url"
	"slices"
	"strings"
)

// Mark stands where a value was.
const Mark = "[redacted]"

// shortestPart keeps a scrap of a value, such as a line with one brace, from being struck out everywhere.
const shortestPart = 8

// Redactor replaces a fixed set of values. It is safe for concurrent use,
// and a nil Redactor replaces nothing.
type Redactor struct {
	values [][]byte
}

// New returns a Redactor for the values, and for the forms in which programs tend to print them:
// without the space around them, line by line, inside JSON strings, in a URL and in base64. Empty
// values are ignored.
func New(values ...string) *Redactor {
	var forms []string
	for _, value := range values {
		for _, part := range partsOf(value) {
			quoted := escapeJSON(part, false)
			forms = append(forms, part, quoted, escapeJSON(part, true), escapeJSON(quoted, false))
		}
		if len(value) >= shortestPart {
			forms = append(forms, url.QueryEscape(value), base64.RawStdEncoding.EncodeToString([]byte(value))[:len(value)/3*4])
		}
	}
	slices.Sort(forms)
	r := &Redactor{}
	for _, form := range slices.Compact(forms) {
		r.values = append(r.values, []byte(form))
	}
	return r
}

func partsOf(value string) []string {
	parts := []string{value, strings.TrimSpace(value)}
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= shortestPart {
			parts = append(parts, line)
		}
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// String returns text with Mark for each value, and for the start of one that was cut short with
// "…", as titles and summaries are. Values that overlap share one Mark.
func (r *Redactor) String(text string) string {
	// The rest makes three copies of a text, which can be a line of 64 MB.
	if r == nil || !strings.Contains(text, "…") && !slices.ContainsFunc(r.values, func(value []byte) bool { return strings.Contains(text, string(value)) }) {
		return text
	}
	redacted, _ := r.replace([]byte(text), 0, len(text))
	var whole strings.Builder
	whole.Grow(len(redacted))
	for piece := range bytes.SplitAfterSeq(redacted, ellipsis) {
		if before, cut := bytes.CutSuffix(piece, ellipsis); cut {
			if start := r.undecided(before); len(before)-start >= shortestPart {
				piece = slices.Concat(before[:start], []byte(Mark), ellipsis)
			}
		}
		whole.Write(piece)
	}
	return whole.String()
}

var ellipsis = []byte("…")

// Writer returns a writer that passes its input to out with Mark for each value, wherever the writes divide it.
func (r *Redactor) Writer(out io.Writer) *Writer {
	return &Writer{redactor: r, out: out}
}

// Writer redacts a stream. It holds back only an ending that could be the start of a
// value; everything else is passed on before Write returns. It is not safe for concurrent use.
type Writer struct {
	redactor *Redactor
	out      io.Writer
	held     []byte
	// hidden is how many bytes at the start of held belong to a Mark already written.
	hidden int
}

func (w *Writer) Write(p []byte) (int, error) {
	w.held = append(w.held, p...)
	if err := w.release(w.redactor.undecided(w.held)); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Flush writes what was held back. Call it only when the stream has ended.
func (w *Writer) Flush() error { return w.release(len(w.held)) }

func (w *Writer) release(end int) error {
	redacted, done := w.redactor.replace(w.held, w.hidden, end)
	w.held, w.hidden = append(w.held[:0], w.held[end:]...), done-end
	if len(redacted) == 0 {
		return nil
	}
	_, err := w.out.Write(redacted)
	return err
}

// replace redacts text[from:end], where a Mark already stands for text[:from]. It also
// returns how far it got, which is past end when a value straddles that point.
func (r *Redactor) replace(text []byte, from, end int) (redacted []byte, done int) {
	done = from
	for _, found := range r.find(text) {
		if found.start >= end {
			break
		}
		if found.start >= done {
			redacted = append(append(redacted, text[done:found.start]...), Mark...)
		}
		done = max(done, found.end)
	}
	if done < end {
		return append(redacted, text[done:end]...), end
	}
	return redacted, done
}

type span struct{ start, end int }

// find returns every occurrence of every value, overlapping ones too, by start.
func (r *Redactor) find(text []byte) []span {
	if r == nil {
		return nil
	}
	var spans []span
	for _, value := range r.values {
		for start := 0; ; start++ {
			skipped := bytes.Index(text[start:], value)
			if skipped < 0 {
				break
			}
			start += skipped
			spans = append(spans, span{start, start + len(value)})
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return spans
}

// undecided returns where the longest ending of text that is an unfinished value starts.
func (r *Redactor) undecided(text []byte) int {
	first := len(text)
	if r == nil {
		return first
	}
	for _, value := range r.values {
		for start := max(0, len(text)-len(value)+1); start < first; start++ {
			if bytes.HasPrefix(value, text[start:]) {
				first = start
			}
		}
	}
	return first
}

func escapeJSON(value string, escapeHTML bool) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(escapeHTML)
	if err := encoder.Encode(value); err != nil {
		return value
	}
	return strings.TrimSuffix(strings.TrimPrefix(quoted.String(), `"`), "\"\n")
}
