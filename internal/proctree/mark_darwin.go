package proctree

import "golang.org/x/sys/unix"

// Attach does nothing on macOS, where only the variable carries a mark.
func (Mark) Attach(int) {}

// MarkOf returns the mark that a process carries.
func MarkOf(pid int) Mark {
	argumentsAndEnviron, _ := unix.SysctlRaw("kern.procargs2", pid)
	return markIn(argumentsAndEnviron)
}
