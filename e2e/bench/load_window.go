package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"
)

// burstTime is how long the front end gathers events before it reloads what they concern.
const burstTime = 60 * time.Millisecond

// watch does what a window does that shows both the list of tasks and a run's transcript, until
// ctx ends. To be disconnected for falling behind is an error.
func (c *crowd) watch(ctx context.Context, runID string) error {
	conn, _, err := websocket.Dial(ctx, c.origin+"/api"+c.company+"/events/ws?output=brief", nil) //nolint:bodyclose // Dial owns the body.
	if err != nil {
		return err
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(-1)
	var mu sync.Mutex
	outdated := map[string]bool{}
	var reloading sync.WaitGroup
	defer reloading.Wait()
	reloading.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(burstTime) {
			mu.Lock()
			routes := maps.Clone(outdated)
			clear(outdated)
			mu.Unlock()
			for route := range routes {
				_, err := c.get(ctx, route)
				c.note(err)
			}
		}
	})
	for {
		_, frame, err := conn.Read(ctx)
		if err != nil {
			return cmp.Or(ctx.Err(), fmt.Errorf("the window lost its events: %w", err))
		}
		mu.Lock()
		switch event := gjson.ParseBytes(frame); {
		case event.Get("type").Str != "heartbeat.run.output":
			outdated["/companies"], outdated[c.company+"/projects"], outdated[c.company+"/issue-groups"] = true, true, true
		case event.Get("payload.runId").Str == runID:
			outdated["/heartbeat-runs/"+runID+"/transcript/end"] = true
		}
		mu.Unlock()
	}
}
