// Package standin is an organisation's server for tests. It speaks as much of Den's protocol as a
// member's app and an admin need, and has routes under /control/ for what Den's own pages would do.
package standin

import (
	"crypto/rand"
	"encoding/json"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
)

type object = map[string]any

// Server starts with no organisation. Its API base is /api/den.
type Server struct {
	routes *http.ServeMux

	mu        sync.Mutex
	orgs      map[string]*Organisation
	providers []*published
	// tokens and grants lead to an email address.
	tokens, grants map[string]string
	faults         map[string]*fault
}

// Organisation names its people by email address.
type Organisation struct {
	Name    string   `json:"name"`
	Members []string `json:"members"`
	// Teams holds each team's members, by its id.
	Teams map[string][]string `json:"teams"`
}

// New returns a server with these routes beside Den's own:
//
//	PUT    /control/orgs/ID          an Organisation, which replaces any with that id
//	POST   /control/sign-in/EMAIL    {token, link}: a browser's sign-in, and its hand-off
//	DELETE /control/sign-in/EMAIL    ends that person's sign-ins
//	PUT    /control/faults/TARGET    a Fault, for "list" or a provider's id
//	DELETE /control/faults/TARGET    ends it, and lets held requests go on
//	GET    /control/faults/TARGET    answers once a request has met it
func New() *Server {
	s := &Server{
		routes: http.NewServeMux(), orgs: map[string]*Organisation{},
		tokens: map[string]string{}, grants: map[string]string{}, faults: map[string]*fault{},
	}
	s.routes.HandleFunc("GET /{$}", s.servePage)
	s.handle("GET /api/runtime-config", func(r *http.Request) (int, any) { return http.StatusOK, object{"denApiUrl": baseOf(r)} })
	s.handle("POST /api/den/v1/auth/desktop-handoff/exchange", s.exchange)
	s.handle("GET /api/den/v1/me/orgs", s.listOrganisations)
	s.providerRoutes()
	s.faultRoutes()
	s.handle("PUT /control/orgs/{id}", func(r *http.Request) (int, any) {
		var organisation Organisation
		if json.NewDecoder(r.Body).Decode(&organisation) != nil {
			return refuse(http.StatusBadRequest, "invalid_request")
		}
		s.orgs[r.PathValue("id")] = &organisation
		return http.StatusOK, organisation
	})
	s.handle("POST /control/sign-in/{email}", func(r *http.Request) (int, any) {
		return http.StatusOK, object{"token": s.signIn(r.PathValue("email")), "link": s.handOff(r, r.PathValue("email"))}
	})
	s.handle("DELETE /control/sign-in/{email}", func(r *http.Request) (int, any) {
		for token, email := range s.tokens {
			if email == r.PathValue("email") {
				delete(s.tokens, token)
			}
		}
		return http.StatusOK, object{}
	})
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !s.misbehave(w, r) {
		s.routes.ServeHTTP(w, r)
	}
}

// handle registers a route that runs, and is encoded, under the lock.
func (s *Server) handle(pattern string, answer func(*http.Request) (int, any)) {
	s.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		status, reply := answer(r)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(reply)
	})
}

func refuse(status int, code string) (int, any) { return status, object{"error": code} }

func baseOf(r *http.Request) string { return "http://" + r.Host + "/api/den" }

func (s *Server) signIn(email string) string {
	token := "den-token-" + rand.Text()
	s.tokens[token] = email
	return token
}

func (s *Server) handOff(r *http.Request, email string) string {
	grant := rand.Text()
	s.grants[grant] = email
	return "openwork://den-auth?" + url.Values{"grant": {grant}, "denBaseUrl": {baseOf(r)}}.Encode()
}

var page = template.Must(template.New("").Parse(`<!doctype html><html lang="en"><title>Sign in</title>
{{if .}}<label>Sign-in link <input readonly value="{{.}}"></label>
{{else}}<form><label>Email <input name="email"></label><button>Sign in</button></form>{{end}}`))

func (s *Server) servePage(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var link string
	if email := r.FormValue("email"); email != "" {
		link = s.handOff(r, email)
	}
	_ = page.Execute(w, link)
}

func (s *Server) exchange(r *http.Request) (int, any) {
	var body struct{ Grant string }
	if json.NewDecoder(r.Body).Decode(&body) != nil {
		return refuse(http.StatusBadRequest, "invalid_request")
	}
	email, known := s.grants[body.Grant]
	if !known {
		return refuse(http.StatusNotFound, "grant_not_found")
	}
	delete(s.grants, body.Grant)
	reply := object{"token": s.signIn(email), "user": object{"id": "usr_1", "email": email, "name": nil}, "organization": nil, "connectEnabled": true}
	if all := s.organisationsOf(email); len(all) > 0 {
		reply["organization"] = all[0]
	}
	return http.StatusOK, reply
}

func (s *Server) caller(r *http.Request) (email string, known bool) {
	email, known = s.tokens[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
	return email, known
}

func (s *Server) organisationsOf(email string) []object {
	all := []object{}
	for id, organisation := range s.orgs {
		if slices.Contains(organisation.Members, email) {
			all = append(all, object{"id": id, "name": organisation.Name, "slug": id})
		}
	}
	slices.SortFunc(all, func(a, b object) int { return strings.Compare(a["id"].(string), b["id"].(string)) })
	return all
}

func (s *Server) listOrganisations(r *http.Request) (int, any) {
	email, known := s.caller(r)
	if !known {
		return refuse(http.StatusUnauthorized, "unauthorized")
	}
	return http.StatusOK, object{"orgs": s.organisationsOf(email), "activeOrgId": nil, "activeOrgSlug": nil}
}
