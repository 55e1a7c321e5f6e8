package instance

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"syscall"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// portsToTry bounds the search for the next free port.
const portsToTry = 100

// BindPort binds the board's port as Start does. Like every listener, it is on loopback only.
func BindPort(config Config) (*net.TCPListener, error) {
	port := config.Port
	listener, err := listenOn(port)
	for config.NextFreePort && errors.Is(err, syscall.EADDRINUSE) && port < config.Port+portsToTry {
		port++
		listener, err = listenOn(port)
	}
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, datadir.Trouble(fault.Conflict, CodePortInUse, fmt.Sprintf("Port %d is in use by another program.", port), "Choose another with --port.")
	}
	if err != nil {
		return nil, datadir.Trouble(fault.Refused, CodeUnknown, fmt.Sprintf("Port %d cannot be used (%v).", port, err), "Choose another with --port.")
	}
	return listener, nil
}

func listenOn(port int) (*net.TCPListener, error) {
	return net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
}

func (i *Instance) bindBoard() (err error) {
	if i.board, err = BindPort(i.config); err == nil {
		i.undo = append(i.undo, i.board.Close)
	}
	return err
}

// shareBoard returns a listener on the board's port that a server can close without freeing the port.
func (i *Instance) shareBoard() (net.Listener, error) {
	socket, err := i.board.File()
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	return i.closing(net.FileListener(socket))
}

// listen returns the board's listener and the runs' own.
func (i *Instance) listen() (board, agents net.Listener, err error) {
	if board, err = i.shareBoard(); err == nil {
		agents, err = i.closing(listenOn(0))
	}
	return board, agents, err
}

func (i *Instance) closing(listener net.Listener, err error) (net.Listener, error) {
	if err == nil {
		i.onClose(func() { _ = listener.Close() }) // Its server has usually closed it.
	}
	return listener, err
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
