package proctree

import "golang.org/x/sys/unix"

// Attach does nothing on macOS, where only the variable carries a mark.
func (Mark) Attach(int) {}

// HasMark reports whether a process carries one of the marks.
func HasMark(pid int, marks ...Mark) bool {
	argumentsAndEnviron, _ := unix.SysctlRaw("kern.procargs2", pid)
	return markIn(argumentsAndEnviron).among(marks)
}
