package scripted

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

const (
	maxRequestBytes = 64 << 20
	// rememberedBytes bounds the record of calls, for a server that lives as long as the app.
	rememberedBytes = 16 << 20
)

// Server is the model server. Its root is Anthropic's base URL, and its /v1 is everyone else's.
type Server struct {
	script Script
	routes *http.ServeMux

	mu       sync.Mutex
	keys     []string
	requests []*Request
	// remembered is the size of requests.
	remembered int
	failures   []plannedFailure
	holds      map[string]*hold
}

// Request is the record of one model call.
type Request struct {
	Turn
	Key    string
	Status int
	// Usage is what the reply has told the caller so far.
	Usage provider.Usage
}

// size is roughly the memory that the record holds on to. The prompt and the results repeat
// parts of the conversation.
func (r *Request) size() int {
	const fixed = 256
	return fixed + len(r.Key) + len(r.Model) + len(r.Instructions) + 2*len(r.Conversation)
}

type plannedFailure struct {
	failure Failure
	calls   int
}

type hold struct{ reached, released chan struct{} }

// New returns a server that accepts the given keys and no other. An empty key stands for none, and
// a nil script is Directives.
func New(script Script, keys ...string) *Server {
	if script == nil {
		script = Directives
	}
	s := &Server{script: script, routes: http.NewServeMux(), keys: keys, holds: map[string]*hold{}}
	s.routes.HandleFunc("GET /v1/models", s.serveModels)
	s.routes.HandleFunc("GET /v1/key", s.serveModels)
	s.routes.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) { s.serveCall(w, r, &chat{}) })
	s.routes.HandleFunc("POST /v1/messages", func(w http.ResponseWriter, r *http.Request) { s.serveCall(w, r, &messages{}) })
	s.routes.HandleFunc("POST /v1/responses", func(w http.ResponseWriter, r *http.Request) { s.serveCall(w, r, &responses{}) })
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.routes.ServeHTTP(w, r) }

// SetKeys replaces the keys that are accepted.
func (s *Server) SetKeys(keys ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keys = keys
}

// FailNext answers the next model calls with failure, whatever the script says. It adds to
// the failures that are still to come.
func (s *Server) FailNext(calls int, failure Failure) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if calls > 0 {
		s.failures = append(s.failures, plannedFailure{failure, calls})
	}
}

// Recover drops the failures that are still to come.
func (s *Server) Recover() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures = nil
}

// Requests returns the model calls so far, oldest first, those in progress included. Past
// 16 MB of them, the oldest are forgotten.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := make([]Request, len(s.requests))
	for i, request := range s.requests {
		requests[i] = *request
	}
	return requests
}

// Reached returns a channel that is closed once a reply has come to the named Hold.
func (s *Server) Reached(name string) <-chan struct{} { return s.hold(name).reached }

// Release lets every reply pass the named Hold, now and from now on.
func (s *Server) Release(name string) { s.signal(s.hold(name).released) }

func (s *Server) hold(name string) *hold {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.holds[name] == nil {
		s.holds[name] = &hold{reached: make(chan struct{}), released: make(chan struct{})}
	}
	return s.holds[name]
}

func (s *Server) signal(event chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case <-event:
	default:
		close(event)
	}
}

func (s *Server) authenticate(r *http.Request) (key string, accepted bool) {
	key = cmp.Or(r.Header.Get("X-Api-Key"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	s.mu.Lock()
	defer s.mu.Unlock()
	return key, slices.Contains(s.keys, key)
}

// wrongKey quotes the key, as real providers do.
func wrongKey(key string) Failure {
	return Failure{Status: http.StatusUnauthorized, Message: "The scripted model does not accept the key " + key + "."}
}

func (s *Server) serveModels(w http.ResponseWriter, r *http.Request) {
	if key, accepted := s.authenticate(r); !accepted {
		id := provider.OpenAI
		if r.Header.Get("Anthropic-Version") != "" {
			id = provider.Anthropic
		}
		writeFailure(w, wrongKey(key).as(id))
		return
	}
	writeJSON(w, http.StatusOK, object{
		"object": "list", "has_more": false,
		"data": []object{{"id": "scripted", "type": "model", "object": "model"}},
	})
}

func (s *Server) serveCall(w http.ResponseWriter, r *http.Request, speaker dialect) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	var asked question
	if err == nil {
		asked, err = speaker.read(body)
	}
	key, accepted := s.authenticate(r)

	var steps []Step
	if !accepted {
		steps = []Step{Fail(wrongKey(key))}
	} else if err != nil {
		steps = []Step{Fail(Failure{Status: http.StatusBadRequest, Message: "The request cannot be read: " + err.Error()})}
	} else if failure, planned := s.nextFailure(); planned {
		steps = []Step{Fail(failure)}
	} else if asked.unscripted != nil {
		steps = asked.unscripted
	} else {
		steps = s.script(asked.Turn)
	}

	request := &Request{Turn: asked.Turn, Key: key}
	s.remember(request)
	answer := reply{server: s, request: request, w: w, speaker: speaker, asked: asked}
	answer.play(r.Context(), steps)
}

// remember keeps the newest request whatever its size.
func (s *Server) remember(request *Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests, s.remembered = append(s.requests, request), s.remembered+request.size()
	for s.remembered > rememberedBytes && len(s.requests) > 1 {
		s.remembered -= s.requests[0].size()
		s.requests[0], s.requests = nil, s.requests[1:]
	}
}

func (s *Server) nextFailure() (Failure, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.failures) == 0 {
		return Failure{}, false
	}
	next := &s.failures[0]
	if next.calls--; next.calls == 0 {
		s.failures = s.failures[1:]
	}
	return next.failure, true
}

func (s *Server) record(request *Request, status int, usage provider.Usage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	request.Status, request.Usage = status, usage
}

type object = map[string]any

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value)
}

// as fills in what the failure leaves to the provider.
func (f Failure) as(id provider.ID) Failure {
	usual := usualFailure(id, cmp.Or(f.Status, http.StatusInternalServerError))
	return Failure{Status: usual.Status, Type: cmp.Or(f.Type, usual.Type), Message: cmp.Or(f.Message, usual.Message), Headers: f.Headers}
}

// fields has Anthropic's "type" and OpenAI's "code".
func (f Failure) fields() object {
	return object{"type": f.Type, "code": f.Type, "message": f.Message}
}

func writeFailure(w http.ResponseWriter, failure Failure) {
	for name, value := range failure.Headers {
		w.Header().Set(name, value)
	}
	writeJSON(w, failure.Status, object{"type": "error", "error": failure.fields()})
}
