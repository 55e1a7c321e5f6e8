package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// printLines prints numbered lines of 100 bytes.
func printLines(count int) string {
	return fmt.Sprintf(`seq -f '%%09.0f compiled a file, and found nothing in it that would be worth the reader of this log knowing' %d | cut -c-99`, count)
}

// measureTranscript scrolls a run's page in WebKit. The server is a process apart, so that the memory is the window's alone.
func measureTranscript(ctx context.Context, b *bench) (err error) {
	app, err := b.newStudio(ctx)
	if err != nil {
		return err
	}
	if _, err := app.start(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, app.stop()) }()
	if _, err := app.call(ctx, http.MethodPatch, "/instance", object{"maxConcurrentRuns": 50}); err != nil {
		return err
	}
	results := table{{"Scrolling a transcript", "Median frame", "95th percentile", "Longest", "The window's memory (PSS)"}}
	row := func(name, runID string, begin func() error) error {
		frames, memory, err := b.scrollRun(ctx, app, runID, begin)
		if err != nil {
			return err
		}
		results.add(name, median(frames), percentile(frames, 95), percentile(frames, 100), memory)
		return nil
	}

	for _, finished := range []struct {
		name  string
		lines int
	}{{"200 lines, finished", 200}, {"50 MB, finished", 500_000}} {
		runID, err := app.startRun(ctx, "Printer "+strconv.Itoa(finished.lines), printLines(finished.lines)+"; "+finishTask)
		if err != nil {
			return err
		}
		if err := app.awaitEnd(ctx, runID); err != nil {
			return err
		}
		if err := row(finished.name, runID, func() error { return nil }); err != nil {
			return err
		}
	}

	// Each printer fills its page, waits for the signal, and then prints a megabyte five times a second at most.
	for _, live := range []struct {
		name             string
		printing, silent int
	}{{"50 MB, while it prints", 1, 0}, {"The same, with 50 agents running and ten printing", 10, 39}} {
		signal := filepath.Join(app.home, "begin-"+strconv.Itoa(live.printing))
		printer := fmt.Sprintf("%s; until [ -e '%s' ]; do sleep 0.2; done; for _ in $(seq 50); do %s; sleep 0.2; done; exec sleep 600", printLines(200), signal, printLines(10_000))
		var runID string
		for n := range live.silent + live.printing {
			script := printer
			if n < live.silent {
				script = "exec sleep 600"
			}
			if runID, err = app.startRun(ctx, fmt.Sprintf("Agent %d of %d", n+1, live.silent+live.printing), script); err != nil {
				return err
			}
		}
		if err := row(live.name, runID, func() error { return os.WriteFile(signal, nil, 0o600) }); err != nil {
			return err
		}
		if _, err := app.awaitField(ctx, "/heartbeat-runs/"+runID+"/transcript/end?afterSeq=500199", "0.text"); err != nil {
			return err
		}
	}
	results.show()
	return nil
}

// scrollRun opens a run's page, calls begin, and turns the wheel down and up. It returns the times between pictures.
func (b *bench) scrollRun(ctx context.Context, app *studio, runID string, begin func() error) (frames []time.Duration, memory size, err error) {
	display, err := b.newScreen()
	if err != nil {
		return nil, 0, err
	}
	defer display.close()
	opened, err := b.openBare(display, app.home, app.origin+"/"+studioKey+"/agents/agent/runs/"+runID)
	if err != nil {
		return nil, 0, err
	}
	defer opened.close()
	// A live run's stopwatch never lets the picture rest.
	if _, err := display.changes(ctx, func([]time.Time) bool { return time.Since(opened.began) > 3*time.Second && display.hasText() }); err != nil {
		return nil, 0, err
	}
	const down, up = "5", "4"
	turn := func(button string) []string { return []string{"click", "--repeat", "25", "--delay", "16", button} }
	// The first turn leaves the top, where scrolling up would change nothing.
	wheel := append([]string{"mousemove", "750", "500", "click", "--repeat", "5", "--delay", "16", down}, turn(down)...)
	for range 7 {
		wheel = append(append(wheel, turn(up)...), turn(down)...)
	}
	if err := begin(); err != nil {
		return nil, 0, err
	}
	turned := make(chan error, 1)
	go func() { turned <- display.command(app.home, "xdotool", wheel...).Run() }()
	changes, err := display.changes(ctx, func([]time.Time) bool { return len(turned) > 0 })
	if err := errors.Join(err, <-turned); err != nil {
		return nil, 0, err
	}
	if len(changes) < 2 {
		return nil, 0, errors.New("the page did not scroll")
	}
	last := changes[0]
	for _, change := range append(changes[1:], time.Now()) {
		// A picture that is seen while it is being copied to the screen changes twice.
		if frame := change.Sub(last); frame > 4*glancePause {
			frames, last = append(frames, frame), change
		}
	}
	memory, err = treeMemory(opened.Process.Pid)
	return frames, memory, err
}
