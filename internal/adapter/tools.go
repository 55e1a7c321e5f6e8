package adapter

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// Each update repeats its whole call. So that a transcript grows in step with what was streamed,
// a call's updates may take up updateAllowance bytes, plus updateGrowth times the call's size.
const (
	updateAllowance = 128 << 10
	updateGrowth    = 4
	eventOverhead   = 200
)

// Tools emits a conversation's tool calls so that each reaches exactly one terminal state,
// whatever order or repeats the program's own events come in. An id that is empty, or belongs to
// no open call, changes nothing. It is safe for concurrent use, and emits one event at a time.
type Tools struct {
	mu     sync.Mutex
	emit   func(Event)
	open   map[string]*openCall
	known  map[string]bool
	closed bool
	// turn is nil unless Within was called.
	turn context.Context
}

type openCall struct {
	ToolCall
	order    int
	streamed strings.Builder
	// spent is how many bytes the call's updates have taken.
	spent int

	// began moves forward by each wait for permission, which began at waitingSince.
	began, waitingSince time.Time
	// questions counts the unanswered requests for permission, and withdraw ends them.
	questions int
	withdraw  []context.CancelFunc
}

// NewTools returns a Tools for one conversation. emit must not call it.
func NewTools(emit func(Event)) *Tools {
	return &Tools{emit: emit, open: map[string]*openCall{}, known: map[string]bool{}}
}

// Within ties t, before its first use, to a turn that is cancelled when ctx ends. A call that fails
// after that counts as cut off, since its error would tell only of the program being stopped.
func (t *Tools) Within(ctx context.Context) *Tools {
	t.turn = ctx
	return t
}

// Emit passes on an event of another kind, for an adapter that has several goroutines.
func (t *Tools) Emit(event Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.closed {
		t.emit(event)
	}
}

// Start emits call as running, with its Title cut to one line, unless its ID is known already.
func (t *Tools) Start(call ToolCall) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed || call.ID == "" || t.known[call.ID] {
		return
	}
	now := time.Now()
	started := &openCall{order: len(t.known), began: now}
	started.ToolCall = ToolCall{ID: call.ID, State: ToolRunning, StartedAt: now.UTC().Format(TimeFormat)}
	started.describe(call)
	t.known[call.ID], t.open[call.ID] = true, started
	t.publish(started)
}

// Update changes what describes an open call, or its output so far. The change is always kept,
// but may be emitted only with a later one. change must not call t.
func (t *Tools) Update(id string, change func(*ToolCall)) {
	t.with(id, func(call *openCall) {
		changed := call.snapshot()
		change(changed)
		if call.describe(*changed) {
			t.publishUpdate(call)
		}
	})
}

// Stream adds to an open call's output so far.
func (t *Tools) Stream(id, output string) {
	t.with(id, func(call *openCall) {
		if output != "" {
			call.streamed.WriteString(output)
			call.Output = call.streamed.String()
			t.publishUpdate(call)
		}
	})
}

// Ask has permit decide on a call, which it starts if the program has not. The call stays open
// either way, for the program to end. The question is withdrawn, and the answer is no, if ctx or
// the call ends first. A nil permit denies.
func (t *Tools) Ask(ctx context.Context, permit Permit, request Permission) (allowed bool) {
	t.Start(request.Call())
	ctx, withdraw := context.WithCancel(ctx)
	defer withdraw()
	asking := t.with(request.CallID, func(call *openCall) {
		if call.questions++; call.questions == 1 {
			call.waitingSince = time.Now()
		}
		if len(request.Diffs) > 0 {
			call.Diffs = slices.Clone(request.Diffs)
		}
		call.Permission, call.withdraw = ConsentWaiting, append(call.withdraw, withdraw)
		t.publish(call)
	})
	answer := asking && permit != nil && permit(ctx, request)
	t.with(request.CallID, func(call *openCall) {
		allowed = answer && ctx.Err() == nil
		if call.questions--; call.questions > 0 {
			return
		}
		call.began, call.withdraw = call.began.Add(time.Since(call.waitingSince)), nil
		switch {
		case allowed:
			call.Permission = ConsentAllowed
		case ctx.Err() == nil:
			call.Permission = ConsentDenied
		default:
			call.Permission = ""
		}
		t.publish(call)
	})
	return allowed
}

// Finish ends an open call with its whole output, or its error. Either can be empty.
func (t *Tools) Finish(id string, succeeded bool, output string) {
	t.with(id, func(call *openCall) {
		call.State, call.Output = ToolFailed, output
		if succeeded {
			call.State = ToolSucceeded
		} else if t.turn != nil && t.turn.Err() != nil {
			call.ToolCall = call.Abandoned()
		}
		t.end(call)
	})
}

// Close fails the calls that are still open, with no output. Nothing is emitted after it.
func (t *Tools) Close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closed = true
	for _, call := range slices.SortedFunc(maps.Values(t.open), func(a, b *openCall) int { return a.order - b.order }) {
		call.ToolCall = call.Abandoned()
		t.end(call)
	}
}

// with runs act under the lock, if the call is open.
func (t *Tools) with(id string, act func(*openCall)) (open bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	call, open := t.open[id]
	if open {
		act(call)
	}
	return open
}

func (t *Tools) end(call *openCall) {
	delete(t.open, call.ID)
	worked := time.Since(call.began)
	if call.questions > 0 {
		worked, call.Permission = call.waitingSince.Sub(call.began), ""
	}
	call.DurationMs = new(worked.Milliseconds())
	t.publish(call)
	for _, withdraw := range call.withdraw {
		withdraw()
	}
}

func (t *Tools) publish(call *openCall) { t.emit(Event{Kind: KindTool, Tool: call.snapshot()}) }

func (t *Tools) publishUpdate(call *openCall) {
	size := eventOverhead + len(call.Title) + len(call.Input) + len(call.Output)
	for _, diff := range call.Diffs {
		size += len(diff.Path) + len(diff.Patch)
	}
	if call.spent+size <= updateAllowance+updateGrowth*size {
		call.spent += size
		t.publish(call)
	}
}

func (c *openCall) snapshot() *ToolCall {
	call := c.ToolCall
	call.Diffs = slices.Clone(call.Diffs)
	return &call
}

// describe takes the fields that are an adapter's to set.
func (c *openCall) describe(from ToolCall) (changed bool) {
	if from.Title != c.Title {
		from.Title = OneLine(from.Title)
	}
	changed = from.Name != c.Name || from.Label != c.Label || from.Title != c.Title ||
		from.Input != c.Input || from.Output != c.Output || !slices.Equal(from.Diffs, c.Diffs)
	c.Name, c.Label, c.Title, c.Input, c.Output, c.Diffs = from.Name, from.Label, from.Title, from.Input, from.Output, slices.Clone(from.Diffs)
	return changed
}

// Call describes a call that is known only from its request for permission.
func (p Permission) Call() ToolCall {
	name := cmp.Or(map[Action]string{ActionRead: "Read", ActionEdit: "Edit", ActionExecute: "Shell"}[p.Action], "Tool")
	return ToolCall{ID: p.CallID, Name: name, Title: p.Title, Input: cmp.Or(p.Command, p.Input), Diffs: p.Diffs}
}

// OneLine shortens text to a title.
func OneLine(text string) string {
	const mostRunes = 200
	line, _, more := strings.Cut(strings.TrimSpace(text), "\n")
	runes := 0
	for offset := range line {
		if runes++; runes > mostRunes {
			return line[:offset] + "…"
		}
	}
	if more {
		return strings.TrimSpace(line) + " …"
	}
	return line
}
