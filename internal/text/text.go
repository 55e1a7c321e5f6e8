// Package text checks and shortens what people and agents write.
package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// Required returns value without the space around it, or a fault that names the empty field.
func Required(field, value string) (string, error) {
	value = strings.TrimSpace(value)
	if value == "" {
		return "", fault.New(fault.Invalid, "The %s cannot be empty.", field)
	}
	return value, nil
}

// Clip returns at most limit bytes of value, cut between characters and ended with "…".
func Clip(value string, limit int) string {
	if len(value) <= limit {
		return value
	}
	for limit > 0 && !utf8.RuneStart(value[limit]) {
		limit--
	}
	return value[:limit] + "…"
}

// Sentence ends value with a full stop, unless it has an ending already.
func Sentence(value string) string {
	value = strings.TrimSpace(value)
	if last, _ := utf8.DecodeLastRuneInString(value); value == "" || strings.ContainsRune(".!?…", last) {
		return value
	}
	return value + "."
}

// Count returns a number with its noun, as in "1 company" and "2 companies".
func Count[N int | int64](n N, one, several string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", several)
}

// Line makes a name from outside fit to show: one line of at most limit bytes, with nothing invisible.
func Line(value string, limit int) string {
	var line strings.Builder
	var parted bool
	for _, r := range value {
		if line.Len() > limit {
			break
		}
		if r == ' ' || !unicode.IsPrint(r) {
			parted = line.Len() > 0
			continue
		}
		if parted {
			line.WriteByte(' ')
		}
		line.WriteRune(r)
		parted = false
	}
	return Clip(line.String(), limit)
}
