package work

import (
	"strings"
	"unicode"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
)

const (
	maxKeyBytes = 8192
	hintLength  = 4
)

// PastedKey is a key as it arrives in a request.
type PastedKey struct{ secret.Value }

// UnmarshalText drops the space, line breaks and invisible marks that copying adds around a key.
func (k *PastedKey) UnmarshalText(pasted []byte) error {
	k.Value = secret.New(strings.TrimFunc(string(pasted), func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }))
	return nil
}

func (k PastedKey) validate() error {
	key := k.Reveal()
	if key == "" {
		return fault.New(fault.Invalid, "Paste an API key.")
	}
	if len(key) > maxKeyBytes || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fault.New(fault.Refused, "That does not look like an API key. A key is one line of letters, digits and signs, with no spaces.")
	}
	return nil
}

// hint is empty for a key so short that its end would give most of it away.
func (k PastedKey) hint() *string {
	key := k.Reveal()
	if len(key) < 3*hintLength {
		return nil
	}
	return new(key[len(key)-hintLength:])
}
