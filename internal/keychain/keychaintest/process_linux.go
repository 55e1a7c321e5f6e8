package keychaintest

import "syscall"

// endWithParent keeps a test binary that panics or times out from leaving daemons behind.
func endWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
