package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
	"github.com/paperclip-desktop/paperclip-desktop/plugins/daytona/daytonatest"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

type (
	object = pluginsdk.Object
	fault  = daytonatest.Fault
)

// testDriver has no default address, so no test can reach the live service.
var testDriver = driver{pause: time.Millisecond, heartbeat: 200 * time.Millisecond}

// host plays the app for the plugin, over the real protocol, against a fake Daytona.
type host struct {
	t      *testing.T
	fake   *daytonatest.Fake
	config object
	conn   *pluginrpc.Conn

	mu      sync.Mutex
	notices map[string][]gjson.Result
}

func newHost(t *testing.T, changes object) *host {
	t.Helper()
	t.Parallel()
	h := &host{t: t, fake: daytonatest.Start(t), notices: map[string][]gjson.Result{}}
	h.config = object{"apiKey": daytonatest.Key, "apiUrl": h.fake.URL}
	maps.Copy(h.config, changes)
	stdin, toPlugin := io.Pipe()
	fromPlugin, stdout := io.Pipe()
	h.conn = pluginrpc.NewConn(toPlugin)
	var serving sync.WaitGroup
	serving.Go(func() {
		_ = pluginsdk.Serve(context.Background(), testDriver.plugin(), stdin, stdout)
		_ = stdout.Close()
	})
	serving.Go(func() {
		_ = h.conn.Serve(fromPlugin, pluginrpc.Handlers{Notification: h.hear, Stray: func(pluginrpc.Message) error { return nil }})
	})
	t.Cleanup(func() {
		h.conn.Close()
		_ = toPlugin.Close()
		serving.Wait()
		if strings.Contains(string(h.fake.Received()), daytonatest.Key) {
			t.Error("the API key was sent into a sandbox")
		}
	})
	return h
}

func (h *host) hear(notice pluginrpc.Message) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.notices[notice.Method] = append(h.notices[notice.Method], gjson.ParseBytes(notice.Params))
	return nil
}

// heard joins a field of all the notifications of a method.
func (h *host) heard(method, field string) (all string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, notice := range h.notices[method] {
		all += notice.Get(field).String()
	}
	return all
}

func (h *host) try(method string, params object) (gjson.Result, error) {
	all := object{"driverKey": "daytona", "companyId": "c1", "environmentId": "e1", "config": h.config}
	maps.Copy(all, params)
	request, err := pluginrpc.NewMessage(method, all)
	if err != nil {
		return gjson.Result{}, err
	}
	var result rawResult
	err = h.conn.Call(h.t.Context(), request, &result)
	return result.Result, err
}

type rawResult struct{ gjson.Result }

func (r *rawResult) UnmarshalJSON(data []byte) error { r.Result = gjson.ParseBytes(data); return nil }

func (h *host) call(method string, params object) gjson.Result {
	h.t.Helper()
	result, err := h.try(method, params)
	if err != nil {
		h.t.Fatalf("%s: %v", method, err)
	}
	return result
}

func (h *host) fails(method string, params object, code int, message string) {
	h.t.Helper()
	if _, err := h.try(method, params); pluginsdk.CodeOf(err) != code || !strings.Contains(err.Error(), message) {
		h.t.Fatalf("%s gave %v with the code %d, want %q with %d", method, err, pluginsdk.CodeOf(err), message, code)
	}
}

var firstLease = object{"leaseId": "l1", "runId": "r1"}

func (h *host) acquire() (id string) {
	h.t.Helper()
	return h.call("environmentAcquireLease", firstLease).Get("providerLeaseId").Str
}

func (h *host) only() daytonatest.Sandbox {
	h.t.Helper()
	all := h.fake.Sandboxes()
	if len(all) != 1 {
		h.t.Fatalf("the sandboxes are %+v, want one", all)
	}
	return all[0]
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is %.300q, want %.300q", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func until(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}
