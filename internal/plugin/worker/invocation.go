package worker

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
	"go.opentelemetry.io/otel/trace"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
)

const (
	// maxLingering bounds the invocations that outlive their calls. Past it, the oldest ends early.
	maxLingering = 4096
	// One command can stream this much, in chunks of at most that.
	maxOutputBytes, maxChunkBytes = 128 << 20, 1_000_000
)

// Invocation is the host's own record of a call, which nothing that the worker sends can change.
type Invocation struct {
	CompanyID string
	By        actor.Actor
	// Span is the parent of the worker's spans.
	Span trace.SpanContext

	id string
	// expires is zero while the call is in flight.
	expires time.Time

	// showing guards the rest, and is held while a chunk is delivered.
	showing sync.Mutex
	output  func(stream, chunk string)
	shown   int
}

type invocations struct {
	mu        sync.Mutex
	live      map[string]*Invocation
	lingering []*Invocation
}

func (all *invocations) begin(call Call, span trace.SpanContext) *Invocation {
	invocation := &Invocation{CompanyID: call.CompanyID, By: call.By, Span: span, id: uuid.NewString(), output: call.Output}
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.live == nil {
		all.live = map[string]*Invocation{}
	}
	all.live[invocation.id] = invocation
	return invocation
}

func (all *invocations) finish(invocation *Invocation, linger time.Duration) {
	invocation.showing.Lock()
	invocation.output = nil
	invocation.showing.Unlock()

	all.mu.Lock()
	defer all.mu.Unlock()
	if linger == 0 {
		delete(all.live, invocation.id)
		return
	}
	now := time.Now()
	invocation.expires, all.lingering = now.Add(linger), append(all.lingering, invocation)
	for len(all.lingering) > maxLingering || all.lingering[0].expires.Before(now) {
		delete(all.live, all.lingering[0].id)
		all.lingering = slices.Delete(all.lingering, 0, 1)
	}
}

// find returns nil for an id that is unknown or has expired.
func (all *invocations) find(id string) *Invocation {
	all.mu.Lock()
	defer all.mu.Unlock()
	invocation := all.live[id]
	if invocation == nil || (!invocation.expires.IsZero() && invocation.expires.Before(time.Now())) {
		return nil
	}
	return invocation
}

// show reports whether the chunk is one that a command may send. Those past maxOutputBytes are, though
// they are dropped: the command is the user's, and its worker serves other runs too.
func (i *Invocation) show(stream, chunk string) bool {
	i.showing.Lock()
	defer i.showing.Unlock()
	if i.output == nil || chunk == "" || (stream != "stdout" && stream != "stderr") || len(chunk) > maxChunkBytes {
		return false
	}
	if i.shown > maxOutputBytes {
		return true
	}
	if i.shown += len(chunk); i.shown > maxOutputBytes {
		stream, chunk = "stderr", fmt.Sprintf("\n[The rest is not shown, because the output is past the limit of %d MB.]\n", maxOutputBytes>>20)
	}
	i.output(stream, chunk)
	return true
}
