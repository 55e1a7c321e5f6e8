package keychaintest

import "syscall"

// endWithParent asks for nothing, as macOS has no parent-death signal.
func endWithParent() *syscall.SysProcAttr { return nil }
