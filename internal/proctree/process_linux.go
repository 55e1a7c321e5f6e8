package proctree

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Positions in /proc/PID/stat, counted from the field after the command's name.
const (
	statState   = 0
	statParent  = 1
	statSession = 3
	statThreads = 17
	statStarted = 19
)

// IDs returns the id of every process, highest first.
func IDs() ([]int, error) {
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	var pids []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	slices.Sort(pids)
	slices.Reverse(pids)
	return pids, nil
}

func list() ([]Process, error) {
	pids, err := IDs()
	if err != nil {
		return nil, err
	}
	table := make([]Process, 0, len(pids))
	for _, pid := range pids {
		if process, ok := Find(pid); ok {
			table = append(table, process)
		}
	}
	return table, nil
}

// Find returns the process with the given id, if there is one.
func Find(pid int) (Process, bool) {
	stat := readProc(pid, "stat")
	// The name may itself hold spaces and parentheses.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= statStarted {
		return Process{}, false
	}
	// A process whose first thread has ended shows as Z while its other threads run on.
	process := Process{PID: pid, Zombie: fields[statState] == "Z" && fields[statThreads] == "1"}
	process.Parent, _ = strconv.Atoi(fields[statParent])
	process.Session, _ = strconv.Atoi(fields[statSession])
	process.started, _ = strconv.ParseUint(fields[statStarted], 10, 64)
	return process, true
}

// readProc returns nothing for a process that is gone or closed to this user.
func readProc(pid int, name string) []byte {
	content, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + name)
	return content
}
