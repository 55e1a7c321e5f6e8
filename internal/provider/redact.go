package provider

import (
	"bytes"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
)

const (
	keyPlaceholder = "[redacted]"
	// Local model servers take a word such as "none" for a key. It is no secret, and
	// replacing it would garble their replies.
	shortestRealKey = 8
)

// Redact returns text without key, which providers quote in their errors.
func Redact(text string, key secret.Value) string {
	if len(key.Reveal()) < shortestRealKey {
		return text
	}
	return strings.ReplaceAll(text, key.Reveal(), keyPlaceholder)
}

// Redactor removes a key from a stream, wherever the stream's pieces divide it.
type Redactor struct {
	key  secret.Value
	held []byte
}

// NewRedactor returns a Redactor for one stream.
func NewRedactor(key secret.Value) *Redactor { return &Redactor{key: key} }

// Next returns what can be passed on now. It holds back only an ending that could be the
// start of the key, so a piece that ends a line is never delayed.
func (r *Redactor) Next(piece []byte) []byte {
	key := []byte(r.key.Reveal())
	if len(key) < shortestRealKey {
		return piece
	}
	if len(r.held) > 0 {
		piece = append(r.held, piece...)
	}
	if bytes.Contains(piece, key) {
		piece = bytes.ReplaceAll(piece, key, []byte(keyPlaceholder))
	}
	safe := max(len(piece)-len(key)+1, 0)
	for !bytes.HasPrefix(key, piece[safe:]) {
		safe++
	}
	r.held = bytes.Clone(piece[safe:])
	return piece[:safe]
}

// Rest returns what was held back when the stream ended.
func (r *Redactor) Rest() []byte { return r.held }
