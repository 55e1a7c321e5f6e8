package jsonguard

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// Twins refuses a valid document in which one of target's records has a member twice. A schema checks only one of
// the two, while decoding ignores case and merges them. A free-form object, such as an agent's variables, is no record.
func Twins(document []byte, target any) error {
	t := reflect.TypeOf(target)
	if !holdsRecords(t) {
		return nil
	}
	return findTwins(json.NewDecoder(bytes.NewReader(document)), t)
}

// Unread decodes any value to nothing.
type Unread struct{}

// UnmarshalJSON implements json.Unmarshaler.
func (*Unread) UnmarshalJSON([]byte) error { return nil }

// findTwins reads the next value, which is meant for t.
func findTwins(tokens *json.Decoder, t reflect.Type) error {
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if !holdsRecords(t) {
		return tokens.Decode(new(Unread))
	}
	opening, err := tokens.Token()
	if _, opens := opening.(json.Delim); !opens {
		return err
	}
	seen := map[string]bool{}
	for err == nil && tokens.More() {
		var name string
		if opening == json.Delim('{') {
			token, _ := tokens.Token() // The document is valid.
			name, _ = token.(string)
		}
		if t.Kind() != reflect.Struct {
			err = findTwins(tokens, t.Elem())
			continue
		}
		if name = Fold(name); seen[name] {
			return fmt.Errorf("%q is given twice", text.Clip(name, 100))
		}
		seen[name] = true
		err = findTwins(tokens, memberType(t, name))
	}
	if err == nil {
		_, err = tokens.Token()
	}
	return err
}

func holdsRecords(t reflect.Type) bool {
	switch {
	case t == nil || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return false
	case t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map:
		return holdsRecords(t.Elem())
	default:
		return t.Kind() == reflect.Struct
	}
}

// memberType returns nil for a member that the record does not have.
func memberType(record reflect.Type, folded string) reflect.Type {
	for _, field := range reflect.VisibleFields(record) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && Fold(name) == folded {
			return field.Type
		}
	}
	return nil
}

// Fold makes names equal as decoding does.
func Fold(name string) string { return strings.ToLower(strings.ToUpper(name)) }
