package proctree

import (
	"strings"

	"golang.org/x/sys/unix"
)

// Attach makes the mark outlast a process's environment, which programs clear, overwrite
// and hide. It is stored as the soft limit on file locks: Linux inherits that limit and
// shows it to everyone, but does not enforce it. Where the limit cannot be set, the
// variable alone remains.
func (m Mark) Attach(pid int) {
	var limit unix.Rlimit
	if unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) == nil {
		limit.Cur = uint64(m)
		_ = unix.Prlimit(pid, unix.RLIMIT_LOCKS, &limit, nil)
	}
}

// HasMark reports whether a process carries one of the marks.
func HasMark(pid int, marks ...Mark) bool {
	_, limits, _ := strings.Cut(string(readProc(pid, "limits")), "Max file locks")
	soft, _, _ := strings.Cut(strings.TrimSpace(limits), " ")
	return parseMark(soft).among(marks) || markIn(readProc(pid, "environ")).among(marks)
}
