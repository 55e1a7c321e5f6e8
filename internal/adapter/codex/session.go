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

func sessionID(thread, instructions string) string { return thread + "." + edition(instructions) }

func splitSession(id string) (thread, seenEdition string) {
	thread, seenEdition, _ = strings.Cut(id, ".")
	return thread, seenEdition
}

func prompt(request adapter.Request) string {
	if thread, seen := splitSession(request.SessionID); thread == "" || seen == edition(request.Instructions) {
		return request.Prompt
	}
	return newInstructionsTag + "\n" + request.Instructions + "\n</new_instructions>\n\n" + request.Prompt
}
