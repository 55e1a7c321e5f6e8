package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

type step struct {
	Method string
	Params object
	// Fatal lets the step's error fail the handler.
	Fatal bool
}

func stepsIn(holder any) []step {
	var script struct{ Steps []step }
	encoded, _ := json.Marshal(holder)
	_ = json.Unmarshal(encoded, &script) // Anything else holds none.
	return script.Steps
}

func run(ctx context.Context, host *pluginsdk.Host, steps []step) ([]object, error) {
	outcomes := []object{}
	for _, next := range steps {
		result, err := take(ctx, host, next)
		switch {
		case err == nil:
			outcomes = append(outcomes, object{"result": result})
		case next.Fatal:
			return outcomes, err
		default:
			outcomes = append(outcomes, object{"code": pluginsdk.CodeOf(err), "message": err.Error()})
		}
	}
	return outcomes, nil
}

func take(ctx context.Context, host *pluginsdk.Host, next step) (result any, err error) {
	text := func(name string) string { value, _ := next.Params[name].(string); return value }
	switch next.Method {
	case "probe.note":
		note(text("kind"), true)
	case "probe.await":
		count, _ := next.Params["count"].(float64)
		result = await(ctx, text("kind"), int(count))
	case "probe.later":
		go func() {
			outcomes, _ := run(ctx, host, stepsIn(next.Params))
			note(text("kind"), outcomes)
		}()
	case "probe.fail":
		err = errors.New(text("message"))
	case "probe.log":
		host.Logger().WarnContext(ctx, text("message"), "detail", text("message"))
	case "probe.print":
		_, err = io.WriteString(host.Output(ctx, pluginsdk.Stream(text("stream"))), text("chunk"))
	case "span.record":
		span := host.Tracer().Start(ctx, text("name"))
		attributes, _ := next.Params["attributes"].(map[string]any)
		for name, value := range attributes {
			span.Set(name, value)
		}
		span.End()
	default:
		if next.Params == nil {
			next.Params = object{}
		}
		err = host.Call(ctx, next.Method, next.Params, &result)
	}
	return result, err
}

var notebook = struct {
	sync.Mutex
	notes map[string][]any
	// changed is closed, and replaced, at each note.
	changed chan struct{}
}{notes: map[string][]any{}, changed: make(chan struct{})}

func note(kind string, value any) {
	notebook.Lock()
	defer notebook.Unlock()
	notebook.notes[kind] = append(notebook.notes[kind], value)
	close(notebook.changed)
	notebook.changed = make(chan struct{})
}

// await returns the notes of a kind once there are at least count.
func await(ctx context.Context, kind string, count int) []any {
	for {
		notebook.Lock()
		notes, changed := slices.Concat([]any{}, notebook.notes[kind]), notebook.changed
		notebook.Unlock()
		if len(notes) >= count || ctx.Err() != nil {
			return notes
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
