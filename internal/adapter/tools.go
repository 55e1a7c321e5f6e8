package adapter

import (
	"slices"
	"strings"
)

// Tools emits a conversation's tool calls so that each reaches exactly one terminal state,
// whatever order or repeats the program's own events come in.
type Tools struct {
	emit    func(Event)
	running []ToolCall
	started map[string]bool
}

// NewTools returns a Tools for one conversation.
func NewTools(emit func(Event)) *Tools {
	return &Tools{emit: emit, started: map[string]bool{}}
}

// Start emits call as running, with its Title cut to one line, unless its ID is known already.
func (t *Tools) Start(call ToolCall) {
	if t.started[call.ID] {
		return
	}
	t.started[call.ID] = true
	call.State, call.Title = ToolRunning, OneLine(call.Title)
	t.running = append(t.running, call)
	t.emit(Event{Kind: KindTool, Tool: &call})
}

// Update changes the call with the given id, if it is running.
func (t *Tools) Update(id string, change func(*ToolCall)) {
	index := slices.IndexFunc(t.running, func(call ToolCall) bool { return call.ID == id })
	if index < 0 {
		return
	}
	call := t.running[index]
	change(&call)
	call.ID, call.State, call.Title = id, ToolRunning, OneLine(call.Title)
	t.running[index] = call
	t.emit(Event{Kind: KindTool, Tool: &call})
}

// Finish ends the call with the given id, if it is running.
func (t *Tools) Finish(id string, succeeded bool, output string) {
	index := slices.IndexFunc(t.running, func(call ToolCall) bool { return call.ID == id })
	if index < 0 {
		return
	}
	call := t.running[index]
	t.running = slices.Delete(t.running, index, index+1)
	call.State, call.Output = ToolFailed, output
	if succeeded {
		call.State = ToolSucceeded
	}
	t.emit(Event{Kind: KindTool, Tool: &call})
}

// Close fails the calls that are still running.
func (t *Tools) Close() {
	for len(t.running) > 0 {
		t.Finish(t.running[0].ID, false, "The run ended before this finished.")
	}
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
