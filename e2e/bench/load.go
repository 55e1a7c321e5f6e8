package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	loadAgents   = 50
	loadPrinters = 10
	editEvery    = 20 * time.Millisecond
	editGoal     = 50 * time.Millisecond
)

// agentScript is given a folder and a number of megabytes. It prints a line each second and
// comments every fifth. With megabytes to print, it does so once the file go exists, and finishes.
const agentScript = `set -e
call() { curl -fsS -o /dev/null -X "$1" -H "Authorization: Bearer $PAPERCLIP_API_KEY" --json "$3" "$PAPERCLIP_API_URL/api/issues/$PAPERCLIP_TASK_ID$2"; }
step=$$
until [ "$1" -gt 0 ] && [ -e "$0/go" ]; do
	step=$((step + 1))
	echo "Step $step"
	[ $((step % 5)) != 0 ] || call POST /comments '{"body":"Still at it."}'
	sleep 1
done
for _ in $(seq "$1"); do cat "$0/megabyte"; done
call PATCH "" '{"status":"done","comment":"Printed."}'`

func measureLoad(ctx context.Context, b *bench) error {
	results := table{{"Each of ten prints", "In", "Edits", "Median", "99th percentile", "Slowest", "Failures", "Server's peak memory", "Under 50 ms"}}
	for _, megabytes := range []int{10, 50} {
		row, err := b.underLoad(ctx, megabytes)
		if err != nil {
			return err
		}
		results.add(row...)
	}
	results.show()
	return nil
}

// crowd is a company whose agents are all running.
type crowd struct {
	*server
	company string
	// printed holds the routes of the printers' tasks, and edited those of tasks that no agent has.
	printed, edited []string

	mu       sync.Mutex
	edits    []time.Duration
	failures []error
}

func (b *bench) underLoad(ctx context.Context, megabytes int) (row []any, err error) {
	s, err := b.newServer()
	if err != nil {
		return nil, err
	}
	if _, err := s.start(ctx); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.stop(), os.RemoveAll(s.home)) }()
	c := &crowd{server: s}
	if err := c.gather(ctx, megabytes); err != nil {
		return nil, err
	}
	took, err := c.print(ctx)
	if err != nil {
		return nil, err
	}
	peak, err := procSize(fmt.Sprintf("/proc/%d/status", s.process.Pid), "VmHWM")
	if err := cmp.Or(err, c.checkRuns(ctx, megabytes)); err != nil {
		return nil, err
	}
	if len(c.failures) > 0 {
		fmt.Println("\nThe first failure:", c.failures[0])
	}
	slow := percentile(c.edits, 99)
	return []any{
		fmt.Sprint(megabytes, " MB"), took, len(c.edits), median(c.edits), slow, slices.Max(c.edits), len(c.failures), peak,
		verdict(slow < editGoal && len(c.failures) == 0),
	}, nil
}

// gather returns once every agent's program has started.
func (c *crowd) gather(ctx context.Context, megabytes int) error {
	var lines strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&lines, "ok\tharbour/charts/tile%04d\t\"coast\" was drawn in %02d ms, and its projection gave no warnings at all. \n", i, i%97)
	}
	_, settingErr := c.call(ctx, http.MethodPatch, "/instance", object{"maxConcurrentRuns": loadAgents})
	companyID, err := c.create(ctx, "/companies", object{"name": "Harbour"})
	if err := errors.Join(err, settingErr, os.WriteFile(filepath.Join(c.home, "megabyte"), []byte(lines.String()), 0o600)); err != nil {
		return err
	}
	c.company = "/companies/" + companyID
	for i := range loadAgents {
		prints := 0
		if i < loadPrinters {
			prints = megabytes
		}
		config := object{"command": "sh", "args": []string{"-c", agentScript, c.home, strconv.Itoa(prints)}}
		agentID, agentErr := c.create(ctx, c.company+"/agents", object{"name": fmt.Sprint("Agent ", i), "adapterType": "process", "adapterConfig": config})
		assigned, assignedErr := c.create(ctx, c.company+"/issues", object{"title": fmt.Sprint("Draw tile ", i), "assigneeAgentId": agentID})
		spare, err := c.create(ctx, c.company+"/issues", object{"title": fmt.Sprint("Plan tile ", i)})
		if err := cmp.Or(agentErr, assignedErr, err); err != nil {
			return err
		}
		if c.edited = append(c.edited, "/issues/"+spare); prints > 0 {
			c.printed = append(c.printed, "/issues/"+assigned)
		}
	}
	return c.await(ctx, c.company+"/live-runs", "#(processPid>0)#|#", loadAgents)
}

// await asks for route until the number at path is want.
func (c *crowd) await(ctx context.Context, route, path string, want int64) error {
	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	for ; ; time.Sleep(100 * time.Millisecond) {
		if reply, err := c.get(ctx, route); err != nil || reply.Get(path).Int() == want {
			return err
		}
	}
}

// print lets the printers go, and edits tasks with a window open until their runs have ended.
func (c *crowd) print(ctx context.Context) (time.Duration, error) {
	watched, err := c.get(ctx, c.printed[0]+"/active-run")
	if err != nil {
		return 0, err
	}
	var beside sync.WaitGroup
	defer beside.Wait()
	printing, stop := context.WithCancel(ctx)
	defer stop()
	beside.Go(func() { c.note(c.watch(printing, watched.Get("id").Str)) })
	// Edits do not wait for each other, so a stall counts against every edit that falls into it.
	beside.Go(func() {
		for i, ticks := 0, time.Tick(editEvery); printing.Err() == nil; i++ {
			due := <-ticks
			beside.Go(func() { c.edit(ctx, i, due) })
		}
	})
	began := time.Now()
	if err := os.WriteFile(filepath.Join(c.home, "go"), nil, 0o600); err != nil {
		return 0, err
	}
	for _, task := range c.printed {
		if err := c.await(ctx, task+"/live-runs", "#", 0); err != nil {
			return 0, err
		}
	}
	return time.Since(began), nil
}

func (c *crowd) edit(ctx context.Context, number int, due time.Time) {
	changes := []object{{"title": fmt.Sprint("Plan the coast, take ", number)}, {"comment": "Mind the reef."}, {"priority": []string{"high", "low"}[number/loadAgents%2]}}
	_, err := c.call(ctx, http.MethodPatch, c.edited[number%len(c.edited)], changes[number%len(changes)])
	took := time.Since(due)
	c.note(err)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.edits = append(c.edits, took)
}

func (c *crowd) note(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil && !errors.Is(err, context.Canceled) {
		c.failures = append(c.failures, err)
	}
}

// checkRuns notes each run that lost output or failed, as one does whose call to the API is refused.
func (c *crowd) checkRuns(ctx context.Context, megabytes int) error {
	runs, err := c.get(ctx, c.company+"/heartbeat-runs")
	for _, run := range runs.Array() {
		status := run.Get("status").Str
		if complete := status == "succeeded" && run.Get("logBytes").Int() > int64(megabytes)*1e6; !complete && status != "running" {
			c.note(fmt.Errorf("a run is %s with %s bytes logged: %s", status, run.Get("logBytes"), run.Get("error")))
		}
	}
	return err
}
