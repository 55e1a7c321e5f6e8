// Package secret holds credentials in a type that cannot be printed or marshalled.
package secret

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
)

const placeholder = "[secret]"

// Value is a credential. The zero Value is empty.
type Value struct {
	// A closure, because fmt prints unexported fields by reflection without calling Format.
	reveal func() string
}

// New wraps text.
func New(text string) Value {
	return Value{reveal: func() string { return text }}
}

// Reveal returns the credential itself. Call it only where the text leaves for the
// keychain or for the provider.
func (v Value) Reveal() string {
	if v.reveal == nil {
		return ""
	}
	return v.reveal()
}

// Format prints a placeholder for every verb.
func (Value) Format(state fmt.State, _ rune) { _, _ = io.WriteString(state, placeholder) }

// LogValue logs a placeholder.
func (Value) LogValue() slog.Value { return slog.StringValue(placeholder) }

// MarshalText always fails, which also stops encoding/json.
func (Value) MarshalText() ([]byte, error) {
	return nil, errors.New("a secret cannot be marshalled")
}
