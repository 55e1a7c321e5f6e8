// Package sandbox runs programs on this computer with only some of its folders in reach: under
// bubblewrap on Linux, and under Seatbelt on macOS. The network is shared.
package sandbox

import (
	"context"
	"runtime"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
)

// CodeUnavailable is the fault code for a computer on which no sandbox can be made.
const CodeUnavailable = "sandbox_unavailable"

// Host is what every sandbox on this computer has in common.
type Host struct {
	// Outside starts the sandbox itself, and ends whatever is left of it.
	Outside environment.Environment
	// Supervisor is the path of paperclip-runnerd.
	Supervisor string
	// Bubblewrap is the path of bwrap, or empty if there is none. macOS does not use it.
	Bubblewrap string
	Private    Private
}

// Sandbox starts processes that can reach only what it was granted.
type Sandbox struct {
	host Host
	view view
}

var _ environment.Environment = (*Sandbox)(nil)

// New starts nothing. It refuses a writable folder that would lay something private open.
func (h Host) New(grants Grants) (*Sandbox, error) {
	grants.Readable = append([]string{h.Supervisor}, grants.Readable...)
	seen, err := h.Private.viewOf(grants)
	if err != nil {
		return nil, err
	}
	return &Sandbox{host: h, view: seen}, nil
}

// Start implements environment.Environment. Each process has a sandbox of its own.
func (s *Sandbox) Start(ctx context.Context, spec environment.Spec) (environment.Process, error) {
	if runtime.GOOS == "darwin" {
		return s.host.Outside.Start(ctx, underSeatbelt(s.view, spec))
	}
	return s.startInBubblewrap(ctx, spec)
}
