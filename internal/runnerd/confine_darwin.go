package runnerd

// CanConfine reports false: macOS has no abstract sockets to close.
func CanConfine() bool { return false }

// Confine does nothing.
func Confine() error { return nil }
