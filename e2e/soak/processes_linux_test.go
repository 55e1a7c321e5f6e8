package soak_test

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
)

// process is one that this soak has caused: its command names the soak's folder or its host's.
type process struct {
	pid     int
	command string
}

func (p process) isApp() bool { return strings.Contains(p.command, "/bin/app ") }

func (p process) isAgent() bool {
	program, arguments, _ := strings.Cut(p.command, " ")
	return strings.HasSuffix(program, "/bin/agent") && !strings.HasPrefix(arguments, "linger")
}

// isSupervisor covers those on the host, and the outposts that start them.
func (p process) isSupervisor() bool {
	program, _, _ := strings.Cut(p.command, " ")
	return strings.HasSuffix(program, runnerd.Program)
}

func (p process) gone() bool { return commandOf(p.pid) != p.command }

// commandOf is empty for a process that has exited.
func commandOf(pid int) string {
	arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.ReplaceAll(string(arguments), "\x00", " ")
}

// processes reads them from /proc.
func (s *soak) processes() []process {
	pids, err := proctree.IDs()
	check(s.t, err)
	var found []process
	for _, pid := range pids {
		command := commandOf(pid)
		program, _, _ := strings.Cut(command, " ")
		sandboxed := strings.HasSuffix(program, "/bwrap") && strings.Contains(command, s.root+"/")
		if sandboxed || strings.HasPrefix(program, s.root+"/") || strings.HasPrefix(program, s.host.Home+"/") {
			found = append(found, process{pid, command})
		}
	}
	return found
}

// processesOfRuns leaves out the app.
func (s *soak) processesOfRuns() []process { return slices.DeleteFunc(s.processes(), process.isApp) }

func (s *soak) processesWhere(wanted func(process) bool) []process {
	return slices.DeleteFunc(s.processes(), func(p process) bool { return !wanted(p) })
}

func kill(victims ...process) {
	for _, victim := range victims {
		// The handle pins the process, so that a later holder of its id is spared.
		handle, _ := os.FindProcess(victim.pid)
		if !victim.gone() {
			_ = handle.Kill()
		}
		_ = handle.Release()
	}
}

func (s *soak) awaitEndOf(what string, processes []process) {
	s.t.Helper()
	s.await("the end of "+what, func() (left string) {
		for _, p := range processes {
			if !p.gone() {
				left += fmt.Sprintln(p.pid, p.command)
			}
		}
		return left
	})
}
