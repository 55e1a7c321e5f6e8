package runnerd

import (
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"time"

	"github.com/hashicorp/yamux"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// Process is a program under a supervisor, seen from the app.
type Process struct {
	streams  streams
	requests *gob.Encoder
	pid      int
	grace    time.Duration

	done chan struct{} // closed once exit and err are set
	exit environment.Exit
	err  error
}

var _ environment.Process = (*Process)(nil)

// Start has the supervisor at the other end of link start a program. It takes the link
// over, and closes it on failure or when the program's tree is gone. A program that cannot
// start is a fault.Refused. ctx bounds the start only.
func Start(ctx context.Context, link io.ReadWriteCloser, spec environment.Spec) (*Process, error) {
	keepLink := context.AfterFunc(ctx, func() { _ = link.Close() })
	process, err := start(link, spec)
	if !keepLink() {
		return nil, ctx.Err()
	}
	if err != nil {
		_ = link.Close()
		return nil, err
	}
	return process, nil
}

func start(link io.ReadWriteCloser, spec environment.Spec) (*Process, error) {
	if err := greet(link); err != nil {
		return nil, err
	}
	session, err := yamux.Client(link, sessionConfig())
	if err != nil {
		return nil, err
	}
	s, err := connect(session.OpenStream)
	if err != nil {
		return nil, err
	}
	requests, replies := gob.NewEncoder(s.control), gob.NewDecoder(s.control)
	if err := requests.Encode(spec); err != nil {
		return nil, fmt.Errorf("send the program's description: %w", err)
	}
	var reply started
	if err := replies.Decode(&reply); err != nil {
		return nil, fmt.Errorf("wait for the program to start: %w", err)
	}
	if reply.Refusal != "" {
		return nil, fault.New(fault.Refused, "%s", reply.Refusal)
	}

	p := &Process{streams: s, requests: requests, pid: reply.PID, grace: spec.Grace, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		if err := replies.Decode(&p.exit); err != nil {
			p.exit, p.err = environment.Exit{Code: -1}, fmt.Errorf("the run's supervisor was lost: %w", err)
		}
		_ = session.Close()
	}()
	return p, nil
}

// PID returns the id of the program itself.
func (p *Process) PID() int { return p.pid }

// Stdin returns the program's input. What the program no longer reads is dropped.
func (p *Process) Stdin() io.WriteCloser { return p.streams.stdin }

// Stdout returns the program's output, which stays readable after Wait.
func (p *Process) Stdout() io.Reader { return output{p.streams.stdout} }

// Stderr returns the program's error output, which stays readable after Wait.
func (p *Process) Stderr() io.Reader { return output{p.streams.stderr} }

// Stop asks for the tree to end within the grace that it was started with.
func (p *Process) Stop() { p.StopWithin(p.grace) }

// StopWithin is Stop with another grace. It can shorten an earlier one, never extend it.
func (p *Process) StopWithin(grace time.Duration) {
	// A send can only fail on a closed link, which ends the tree as well.
	go func() { _ = p.requests.Encode(stop{Grace: grace}) }()
}

// Wait returns when the tree is gone, or with an error when the link closed before that.
func (p *Process) Wait() (environment.Exit, error) {
	<-p.done
	return p.exit, p.err
}

// output hides the error that yamux returns along with data when it cannot acknowledge
// that data on a closing link. More may be buffered behind it.
type output struct {
	stream *yamux.Stream
}

func (o output) Read(buffer []byte) (int, error) {
	n, err := o.stream.Read(buffer)
	if n > 0 {
		return n, nil
	}
	return 0, err
}
