package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

var errNoTerminal = errors.New("there is no terminal to ask on")

// confirm takes anything but yes for no.
func confirm(ctx context.Context, question string) (bool, error) {
	answer, err := ask(ctx, func(screen *term.Terminal) (string, error) {
		screen.SetPrompt(question + " [y/N] ")
		return screen.ReadLine()
	})
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes"), err
}

func askHidden(ctx context.Context, prompt string) (secret.Value, error) {
	answer, err := ask(ctx, func(screen *term.Terminal) (string, error) { return screen.ReadPassword(prompt) })
	return secret.New(answer), err
}

// ask turns echo off before any prompt shows, and back on even if a signal ends the wait.
func ask(ctx context.Context, read func(*term.Terminal) (string, error)) (string, error) {
	input := int(os.Stdin.Fd())
	if !term.IsTerminal(input) {
		return "", errNoTerminal
	}
	before, err := term.MakeRaw(input)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(input, before) }() // It fails only if the terminal has gone.
	type reply struct {
		line string
		err  error
	}
	replied := make(chan reply, 1)
	go func() {
		line, err := read(term.NewTerminal(struct {
			io.Reader
			io.Writer
		}{os.Stdin, os.Stderr}, ""))
		replied <- reply{line, err}
	}()
	select {
	case got := <-replied:
		// On a raw terminal, Ctrl-C is the end of input and not a signal.
		if !errors.Is(got.err, io.EOF) {
			return strings.TrimSpace(got.line), got.err
		}
	case <-ctx.Done():
	}
	_, _ = os.Stderr.WriteString("\r\n")
	return "", trial.ErrInterrupted
}
