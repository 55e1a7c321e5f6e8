package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// replyBuffers keeps the client's own garbage out of the figures.
var replyBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// client calls the API as the board, over connections that it keeps open. It is safe for concurrent use.
type client struct {
	origin string
	http   *http.Client
}

func newClient(origin string) *client {
	return &client{origin: origin, http: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true}}}
}

func (c *client) get(ctx context.Context, route string) (gjson.Result, error) {
	return c.call(ctx, http.MethodGet, route, nil)
}

func (c *client) post(ctx context.Context, route string, body any) (gjson.Result, error) {
	return c.call(ctx, http.MethodPost, route, body)
}

// create posts a record, and returns its id.
func (c *client) create(ctx context.Context, route string, body any) (string, error) {
	created, err := c.post(ctx, route, body)
	return created.Get("id").Str, err
}

// call returns the whole reply from a route under /api. It is parsed only as far as it is used,
// so parsing is no part of a call's time. Any status but 2xx is an error.
func (c *client) call(ctx context.Context, method, route string, body any) (gjson.Result, error) {
	var content bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&content).Encode(body); err != nil {
			return gjson.Result{}, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.origin+"/api"+route, &content)
	if err != nil {
		return gjson.Result{}, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := c.http.Do(request)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	reply := replyBuffers.Get().(*bytes.Buffer)
	defer replyBuffers.Put(reply)
	reply.Reset()
	if _, err := reply.ReadFrom(response.Body); err != nil {
		return gjson.Result{}, err
	}
	if response.StatusCode/100 != 2 {
		return gjson.Result{}, fmt.Errorf("%s %s: %s: %s", method, route, response.Status, reply)
	}
	return gjson.Parse(reply.String()), nil
}
