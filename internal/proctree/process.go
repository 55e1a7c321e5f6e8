// Package proctree finds the processes that descend from a program, wherever they have
// moved, and ends them.
package proctree

import (
	"errors"
	"os"
	"syscall"
)

// Process is one entry of the system's process table at the moment it was read.
type Process struct {
	PID     int
	Parent  int
	Session int
	// Zombie is true once the process has exited and only waits to be reaped.
	Zombie bool
	// started tells the process from a later one with the same id.
	started uint64
}

type identity struct {
	pid     int
	started uint64
}

func (p Process) identity() identity { return identity{p.PID, p.started} }

// Reap collects p if it is an exited child of this process. Nothing else may be waiting
// for it.
func (p Process) Reap() {
	if now, ok := Find(p.PID); ok && now.started == p.started && now.Parent == os.Getpid() {
		_, _ = syscall.Wait4(p.PID, nil, syscall.WNOHANG, nil)
	}
}

// signal reaches p and never a later holder of its id. A process that is gone is no error.
func (p Process) signal(sig syscall.Signal) error {
	// The handle is taken before the comparison because, on Linux, it pins the process.
	handle, err := os.FindProcess(p.PID)
	if err != nil {
		return err
	}
	defer func() { _ = handle.Release() }()
	if now, ok := Find(p.PID); !ok || now.started != p.started {
		return nil
	}
	if err := handle.Signal(sig); !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	return nil
}
