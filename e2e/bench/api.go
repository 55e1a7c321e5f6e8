package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"time"
)

const (
	taskCount = 2000
	pageSize  = 500
	// idleTime lets a server finish what it does after a start, such as a backup.
	idleTime = 30 * time.Second
)

// figures are the medians of one server.
type figures struct {
	firstStart, restart              time.Duration
	idleMemory                       size
	create, list, search, open, wake time.Duration
}

// measureAPI puts paperclip-server through the workload, and then Paperclip if that was asked for.
func measureAPI(ctx context.Context, b *bench) error {
	installed, err := b.install("paperclip-server", "paperclip-runnerd")
	if err != nil {
		return err
	}
	ours, err := runWorkload(ctx, b, func() (*server, error) { return installed.newServer() })
	if err != nil {
		return err
	}
	var theirs figures
	results := table{{"2,000 tasks, one client, medians", "Paperclip Desktop"}}
	if b.withPaperclip {
		if theirs, err = runWorkload(ctx, b, b.newPaperclip); err != nil {
			return fmt.Errorf("Paperclip: %w", err)
		}
		results[0] = append(results[0], "Paperclip", "Ahead by", "Goal", "")
	}
	results.add(compare("First start to healthy", ours.firstStart, theirs.firstStart, 75)...)
	results.add(compare("Restart to healthy", ours.restart, theirs.restart, 100)...)
	results.add(compare("Idle memory after a restart, all processes (PSS)", ours.idleMemory, theirs.idleMemory, 20)...)
	results.add(compare("Create a task", ours.create, theirs.create, 10)...)
	results.add(compare("List 500 tasks", ours.list, theirs.list, 15)...)
	results.add(compare("Search", ours.search, theirs.search, 25)...)
	results.add(compare("Open a task", ours.open, theirs.open, 30)...)
	results.add(compare("Wake to process start", ours.wake, theirs.wake, 10)...)
	results.show()
	return nil
}

// compare returns a row of the table. theirs is zero if Paperclip was not measured.
func compare[T ~int64](name string, ours, theirs T, goal int) []any {
	if theirs == 0 {
		return []any{name, ours}
	}
	ahead := ratio(theirs) / ratio(ours)
	return []any{name, ours, theirs, ahead, fmt.Sprintf("%dx", goal), verdict(ahead >= ratio(goal))}
}

// workload is the requests that both servers get. It knows nothing of which one it is talking to.
type workload struct {
	*server
	found   figures
	bench   *bench
	prepare func() (*server, error)
	// company is the path of the company's routes.
	company string
	taskIDs []string
}

func runWorkload(ctx context.Context, b *bench, prepare func() (*server, error)) (_ figures, err error) {
	w := &workload{server: &server{}, bench: b, prepare: prepare}
	defer func() { err = errors.Join(err, w.stop()) }()
	for _, step := range []func(context.Context) error{
		w.startAfresh, w.createTasks, w.listTasks, w.searchTasks, w.openTasks, w.wakeAgent, w.startAgain, w.idle,
	} {
		if err := step(ctx); err != nil {
			return figures{}, err
		}
	}
	return w.found, nil
}

// warmMedian takes count samples, after a tenth as many that it drops.
func warmMedian(count int, sample func(int) (time.Duration, error)) (time.Duration, error) {
	warmUp := count / 10
	samples := make([]time.Duration, warmUp+count)
	for i := range samples {
		var err error
		if samples[i], err = sample(i); err != nil {
			return 0, err
		}
	}
	return median(samples[warmUp:]), nil
}

// timeGet times a request whose reply must have the value want at path, so that no server wins with an empty one.
func (w *workload) timeGet(ctx context.Context, route, path string, want any) (time.Duration, error) {
	began := time.Now()
	reply, err := w.get(ctx, route)
	took := time.Since(began)
	if got := reply.Get(path).String(); err == nil && got != fmt.Sprint(want) {
		err = fmt.Errorf("GET %s: %s is %q, not %v", route, path, got, want)
	}
	return took, err
}

func (w *workload) startAfresh(ctx context.Context) (err error) {
	w.found.firstStart, err = warmMedian(3, func(int) (time.Duration, error) {
		if err := w.stop(); err != nil {
			return 0, err
		}
		next, err := w.prepare()
		if err != nil {
			return 0, err
		}
		w.server = next
		return w.start(ctx)
	})
	return err
}

func (w *workload) createTasks(ctx context.Context) error {
	companyID, err := w.create(ctx, "/companies", object{"name": "Lantern Maps"})
	if err != nil {
		return err
	}
	w.company = "/companies/" + companyID
	tasks := sampleTasks(taskCount)
	samples, err := repeat(len(tasks), func(i int) error {
		id, err := w.create(ctx, w.company+"/issues", tasks[i])
		w.taskIDs = append(w.taskIDs, id)
		return err
	})
	if err != nil {
		return err
	}
	w.found.create = median(samples[taskCount/10:])
	_, err = w.timeGet(ctx, w.company, "issueCounter", taskCount)
	return err
}

func (w *workload) listTasks(ctx context.Context) (err error) {
	w.found.list, err = warmMedian(50, func(int) (time.Duration, error) {
		return w.timeGet(ctx, fmt.Sprintf("%s/issues?limit=%d", w.company, pageSize), "#", pageSize)
	})
	return err
}

// searchTasks stays under the 60 searches a minute that Paperclip allows.
func (w *workload) searchTasks(ctx context.Context) (err error) {
	w.found.search, err = warmMedian(50, func(i int) (time.Duration, error) {
		return w.timeGet(ctx, w.company+"/search?limit=20&q="+url.QueryEscape(sampleQueries[i%len(sampleQueries)]), "results.#", 20)
	})
	return err
}

func (w *workload) openTasks(ctx context.Context) (err error) {
	order := rand.New(rand.NewPCG(1, 2)).Perm(taskCount)
	w.found.open, err = warmMedian(200, func(i int) (time.Duration, error) {
		id := w.taskIDs[order[i]]
		return w.timeGet(ctx, "/issues/"+id, "id", id)
	})
	return err
}

// wakeAgent times from sending a wake until the agent's program has written to a named pipe.
func (w *workload) wakeAgent(ctx context.Context) error {
	pipe, err := w.bench.namedPipe()
	if err != nil {
		return err
	}
	defer pipe.Close()
	agentID, err := w.create(ctx, w.company+"/agents", object{
		"name": "Mara", "adapterType": "process",
		"adapterConfig": object{"command": "/bin/sh", "args": []string{"-c", `echo >"$0"`, pipe.Name()}},
	})
	if err != nil {
		return err
	}
	w.found.wake, err = warmMedian(20, func(int) (time.Duration, error) {
		began := time.Now()
		runID, err := w.create(ctx, "/agents/"+agentID+"/wakeup", object{})
		if err != nil {
			return 0, err
		}
		if _, err := readLine(ctx, pipe); err != nil {
			return 0, fmt.Errorf("wait for the agent's program: %w", err)
		}
		return time.Since(began), w.awaitSuccess(ctx, runID)
	})
	return err
}

// awaitSuccess rests after the run too, so that tidying up does not count against the next wake.
func (w *workload) awaitSuccess(ctx context.Context, runID string) error {
	const pause = 200 * time.Millisecond
	for {
		run, err := w.get(ctx, "/heartbeat-runs/"+runID)
		if err = errors.Join(err, rest(ctx, pause)); err != nil {
			return err
		}
		switch run.Get("status").Str {
		case "queued", "running":
		case "succeeded":
			return nil
		default:
			return fmt.Errorf("a run did not succeed: %s", run.Raw)
		}
	}
}

func (w *workload) startAgain(ctx context.Context) (err error) {
	w.found.restart, err = warmMedian(5, func(int) (time.Duration, error) {
		if err := w.stop(); err != nil {
			return 0, err
		}
		took, err := w.start(ctx)
		if err == nil {
			_, err = w.timeGet(ctx, w.company, "issueCounter", taskCount)
		}
		return took, err
	})
	return err
}

func (w *workload) idle(ctx context.Context) (err error) {
	if err = rest(ctx, idleTime); err == nil {
		w.found.idleMemory, err = treeMemory(w.process.Pid)
	}
	return err
}

func rest(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
