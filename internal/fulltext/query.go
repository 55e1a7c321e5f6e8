package fulltext

import (
	"iter"
	"slices"
	"strings"
)

// maxQueryTerms bounds the work that a pasted paragraph causes. Later words are ignored.
const maxQueryTerms = 32

// Query is a set of phrases that must all be present. Typed text has no operators.
type Query struct{ phrases []phrase }

type phrase struct {
	terms []string
	// open lets the last term be the start of a longer word.
	open bool
}

var quotes = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`)

// Parse reads any text. What stands in quotes, or between spaces, is a phrase. Punctuation
// counts only where there is nothing else.
func Parse(typed string) Query {
	var query Query
	room := maxQueryTerms
	parts := strings.Split(quotes.Replace(typed), `"`)
	for i, part := range parts {
		quoted, chunks := i%2 == 1, []string{part}
		if !quoted {
			chunks = strings.Fields(part)
		}
		for _, chunk := range chunks {
			var next phrase
			for w := range words(chunk) {
				if w.inSequence() && room > 0 {
					room--
					next.terms = append(next.terms, w.term)
					next.open = w.kind == spelled && (!quoted || i == len(parts)-1)
				}
			}
			if next.terms != nil {
				query.phrases = append(query.phrases, next)
			}
		}
	}
	if query.Empty() {
		for w := range words(typed) {
			if len(query.phrases) < maxQueryTerms {
				query.phrases = append(query.phrases, phrase{terms: []string{w.term}})
			}
		}
	}
	return query
}

// Empty reports whether there is nothing to look for.
func (q Query) Empty() bool { return len(q.phrases) == 0 }

// Whole returns the query for whole words only.
func (q Query) Whole() Query {
	whole := Query{slices.Clone(q.phrases)}
	for i := range whole.phrases {
		whole.phrases[i].open = false
	}
	return whole
}

// Match returns the right side of an FTS4 MATCH. A term holds no ASCII but small letters and
// digits, so none needs escaping.
func (q Query) Match() string {
	parts := make([]string, len(q.phrases))
	for i, p := range q.phrases {
		end := `"`
		if p.open {
			end = `*"`
		}
		parts[i] = `"` + strings.Join(p.terms, " ") + end
	}
	return strings.Join(parts, " ")
}

// FoundIn reports whether text has every phrase.
func (q Query) FoundIn(text string) bool {
	found := map[int]bool{}
	for which := range q.occurrences(text) {
		found[which] = true
	}
	return !q.Empty() && len(found) == len(q.phrases)
}

// span is a range of bytes.
type span struct{ start, end int }

// occurrences yields each place where a phrase stands in text, with the phrase's index.
func (q Query) occurrences(text string) iter.Seq2[int, span] {
	return func(yield func(int, span) bool) {
		var sequence []word
		for w := range words(text) {
			latest := []word{w}
			if w.inSequence() {
				sequence = append(sequence[max(0, len(sequence)-maxQueryTerms):], w)
				latest = sequence
			}
			for which, p := range q.phrases {
				if p.ends(latest) && !yield(which, span{latest[len(latest)-len(p.terms)].start, w.end}) {
					return
				}
			}
		}
	}
}

// ends reports whether the phrase is the end of sequence.
func (p phrase) ends(sequence []word) bool {
	if len(sequence) < len(p.terms) {
		return false
	}
	for i, w := range sequence[len(sequence)-len(p.terms):] {
		begun := p.open && i == len(p.terms)-1 && strings.HasPrefix(w.term, p.terms[i])
		if w.term != p.terms[i] && !begun {
			return false
		}
	}
	return true
}
