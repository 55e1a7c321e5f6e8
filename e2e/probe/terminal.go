package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"strings"
	"sync/atomic"

	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// terminal greets, repeats what is typed in capitals, and exits with 0 at "exit".
type terminal struct {
	io.Reader
	screen *io.PipeWriter
	exited atomic.Bool
}

func openTerminal(_ context.Context, _ *pluginsdk.Host, request pluginsdk.TerminalRequest) (pluginsdk.Terminal, error) {
	note("terminal:opened", request)
	printed, screen := io.Pipe()
	return &terminal{Reader: io.MultiReader(strings.NewReader("Enter the code"), printed), screen: screen}, nil
}

func (t *terminal) Write(typed []byte) (int, error) {
	if string(typed) == "exit" {
		t.exited.Store(true)
		return len(typed), t.Stop()
	}
	return t.screen.Write(bytes.ToUpper(typed))
}

func (t *terminal) Stop() error { return t.screen.Close() }

func (t *terminal) Wait() *int {
	if t.exited.Load() {
		return new(0)
	}
	return nil
}

func (t *terminal) Close() error {
	note("terminal:closed", true)
	return t.Stop()
}

// olderWire makes the worker one from before loginPty. It also has each terminal's greeting go out
// before the reply that names the terminal, which the protocol allows.
type olderWire struct {
	greeted bool
	reply   []byte
}

func (w *olderWire) Write(line []byte) (int, error) {
	out := bytes.Replace(line, []byte(`"loginPtyOpen",`), nil, 1)
	if bytes.Contains(line, []byte(`"result":{"workerSessionId"`)) {
		w.reply, out = out, nil
	}
	w.greeted = w.greeted || bytes.Contains(line, []byte("Enter the code"))
	if w.greeted && w.reply != nil {
		out, w.greeted, w.reply = append(out, w.reply...), false, nil
	}
	_, err := os.Stdout.Write(out)
	return len(line), err
}
