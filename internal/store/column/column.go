// Package column holds the types that have one form in SQLite and another in JSON.
package column

import (
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// Time is stored as Unix milliseconds, which sort correctly, and shown as ISO 8601 in UTC.
type Time int64

// At converts a time.Time.
func At(moment time.Time) Time { return Time(moment.UnixMilli()) }

// Time converts back, in UTC.
func (t Time) Time() time.Time { return time.UnixMilli(int64(t)).UTC() }

// Add returns a later time.
func (t Time) Add(duration time.Duration) Time { return t + Time(duration.Milliseconds()) }

// MarshalText always writes three digits of milliseconds.
func (t Time) MarshalText() ([]byte, error) {
	// Go writes RFC 3339 several times faster than any other layout, and a list has thousands of times.
	moment := t.Time()
	text := moment.AppendFormat(make([]byte, 0, len("2006-01-02T15:04:05.000Z")), time.RFC3339)
	ms := moment.Nanosecond() / int(time.Millisecond)
	return append(text[:len(text)-1], '.', byte('0'+ms/100), byte('0'+ms/10%10), byte('0'+ms%10), 'Z'), nil
}

// UnmarshalText reads an RFC 3339 time or a bare date.
func (t *Time) UnmarshalText(text []byte) error {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if moment, err := time.Parse(layout, string(text)); err == nil {
			*t = At(moment)
			return nil
		}
	}
	return errors.New("expected a time such as 2026-01-31T09:00:00Z")
}

// Bound is a Time in a query string, where an integer type would be read as a number.
type Bound struct{ At Time }

// UnmarshalText reads what Time does.
func (b *Bound) UnmarshalText(text []byte) error { return b.At.UnmarshalText(text) }

// Object is a JSON object with open contents. A nil Object is NULL.
type Object map[string]any

// ObjectOf returns the JSON form of a struct or map.
func ObjectOf(value any) (Object, error) {
	var object Object
	err := convert(value, &object)
	return object, err
}

// Decode fills target as if from the object's JSON text.
func (o Object) Decode(target any) error { return convert(o, target) }

// Strings returns the values that are text, at any depth and in no order.
func (o Object) Strings() []string { return appendStrings(nil, map[string]any(o)) }

func appendStrings(found []string, value any) []string {
	switch value := value.(type) {
	case string:
		found = append(found, value)
	case []any:
		for _, item := range value {
			found = appendStrings(found, item)
		}
	case map[string]any:
		for _, member := range value {
			found = appendStrings(found, member)
		}
	}
	return found
}

func convert(from, to any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, to)
}

// Value implements driver.Valuer.
func (o Object) Value() (driver.Value, error) {
	if o == nil {
		return nil, nil
	}
	text, err := json.Marshal(o)
	return string(text), err
}

// Scan implements sql.Scanner.
func (o *Object) Scan(stored any) error {
	*o = nil
	switch text := stored.(type) {
	case nil:
		return nil
	case string:
		return json.Unmarshal([]byte(text), o)
	default:
		return fmt.Errorf("expected JSON text, found %T", stored)
	}
}
