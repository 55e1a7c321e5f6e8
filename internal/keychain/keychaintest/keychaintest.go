//go:build linux

// Package keychaintest runs a real Secret Service for one test: a private bus with
// GNOME Keyring on it. Both end with the test, and neither touches the user's own.
package keychaintest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	password     = "test"
	startTimeout = 30 * time.Second

	// The bus has no service folders, so it starts nothing by itself.
	busConfig = `<busconfig>
  <type>session</type>
  <listen>unix:dir=/tmp</listen>
  <policy context="default">
    <allow user="*"/><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
  </policy>
</busconfig>`
)

// Service is a private bus and, once started, the keyring on it.
type Service struct {
	// Address is the bus's address, the value for DBUS_SESSION_BUS_ADDRESS.
	Address string

	tb      testing.TB
	home    string
	conn    *dbus.Conn
	keyring *exec.Cmd
}

// Start runs a bus with an empty, unlocked keyring.
func Start(tb testing.TB) *Service {
	tb.Helper()
	s := StartBus(tb)
	s.StartKeyring()
	return s
}

// StartBus runs a bus on which there is no keyring until StartKeyring.
func StartBus(tb testing.TB) *Service {
	tb.Helper()
	// Not tb.TempDir, whose names can be too long for the keyring's socket.
	home, err := os.MkdirTemp("/tmp", "keyring") //nolint:usetesting // See above.
	s := &Service{tb: tb, home: home}
	s.must(err)
	tb.Cleanup(func() { s.must(os.RemoveAll(home)) })

	config := filepath.Join(home, "bus.conf")
	s.must(os.WriteFile(config, []byte(busConfig), 0o600))
	bus := s.command("dbus-daemon", "--nofork", "--print-address", "--config-file", config,
		"--address", "unix:path="+filepath.Join(home, "bus"))
	output, err := bus.StdoutPipe()
	s.must(err)
	s.start(bus)
	address, err := bufio.NewReader(output).ReadString('\n')
	s.must(err)
	s.Address = strings.TrimSpace(address)

	s.conn, err = dbus.Connect(s.Address)
	s.must(err)
	tb.Cleanup(func() { _ = s.conn.Close() })
	s.must(s.conn.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, secretsName)))
	return s
}

// Env returns the variable that points a child process at this bus, as NAME=value.
func (s *Service) Env() string { return "DBUS_SESSION_BUS_ADDRESS=" + s.Address }

// Use points this process at the bus until the test ends. The test cannot be parallel.
func (s *Service) Use() {
	s.tb.Helper()
	s.tb.Setenv("DBUS_SESSION_BUS_ADDRESS", s.Address)
	// go-keyring uses the process's shared connection, which must not outlast this bus.
	shared, err := dbus.SessionBus()
	s.must(err)
	s.tb.Cleanup(func() { _ = shared.Close() })
}

// StartKeyring starts the keyring unlocked, with whatever it held before StopKeyring.
func (s *Service) StartKeyring() {
	s.tb.Helper()
	s.awaitOwner(true, func() {
		s.keyring = s.command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
		s.keyring.Stdin = strings.NewReader(password)
		s.start(s.keyring)
	})
}

// StopKeyring kills the keyring and leaves the bus running.
func (s *Service) StopKeyring() {
	s.tb.Helper()
	s.awaitOwner(false, func() { stop(s.keyring) })
}

// Freeze stops the keyring's process, so that every call to it hangs until Thaw.
func (s *Service) Freeze() {
	s.tb.Helper()
	s.must(s.keyring.Process.Signal(syscall.SIGSTOP))
	_, err := syscall.Wait4(s.keyring.Process.Pid, nil, syscall.WUNTRACED, nil)
	s.must(err)
}

// Thaw lets a frozen keyring continue.
func (s *Service) Thaw() {
	s.tb.Helper()
	s.must(s.keyring.Process.Signal(syscall.SIGCONT))
}

// awaitOwner makes a change and waits until the keyring has joined or left the bus.
func (s *Service) awaitOwner(present bool, change func()) {
	s.tb.Helper()
	signals := make(chan *dbus.Signal, 16)
	s.conn.Signal(signals)
	defer s.conn.RemoveSignal(signals)
	change()
	timeout := time.After(startTimeout)
	for {
		var owned bool
		s.must(s.conn.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, secretsName).Store(&owned))
		if owned == present {
			return
		}
		select {
		case <-signals:
		case <-timeout:
			s.tb.Fatalf("keychaintest: after %v, the keyring's presence on the bus is still %t", startTimeout, owned)
		}
	}
}

func (s *Service) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "XDG_RUNTIME_DIR=" + s.home, s.Env()}
	cmd.SysProcAttr = endWithParent()
	return cmd
}

func (s *Service) start(cmd *exec.Cmd) {
	s.tb.Helper()
	if err := cmd.Start(); err != nil {
		s.tb.Fatalf("keychaintest: %v; `make test` installs what the tests need", err)
	}
	s.tb.Cleanup(func() { stop(cmd) })
}

// stop ignores errors, which say only that the process was killed or had already ended.
func stop(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

func (s *Service) must(err error) {
	s.tb.Helper()
	if err != nil {
		s.tb.Fatalf("keychaintest: %v", err)
	}
}
