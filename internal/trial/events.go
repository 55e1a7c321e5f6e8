package trial

import (
	"context"
	"fmt"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// until calls look now and after each of the company's live events, until it is done or fails.
func (c *Client) until(ctx context.Context, companyID string, look func() (done bool, err error)) error {
	for {
		// The instance drops a listener that falls behind, which then only has to look again.
		if done, err := c.listen(ctx, companyID, look); done || err != nil {
			return err
		}
	}
}

// listen is until for one connection. It returns false and no error if that is dropped.
func (c *Client) listen(ctx context.Context, companyID string, look func() (bool, error)) (bool, error) {
	//nolint:bodyclose // Dial owns the body.
	conn, _, err := websocket.Dial(ctx, c.origin+"/api/companies/"+companyID+"/events/ws", &websocket.DialOptions{HTTPClient: c.http})
	if err != nil {
		return false, fmt.Errorf("the instance cannot be reached: %w", err)
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(-1)
	changed := make(chan struct{}, 1)
	go func() {
		defer close(changed)
		for {
			var event struct{ Type string }
			if wsjson.Read(ctx, conn, &event) != nil {
				return
			}
			switch event.Type {
			case "heartbeat.run.log", "heartbeat.run.transcript", "cost.booked", "trial.updated":
				continue
			}
			select {
			case changed <- struct{}{}:
			default:
			}
		}
	}()
	for {
		if done, err := look(); done || err != nil {
			return done, err
		}
		if _, open := <-changed; !open {
			return false, ctx.Err()
		}
	}
}
