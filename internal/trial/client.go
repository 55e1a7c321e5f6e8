package trial

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// requestTimeout leaves room for a provider to check a key, and for a run to be ended.
const requestTimeout = time.Minute

// Client calls one instance as its board.
type Client struct {
	origin  string
	http    *http.Client
	timeout time.Duration
}

// Connect returns a client for the instance at address, once it has answered. Since keys may
// be sent there, the address must be on loopback.
func Connect(ctx context.Context, address string) (*Client, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" || parsed.User != nil || !isLoopback(parsed.Hostname()) {
		return nil, fault.New(fault.Invalid, "A trial plays only on this computer. Give a loopback address, such as http://127.0.0.1:3100.")
	}
	client := newClient("http://" + parsed.Host)
	health, err := get[struct{ DeploymentMode string }](ctx, client, "/health")
	if err == nil && health.DeploymentMode != "local_trusted" {
		err = errors.New("another program is there")
	}
	if err != nil {
		return nil, fault.New(fault.Unavailable, "No Paperclip Desktop answers at %s: %v", client.origin, err)
	}
	return client, nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || (err == nil && address.IsLoopback())
}

// newClient uses no proxy and follows no redirect, so that no request leaves origin.
func newClient(origin string) *Client {
	return &Client{origin: origin, timeout: requestTimeout, http: &http.Client{
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// patient returns a client for requests that wait for a machine to be made or deleted.
func (c *Client) patient() *Client { return &Client{origin: c.origin, http: c.http, timeout: patience} }

// Origin is the instance's address.
func (c *Client) Origin() string { return c.origin }

type object = map[string]any

func get[Reply any](ctx context.Context, c *Client, route string) (reply Reply, err error) {
	err = c.call(ctx, http.MethodGet, route, nil, &reply)
	return reply, err
}

// change sees a request through even if ctx ends meanwhile, so that tidying up afterwards
// finds whatever it made.
func (c *Client) change(ctx context.Context, method, route string, body object, reply any) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return c.call(context.WithoutCancel(ctx), method, route, body, reply)
}

func (c *Client) call(ctx context.Context, method, route string, body object, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	var content io.Reader
	if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return err
		}
		content = bytes.NewReader(encoded)
	}
	request, err := http.NewRequestWithContext(ctx, method, c.origin+"/api"+route, content)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Errorf("the instance cannot be reached: %w", cause.Err)
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		var problem struct{ Error string }
		_ = json.NewDecoder(response.Body).Decode(&problem) // The status stands in for a missing message.
		return fault.New(fault.Refused, "%s", cmp.Or(problem.Error, response.Status))
	}
	if reply == nil {
		return nil
	}
	return json.NewDecoder(response.Body).Decode(reply)
}
