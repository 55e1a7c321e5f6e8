package api

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/worker"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// serveCommand answers with a line of JSON for each chunk of output, and a last with the result or the error.
func (s *Server) serveCommand(w http.ResponseWriter, r *http.Request) {
	var request pluginsdk.ExecuteRequest
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil || request.Command == "" {
		writeError(w, r, fault.New(fault.Invalid, "The body needs a companyId, a lease and a command."))
		return
	}
	request.DriverKey = r.PathValue("driverKey")
	connection, lines, began := http.NewResponseController(w), json.NewEncoder(w), false
	send := func(line any, patience time.Duration) {
		w.Header().Set("Content-Type", "application/x-ndjson")
		began = true
		_ = connection.SetWriteDeadline(time.Now().Add(patience))
		_ = lines.Encode(line)
		_ = connection.Flush()
	}
	result, err := s.Plugins.RunCommand(r.Context(), callerOf(r.Context()), r.PathValue("id"), request, func(stream, chunk string) {
		send(map[string]string{"stream": stream, "chunk": chunk}, streamWriteTimeout)
	})
	switch {
	case err == nil:
		send(map[string]any{"result": result}, resultWriteTimeout)
	case began:
		send(present(r.Context(), r.Pattern, err), resultWriteTimeout)
	default:
		writeError(w, r, err)
	}
	_ = connection.SetWriteDeadline(time.Time{})
}

const (
	// streamWriteTimeout keeps a caller that has stopped reading from holding up the worker's other calls.
	streamWriteTimeout = 2 * time.Second
	// resultWriteTimeout is for the last line, which can be 64 MB and holds up nothing.
	resultWriteTimeout = 30 * time.Second
)

// serveTerminal passes a login terminal's output on, and keeps none of it. The client sends {input}
// or {stop}, and gets {output}, then {exited, exitCode} or {error}. Hanging up closes the terminal.
func (s *Server) serveTerminal(w http.ResponseWriter, r *http.Request) {
	by, query := callerOf(r.Context()), r.URL.Query()
	if err := by.RequireBoard(); err != nil {
		writeError(w, r, err)
		return
	}
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered.
	}
	var typing sync.WaitGroup
	defer typing.Wait()
	defer func() { _ = conn.Close(websocket.StatusNormalClosure, "") }()
	ctx, hangUp := context.WithCancel(r.Context())
	defer hangUp()
	// A browser cannot read why a handshake was refused, so the reason goes over the socket.
	terminal, err := s.Plugins.OpenTerminal(ctx, by, r.PathValue("id"), pluginsdk.TerminalRequest{
		DriverKey: r.PathValue("driverKey"), CompanyID: query.Get("companyId"), EnvironmentID: query.Get("environmentId"),
		ProviderLeaseID: query.Get("providerLeaseId"), LoginCommandKey: query.Get("program"),
	})
	if err != nil {
		_ = wsjson.Write(ctx, conn, present(ctx, r.Pattern, err))
		return
	}
	defer terminal.Close()
	typing.Go(func() {
		defer hangUp()
		relayTyping(r.Context(), conn, terminal)
	})
	for {
		next, err := terminal.Next(ctx)
		if err != nil || wsjson.Write(ctx, conn, next) != nil || next.Exited {
			return
		}
	}
}

func relayTyping(ctx context.Context, conn *websocket.Conn, terminal *worker.Terminal) {
	for {
		var typed struct {
			Input string
			Stop  bool
		}
		err := wsjson.Read(ctx, conn, &typed)
		if err == nil && typed.Input != "" {
			err = terminal.Input(ctx, typed.Input)
		}
		if err == nil && typed.Stop {
			err = terminal.Stop(ctx)
		}
		if err != nil {
			return
		}
	}
}
