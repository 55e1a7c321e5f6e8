// Package app_test tries the whole app through its HTTP API, on real SQLite and with real
// supervised processes. Tests that kill the app, or read its environment, run its binary.
package app_test

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/instance"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/run"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd/runnerdtest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

const (
	// patience only bounds a failing test. Nothing waits for it to pass.
	patience = 60 * time.Second
	canary   = "sk-canary-5f1c0a7e93b24d6888aa"
)

type object = map[string]any

// client calls the API as the board, or with a token.
type client struct {
	t      *testing.T
	origin string
	header http.Header
	// prefix, if set, goes before each route in place of /api.
	prefix *string
}

func (c client) with(name, value string) client {
	header := http.Header{name: {value}}
	maps.Copy(header, c.header)
	c.header = header
	return c
}

func (c client) as(token string) client { return c.with("Authorization", "Bearer "+token) }

// try sends body as it is if it is a reader, and otherwise as JSON.
func (c client) try(method, route string, body any) (int, gjson.Result) {
	c.t.Helper()
	content, isRaw := body.(io.Reader)
	if !isRaw && body != nil {
		encoded, err := json.Marshal(body)
		check(c.t, err)
		content = bytes.NewReader(encoded)
	}
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.origin+*cmp.Or(c.prefix, new("/api"))+route, content)
	check(c.t, err)
	maps.Copy(request.Header, c.header)
	request.Host = cmp.Or(c.header.Get("Host"), request.Host)
	response, err := http.DefaultClient.Do(request)
	check(c.t, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	check(c.t, err)
	return response.StatusCode, gjson.ParseBytes(bytes.TrimSpace(reply))
}

func (c client) expect(status int, method, route string, body any) gjson.Result {
	c.t.Helper()
	got, reply := c.try(method, route, body)
	if got != status {
		c.t.Fatalf("%s %s: got %d, want %d: %s", method, route, got, status, reply.Raw)
	}
	return reply
}

func (c client) get(route string) gjson.Result {
	c.t.Helper()
	return c.expect(http.StatusOK, http.MethodGet, route, nil)
}

func (c client) create(route string, body any) gjson.Result {
	c.t.Helper()
	return c.expect(http.StatusCreated, http.MethodPost, route, body)
}

func (c client) post(route string, body any) gjson.Result {
	c.t.Helper()
	return c.expect(http.StatusOK, http.MethodPost, route, body)
}

func (c client) patch(route string, body any) gjson.Result {
	c.t.Helper()
	return c.expect(http.StatusOK, http.MethodPatch, route, body)
}

// refused expects an error whose message holds words.
func (c client) refused(status int, words, method, route string, body any) gjson.Result {
	c.t.Helper()
	reply := c.expect(status, method, route, body)
	contains(c.t, reply.Get("error").Str, words)
	return reply
}

// world is a running app with a scripted provider and one company.
type world struct {
	client
	model    *scripted.Server
	modelURL string
	dataDir  string
	// company is the path of the company's routes.
	company string
	changed chan struct{}
	// These are zero for the app's own.
	syncInterval, syncTimeout, linkPatience time.Duration
	pluginPolicy                            *plugin.Policy
	supervisor                              string
	traceSQL                                func(string, []any)
	// clockOffset is how far the clock of an app in this process is from the computer's.
	clockOffset *atomic.Int64
	// stop quits the app, and start starts it again on the same data.
	stop  func()
	start func()
}

func newWorld(t *testing.T) *world {
	t.Helper()
	w := &world{client: client{t: t}, model: scripted.New(nil, canary), dataDir: filepath.Join(t.TempDir(), "données #1 100%?")}
	server := httptest.NewServer(w.model)
	t.Cleanup(server.Close)
	w.modelURL, w.clockOffset = server.URL, new(atomic.Int64)
	return w
}

func (w *world) config() instance.Config {
	return instance.Config{
		DataDir: w.dataDir, MemoryKeychain: true, Supervisor: cmp.Or(w.supervisor, runnerdtest.Path(w.t)), Version: "test",
		ProviderURLs: map[provider.ID]string{provider.Anthropic: w.modelURL, provider.OpenAI: w.modelURL + "/v1", provider.OpenRouter: w.modelURL + "/v1"},
		SyncInterval: w.syncInterval, SyncTimeout: cmp.Or(w.syncTimeout, patience), PluginPolicy: w.pluginPolicy, LinkPatience: w.linkPatience,
		Policy:    run.Policy{Retries: []time.Duration{time.Millisecond, time.Millisecond}, FirstDelay: 20 * time.Millisecond, LongestDelay: 100 * time.Millisecond},
		TraceSQL:  w.traceSQL,
		Interface: fstest.MapFS{"index.html": {Data: []byte("<title>page</title><body></body>")}, "assets/list-a.js": {}, "assets/task-b.js": {}},
		Clock:     func() time.Time { return time.Now().Add(time.Duration(w.clockOffset.Load())) },
	}
}

// startApp runs the app inside the test's process, so that the race detector sees it.
func startApp(t *testing.T, adjust ...func(*world)) *world {
	t.Helper()
	w := newWorld(t)
	for _, change := range adjust {
		change(w)
	}
	w.start = func() {
		app, err := instance.Start(t.Context(), w.config())
		check(t, err)
		w.stop = func() { check(t, app.Close()) }
		t.Cleanup(w.stop)
		w.arrive(app.URL)
	}
	w.start()
	return w
}

// arrive points the world at a started app, creates the company the first time, and listens to it.
func (w *world) arrive(origin string) {
	w.t.Helper()
	w.origin = origin
	if w.company == "" {
		w.company = w.addCompany("Lantern Maps")
	}
	changed := make(chan struct{}, 1)
	w.changed = changed
	conn := w.listen(w.company, "")
	go func() {
		for {
			if _, _, err := conn.Read(w.t.Context()); err != nil {
				return
			}
			select {
			case changed <- struct{}{}:
			default:
			}
		}
	}()
}

func (w *world) listen(company, query string) *websocket.Conn {
	w.t.Helper()
	conn, _, err := websocket.Dial(w.t.Context(), w.origin+"/api"+company+"/events/ws"+query, nil) //nolint:bodyclose // Dial owns the body.
	check(w.t, err)
	conn.SetReadLimit(-1)
	w.t.Cleanup(func() { _ = conn.CloseNow() })
	return conn
}

func (w *world) addCompany(name string) string {
	w.t.Helper()
	return "/companies/" + id(w.create("/companies", object{"name": name}))
}

// until reads route after each live event, and returns the reply once the value at path is want.
// It thereby also shows that an event announces the change.
func (w *world) until(route, path, want string) gjson.Result {
	w.t.Helper()
	deadline := time.After(patience)
	for {
		reply := w.get(route)
		if reply.Get(path).String() == want {
			return reply
		}
		select {
		case <-w.changed:
		case <-deadline:
			w.t.Fatalf("%s of %s never became %q: %s", path, route, want, reply.Raw)
		}
	}
}

// settled returns a task's runs, newest first, once there are count of them and all have ended.
func (w *world) settled(issue string, count int) []gjson.Result {
	w.t.Helper()
	runs := w.until(issue+"/runs", `#(finishedAt%"2*")#|#`, strconv.Itoa(count)).Array()
	equal(w.t, len(runs), count)
	return runs
}

func (w *world) addAgent(name, adapterType string, config object) string {
	w.t.Helper()
	return id(w.create(w.company+"/agents", object{"name": name, "adapterType": adapterType, "adapterConfig": config}))
}

// addIssue returns the path of a new task's routes.
func (w *world) addIssue(fields object) string {
	w.t.Helper()
	all := object{"title": "Task " + rand.Text()}
	maps.Copy(all, fields)
	return "/issues/" + id(w.create(w.company+"/issues", all))
}

func (w *world) assign(agentID, description string) string {
	w.t.Helper()
	return w.addIssue(object{"assigneeAgentId": agentID, "description": description})
}

func (w *world) keyOf(agentID string) client {
	w.t.Helper()
	return w.as(w.create("/agents/"+agentID+"/keys", nil).Get("token").Str)
}

func account(id provider.ID, key string) object {
	return object{"provider": id, "method": "api_key", "name": id.Name() + " account", "ownership": "personal", "apiKey": key, "agentIds": []string{}}
}

func (w *world) connect(id provider.ID) gjson.Result {
	w.t.Helper()
	return w.create(w.company+"/ai-connections", account(id, canary))
}

func id(record gjson.Result) string { return record.Get("id").Str }
