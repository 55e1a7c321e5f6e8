// Package peer tells who holds the other end of a loopback TCP connection.
//
// Outside a sandbox this stops mistakes, not attacks: a run can always ask one of the
// user's other programs to connect for it.
package peer

import (
	"net"
	"net/netip"
	"os"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// Runs knows which processes belong to agents.
type Runs interface {
	// Busy reports whether any run is live.
	Busy() bool
	// Owns reports whether a process belongs to a run.
	Owns(pid int) bool
}

// ends names the peer's socket: its own address, and the one that it connected to.
type ends struct {
	client, server netip.AddrPort
}

// Check returns nil if the other end of an accepted connection is a program of this OS
// user that is no part of a run. A process of a run is a fault.Unauthenticated. Another
// user, and a peer that cannot be identified, are a fault.Forbidden.
func Check(conn net.Conn, runs Runs) error { return checkAs(os.Geteuid(), conn, runs) }

func checkAs(uid int, conn net.Conn, runs Runs) error {
	e := ends{client: addressOf(conn.RemoteAddr()), server: addressOf(conn.LocalAddr())}
	if !e.client.Addr().IsLoopback() {
		return fault.New(fault.Forbidden, "Only programs on this computer can use Paperclip Desktop without a token.")
	}
	// Asked before the look-up, so that a run which ends meanwhile is not overlooked.
	busy := runs.Busy()
	socket, found := findSocket(e)
	if !found {
		return fault.New(fault.Forbidden,
			"The system could not say which user made this connection, so it is refused. Connect again, and keep the connection open until the reply.")
	}
	if socket.uid != uid {
		return fault.New(fault.Forbidden,
			"This connection comes from another user of this computer. Only the user who started Paperclip Desktop can use it without a token.")
	}
	if !busy {
		return nil
	}
	inRun, found := socket.heldByRun(runs)
	if !found {
		return fault.New(fault.Forbidden,
			"An agent is running, and the program that made this connection could not be told apart from it. Use another program, or try again when no agent is running.")
	}
	if inRun {
		return fault.New(fault.Unauthenticated,
			"This request comes from an agent's run, so it needs that run's token. Send PAPERCLIP_API_KEY as a bearer token to PAPERCLIP_API_URL.")
	}
	return nil
}

// addressOf returns the zero value for anything but a TCP address.
func addressOf(address net.Addr) netip.AddrPort {
	tcp, ok := address.(*net.TCPAddr)
	if !ok {
		return netip.AddrPort{}
	}
	return endpoint(tcp.IP, tcp.AddrPort().Port())
}

// endpoint gives IPv4 one form, whether it came from an IPv4 or a dual-stack socket.
func endpoint(ip []byte, port uint16) netip.AddrPort {
	address, _ := netip.AddrFromSlice(ip)
	return netip.AddrPortFrom(address.Unmap(), port)
}

// HeldBy reports whether the other end of a connection is seen to belong to one of these processes.
// Unlike Check, it gives the benefit of the doubt to a holder that cannot be found.
func HeldBy(conn net.Conn, processes Runs) bool {
	if !processes.Busy() {
		return false
	}
	socket, found := findSocket(ends{client: addressOf(conn.RemoteAddr()), server: addressOf(conn.LocalAddr())})
	if !found {
		return false
	}
	held, found := socket.heldByRun(processes)
	return held && found
}
