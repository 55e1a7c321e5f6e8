package proctree

import "os"

// Adopt returns the tree of the calling process's descendants. macOS hands orphans to
// launchd, so they are known by the caller's session, which holds their process groups,
// or by its mark. One that has left the first and drops or hides the second is missed.
func Adopt() (*Tree, error) {
	self, mark := os.Getpid(), parseMark(os.Getenv(markVariable))
	return New(func(p Process) bool {
		return p.Parent == self || p.Session == self || HasMark(p.PID, mark)
	}), nil
}

// ReapOrphans does nothing on macOS, where launchd reaps them.
func ReapOrphans() error { return nil }
