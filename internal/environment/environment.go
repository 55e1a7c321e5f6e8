// Package environment says what a place to run programs must do. It knows nothing of
// the programs themselves.
package environment

import (
	"context"
	"io"
	"time"
)

// Environment starts supervised processes.
type Environment interface {
	// Start returns once the program is running. ctx bounds the start only.
	Start(ctx context.Context, spec Spec) (Process, error)
}

// Spec describes a process completely: nothing is inherited from the app.
type Spec struct {
	// Path is the program's absolute path.
	Path string
	Args []string
	Dir  string
	// Env holds NAME=value entries.
	Env []string
	// Files maps absolute paths to contents. Each is written atomically, with mode 0600
	// and any missing parents, before the program starts.
	Files map[string][]byte
	// Pipes are readable by the program on descriptors 3, 4 and so on, each up to EOF.
	Pipes [][]byte
	// Grace is the time between SIGTERM and SIGKILL.
	Grace time.Duration
}

// Process is a program together with all of its descendants.
type Process interface {
	// PID is the id of the program itself.
	PID() int
	Stdin() io.WriteCloser
	// Stdout and Stderr must both be read to their end, which comes once the last
	// descendant is gone.
	Stdout() io.Reader
	Stderr() io.Reader
	// Stop asks for the whole tree to end and returns at once. It is safe to call twice.
	Stop()
	// Wait returns when the program has exited and no descendant is left. An error means
	// that the supervisor was lost, so the program's own exit is unknown.
	Wait() (Exit, error)
}

// Exit is how a program ended.
type Exit struct {
	// Code is -1 if a signal ended it.
	Code int
	// Signal is a name such as SIGTERM, or empty.
	Signal string
}

// CodeUnreachable is the fault code for a place that cannot be reached now, and may be later.
const CodeUnreachable = "environment_unreachable"
