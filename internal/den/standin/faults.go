package standin

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
)

// Fault is how the server misbehaves. With no Status, a request is held until the fault ends.
type Fault struct {
	Status int               `json:"status"`
	Body   string            `json:"body"`
	Header map[string]string `json:"header"`
}

type fault struct {
	Fault
	met, ended chan struct{}
	meet       func()
}

func (s *Server) faultRoutes() {
	end := func(target string) {
		if planned := s.faults[target]; planned != nil {
			close(planned.ended)
			delete(s.faults, target)
		}
	}
	s.handle("PUT /control/faults/{target}", func(r *http.Request) (int, any) {
		planned := &fault{met: make(chan struct{}), ended: make(chan struct{})}
		planned.meet = sync.OnceFunc(func() { close(planned.met) })
		if json.NewDecoder(r.Body).Decode(&planned.Fault) != nil {
			return refuse(http.StatusBadRequest, "invalid_request")
		}
		end(r.PathValue("target"))
		s.faults[r.PathValue("target")] = planned
		return http.StatusOK, object{}
	})
	s.handle("DELETE /control/faults/{target}", func(r *http.Request) (int, any) {
		end(r.PathValue("target"))
		return http.StatusOK, object{}
	})
	s.routes.HandleFunc("GET /control/faults/{target}", func(w http.ResponseWriter, r *http.Request) {
		planned := s.faultFor(r.PathValue("target"))
		if planned == nil {
			http.NotFound(w, r)
			return
		}
		select {
		case <-planned.met:
		case <-r.Context().Done():
		}
	})
}

func (s *Server) faultFor(target string) *fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.faults[target]
}

// misbehave reports whether it has answered the request.
func (s *Server) misbehave(w http.ResponseWriter, r *http.Request) bool {
	rest, isProviders := strings.CutPrefix(r.URL.Path, "/api/den/v1/llm-providers")
	planned := s.faultFor(cmp.Or(strings.Trim(strings.TrimSuffix(rest, "/connect"), "/"), "list"))
	if planned == nil || !isProviders || r.Method != http.MethodGet {
		return false
	}
	planned.meet()
	if planned.Status == 0 {
		select {
		case <-planned.ended:
			return false
		case <-r.Context().Done():
			return true
		}
	}
	w.Header().Set("Content-Type", "application/json")
	for name, value := range planned.Header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(planned.Status)
	_, _ = io.WriteString(w, planned.Body)
	return true
}
