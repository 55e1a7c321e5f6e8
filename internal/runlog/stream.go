package runlog

import (
	"strings"
	"unicode/utf8"

	"github.com/paperclip-desktop/paperclip-desktop/internal/redact"
)

const (
	maxChunk = 32 << 10
	maxTail  = 8 << 10
)

// stream turns one of a program's outputs into chunks. Its writer's lock guards it.
type stream struct {
	writer   *Writer
	name     string
	redacted *redact.Writer
	// partial is the start of a character whose other bytes have not come yet.
	partial string
	tail    string
}

func newStream(w *Writer, name string) *stream {
	s := &stream{writer: w, name: name}
	s.redacted = w.redactor.Writer(sink(s.accept))
	return s
}

func (s *stream) Write(p []byte) (int, error) {
	s.writer.mu.Lock()
	defer s.writer.mu.Unlock()
	if s.writer.closed {
		return len(p), nil
	}
	return s.redacted.Write(p)
}

func (s *stream) flush() {
	_ = s.redacted.Flush() // A sink never fails.
	s.record(s.partial)
}

func (s *stream) accept(p []byte) {
	text := s.partial + string(p)
	whole := wholeCharacters(text)
	s.partial = strings.Clone(text[whole:])
	s.record(text[:whole])
}

func (s *stream) record(text string) {
	text = validUTF8(text)
	s.tail = lastBytes(s.tail+lastBytes(text, maxTail), maxTail)
	for text != "" {
		chunk := firstBytes(text, maxChunk)
		s.writer.addChunk(s.name, chunk)
		text = text[len(chunk):]
	}
}

// sink is a writer that cannot fail.
type sink func([]byte)

func (accept sink) Write(p []byte) (int, error) {
	accept(p)
	return len(p), nil
}

// wholeCharacters returns the length of text without an unfinished last character.
func wholeCharacters(text string) int {
	for start := len(text) - 1; start >= 0 && start > len(text)-utf8.UTFMax; start-- {
		if utf8.RuneStart(text[start]) {
			if utf8.FullRuneInString(text[start:]) {
				break
			}
			return start
		}
	}
	return len(text)
}

// validUTF8 checks first, which is many times quicker than ToValidUTF8's own look.
func validUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return strings.ToValidUTF8(text, string(utf8.RuneError))
}

// firstBytes returns the whole characters within the first limit bytes of text.
func firstBytes(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:wholeCharacters(text[:limit])]
}

// lastBytes returns the whole characters within the last limit bytes of text.
func lastBytes(text string, limit int) string {
	start := max(0, len(text)-limit)
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:]
}
