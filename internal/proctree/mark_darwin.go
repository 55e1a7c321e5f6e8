package proctree

import (
	"sync"

	"golang.org/x/sys/unix"
)

// sessionMarks maps a session's id to the mark that was last attached to it.
var sessionMarks sync.Map

// Attach gives the mark to the session that a process leads, as far as the calling process is
// concerned. The variable is not enough: macOS hides the environment of restricted programs, and
// its own may be among them.
func (m Mark) Attach(pid int) { sessionMarks.Store(pid, m) }

// HasMark reports whether a process carries one of the marks, or is in a session that does.
func HasMark(pid int, marks ...Mark) bool {
	// To getsid, 0 means the caller.
	if pid <= 0 {
		return false
	}
	if variableOf(pid).among(marks) {
		return true
	}
	session, err := unix.Getsid(pid)
	if err != nil {
		return false
	}
	stored, _ := sessionMarks.Load(session)
	attached, _ := stored.(Mark)
	return attached.among(marks) || variableOf(session).among(marks)
}

func variableOf(pid int) Mark {
	argumentsAndEnviron, _ := unix.SysctlRaw("kern.procargs2", pid)
	return markIn(argumentsAndEnviron)
}
