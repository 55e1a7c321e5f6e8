package runnerd

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/hashicorp/yamux"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
)

// Serve turns the calling process into the supervisor of one program, for the app at the
// other end of link. Cancelling ctx stops the program as the app's Stop does. The process
// must start no children of its own, and should exit when Serve returns.
func Serve(ctx context.Context, link io.ReadWriteCloser) error {
	// This fails only for a process that its parent has already made a leader.
	_, _ = syscall.Setsid()
	sealDescriptors()
	tree, err := proctree.Adopt()
	if err != nil {
		return err
	}
	if err := greet(link); err != nil {
		return err
	}
	session, err := yamux.Server(link, sessionConfig())
	if err != nil {
		return err
	}
	s, err := connect(session.AcceptStream)
	if err != nil {
		return err
	}
	if err := supervise(ctx, s, tree); err != nil {
		return err
	}
	<-session.CloseChan()
	return nil
}

// sealDescriptors keeps what the app's C libraries left open from reaching the program.
func sealDescriptors() {
	folder, err := os.Open("/dev/fd")
	if err != nil {
		return
	}
	defer folder.Close()
	// On macOS, ReadDir would inspect each descriptor, and stop at the first that it cannot.
	names, _ := folder.Readdirnames(-1)
	for _, name := range names {
		if fd, err := strconv.Atoi(name); err == nil && fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
}

func supervise(ctx context.Context, s streams, tree *proctree.Tree) error {
	requests, replies := gob.NewDecoder(s.control), gob.NewEncoder(s.control)
	var spec environment.Spec
	if err := requests.Decode(&spec); err != nil {
		return fmt.Errorf("read the program's description: %w", err)
	}
	program, err := launch(spec)
	if err != nil {
		return replies.Encode(started{Refusal: err.Error()})
	}
	// From here on nothing returns before the tree has ended. A failed send means a closed
	// link, which the reader of requests notices.
	_ = replies.Encode(started{PID: program.pid})

	var outputs sync.WaitGroup
	outputs.Go(func() { carryOutput(s.stdout, program.stdout) })
	outputs.Go(func() { carryOutput(s.stderr, program.stderr) })
	go carryInput(program.stdin, s.stdin)

	end := newEnding()
	context.AfterFunc(ctx, func() { end.within(spec.Grace) })
	go func() {
		for {
			var request stop
			if requests.Decode(&request) != nil {
				end.within(min(spec.Grace, ShortGrace))
				return
			}
			end.within(request.Grace)
		}
	}()
	exit, childless := make(chan environment.Exit, 1), make(chan struct{})
	go func() {
		defer close(childless)
		reapChildren(func(pid int, status syscall.WaitStatus) {
			if pid == program.pid && len(exit) == 0 {
				exit <- exitOf(status)
				end.within(spec.Grace)
			}
		})
	}()

	<-end.begun
	// A survivor that this user cannot signal must not hold the run's result back.
	survivor := endTree(tree, end.kill, childless)
	finishOutput(program.stdout)
	finishOutput(program.stderr)
	outputs.Wait()
	select {
	case result := <-exit:
		_ = replies.Encode(result)
		return nil
	default:
		return fmt.Errorf("end the program: %w", survivor)
	}
}

// ending is the two steps of a tree's end, which any goroutine may set off or hasten.
type ending struct {
	begun, kill    chan struct{}
	begin, killNow func()
}

func newEnding() ending {
	begun, kill := make(chan struct{}), make(chan struct{})
	return ending{
		begun: begun, begin: sync.OnceFunc(func() { close(begun) }),
		kill: kill, killNow: sync.OnceFunc(func() { close(kill) }),
	}
}

func (e ending) within(grace time.Duration) {
	e.begin()
	time.AfterFunc(grace, e.killNow)
}

// endTree repeats until the kernel confirms that no child is left, because a process that
// forks and exits can slip through a reading of the process table.
func endTree(tree *proctree.Tree, kill, childless <-chan struct{}) error {
	const attempts, pause = 200, 10 * time.Millisecond
	for range attempts {
		err := tree.End(kill)
		select {
		case <-childless:
			return nil
		case <-time.After(pause):
		}
		if err != nil {
			return err
		}
	}
	return errors.New("a descendant is hidden from the process table")
}

// reapChildren reports each child's exit, and returns when none is left.
func reapChildren(exited func(pid int, status syscall.WaitStatus)) {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		if err == nil {
			exited(pid, status)
		} else if !errors.Is(err, syscall.EINTR) {
			return
		}
	}
}
