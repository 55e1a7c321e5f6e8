package run

import (
	"context"
	"sync"
	"time"
)

// timeLimit ends a run that has worked for too long. Time spent waiting for the user is not work.
type timeLimit struct {
	mu sync.Mutex
	// timer is nil if there is no limit.
	timer *time.Timer
	// left is the time that remained at since, when the timer last started.
	left  time.Duration
	since time.Time
	waits int
}

// limitTime returns a context that ends with errTimedOut after allowed, unless that is zero.
func limitTime(ctx context.Context, allowed time.Duration) (context.Context, *timeLimit, context.CancelFunc) {
	if allowed <= 0 {
		return ctx, &timeLimit{}, func() {}
	}
	ctx, end := context.WithCancelCause(ctx)
	limit := &timeLimit{left: allowed, since: time.Now(), timer: time.AfterFunc(allowed, func() { end(errTimedOut) })}
	return ctx, limit, func() {
		limit.suspend()
		end(nil)
	}
}

// suspend stops the clock until it and every overlapping suspension have been resumed.
func (l *timeLimit) suspend() (resume func()) {
	if l.timer == nil {
		return func() {}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waits++; l.waits == 1 {
		l.timer.Stop()
		l.left -= time.Since(l.since)
	}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.waits--; l.waits == 0 {
			l.since = time.Now()
			l.timer.Reset(l.left)
		}
	}
}
