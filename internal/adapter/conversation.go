package adapter

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/jsonguard"
	"github.com/paperclip-desktop/paperclip-desktop/internal/lines"
)

// MaxLineBytes is the longest line that a program may print.
const MaxLineBytes = 64 << 20

// Exchange writes prompt to a program, which need not read it, and hands each line of its
// output to onLine, whose argument is valid only during the call. It reads to the end
// whatever happens, and returns a Result.Failure if some output was lost.
func Exchange(prompt string, stdin io.WriteCloser, stdout io.Reader, emit func(Event), onLine func([]byte)) (failure string) {
	go func() {
		// A program that closes its input early says why through its output and exit code.
		_, _ = io.WriteString(stdin, prompt)
		_ = stdin.Close()
	}()
	return ReadLines(stdout, emit, onLine)
}

// ReadLines is the reading half of Exchange, for a program that is written to more than once.
func ReadLines(stdout io.Reader, emit func(Event), onLine func([]byte)) (failure string) {
	for reader := lines.NewReader(stdout, MaxLineBytes); ; {
		line, err := reader.Next()
		if err == nil || len(line) > 0 {
			onLine(bytes.TrimSuffix(line, []byte("\r")))
		}
		switch {
		case errors.Is(err, lines.ErrTooLong):
			failure = fmt.Sprintf("The agent printed a line longer than the limit of %d MB.", MaxLineBytes>>20)
			emit(Event{Kind: KindNotice, Text: failure})
		case errors.Is(err, io.EOF):
			return failure
		case err != nil:
			return cmp.Or(failure, fmt.Sprintf("The agent's output could not be read: %v.", err))
		}
	}
}

// Decodable hands onLine only the lines whose JSON is within the limit on values, and says when it leaves one out.
func Decodable(emit func(Event), onLine func([]byte)) func([]byte) {
	return func(line []byte) {
		if err := jsonguard.Bulk.CheckValues(line); err != nil {
			emit(Event{Kind: KindNotice, Text: "A line from the agent was not read, and is only in the raw log. " + err.Error()})
			return
		}
		onLine(line)
	}
}

// Conclude fails a run whose program exited badly, or without closing its conversation,
// unless the run has a reason of its own already.
func Conclude(program string, result Result, exitCode int, stderrTail string) Result {
	switch {
	case result.Failure != "" || (result.Closed && exitCode == 0):
		return result
	case exitCode < 0:
		result.Failure = program + " was ended by a signal."
	case exitCode > 0:
		result.Failure = fmt.Sprintf("%s exited with code %d.", program, exitCode)
	default:
		result.Failure = program + " stopped before it had finished."
	}
	if words := lastLines(stderrTail); words != "" {
		result.Failure += " It said: " + words
	}
	return result
}

func lastLines(text string) string {
	const mostLines, mostRunes = 5, 1000
	lines := strings.Split(strings.TrimSpace(text), "\n")
	runes := []rune(strings.Join(lines[max(len(lines)-mostLines, 0):], "\n"))
	return string(runes[max(len(runes)-mostRunes, 0):])
}
