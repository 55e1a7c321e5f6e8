package pluginsdk

import (
	"context"
	"io"
)

// Channel is a running command's standard input and output, which carry any bytes. Write may block,
// and the host waits for one write before it sends the next. If Wait gives no code, the host takes
// the link for lost.
type Channel = Terminal

// ChannelRequest asks for a Channel.
type ChannelRequest struct {
	HostRouteID     string   `json:"hostRouteId"`
	DriverKey       string   `json:"driverKey"`
	CompanyID       string   `json:"companyId"`
	EnvironmentID   string   `json:"environmentId"`
	ProviderLeaseID string   `json:"providerLeaseId"`
	Command         []string `json:"command"`
	// Config is the environment's. Paperclip's own host sends none.
	Config Object `json:"config,omitempty"`
}

type channelRef struct {
	HostRouteID     string `json:"hostRouteId"`
	WorkerSessionID string `json:"workerSessionId,omitempty"`
	Data            []byte `json:"data,omitempty"`
}

// channelChunkBytes is still under maxChunkBytes as base64.
const channelChunkBytes = 128 << 10

func (w *worker) channelMethods() map[string]method {
	methods := map[string]method{
		"duplexChannelOpen": taking(w.openChannel),
		"duplexChannelWrite": taking(func(_ context.Context, in channelRef) (any, error) {
			return nil, w.channels.with(in.WorkerSessionID, func(c Channel) error { _, err := c.Write(in.Data); return err })
		}),
		"duplexChannelStop": taking(func(_ context.Context, in channelRef) (any, error) {
			return nil, w.channels.with(in.WorkerSessionID, Channel.Stop)
		}),
		"duplexChannelClose": taking(func(_ context.Context, in channelRef) (channelRef, error) {
			return channelRef{HostRouteID: in.HostRouteID, WorkerSessionID: w.channels.sessionOn(in.HostRouteID)}, w.channels.close(in.HostRouteID)
		}),
	}
	for name, handler := range methods {
		if methods[name] = handler.announcedIf(true); w.plugin.Driver.OpenChannel == nil {
			methods[name] = method{}
		}
	}
	return methods
}

func (w *worker) openChannel(ctx context.Context, request ChannelRequest) (channelRef, error) {
	open, err := w.channels.open(ctx, request.HostRouteID, func(ctx context.Context) (Channel, error) {
		return w.plugin.Driver.OpenChannel(ctx, w.host, request)
	})
	if err != nil {
		return channelRef{}, err
	}
	go w.relayChannel(Detach(ctx), open)
	return channelRef{HostRouteID: open.routeID, WorkerSessionID: open.sessionID}, nil
}

type writerFunc func([]byte) error

func (send writerFunc) Write(data []byte) (int, error) { return len(data), send(data) }

func (w *worker) relayChannel(ctx context.Context, open *openTerminal) {
	notify := func(kind string, params Object) error {
		params["hostRouteId"], params["workerSessionId"] = open.routeID, open.sessionID
		return w.host.notify(ctx, "duplexChannel."+kind, params)
	}
	var exitCode *int
	// However the output ends, the host is told that it has.
	_ = recovering(func() error {
		output := writerFunc(func(chunk []byte) error { return notify("data", Object{"chunk": chunk}) })
		// The wrapper hides any WriteTo, which would choose its own size of chunk.
		_, err := io.CopyBuffer(output, struct{ io.Reader }{open.Terminal}, make([]byte, channelChunkBytes))
		exitCode = open.Wait()
		return err
	})
	_ = notify("exit", Object{"exitCode": exitCode, "transportClosed": exitCode == nil})
}

func (t *terminals) sessionOn(routeID string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if open := t.byRoute[routeID]; open != nil {
		return open.sessionID
	}
	return ""
}
