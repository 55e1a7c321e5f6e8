package api

import (
	"context"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/gateway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/peer"
	"github.com/paperclip-desktop/paperclip-desktop/internal/run"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

const readHeaderTimeout = 10 * time.Second

type (
	callerKey     struct{}
	connectionKey struct{}
)

// client is the other end of one connection.
type client struct {
	conn net.Conn
	// isBoard remembers a passed peer check. A connection serves one request at a time.
	isBoard bool
}

// checkPeer admits this user's own programs, except those of a run or of a plugin.
func (c *client) checkPeer(runs, workers peer.Runs) error {
	if c.isBoard {
		return nil
	}
	err := peer.Check(c.conn, runs)
	if err == nil && peer.HeldBy(c.conn, workers) {
		err = fault.New(fault.Unauthenticated, "This request comes from a plugin, which can reach the app only through its host calls.")
	}
	c.isBoard = err == nil
	return err
}

func callerOf(ctx context.Context) actor.Actor {
	by, _ := ctx.Value(callerKey{}).(actor.Actor)
	return by
}

// Board returns the server for the window, the browser and the user's own tools. A request with
// no token is the board there, if it comes from this user and not from a run.
func (s *Server) Board() *http.Server {
	return s.serve(true, http.HandlerFunc(s.serveInterface))
}

// Agents returns the server that runs are given, where every request needs a token.
func (s *Server) Agents(models, tools http.Handler) *http.Server {
	rest := http.NewServeMux()
	rest.Handle(gateway.Prefix, models)
	rest.Handle(run.ToolsPath, tools)
	rest.HandleFunc("/", unknownRoute)
	return s.serve(false, rest)
}

func (s *Server) serve(admitBoard bool, outsideAPI http.Handler) *http.Server {
	return gate(func(w http.ResponseWriter, r *http.Request, from *client) error {
		if within(r.URL.Path, "/api") || inOpenWork(r.URL.Path) {
			return s.serveAPI(w, r, from, admitBoard)
		}
		outsideAPI.ServeHTTP(w, r)
		return nil
	})
}

// gate returns a server that hands on only the requests with our own Host and no foreign Origin.
func gate(handle func(http.ResponseWriter, *http.Request, *client) error) *http.Server {
	return &http.Server{
		ReadHeaderTimeout: readHeaderTimeout,
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, connectionKey{}, &client{conn: conn})
		},
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			from, _ := r.Context().Value(connectionKey{}).(*client)
			w.Header().Set("X-Content-Type-Options", "nosniff")
			err := checkAddress(r, from.conn.LocalAddr())
			if err == nil {
				err = handle(w, r, from)
			}
			if err != nil {
				writeError(w, r, err)
			}
		}),
	}
}

func within(path, root string) bool { return path == root || strings.HasPrefix(path, root+"/") }

// checkAddress stops web pages: a foreign Host is DNS rebinding, and a foreign Origin a forged request.
func checkAddress(r *http.Request, local net.Addr) error {
	_, port, _ := net.SplitHostPort(local.String())
	ours := []string{"127.0.0.1:" + port, "localhost:" + port, "[::1]:" + port}
	if !slices.Contains(ours, strings.ToLower(r.Host)) {
		return fault.New(fault.Forbidden, "This app answers only as %s, and the request's Host is another.", ours[0])
	}
	for _, origin := range r.Header.Values("Origin") {
		if host, isHTTP := strings.CutPrefix(origin, "http://"); !isHTTP || !slices.Contains(ours, host) {
			return fault.New(fault.Forbidden, "Requests from another Origin are refused.")
		}
	}
	return nil
}

// checkSite covers the pages that embed or link to an address, for which browsers send no Origin.
func checkSite(r *http.Request) error {
	if site := r.Header.Get("Sec-Fetch-Site"); site == "cross-site" || site == "same-site" {
		return fault.New(fault.Forbidden, "Requests from another site are refused.")
	}
	return nil
}

func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request, from *client, admitBoard bool) error {
	w.Header().Set("Cache-Control", "no-store")
	if err := checkSite(r); err != nil {
		return err
	}
	if publicID, isCall := webhookOf(r); isCall && admitBoard {
		return s.serveWebhook(w, r, from, publicID)
	}
	if served, err := s.servePluginInbound(w, r, func() (actor.Actor, error) { return s.identify(r, from, admitBoard) }); served {
		return err
	}
	by, err := s.identify(r, from, admitBoard)
	if err != nil {
		return err
	}
	return s.route(w, r, by)
}

func (s *Server) route(w http.ResponseWriter, r *http.Request, by actor.Actor) error {
	if err := checkRequest(w, r); err != nil {
		return err
	}
	if r.ContentLength > largeBodyBytes && takesJSON(r) {
		defer s.largeBodies.take(r.Context())()
	}
	s.mux.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, by)))
	return nil
}

func (s *Server) identify(r *http.Request, from *client, admitBoard bool) (actor.Actor, error) {
	if token, given := tokenOf(r); given {
		return s.authenticate(r, token)
	}
	if !admitBoard {
		return actor.Actor{}, fault.New(fault.Unauthenticated, "Send the run's token: Authorization: Bearer $PAPERCLIP_API_KEY.")
	}
	if err := from.checkPeer(s.Runs, s.Workers); err != nil {
		return actor.Actor{}, err
	}
	return actor.Board(), nil
}

// tokenOf reports any attempt to give a token, an empty or malformed one included, so that a
// broken agent is never taken for the board.
func tokenOf(r *http.Request) (token string, given bool) {
	if values := r.Header.Values("Authorization"); len(values) > 0 {
		if scheme, credential, _ := strings.Cut(values[0], " "); strings.EqualFold(scheme, "Bearer") {
			token = strings.TrimSpace(credential)
		}
		return token, true
	}
	if strings.HasSuffix(r.URL.Path, "/events/ws") {
		query := r.URL.Query()
		return query.Get("token"), query.Has("token")
	}
	return "", false
}

func (s *Server) authenticate(r *http.Request, token string) (actor.Actor, error) {
	ctx, runID := r.Context(), r.Header.Get("X-Paperclip-Run-Id")
	return store.Value(ctx, s.Store.Read, func(tx *store.Tx) (actor.Actor, error) {
		if run.IsToken(token) {
			return s.Scheduler.Authenticate(ctx, tx, token, runID)
		}
		return agent.Authenticate(ctx, tx, token, runID)
	})
}
