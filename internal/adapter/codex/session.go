package codex

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
)

// A resumed thread keeps the developer instructions that it began with, whatever it is given.
// So a session's id also names the edition of the instructions that the thread has seen, and
// a newer edition goes in front of the prompt.
const (
	newInstructionsTag = "<new_instructions>"
	replaceableNote    = "\n\nWhen a user message begins with " + newInstructionsTag + ", what that tag encloses replaces the instructions above."
)

func edition(instructions string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(instructions)))
}

// session is what a session's id carries from one run to the next.
type session struct {
	thread  string
	edition string
	// metered is the thread's usage so far, since Codex reports only running totals.
	metered totals
}

const meteredFormat = "%d-%d-%d-%d"

func parseSession(id string) session {
	var s session
	var metered string
	s.thread, id, _ = strings.Cut(id, ".")
	s.edition, metered, _ = strings.Cut(id, ".")
	// A thread that was never metered has no totals.
	_, _ = fmt.Sscanf(metered, meteredFormat, &s.metered.Input, &s.metered.CacheRead, &s.metered.CacheWrite, &s.metered.Output)
	return s
}

func (s session) String() string {
	id := s.thread + "." + s.edition
	if s.metered != (totals{}) {
		id += "." + fmt.Sprintf(meteredFormat, s.metered.Input, s.metered.CacheRead, s.metered.CacheWrite, s.metered.Output)
	}
	return id
}

// prompt repeats the instructions unless the thread has them. briefed says that a new one will.
func prompt(request adapter.Request, briefed bool) string {
	known := parseSession(request.SessionID)
	if known.edition == edition(request.Instructions) || known.thread == "" && briefed {
		return request.Prompt
	}
	return newInstructionsTag + "\n" + request.Instructions + "\n</new_instructions>\n\n" + request.Prompt
}
