package instance

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"syscall"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// portsToTry bounds the search for the next free port.
const portsToTry = 100

// listen opens the board's listener and the runs' own. Both are on loopback only.
func (i *Instance) listen(config Config) (board, agents net.Listener, err error) {
	port := config.Port
	board, err = i.open(port)
	for config.NextFreePort && errors.Is(err, syscall.EADDRINUSE) && port < config.Port+portsToTry {
		port++
		board, err = i.open(port)
	}
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, nil, fault.New(fault.Conflict, "Port %d is in use by another program. Choose another with --port.", port)
	}
	if err != nil {
		return nil, nil, err
	}
	agents, err = i.open(0)
	return board, agents, err
}

func listenOn(port int) (*net.TCPListener, error) {
	return net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
}

func (i *Instance) open(port int) (net.Listener, error) {
	listener, err := listenOn(port)
	if err != nil {
		return nil, err
	}
	i.onClose(func() { _ = listener.Close() }) // Its server has usually closed it.
	return listener, nil
}

func (i *Instance) serve(ctx context.Context, server *http.Server, listener net.Listener) {
	i.background(ctx, func(ctx context.Context) {
		// Shutdown does not reach WebSockets, so they end with ctx.
		server.BaseContext = func(net.Listener) context.Context { return ctx }
		var serving sync.WaitGroup
		serving.Go(func() {
			if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
				slog.Error("a listener failed", "address", listener.Addr(), "error", err)
			}
		})
		<-ctx.Done()
		patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
		defer cancel()
		if server.Shutdown(patience) != nil {
			_ = server.Close()
		}
		serving.Wait()
	})
}
