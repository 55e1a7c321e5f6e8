package keychain

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
)

const (
	probeTimeout = 2 * time.Second
	// callTimeout leaves time to answer a keychain that confirms each access.
	callTimeout = 15 * time.Second
)

// system puts deadlines and a state check around go-keyring, which has neither.
type system struct {
	instanceID string
	onReady    func()
	platform   *platform

	// probing is held for one probe, so that states are recorded in the order seen.
	probing turn
	// troubled is whether a caller has been told of trouble since the keychain was last ready.
	troubled atomic.Bool

	// turns maps a key's id to the turn that orders the operations on it.
	turns sync.Map
}

func newSystem(instanceID string, onReady func()) *system {
	s := &system{instanceID: instanceID, onReady: onReady, probing: newTurn()}
	s.platform = newPlatform(func() { s.status(context.Background()) })
	return s
}

func (s *system) get(ctx context.Context, id string) (secret.Value, error) {
	var text string
	err := s.operate(ctx, id, func(key item) (err error) {
		text, err = key.read()
		return err
	})
	if err != nil {
		return secret.Value{}, err
	}
	return secret.New(text), nil
}

func (s *system) set(ctx context.Context, id string, value secret.Value) error {
	return s.operate(ctx, id, func(key item) error { return key.write(value.Reveal()) })
}

func (s *system) delete(ctx context.Context, id string) error {
	return s.operate(ctx, id, item.remove)
}

func (s *system) close() { s.platform.close() }

func (s *system) status(ctx context.Context) Status {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	if !s.probing.take(ctx) {
		s.troubled.Store(true)
		return statusUnresponsive
	}
	defer s.probing.release()

	status := s.platform.probe(ctx)
	ready := status.State == StateReady
	if wasTroubled := s.troubled.Swap(!ready); ready && wasTroubled {
		s.onReady()
	}
	return status
}

// check returns why the keychain cannot be used, or nil. A caller that gives up
// gets its context's error, and does not cut short a probe that others wait behind.
func (s *system) check(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	probed := make(chan Status, 1)
	go func() { probed <- s.status(context.WithoutCancel(ctx)) }()
	select {
	case status := <-probed:
		return status.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *system) unlock(ctx context.Context) error {
	if status := s.status(ctx); status.State != StateLocked {
		return status.Err()
	}
	if err := s.platform.prompt(ctx); err != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return failed(err).Err()
	}
	return s.check(ctx)
}

// operate runs one operation on a key, if the keychain is usable.
func (s *system) operate(ctx context.Context, id string, operation func(item) error) error {
	if err := s.check(ctx); err != nil {
		return err
	}
	err := s.inTurn(ctx, id, operation)
	if err == nil || errors.Is(err, ErrNotFound) {
		return err
	}
	// The keychain may have been locked or stopped since the first check.
	if trouble := s.check(ctx); trouble != nil {
		return trouble
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return statusUnresponsive.Err()
	}
	return failed(err).Err()
}

// inTurn waits a bounded time for an operation. The key's turn is kept until the
// operation really ends, so a late write cannot land after a later Delete.
func (s *system) inTurn(ctx context.Context, id string, operation func(item) error) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	stored, _ := s.turns.LoadOrStore(id, newTurn())
	keyTurn, _ := stored.(turn)
	if !keyTurn.take(ctx) {
		return ctx.Err()
	}

	done := make(chan error, 1)
	go func() {
		defer keyTurn.release()
		defer time.AfterFunc(callTimeout, interruptCalls).Stop()
		defer func() {
			// go-keyring panics when its connection closes while it awaits a prompt.
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("the call was interrupted: %v", cause)
			}
		}()
		done <- operation(item{store: osStore{}, account: s.instanceID + "/" + id})
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// turn is a mutex that can be waited for with a deadline.
type turn chan struct{}

func newTurn() turn { return make(turn, 1) }

func (t turn) take(ctx context.Context) bool {
	select {
	case t <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func (t turn) release() { <-t }
