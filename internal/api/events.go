package api

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/event"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

const eventWriteTimeout = 30 * time.Second

// serveEvents streams a company's live events or, to the board, only the instance's. A client that
// falls behind is disconnected, and reads the present state when it comes back.
func (s *Server) serveEvents(w http.ResponseWriter, r *http.Request) {
	companyID, by := r.PathValue("companyId"), callerOf(r.Context())
	err := s.Store.Read(r.Context(), func(tx *store.Tx) error {
		if companyID == "" {
			return by.RequireBoard()
		}
		_, err := tx.RequireCompany(r.Context(), by, companyID)
		return err
	})
	if err != nil {
		writeError(w, r, err)
		return
	}
	// Subscribing first means that a client misses nothing once its socket is open.
	query, printing := r.URL.Query(), newPrinting(companyID)
	var except []string
	if query.Get("output") == "brief" {
		except = outputEvents
		defer s.Store.Events.Observe(printing.observe)()
	}
	events, unsubscribe := s.Store.Events.Subscribe(companyID, except...)
	defer unsubscribe()
	missed := query.Has("after") && query.Get("after") != strconv.FormatInt(s.Store.Events.LastID(), 10)
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered.
	}
	defer func() { _ = conn.CloseNow() }()
	ctx := conn.CloseRead(r.Context())
	send := func(next event.Event) bool { return s.stillAuthenticated(r) && sendEvent(ctx, conn, next) == nil }
	notify := func(eventType string, payload column.Object) bool {
		return send(event.Event{CompanyID: companyID, Type: eventType, CreatedAt: column.At(time.Now()), Payload: payload})
	}
	if missed && !notify("events.missed", column.Object{}) {
		return
	}
	for {
		select {
		case <-ctx.Done():
			return
		case next, open := <-events:
			if !open || !send(next) {
				return
			}
		case <-printing.due:
			for _, runID := range printing.take() {
				if !notify("heartbeat.run.output", column.Object{"runId": runID}) {
					return
				}
			}
		}
	}
}

// stillAuthenticated keeps an open socket from outliving its token.
func (s *Server) stillAuthenticated(r *http.Request) bool {
	token, given := tokenOf(r)
	if !given {
		return true
	}
	_, err := s.authenticate(r, token)
	return err == nil
}

func sendEvent(ctx context.Context, conn *websocket.Conn, next event.Event) error {
	ctx, cancel := context.WithTimeout(ctx, eventWriteTimeout)
	defer cancel()
	return wsjson.Write(ctx, conn, next)
}
