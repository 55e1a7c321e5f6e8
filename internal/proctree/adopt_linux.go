package proctree

import (
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// claimPeriod is how long a C library has to collect a child that it holds no pidfd for.
const claimPeriod = time.Second

// Adopt makes the calling process the parent of its orphaned descendants, and returns
// the tree of all its descendants. The caller has to wait for every child.
func Adopt() (*Tree, error) {
	self := os.Getpid()
	return New(func(p Process) bool { return p.Parent == self }), becomeSubreaper()
}

// ReapOrphans makes the calling process the parent of its orphaned descendants for the
// rest of its life, and collects them as they exit. It signals none of them, and leaves
// alone the children that os/exec waits for. It is safe to call twice.
func ReapOrphans() error { return startReaper() }

var startReaper = sync.OnceValue(func() error {
	if err := becomeSubreaper(); err != nil {
		return err
	}
	exits := make(chan os.Signal, 1)
	signal.Notify(exits, unix.SIGCHLD)
	go func() {
		for range exits {
			zombies := unclaimedZombies()
			time.Sleep(claimPeriod)
			for _, zombie := range zombies {
				zombie.Reap()
			}
		}
	}()
	return nil
})

func becomeSubreaper() error {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("become a subreaper: %w", err)
	}
	return nil
}

// unclaimedZombies returns the exited children that no os.Process stands for.
func unclaimedZombies() []Process {
	var info unix.Siginfo
	err := unix.Waitid(unix.P_ALL, 0, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil)
	if err != nil || info.Signo == 0 {
		return nil
	}
	self, err := os.FindProcess(os.Getpid())
	if err != nil {
		return nil
	}
	defer func() { _ = self.Release() }()

	table, _ := list()
	claimed := pidfdTargets()
	if !claimed[self.Pid] {
		// This kernel gives os.Process no pidfd, so no child can be shown to be unclaimed.
		return nil
	}
	var zombies []Process
	for _, process := range table {
		if process.Parent == self.Pid && process.Zombie && !claimed[process.PID] {
			zombies = append(zombies, process)
		}
	}
	return zombies
}

// pidfdTargets returns the processes that this one holds a pidfd for, as an os.Process
// does from its start until it is waited for.
func pidfdTargets() map[int]bool {
	targets := map[int]bool{}
	descriptors, _ := os.ReadDir("/proc/self/fdinfo")
	for _, descriptor := range descriptors {
		_, rest, _ := strings.Cut(string(readProc(os.Getpid(), "fdinfo/"+descriptor.Name())), "\nPid:\t")
		target, _, _ := strings.Cut(rest, "\n")
		if pid, err := strconv.Atoi(target); err == nil {
			targets[pid] = true
		}
	}
	return targets
}
