package api

import (
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/event"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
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
	events, unsubscribe := s.Store.Events.Subscribe(companyID)
	defer unsubscribe()
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered.
	}
	defer func() { _ = conn.CloseNow() }()
	ctx := conn.CloseRead(r.Context())
	for {
		select {
		case <-ctx.Done():
			return
		case next, open := <-events:
			if !open || !s.stillAuthenticated(r) || sendEvent(ctx, conn, next) != nil {
				return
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
