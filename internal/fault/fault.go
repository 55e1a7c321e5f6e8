// Package fault defines the one error type whose message is meant for people.
// Any other error is logged and shown as an internal one.
package fault

import (
	"errors"
	"fmt"
	"maps"
	"syscall"
)

// Kind says whose move it is, and decides the HTTP status.
type Kind int

// The kinds of fault.
const (
	Internal        Kind = iota
	Invalid              // malformed input
	Unauthenticated      // a wrong or ended token
	Forbidden            // a known caller who may not do this
	NotFound             // no such record, as far as the caller may know
	Conflict             // the record's present state forbids it
	Refused              // well-formed input that a rule turns down
	TooLarge             // past a stated limit
	Unavailable          // something outside the app is not ready
)

// Error is a refusal with a message that says what happened and what to do next.
// It never carries a secret.
type Error struct {
	Kind    Kind
	Message string
	// Code is a stable name for programs to test, or empty.
	Code    string
	Details map[string]any
}

// New returns a fault with a formatted message.
func New(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

// WithCode returns a copy that has the given code.
func (e *Error) WithCode(code string) *Error {
	coded := *e
	coded.Code = code
	return &coded
}

// With returns a copy that has one more detail.
func (e *Error) With(key string, value any) *Error {
	detailed := *e
	detailed.Details = map[string]any{key: value}
	maps.Copy(detailed.Details, e.Details)
	return &detailed
}

// KindOf returns the kind of the fault in err's chain, or Internal if there is none.
func KindOf(err error) Kind {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Kind
	}
	return Internal
}

// CodeOf returns the code of the fault in err's chain, or "" if there is none.
func CodeOf(err error) string {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Code
	}
	return ""
}

// Cause drops the name of a system call and its path from an error, for a message that names the file itself.
func Cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}
