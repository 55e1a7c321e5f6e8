package proctree

import (
	"fmt"

	"golang.org/x/sys/unix"
)

const stateZombie = 5 // SZOMB in sys/proc.h

func list() ([]Process, error) {
	entries, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	table := make([]Process, len(entries))
	for i := range entries {
		table[i] = fromKernel(&entries[i])
	}
	return table, nil
}

// Find returns the process with the given id, if there is one.
func Find(pid int) (Process, bool) {
	entry, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(entry.Proc.P_pid) != pid {
		return Process{}, false
	}
	return fromKernel(entry), true
}

func fromKernel(entry *unix.KinfoProc) Process {
	process := Process{
		PID:     int(entry.Proc.P_pid),
		Parent:  int(entry.Eproc.Ppid),
		Zombie:  entry.Proc.P_stat == stateZombie,
		started: uint64(entry.Proc.P_starttime.Nano()),
	}
	// To getsid, 0 means the caller, not the kernel's own process.
	if process.PID != 0 {
		process.Session, _ = unix.Getsid(process.PID)
	}
	return process
}
