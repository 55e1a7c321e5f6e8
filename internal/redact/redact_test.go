package redact_test

import (
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/redact"
)

func TestString(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name       string
		values     []string
		text, want string
	}{
		{"no values", nil, "plain", "plain"},
		{"an empty value", []string{""}, "plain", "plain"},
		{"every occurrence", []string{"sk-1"}, "a sk-1 b sk-1sk-1", "a [redacted] b [redacted][redacted]"},
		{"one value starts another", []string{"sk-1", "sk-123"}, "sk-123.", "[redacted]."},
		{"overlapping values", []string{"abcd", "cdef"}, "-abcdef-", "-[redacted]-"},
		{"a value overlapping itself", []string{"aba"}, "ababa", "[redacted]"},
		{"inside a JSON string", []string{"p\"w<\n"}, `"p\"w<\n" "p\"w\u003c\n"`, `"[redacted]" "[redacted]"`},
		{"among invalid UTF-8", []string{"clé"}, "\xffclé\xfe", "\xff[redacted]\xfe"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			if got := redact.New(test.values...).String(test.text); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestNilRedactorChangesNothing(t *testing.T) {
	t.Parallel()
	var none *redact.Redactor
	var out strings.Builder
	write(t, none.Writer(&out), "text")
	if none.String("text") != "text" || out.String() != "text" {
		t.Errorf("got %q and %q", none.String("text"), out.String())
	}
}

func TestWriterHoldsBackOnlyThePossibleStartOfAValue(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	w := redact.New("sk-secret").Writer(&out)
	for _, step := range []struct{ write, passed string }{
		{"prompt> ", "prompt> "},
		{"key sk-se", "key "},
		{"cret", "[redacted]"},
		{" sk-", " "},
		{"other", "sk-other"},
		{" sk", " "},
	} {
		out.Reset()
		write(t, w, step.write)
		if out.String() != step.passed {
			t.Errorf("writing %q passed on %q, want %q", step.write, out.String(), step.passed)
		}
	}
	if err := w.Flush(); err != nil || out.String() != " sk" {
		t.Errorf("Flush = %v, with the output %q", err, out.String())
	}
}

func TestWriterReportsFailure(t *testing.T) {
	t.Parallel()
	reader, pipe := io.Pipe()
	_ = reader.Close()
	if _, err := redact.New("key").Writer(pipe).Write([]byte("text")); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("Write = %v, want the pipe's error", err)
	}
}

// A three-letter alphabet makes overlaps and near misses common.
func TestAnySplitOfAStreamGivesTheSameSafeText(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	word := func(longest int) string {
		letters := make([]byte, 1+random.IntN(longest))
		for i := range letters {
			letters[i] = "XYZ"[random.IntN(3)]
		}
		return string(letters)
	}
	for range 5000 {
		values, text := []string{word(4), word(6), word(9)}, word(60)
		r := redact.New(values...)
		var out strings.Builder
		w := r.Writer(&out)
		for rest := text; rest != ""; {
			size := min(random.IntN(8), len(rest))
			write(t, w, rest[:size])
			rest = rest[size:]
		}
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}

		if out.String() != r.String(text) {
			t.Fatalf("%q in %q: streamed %q, whole %q", values, text, out.String(), r.String(text))
		}
		if got, want := strings.ReplaceAll(out.String(), redact.Mark, ""), outsideValues(text, values); got != want {
			t.Fatalf("%q in %q: kept %q, want %q", values, text, got, want)
		}
	}
}

// outsideValues returns the bytes of text that belong to no occurrence of a value.
func outsideValues(text string, values []string) string {
	var kept strings.Builder
	hiddenUntil := 0
	for i := range len(text) {
		for _, value := range values {
			if strings.HasPrefix(text[i:], value) {
				hiddenUntil = max(hiddenUntil, i+len(value))
			}
		}
		if i >= hiddenUntil {
			kept.WriteByte(text[i])
		}
	}
	return kept.String()
}

func BenchmarkWriter(b *testing.B) {
	block := []byte(strings.Repeat("an ordinary line of some program's output\n", 800))
	w := redact.New("sk-ant-0123456789abcdef", "run-token-0123456789").Writer(io.Discard)
	b.SetBytes(int64(len(block)))
	for b.Loop() {
		_, _ = w.Write(block)
	}
}

func write(t *testing.T, w io.Writer, text string) {
	t.Helper()
	if n, err := io.WriteString(w, text); n != len(text) || err != nil {
		t.Fatalf("Write(%q) = %d, %v", text, n, err)
	}
}

func TestAValueIsRemovedInTheFormsThatProgramsPrint(t *testing.T) {
	t.Parallel()
	r := redact.New("p@ss \"word\"/12\n", "{\n  first-long-line\n  second-long-line\n}")
	for text, want := range map[string]string{
		`is p@ss "word"/12.`:            "is [redacted].",
		`p@ss \\\"word\\\"/12`:          "[redacted]",
		"?q=p%40ss+%22word%22%2F12%0A":  "?q=[redacted]",
		"cEBzcyAid29yZCIvMTIK":          "[redacted]",
		"2 first-long-line\r\n4 }":      "2 [redacted]\r\n4 }",
		"Ran second-lon… and first… ok": "Ran [redacted]… and first… ok",
	} {
		if got := r.String(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
