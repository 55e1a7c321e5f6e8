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

// MarkOf returns the mark that a process carries.
func MarkOf(pid int) Mark {
	_, limits, _ := strings.Cut(string(readProc(pid, "limits")), "Max file locks")
	soft, _, _ := strings.Cut(strings.TrimSpace(limits), " ")
	if mark := parseMark(soft); mark >= 1<<62 {
		return mark
	}
	return markIn(readProc(pid, "environ"))
}
