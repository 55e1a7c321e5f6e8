// Package rest is how the soak's board and agents call an app that may die at any moment.
package rest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/tidwall/gjson"
)

// Object is a JSON object.
type Object = map[string]any

// RefusalError is a reply whose status is not one of success.
type RefusalError struct {
	Status  int
	Request string
	Body    string
}

func (r *RefusalError) Error() string { return fmt.Sprintf("%s: %d %s", r.Request, r.Status, r.Body) }

// Status returns the status of a RefusalError, and zero for any other error.
func Status(err error) int {
	if refusal, ok := errors.AsType[*RefusalError](err); ok {
		return refusal.Status
	}
	return 0
}

// Client calls routes under Base. With no Token it is the board.
type Client struct{ Base, Token string }

// Open returns the body of a successful reply, which the caller must close.
func (c Client) Open(method, route string, body Object) (io.ReadCloser, error) {
	var content bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&content).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequest(method, c.Base+route, &content)
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		words, _ := io.ReadAll(response.Body) // The status says enough.
		return nil, &RefusalError{Status: response.StatusCode, Request: method + " " + route, Body: string(words)}
	}
	return response.Body, nil
}

// Call returns the whole of a successful reply. A change counts as acknowledged only then.
func (c Client) Call(method, route string, body Object) (gjson.Result, error) {
	reply, err := c.Open(method, route, body)
	if err != nil {
		return gjson.Result{}, err
	}
	defer reply.Close()
	content, err := io.ReadAll(reply)
	return gjson.ParseBytes(content), err
}
