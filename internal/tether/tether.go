// Package tether runs the app's own errands, such as a sign-in or an install, so that none
// of their processes outlives the errand or the app.
package tether

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
)

// launcher leaves a watchdog in the program's process group. Only the app can write to the
// watchdog's pipe, so the read ends when the app does, however that happens.
const launcher = `(trap '' HUP; read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 &
exec "$@" 3<&-`

const grace = 500 * time.Millisecond

// Command describes a process completely: nothing is inherited from the app.
type Command struct {
	Path string
	Args []string
	Dir  string
	Env  []string
}

// Process is a started Command together with its descendants.
type Process struct {
	ended chan struct{}
	err   error
}

// StartInTerminal starts the command with tty as its controlling terminal. The end of ctx ends it.
func (c Command) StartInTerminal(ctx context.Context, tty *os.File) (*Process, error) {
	return c.start(ctx, tty, tty, tty)
}

// Output runs the command with no input and returns what it printed. The error is ctx's cause
// if that ended it, and an *exec.ExitError if it failed by itself.
func (c Command) Output(ctx context.Context) (stdout, stderr string, err error) {
	var out, problems tail
	process, err := c.start(ctx, nil, &out, &problems)
	if err != nil {
		return "", "", err
	}
	err = process.Wait()
	return string(out), string(problems), err
}

// Wait returns once the program has exited and no descendant is left, with an error as for Output.
func (p *Process) Wait() error {
	<-p.ended
	return p.err
}

func (c Command) start(ctx context.Context, tty io.Reader, stdout, stderr io.Writer) (*Process, error) {
	if _, err := exec.LookPath(c.Path); err != nil {
		return nil, err
	}
	watched, lifeline, err := os.Pipe()
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", c.Path, err)
	}
	defer watched.Close()

	cmd := exec.Command("/bin/sh", append([]string{"-c", launcher, "sh", c.Path}, c.Args...)...)
	// A nil Env would stand for the app's own.
	cmd.Dir, cmd.Env = c.Dir, append([]string{}, c.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = tty, stdout, stderr, []*os.File{watched}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: tty != nil}
	cmd.WaitDelay = grace
	if err := cmd.Start(); err != nil {
		_ = lifeline.Close()
		return nil, fmt.Errorf("start %s: %w", c.Path, err)
	}
	process := &Process{ended: make(chan struct{})}
	go func() {
		defer close(process.ended)
		defer lifeline.Close()
		process.err = supervise(ctx, cmd)
	}()
	return process, nil
}

func supervise(ctx context.Context, cmd *exec.Cmd) error {
	session := cmd.Process.Pid
	var exit error
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		// A descendant that holds the output open does not make a clean exit a failure.
		if exit = cmd.Wait(); errors.Is(exit, exec.ErrWaitDelay) {
			exit = nil
		}
	}()
	var stoppedBy error
	select {
	case <-exited:
	case <-ctx.Done():
		stoppedBy = context.Cause(ctx)
	}

	patience, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	tree := proctree.New(func(p proctree.Process) bool { return p.Session == session })
	if err := tree.End(patience.Done()); err != nil {
		return err
	}
	<-exited
	tree.Reap()
	if stoppedBy != nil {
		return stoppedBy
	}
	return exit
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(piece []byte) (int, error) {
	const mostBytes = 64 << 10
	all := append(*t, piece...)
	*t = all[max(len(all)-mostBytes, 0):]
	return len(piece), nil
}
