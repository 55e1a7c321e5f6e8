package peer_test

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/peer"
)

// dial connects a bare socket of the given family, which the caller closes. The tests that
// close one early are not parallel: another test's fork would hold a copy for a moment.
func dial(t *testing.T, family int, host string) (server net.Conn, fd int) {
	t.Helper()
	fd, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		t.Fatal(err)
	}
	return accept(t, host, func(address string) error {
		to := netip.MustParseAddrPort(address)
		if family == unix.AF_INET {
			return unix.Connect(fd, &unix.SockaddrInet4{Addr: to.Addr().As4(), Port: int(to.Port())})
		}
		return unix.Connect(fd, &unix.SockaddrInet6{Addr: to.Addr().As16(), Port: int(to.Port())})
	}), fd
}

func TestBothLookUpsFindEveryFamily(t *testing.T) {
	for name, test := range map[string]struct {
		family int
		host   string
	}{
		"IPv4":       {unix.AF_INET, "127.0.0.1"},
		"IPv6":       {unix.AF_INET6, "::1"},
		"dual stack": {unix.AF_INET6, "127.0.0.1"},
	} {
		t.Run(name, func(t *testing.T) {
			server, fd := dial(t, test.family, test.host)
			var stat unix.Stat_t
			if err := errors.Join(unix.Fstat(fd, &stat), peer.Check(server, &runs{busy: true})); err != nil {
				t.Error(err)
			}
			if byNetlink, byTable := peer.Inodes(server); byNetlink != stat.Ino || byTable != stat.Ino {
				t.Errorf("sock_diag found %d and the table %d, want %d", byNetlink, byTable, stat.Ino)
			}
			// A closed socket reads as root's, which must not admit it when the app is root.
			_ = unix.Close(fd)
			wantFault(t, peer.Check(server, &runs{}), fault.Forbidden, "could not say which user")
		})
	}
}

func TestSocketWithNoVisibleHolderIsRefusedDuringARun(t *testing.T) {
	server, fd := dial(t, unix.AF_INET, "127.0.0.1")
	// In transit between two Unix sockets, it is open but in no process's descriptors.
	transit, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = unix.Close(transit[0]), unix.Close(transit[1]) }()
	if err := errors.Join(unix.Sendmsg(transit[0], []byte{0}, unix.UnixRights(fd), nil, 0), unix.Close(fd)); err != nil {
		t.Fatal(err)
	}
	if err := peer.Check(server, &runs{}); err != nil {
		t.Errorf("with no run: %v", err)
	}
	wantFault(t, peer.Check(server, &runs{busy: true}), fault.Forbidden, "could not be told apart")
}

func TestHolderIsTheConnectingProcess(t *testing.T) {
	t.Parallel()
	for range 2 {
		client, state := exec.Command("/proc/self/exe"), &runs{busy: true}
		if err := peer.Check(connectFrom(t, client), state); err != nil || state.asked != client.Process.Pid {
			t.Errorf("got %v after asking about process %d, want %d", err, state.asked, client.Process.Pid)
		}
	}
}

func TestAnotherUserIsRefused(t *testing.T) {
	t.Parallel()
	const root, nobody = 0, 65534
	client := exec.Command("/proc/self/exe")
	ordinary := os.Geteuid()
	if ordinary == root {
		ordinary = nobody
		client.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	server := connectFrom(t, client)
	wantFault(t, peer.CheckAs(root, server, &runs{}), fault.Forbidden, "another user")
	if err := peer.CheckAs(ordinary, server, &runs{}); err != nil {
		t.Errorf("for its own user: %v", err)
	}
}
