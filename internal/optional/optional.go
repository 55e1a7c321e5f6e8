// Package optional helps with values that may be absent or null.
package optional

import "encoding/json"

// Field is a member of a change request that tells "leave it" from "set it to null".
type Field[T any] struct {
	Set bool
	// Value is nil for null.
	Value *T
}

// To returns a Field that sets value.
func To[T any](value *T) Field[T] { return Field[T]{Set: true, Value: value} }

// UnmarshalJSON is only called for a member that is present.
func (f *Field[T]) UnmarshalJSON(data []byte) error {
	f.Set = true
	return json.Unmarshal(data, &f.Value)
}

// MarshalJSON writes the value. Tag the member omitzero to leave out an unset one.
func (f Field[T]) MarshalJSON() ([]byte, error) { return json.Marshal(f.Value) }

// Apply overwrites target if the field is set.
func (f Field[T]) Apply(target **T) {
	if f.Set {
		*target = f.Value
	}
}

// Apply overwrites target if change is not nil.
func Apply[T any](target, change *T) {
	if change != nil {
		*target = *change
	}
}

// Of returns a pointer to value, or nil for the zero value.
func Of[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// Value returns what pointer points to, or the zero value.
func Value[T any](pointer *T) T {
	var value T
	Apply(&value, pointer)
	return value
}

// Is reports whether pointer points to value.
func Is[T comparable](pointer *T, value T) bool { return pointer != nil && *pointer == value }

// NewlySet reports whether a reference now points to something that it did not before.
func NewlySet[T comparable](before, after *T) bool { return after != nil && !Is(before, *after) }
