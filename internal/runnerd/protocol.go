// Package runnerd is the supervisor that every run starts under, and the app's end of the
// link to it. The supervisor starts one program, adopts all its descendants, and ends them
// when the program exits, when it is told to, or when the link closes.
//
// The link is any ordered byte stream. Each end first writes one line with its protocol
// version. The rest is a yamux session in which the app opens four streams: control,
// stdin, stdout and stderr. Control carries gob values, which keep arguments that are not
// UTF-8 intact:
//
//	app         environment.Spec, then any number of stop
//	supervisor  started, then environment.Exit
//
// The exit follows the end of the last descendant and the last byte of output. The app
// then closes the link, and only then does the supervisor leave, so nothing is in flight.
package runnerd

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/hashicorp/yamux"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// Program is the file name of the supervisor.
const Program = "paperclip-runnerd"

// ConfineFlag has the supervisor call Confine first. It is given inside a sandbox.
const ConfineFlag = "--confine"

// ShortGrace caps the time between SIGTERM and SIGKILL when no one waits for a run's result.
const ShortGrace = time.Second

const (
	protocolVersion = "1"
	maxGreeting     = 64
)

type started struct {
	PID int
	// Refusal says why the program could not start, for people.
	Refusal string
}

// stop asks for the tree to end. Of several, the earliest deadline holds.
type stop struct {
	Grace time.Duration
}

type streams struct {
	control, stdin, stdout, stderr *yamux.Stream
}

// connect obtains the streams in the order that both ends know.
func connect(next func() (*yamux.Stream, error)) (streams, error) {
	var s streams
	for _, stream := range []**yamux.Stream{&s.control, &s.stdin, &s.stdout, &s.stderr} {
		var err error
		if *stream, err = next(); err != nil {
			return streams{}, fmt.Errorf("open a stream: %w", err)
		}
	}
	return s, nil
}

// sessionConfig turns every timer off: a computer may sleep, and a process may be
// suspended, for any length of time. A lost peer shows as a closed link.
func sessionConfig() *yamux.Config {
	config := yamux.DefaultConfig()
	config.EnableKeepAlive = false
	config.ConnectionWriteTimeout = math.MaxInt64
	config.StreamOpenTimeout = 0
	config.StreamCloseTimeout = 0
	config.LogOutput = io.Discard
	return config
}

func greet(link io.ReadWriter) error {
	// A peer that has already left may still have said why, so its line is read first.
	_, writeErr := io.WriteString(link, Program+" "+protocolVersion+"\n")
	line, err := readLine(link)
	if err != nil {
		return fmt.Errorf("read the greeting: %w", err)
	}
	version, ok := strings.CutPrefix(line, Program+" ")
	if !ok {
		return fmt.Errorf("unexpected greeting %q", line)
	}
	if version != protocolVersion {
		return fault.New(fault.Unavailable,
			"The app and %s come from different releases (protocols %s and %s). Restart the app, and reinstall it if this remains.",
			Program, protocolVersion, version)
	}
	return writeErr
}

// readLine takes a byte at a time, because what follows the line belongs to the session.
func readLine(r io.Reader) (string, error) {
	line := make([]byte, maxGreeting)
	for i := range line {
		if _, err := io.ReadFull(r, line[i:i+1]); err != nil {
			return "", err
		}
		if line[i] == '\n' {
			return string(line[:i]), nil
		}
	}
	return string(line), nil
}

// Link joins the two directions of a link, such as a process's stdout and stdin.
type Link struct {
	io.ReadCloser
	io.WriteCloser
}

// Close closes both directions.
func (l Link) Close() error { return errors.Join(l.WriteCloser.Close(), l.ReadCloser.Close()) }
