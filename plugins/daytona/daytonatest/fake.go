// Package daytonatest is a fake Daytona on loopback. A sandbox is a folder and the real processes
// that were started in it, with no isolation. It serves the calls that the Daytona plugin makes,
// with Daytona's limits, and fails the test on a request that the published API does not describe.
package daytonatest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/mirror"
)

const (
	// Key is an API key that may do everything, and ReadOnlyKey one with no permissions.
	Key         = "dtn_made_up_for_tests"
	ReadOnlyKey = "dtn_made_up_and_read_only"
	// Snapshot is the only snapshot there is.
	Snapshot = "daytona-small"
	// BrokenImage is an image whose build fails.
	BrokenImage = "example.invalid/broken:1"
)

// Fake is the service.
type Fake struct {
	// URL is the API's base.
	URL string
	// Path is the PATH in sandboxes. Set it before the first request.
	Path string

	t            testing.TB
	root, origin string
	ended        chan struct{}

	mu        sync.Mutex
	sandboxes []*sandbox
	faults    []*Fault
	calls     map[string]int
	received  bytes.Buffer
}

// Fault spoils the next requests for a route.
type Fault struct {
	// Route is as in the API description, such as "DELETE /sandbox/{id}" or "POST /process/execute".
	Route string
	// Times is how many requests it takes. Zero is one.
	Times int
	// Arrived, unless nil, is sent to when a request comes. The request then waits for Hold to close, unless that is nil.
	Arrived chan<- struct{}
	Hold    <-chan struct{}
	// Status is the answer, or zero for the usual one. RetryAfter is the seconds that a 429 asks for.
	Status, RetryAfter int
	// Served has the work done all the same, as when an answer is lost on its way.
	Served bool
}

// Start serves until the test ends, and then ends every sandbox's processes.
func Start(t testing.TB) *Fake {
	t.Helper()
	root, err := os.MkdirTemp("", "daytona-") //nolint:usetesting // A test's own folder is too long for a socket's name, and may not be read-only in parts.
	if err != nil {
		t.Fatal(err)
	}
	f := &Fake{Path: "/usr/local/bin:/usr/bin:/bin", t: t, root: root, ended: make(chan struct{}), calls: map[string]int{}}
	server := httptest.NewUnstartedServer(f.routes())
	server.Config.ConnState = func(conn net.Conn, state http.ConnState) {
		// Loopback's own buffers would hide a reader that falls behind.
		if tcp, ok := conn.(*net.TCPConn); ok && state == http.StateNew {
			_ = tcp.SetWriteBuffer(128 << 10)
		}
	}
	f.origin = "http://" + server.Listener.Addr().String()
	f.URL = f.origin + "/api"
	server.Start()
	t.Cleanup(func() {
		f.mu.Lock()
		close(f.ended)
		for _, s := range f.sandboxes {
			f.halt(s)
		}
		f.mu.Unlock()
		server.Close()
		if err := mirror.RemoveAll(root); err != nil {
			t.Error(err)
		}
	})
	return f
}

// Inject adds a fault. Those for one route are used in order.
func (f *Fake) Inject(fault Fault) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, known := f.calls[fault.Route]; !known {
		f.t.Errorf("the fake Daytona has no route %q", fault.Route)
	}
	fault.Times = max(fault.Times, 1)
	f.faults = append(f.faults, &fault)
}

// Calls counts the requests for a route, which is named as in a Fault.
func (f *Fake) Calls(route string) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.calls[route]
}

// Received returns the bodies of all requests, and all that was typed into terminals.
func (f *Fake) Received() []byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	return bytes.Clone(f.received.Bytes())
}

func (f *Fake) record(data []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.received.Write(data)
}

// A handler returns a status and a body. The body of a failure is its message, and a zero status says that it has answered.
type handler func(w http.ResponseWriter, r *http.Request) (int, any)

func (f *Fake) routes() http.Handler {
	mux := http.NewServeMux()
	add := func(base, route string, handle handler, query ...string) {
		f.calls[route] = 0
		mux.HandleFunc(strings.Replace(route, " ", " "+base, 1), func(w http.ResponseWriter, r *http.Request) {
			if status, body := f.serve(w, r, route, query, handle); status != 0 {
				answer(w, status, body)
			}
		})
	}
	const api, toolbox = "/api", "/toolbox/{sandbox}"
	add(api, "GET /api-keys/current", currentKey)
	add(api, "GET /snapshots/{id}", snapshot)
	add(api, "POST /sandbox", f.create)
	add(api, "GET /sandbox", f.list, "labels", "cursor", "limit")
	add(api, "GET /sandbox/{id}", f.onSandbox(f.read))
	add(api, "DELETE /sandbox/{id}", f.onSandbox(f.change("destroying", "destroyed", "started", "stopped", "archived", "paused", "error", "build_failed")))
	add(api, "POST /sandbox/{id}/start", f.onSandbox(f.change("starting", "started", "stopped", "archived", "paused")))
	add(api, "POST /sandbox/{id}/stop", f.onSandbox(f.change("stopping", "stopped", "started")), "force")
	add(api, "POST /sandbox/{id}/archive", f.onSandbox(f.change("archiving", "archived", "stopped")))
	add(api, "POST /sandbox/{id}/recover", f.onSandbox(f.change("restoring", "started", "error")))
	add(api, "POST /sandbox/{id}/last-activity", f.onSandbox(func(*sandbox, *http.Request) (int, any) { return http.StatusCreated, nil }))
	add(toolbox, "GET /user-home-dir", f.inSandbox(homeFolder))
	add(toolbox, "POST /files/bulk-upload", f.inSandbox(f.upload))
	add(toolbox, "POST /process/execute", f.inSandbox(f.execute))
	add(toolbox, "POST /process/pty", f.inSandbox(f.createTerminal))
	add(toolbox, "GET /process/pty/{id}/connect", f.inSandbox(f.connectTerminal))
	add(toolbox, "DELETE /process/pty/{id}", f.inSandbox(f.deleteTerminal))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		status, message := f.mismatch(r, "there is no such route")
		answer(w, status, message)
	})
	return mux
}

func (f *Fake) serve(w http.ResponseWriter, r *http.Request, route string, query []string, handle handler) (int, any) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return http.StatusBadRequest, err
	}
	f.record(body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	for name := range maps.Keys(r.URL.Query()) {
		if !slices.Contains(query, name) {
			return f.mismatch(r, "it has no parameter "+name)
		}
	}
	fault := f.nextFault(route)
	if !f.hold(fault) {
		return http.StatusServiceUnavailable, "The test has ended"
	}
	switch key := r.Header.Get("Authorization"); {
	case key != "Bearer "+Key && key != "Bearer "+ReadOnlyKey:
		return http.StatusUnauthorized, "Invalid credentials"
	case key != "Bearer "+Key && r.Method != http.MethodGet:
		return http.StatusForbidden, "Access denied"
	case fault.Status == 0:
		return handle(w, r)
	case fault.Served:
		handle(httptest.NewRecorder(), r)
	}
	if fault.Status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After-authenticated", fmt.Sprint(fault.RetryAfter))
	}
	return fault.Status, http.StatusText(fault.Status)
}

func (f *Fake) nextFault(route string) Fault {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.calls[route]++
	for _, fault := range f.faults {
		if fault.Route == route && fault.Times > 0 {
			fault.Times--
			return *fault
		}
	}
	return Fault{}
}

func (f *Fake) hold(fault Fault) (goOn bool) {
	if fault.Arrived != nil {
		select {
		case fault.Arrived <- struct{}{}:
		case <-f.ended:
			return false
		}
	}
	if fault.Hold != nil {
		select {
		case <-fault.Hold:
		case <-f.ended:
			return false
		}
	}
	return true
}

func (f *Fake) mismatch(r *http.Request, reason any) (int, any) {
	f.t.Errorf("%s %s does not match Daytona's API: %v", r.Method, r.URL, reason)
	return http.StatusBadRequest, reason
}

// decode refuses fields that target lacks, so each target lists those of the API description.
func decode(r *http.Request, target any) error {
	if kind := r.Header.Get("Content-Type"); kind != "application/json" {
		return fmt.Errorf("its body is %q", kind)
	}
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	return decoder.Decode(target)
}

type object = map[string]any

func answer(w http.ResponseWriter, status int, body any) {
	if status >= http.StatusBadRequest {
		body = object{"statusCode": status, "message": fmt.Sprint(body)}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	if body != nil {
		_ = json.NewEncoder(w).Encode(body) // The client has gone if this fails.
	}
}
