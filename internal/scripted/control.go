package scripted

import (
	"encoding/json"
	"net/http"
)

// Control returns a handler for the server's routes together with those, under /control/,
// that let another process steer it. The scripted-model command lists them.
func (s *Server) Control() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("/", s)
	routes.HandleFunc("GET /control/requests", s.serveRequests)
	routes.HandleFunc("GET /control/holds/{name}", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-s.Reached(r.PathValue("name")):
			w.WriteHeader(http.StatusNoContent)
		case <-r.Context().Done():
		}
	})
	routes.HandleFunc("POST /control/release/{name}", func(w http.ResponseWriter, r *http.Request) {
		s.Release(r.PathValue("name"))
		w.WriteHeader(http.StatusNoContent)
	})
	routes.HandleFunc("POST /control/fail", s.serveFail)
	routes.HandleFunc("DELETE /control/fail", func(w http.ResponseWriter, _ *http.Request) {
		s.Recover()
		w.WriteHeader(http.StatusNoContent)
	})
	routes.HandleFunc("PUT /control/keys", func(w http.ResponseWriter, r *http.Request) {
		var keys []string
		if decode(w, r, &keys) {
			s.SetKeys(keys...)
			w.WriteHeader(http.StatusNoContent)
		}
	})
	return routes
}

func (s *Server) serveRequests(w http.ResponseWriter, _ *http.Request) {
	listed := []object{}
	for _, request := range s.Requests() {
		usage := request.Usage
		listed = append(listed, object{
			"provider": request.Provider, "key": request.Key, "model": request.Model, "status": request.Status,
			"prompt": request.Prompt, "conversation": request.Conversation, "results": append([]string{}, request.Results...),
			"usage": object{"input": usage.Input, "cacheRead": usage.CacheRead, "cacheWrite": usage.CacheWrite, "output": usage.Output},
		})
	}
	writeJSON(w, http.StatusOK, listed)
}

func (s *Server) serveFail(w http.ResponseWriter, r *http.Request) {
	plan := struct {
		Failure
		Count int `json:"count"`
	}{Count: 1}
	if !decode(w, r, &plan) {
		return
	}
	if !isErrorStatus(plan.Status) || plan.Count < 1 {
		http.Error(w, "status must be from 400 to 599, and count at least 1", http.StatusBadRequest)
		return
	}
	s.FailNext(plan.Count, plan.Failure)
	w.WriteHeader(http.StatusNoContent)
}

func decode(w http.ResponseWriter, r *http.Request, into any) bool {
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		http.Error(w, "the body cannot be read: "+err.Error(), http.StatusBadRequest)
		return false
	}
	return true
}
