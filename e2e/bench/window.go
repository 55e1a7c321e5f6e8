package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

const (
	windowStarts           = 31
	timeGoal, memoryGoal   = 1.3, 1.4
	studioTasks, studioKey = 200, "LAN"
	// finishTask ends a shell agent's script, so that its task does not wake it again.
	finishTask = `curl -s -o /dev/null -X PATCH -H "Authorization: Bearer $PAPERCLIP_API_KEY" -d '{"status":"done"}' "$PAPERCLIP_API_URL/api/issues/$PAPERCLIP_TASK_ID"`
)

// measureWindow starts the app's window and a bare one in turn.
func measureWindow(ctx context.Context, b *bench) error {
	display, err := b.newScreen()
	if err != nil {
		return err
	}
	defer display.close()
	app, err := b.newStudio(ctx)
	if err != nil {
		return err
	}
	bare, tuned, untuned := &starts{}, &starts{}, &starts{}
	bare.open = func() (window, error) { return b.openBare(display, app.home, filepath.Join(b.tools, "bare", "page")) }
	tuned.open = func() (window, error) { return b.openApp(display, app, "/issues") }
	untuned.open = func() (window, error) {
		return b.openApp(display.with("WEBKIT_DISABLE_COMPOSITING_MODE=0"), app, "/issues")
	}
	// The first round fills the system's and WebKit's caches, and checks that the app's picture is its data.
	for round := range windowStarts + 1 {
		for _, of := range []*starts{bare, tuned, untuned} {
			opened, err := of.open()
			if err != nil {
				return err
			}
			drawn, err := display.drawn(ctx)
			memory, memoryErr := treeMemory(opened.Process.Pid)
			if round > 0 {
				of.times, of.memories = append(of.times, drawn.Sub(opened.began)), append(of.memories, memory)
			} else if of == tuned && err == nil {
				err = app.checkListIsShown(ctx, display)
			}
			opened.close()
			if err := errors.Join(err, memoryErr); err != nil {
				return err
			}
		}
	}
	slower, larger := tuned.over(bare)
	slowerUntuned, largerUntuned := untuned.over(bare)
	table{
		{fmt.Sprintf("Medians of %d rounds", windowStarts), "Bare window", "The app", "Ratio", "Goal", ""},
		{"Start to the whole screen drawn", median(bare.times), median(tuned.times), slower, ratio(timeGoal), verdict(slower <= timeGoal)},
		{"…if the app too loads graphics drivers", "", median(untuned.times), slowerUntuned, "", ""},
		{"Memory, all processes (PSS)", median(bare.memories), median(tuned.memories), larger, ratio(memoryGoal), verdict(larger <= memoryGoal)},
		{"…if the app too loads graphics drivers", "", median(untuned.memories), largerUntuned, "", ""},
	}.show()
	return nil
}

// starts is what was measured of one kind of window.
type starts struct {
	open     func() (window, error)
	times    []time.Duration
	memories []size
}

// over compares the two round by round, since the machine's speed drifts by more than they differ.
func (s *starts) over(other *starts) (slower, larger ratio) {
	var times, memories []ratio
	for round := range s.times {
		times = append(times, ratio(s.times[round])/ratio(other.times[round]))
		memories = append(memories, ratio(s.memories[round])/ratio(other.memories[round]))
	}
	return median(times), median(memories)
}

func (b *bench) openBare(display *screen, home, page string) (window, error) {
	return display.open(home, filepath.Join(b.tools, "bare", "window"), page)
}

// openApp opens the app's window as if it had last been closed on one of the studio's screens.
func (b *bench) openApp(display *screen, app *studio, page string) (window, error) {
	remembered := fmt.Appendf(nil, `{"page":%q}`, "/"+studioKey+page)
	if err := os.WriteFile(filepath.Join(app.dataDir, "window.json"), remembered, 0o600); err != nil {
		return window{}, err
	}
	app.http.CloseIdleConnections()
	return display.open(app.home, filepath.Join(b.bin, "paperclip-desktop"), "--data-dir", app.dataDir, "--port", strconv.Itoa(app.port), "--keychain", "memory")
}

// studio is a data folder with one company. Its first task has a thread and a finished run.
type studio struct {
	*server

	// company is the company's route.
	company string
}

// newStudio leaves its server stopped.
func (b *bench) newStudio(ctx context.Context) (_ *studio, err error) {
	s, err := b.newServer()
	if err != nil {
		return nil, err
	}
	if _, err := s.start(ctx); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.stop()) }()
	id, err := s.create(ctx, "/companies", object{"name": "Lantern Maps"})
	if err != nil {
		return nil, err
	}
	app := &studio{server: s, company: "/companies/" + id}
	first, err := app.startRun(ctx, "Noor", "echo The lake has a name.; "+finishTask)
	if err != nil {
		return nil, err
	}
	if err := app.awaitEnd(ctx, first); err != nil {
		return nil, err
	}
	for n := range 8 {
		body := fmt.Sprintf("Sheet %d is **checked** against the survey:\n\n- the shore is in `shore.geojson`\n- the depths are new", n+1)
		if _, err := s.post(ctx, "/issues/"+studioKey+"-1/comments", object{"body": body}); err != nil {
			return nil, err
		}
	}
	for n := 2; n <= studioTasks; n++ {
		task := object{"title": fmt.Sprintf("Redraw sheet %d of the atlas", n), "status": []string{"todo", "backlog", "done"}[n%3]}
		if _, err := s.post(ctx, app.company+"/issues", task); err != nil {
			return nil, err
		}
	}
	return app, nil
}

// startRun gives a task to a new agent that is a shell script, and returns the id of its run.
func (s *studio) startRun(ctx context.Context, name, script string) (runID string, err error) {
	config := object{"command": "/bin/sh", "args": []string{"-c", script}}
	agent, err := s.create(ctx, s.company+"/agents", object{"name": name, "adapterType": "process", "adapterConfig": config})
	if err != nil {
		return "", err
	}
	task, err := s.create(ctx, s.company+"/issues", object{"title": "Name the lake with " + name, "assigneeAgentId": agent})
	if err != nil {
		return "", err
	}
	return s.awaitField(ctx, "/issues/"+task+"/runs", "0.runId")
}

func (s *studio) awaitEnd(ctx context.Context, runID string) error {
	_, err := s.awaitField(ctx, "/heartbeat-runs/"+runID, "finishedAt")
	return err
}

// awaitField asks until a reply has a text at path.
func (s *studio) awaitField(ctx context.Context, route, path string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		reply, err := s.get(ctx, route)
		if text := reply.Get(path).Str; text != "" || err != nil {
			return text, err
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// checkListIsShown fails unless a new task changes the picture, as it would not on an error's screen.
func (s *studio) checkListIsShown(ctx context.Context, display *screen) error {
	before := display.picture()
	if _, err := s.post(ctx, s.company+"/issues", object{"title": "Check the legend", "status": "todo"}); err != nil {
		return err
	}
	_, err := display.changes(ctx, func([]time.Time) bool { return display.picture() != before })
	return err
}
