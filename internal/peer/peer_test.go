package peer_test

import (
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/environment/local"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/peer"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd/runnerdtest"
)

// Started as "client ADDRESS", the test binary connects and waits for the server to hang up.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "client" {
		if conn, err := net.Dial("tcp", os.Args[2]); err == nil {
			_, _ = io.Copy(io.Discard, conn)
		}
		syscall.Exit(0)
	}
	m.Run()
}

// runs owns no process, and records whom it was asked about.
type runs struct {
	busy  bool
	asked int
}

func (r *runs) Busy() bool { return r.busy }

func (r *runs) Owns(pid int) bool {
	r.asked = pid
	return false
}

// accept listens on a loopback address, has connect reach it, and returns the server's end.
func accept(t testing.TB, host string, connect func(address string) error) net.Conn {
	t.Helper()
	listener, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	if err := connect(listener.Addr().String()); err != nil {
		t.Fatal(err)
	}
	conn, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func pair(t testing.TB, host string) (server net.Conn, client *net.TCPConn) {
	t.Helper()
	server = accept(t, host, func(address string) error {
		conn, err := net.Dial("tcp", address)
		client, _ = conn.(*net.TCPConn)
		return err
	})
	t.Cleanup(func() { _ = client.Close() })
	return server, client
}

func connectFrom(t *testing.T, client *exec.Cmd) net.Conn {
	t.Helper()
	t.Cleanup(func() { _ = client.Wait() })
	return accept(t, "127.0.0.1", func(address string) error {
		client.Args = append(client.Args, "client", address)
		return client.Start()
	})
}

func wantFault(t *testing.T, err error, kind fault.Kind, text string) {
	t.Helper()
	if fault.KindOf(err) != kind || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want a fault of kind %d with %q", err, kind, text)
	}
}

func TestOwnUserIsAdmitted(t *testing.T) {
	t.Parallel()
	server, client := pair(t, "127.0.0.1")
	idle := &runs{}
	if err := peer.Check(server, idle); err != nil || idle.asked != 0 {
		t.Errorf("with no run: %v, after asking about process %d", err, idle.asked)
	}
	if err := peer.Check(server, &runs{busy: true}); err != nil {
		t.Errorf("beside a run: %v", err)
	}
	_ = client.CloseWrite()
	if err := peer.Check(server, &runs{busy: true}); err != nil {
		t.Errorf("having finished sending: %v", err)
	}
}

func TestRunIsToldFromTheBoard(t *testing.T) {
	t.Parallel()
	env, err := local.New(local.Config{Supervisor: runnerdtest.Path(t), StateDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer env.Close()
	self, _ := os.Executable()
	for _, script := range []string{`exec "$0" client "$1"`, `(env -i "$0" client "$1" &); read line`} {
		agent := accept(t, "127.0.0.1", func(address string) error {
			_, err := env.Start(t.Context(), environment.Spec{Path: "/bin/sh", Args: []string{"-c", script, self, address}})
			return err
		})
		wantFault(t, peer.Check(agent, env), fault.Unauthenticated, "agent's run")
		if err := peer.Check(connectFrom(t, exec.Command(self)), env); err != nil {
			t.Errorf("a child of the app, as the window is: %v", err)
		}
	}
}

func TestAnotherTransportIsRefused(t *testing.T) {
	t.Parallel()
	server, _ := net.Pipe()
	wantFault(t, peer.Check(server, &runs{}), fault.Forbidden, "on this computer")
}

func BenchmarkCheck(b *testing.B) {
	server, _ := pair(b, "127.0.0.1")
	for name, state := range map[string]*runs{"idle": {}, "busy": {busy: true}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := peer.Check(server, state); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
