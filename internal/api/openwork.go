package api

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/den"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// inOpenWork reports whether a path is among those of OpenWork's local server, which lie outside /api.
func inOpenWork(path string) bool {
	return within(path, "/den-session") || within(path, "/cloud-provider-sync")
}

func (s *Server) openWorkRoutes() {
	s.openWork("PUT /den-session", func(r *http.Request, by actor.Actor) (any, error) {
		var body struct {
			BaseURL, OrgID string
			Token          work.PastedKey
		}
		err := json.NewDecoder(r.Body).Decode(&body)
		if body.OrgID = strings.TrimSpace(body.OrgID); err != nil || body.BaseURL == "" || body.OrgID == "" || body.Token.Reveal() == "" {
			return nil, fault.New(fault.Invalid, "baseUrl, token and orgId must each be text that is not blank.")
		}
		session, err := den.NewSession(body.BaseURL, body.Token.Value, body.OrgID)
		if err != nil {
			return nil, err
		}
		return nil, s.Organisation.Adopt(r.Context(), by, session)
	})
	s.openWork("DELETE /den-session", func(r *http.Request, by actor.Actor) (any, error) {
		return nil, s.Organisation.SignOut(r.Context(), by)
	})
	s.openWork("POST /cloud-provider-sync/run", func(r *http.Request, by actor.Actor) (any, error) {
		var body map[string]any
		err := json.NewDecoder(r.Body).Decode(&body)
		reason, given := body["reason"]
		if _, isText := reason.(string); err != nil || (given && !isText) {
			return nil, fault.New(fault.Invalid, "The body must be an object, and its reason, if it has one, text.")
		}
		return s.Organisation.Sync(by)
	})
	s.openWork("GET /cloud-provider-sync/status", func(r *http.Request, by actor.Actor) (any, error) {
		return s.Organisation.Status(r.Context(), by)
	})
}

// openWork registers a route for the board. A nil reply is a 204.
func (s *Server) openWork(pattern string, handle func(*http.Request, actor.Actor) (any, error)) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		by := callerOf(r.Context())
		var reply any
		err := by.RequireBoard()
		if err == nil {
			reply, err = handle(r, by)
		}
		switch {
		case err != nil:
			writeError(w, r, err)
		case reply == nil:
			w.WriteHeader(http.StatusNoContent)
		default:
			writeJSON(w, http.StatusOK, reply)
		}
	})
}

var openWorkCodes = map[int]string{
	http.StatusBadRequest: "invalid_payload", http.StatusUnauthorized: "unauthorized", http.StatusForbidden: "forbidden",
	http.StatusNotFound: "not_found", http.StatusRequestEntityTooLarge: "payload_too_large", http.StatusServiceUnavailable: "unavailable",
}

// asOpenWork adds the two members that OpenWork's clients read.
func (p *problem) asOpenWork() any {
	return map[string]string{"code": cmp.Or(openWorkCodes[p.status], p.Code, "internal_error"), "message": p.Message, "error": p.Message}
}
