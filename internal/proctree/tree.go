package proctree

import (
	"fmt"
	"os"
	"syscall"
	"time"
)

const (
	firstPause = 2 * time.Millisecond
	lastPause  = 100 * time.Millisecond
	// killRounds bounds the wait for a process that the kernel holds in a system call.
	killRounds = 35
)

// Tree is a set of root processes with all their descendants, never the calling process.
// A process once seen in it stays in it after losing its parent. It is for one goroutine.
type Tree struct {
	isRoot func(Process) bool
	seen   map[identity]Process
	warned map[identity]bool
}

// New returns the tree under the processes that isRoot accepts.
func New(isRoot func(Process) bool) *Tree {
	return &Tree{isRoot: isRoot, seen: map[identity]Process{}, warned: map[identity]bool{}}
}

// End sends SIGTERM to the tree, then SIGKILL once kill is closed, and returns when only
// zombies are left. An error names a process that could not be ended, such as one that
// has become another user; all the others are gone even then.
func (t *Tree) End(kill <-chan struct{}) error {
	if err := t.terminate(kill); err != nil {
		return err
	}
	pause := firstPause
	for round := 0; ; round++ {
		living, err := t.living()
		if err != nil {
			return err
		}
		var dying bool
		for _, process := range living {
			if refusal := process.signal(syscall.SIGKILL); refusal != nil {
				err = fmt.Errorf("end process %d: %w", process.PID, refusal)
			} else if round == killRounds {
				err = fmt.Errorf("process %d outlived SIGKILL", process.PID)
			} else {
				dying = true
			}
		}
		if !dying {
			return err
		}
		time.Sleep(pause)
		pause = min(2*pause, lastPause)
	}
}

// Reap collects the members that exited as children of this process.
func (t *Tree) Reap() {
	for _, process := range t.seen {
		process.Reap()
	}
}

func (t *Tree) terminate(kill <-chan struct{}) error {
	for pause := firstPause; ; pause = min(2*pause, lastPause) {
		living, err := t.living()
		if err != nil || len(living) == 0 {
			return err
		}
		first := len(t.warned) == 0
		for _, process := range living {
			// What a member starts later is taken for its clean-up, and spared while it lives.
			_, hasParent := living[process.Parent]
			if !t.warned[process.identity()] && (first || !hasParent) {
				t.warned[process.identity()] = true
				_ = process.signal(syscall.SIGTERM)
				_ = process.signal(syscall.SIGCONT)
			}
		}
		select {
		case <-kill:
			return nil
		case <-time.After(pause):
		}
	}
}

func (t *Tree) living() (map[int]Process, error) {
	table, err := list()
	if err != nil {
		return nil, err
	}
	self := os.Getpid()
	children := map[int][]Process{}
	var pending []Process
	for _, process := range table {
		if process.PID == self {
			continue
		}
		if _, seen := t.seen[process.identity()]; seen || t.isRoot(process) {
			pending = append(pending, process)
		} else {
			children[process.Parent] = append(children[process.Parent], process)
		}
	}
	living := map[int]Process{}
	for len(pending) > 0 {
		process := pending[0]
		pending = append(pending[1:], children[process.PID]...)
		t.seen[process.identity()] = process
		if !process.Zombie {
			living[process.PID] = process
		}
	}
	return living, nil
}
