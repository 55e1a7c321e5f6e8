package worker

import "context"

// LargeBytes is the size past which a request, or a body that is fetched, takes a turn.
const LargeBytes = 256 << 10

// Queue is a kind of work that can hold megabytes until its reply is written, and so is done a few
// at a time. A request takes its turns in the order of these, so no two wait for each other.
type Queue int

// Each has turns of its own, so that a slow download holds up no reading of a record.
const (
	largeRequests Queue = iota
	Downloads
	Records
)

type turns [Records + 1]chan struct{}

func newTurns() turns {
	return turns{largeRequests: make(chan struct{}, 2), Downloads: make(chan struct{}, 2), Records: make(chan struct{}, 4)}
}

// heldTurns are one request's.
type heldTurns struct {
	of    turns
	taken []Queue
}

// TakeTurn waits for a turn, which lasts until the reply is written. A request takes at most one in each queue.
func (r Request) TakeTurn(ctx context.Context, queue Queue) error {
	select {
	case r.held.of[queue] <- struct{}{}:
		r.held.taken = append(r.held.taken, queue)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (h *heldTurns) release() {
	for _, queue := range h.taken {
		<-h.of[queue]
	}
}
