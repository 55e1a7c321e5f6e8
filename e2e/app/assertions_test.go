package app_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

// has compares the values at the given paths, as text. A null is the empty string.
func has(t *testing.T, record gjson.Result, want object) {
	t.Helper()
	for path, value := range want {
		if got := record.Get(path).String(); got != fmt.Sprint(value) {
			t.Fatalf("%s is %q, want %q in %s", path, got, fmt.Sprint(value), record.Raw)
		}
	}
}

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Fatalf("%q is missing from:\n%s", part, text)
	}
}

func lacks(t *testing.T, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Fatalf("%q must not be in:\n%s", part, text)
	}
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(patience):
		t.Fatal("nothing arrived")
		panic("unreachable")
	}
}

// eventually is for what a process does on disk, which no event announces.
func eventually(t *testing.T, what string, pause time.Duration, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(pause) {
		if time.Now().After(deadline) {
			t.Fatal("this never happened:", what)
		}
	}
}
