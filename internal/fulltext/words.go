// Package fulltext cuts text into the terms that the search index holds, and reads typed text
// as a query for them. SQLite's tokenizer only has to split the result at spaces.
//
// Stored terms are not rebuilt by themselves: a change to how text is cut needs a migration
// that fills the index again.
package fulltext

import (
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxTermBytes keeps encoded files and the like from swelling the index.
const maxTermBytes = 64

type kind int

const (
	// spelled is a run of letters and digits.
	spelled kind = iota
	// single is one character that stands for itself: an emoji, or one from a script without spaces.
	single
	// hump is the end of a word from a capital inside it, such as Token in refreshToken.
	hump
	// sign is a punctuation mark.
	sign
)

// word is a term and the bytes of the text that it came from.
type word struct {
	term       string
	kind       kind
	start, end int
}

// inSequence reports whether the word has a place in phrases. The others are only found alone.
func (w word) inSequence() bool { return w.kind == spelled || w.kind == single }

// Terms returns what the index stores for texts.
func Terms(texts ...string) string {
	var sequence, others strings.Builder
	seen := map[string]bool{}
	for _, text := range texts {
		for w := range words(text) {
			switch {
			case w.inSequence():
				sequence.WriteString(w.term)
				sequence.WriteByte(' ')
			case !seen[w.term]:
				seen[w.term] = true
				others.WriteString(w.term)
				others.WriteByte(' ')
			}
		}
	}
	return sequence.String() + others.String()
}

func words(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		var current spelling
		for c := range characters(text) {
			if isSpelled(c.rune) {
				current.add(c)
				continue
			}
			// C++ and C# are not C.
			suffix := (c.rune == '+' || c.rune == '#') && len(current.letters) > 0
			if !current.flush(yield) {
				return
			}
			w := word{kind: single, start: c.start, end: c.end}
			switch {
			case suffix:
				w.term = signTerm(c.rune) + "s"
			case isUnspaced(c.rune), unicode.Is(unicode.So, c.rune):
				w.term = string(c.rune)
			case unicode.IsPunct(c.rune), unicode.IsSymbol(c.rune):
				w.term, w.kind = signTerm(c.rune), sign
			default:
				continue
			}
			if !yield(w) {
				return
			}
		}
		current.flush(yield)
	}
}

// signTerm spells a mark that SQLite would take for a space. No word starts with §.
func signTerm(r rune) string { return "§" + strconv.Itoa(int(r)) }

// spelling gathers the letters of one word.
type spelling struct {
	letters    []byte
	start, end int
	afterLower bool
	humps      []humpStart
}

type humpStart struct{ inLetters, inText int }

func (s *spelling) add(c character) {
	if len(s.letters) == 0 {
		s.start, s.afterLower = c.start, false
	}
	s.end = c.end
	if len(s.letters) >= maxTermBytes {
		return
	}
	if s.afterLower && unicode.IsUpper(c.rune) {
		s.humps = append(s.humps, humpStart{len(s.letters), c.start})
	}
	s.letters, s.afterLower = appendFolded(s.letters, c.rune), unicode.IsLower(c.rune)
}

// flush yields the word and its humps, if there is one, and reports whether to go on.
func (s *spelling) flush(yield func(word) bool) bool {
	term, humps := string(s.letters), s.humps
	s.letters, s.humps = s.letters[:0], s.humps[:0]
	if term != "" && !yield(word{term, spelled, s.start, s.end}) {
		return false
	}
	for _, at := range humps {
		if !yield(word{term[at.inLetters:], hump, at.inText, s.end}) {
			return false
		}
	}
	return true
}

// character is a rune in compatibility form, and the bytes of the text that it came from.
type character struct {
	rune       rune
	start, end int
}

// characters leaves out accents and invisible marks, so that they split no word.
func characters(text string) iter.Seq[character] {
	return func(yield func(character) bool) {
		for start := 0; start < len(text); {
			end := start + 1
			cluster := text[start:end]
			if text[start] >= utf8.RuneSelf || (end < len(text) && text[end] >= utf8.RuneSelf) {
				end = start + max(1, norm.NFKC.NextBoundaryInString(text[start:], true))
				cluster = norm.NFKC.String(text[start:end])
			}
			for _, r := range cluster {
				if !isIgnored(r) && !yield(character{r, start, end}) {
					return
				}
			}
			start = end
		}
	}
}

func isSpelled(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)) && !isUnspaced(r)
}

// isUnspaced includes Korean, whose spaces leave endings attached to their words.
func isUnspaced(r rune) bool {
	const firstThai, longVowel = '\u0e00', 'ー'
	return r >= firstThai && (r == longVowel || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// isIgnored keeps the marks of scripts such as Devanagari, where they are vowels.
func isIgnored(r rune) bool {
	const zeroWidthSpace = '\u200b'
	switch {
	case r < utf8.RuneSelf, r == zeroWidthSpace:
		return false
	case unicode.Is(unicode.Mn, r):
		return unicode.In(r, unicode.Inherited, unicode.Hebrew, unicode.Arabic)
	default:
		return unicode.Is(unicode.Cf, r)
	}
}

// plainLetters are those that Unicode does not take apart into a letter and an accent.
var plainLetters = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'þ': "th", 'ħ': "h"}

// appendFolded appends r without its case or accents.
func appendFolded(term []byte, r rune) []byte {
	if r < utf8.RuneSelf {
		return append(term, byte(unicode.ToLower(r))) //nolint:gosec // It is ASCII.
	}
	for _, part := range norm.NFD.String(string(r)) {
		// Going through the capital joins ς with σ, and ı with i.
		lower := unicode.ToLower(unicode.ToUpper(part))
		if plain, special := plainLetters[lower]; special {
			term = append(term, plain...)
		} else if !isIgnored(part) {
			term = utf8.AppendRune(term, lower)
		}
	}
	return term
}
