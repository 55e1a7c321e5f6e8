package runnerd

import (
	"fmt"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// firstScopingABI is the version of Landlock, from Linux 6.12, that can close abstract sockets.
const firstScopingABI = 6

// CanConfine reports whether Confine has any effect on this kernel.
func CanConfine() bool {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	return errno == 0 && abi >= firstScopingABI
}

// Confine cuts the calling process off from the abstract sockets of all but its own descendants.
// That binds one thread only, so the program starts again from that thread, with no arguments.
// Confine returns nil, having done nothing, where the kernel cannot do this.
func Confine() error {
	if !CanConfine() {
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	runtime.LockOSThread()
	scope := unix.LandlockRulesetAttr{Scoped: unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&scope)), unsafe.Sizeof(scope), 0) //nolint:gosec // The call has no wrapper.
	if errno == 0 {
		// It needs no_new_privs, which bubblewrap has set.
		_, _, errno = unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0)
	}
	if errno != 0 {
		return fmt.Errorf("close abstract sockets: %w", errno)
	}
	return unix.Exec(self, []string{self}, os.Environ())
}
