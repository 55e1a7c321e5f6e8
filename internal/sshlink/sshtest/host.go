// Package sshtest runs a real OpenSSH server on loopback, as an ordinary user with a new home:
// nobody, if root runs the tests. nss_wrapper gives that user a name and a shell, so no account is made.
package sshtest

import (
	"crypto/ed25519"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/paperclip-desktop/paperclip-desktop/internal/mirror"
)

// User is the one who may sign in.
const User = "mara"

const nobody = 65534

// Host is a running server.
type Host struct {
	Port, UID int
	Home      string
	// PrivateKey lets User in, and KnownHosts trusts the server.
	PrivateKey, KnownHosts string

	t      testing.TB
	folder string
	mu     sync.Mutex
	links  []*link
}

// Start gives User a login shell, and variables in the form NAME=value.
func Start(t testing.TB, shell string, variables ...string) *Host {
	t.Helper()
	folder, err := os.MkdirTemp("", "sshd-") //nolint:usetesting // Another user must be able to reach it.
	h := &Host{t: t, folder: folder, UID: os.Geteuid(), Home: filepath.Join(folder, "home")}
	h.check(err)
	t.Cleanup(func() { h.check(mirror.RemoveAll(folder)) })
	if h.UID == 0 {
		h.UID = nobody
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	h.check(err)
	h.Port = listener.Addr().(*net.TCPAddr).Port
	h.check(os.Mkdir(h.Home, 0o700))
	h.check(os.Chown(h.Home, h.UID, -1))
	h.check(os.Chown(folder, h.UID, -1))
	var public ssh.PublicKey
	h.PrivateKey, public = NewKey(t)
	h.Authorize(public)
	h.KnownHosts = h.ChangeKey()
	h.write("passwd", fmt.Sprintf("%s:*:%d:%d::%s:%s\n", User, h.UID, h.gid(), h.Home, shell))
	h.write("group", fmt.Sprintf("%s:x:%d:\n", User, h.gid()))
	h.write("config", fmt.Sprintf("HostKey %[1]s/host\nAuthorizedKeysFile %[1]s/authorized\nStrictModes no\nUsePAM no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\nLogLevel ERROR\nSetEnv \"%s\"\n",
		folder, strings.Join(append(variables, "LANG=C.UTF-8"), `" "`)))

	sshd, err := exec.LookPath("sshd")
	if err != nil {
		sshd = "/usr/sbin/sshd"
	}
	var serving sync.WaitGroup
	accepting := make(chan struct{})
	go func() {
		defer close(accepting)
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			l := &link{Conn: conn}
			h.mu.Lock()
			h.links = append(h.links, l)
			h.mu.Unlock()
			serving.Go(func() { h.serve(sshd, l) })
		}
	}()
	t.Cleanup(func() { _ = listener.Close(); <-accepting; h.Cut(); serving.Wait() })
	return h
}

// NewKey returns a private key in OpenSSH's form.
func NewKey(t testing.TB) (string, ssh.PublicKey) {
	t.Helper()
	public, private, _ := ed25519.GenerateKey(nil) // The system's source does not fail.
	block, err := ssh.MarshalPrivateKey(private, "")
	if err != nil {
		t.Fatal(err)
	}
	wrapped, _ := ssh.NewPublicKey(public) // The type is known.
	return string(pem.EncodeToMemory(block)), wrapped
}

// Authorize lets in this key, and no other.
func (h *Host) Authorize(key ssh.PublicKey) {
	h.write("authorized", string(ssh.MarshalAuthorizedKey(key)))
}

// ChangeKey gives the server a new key, and returns the line that trusts it.
func (h *Host) ChangeKey() string {
	private, public := NewKey(h.t)
	h.write("host", private)
	return knownhosts.Line([]string{fmt.Sprintf("127.0.0.1:%d", h.Port)}, public)
}

// Cut closes every connection.
func (h *Host) Cut() { h.each(func(l *link) { _ = l.Close() }) }

// Silence has every present connection carry nothing more, not even its end, as when a laptop sleeps.
func (h *Host) Silence() { h.each(func(l *link) { l.silent.Store(true) }) }

func (h *Host) each(do func(*link)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, l := range h.links {
		do(l)
	}
}

func (h *Host) serve(sshd string, l *link) {
	defer l.Close()
	command := exec.Command(sshd, "-i", "-e", "-f", filepath.Join(h.folder, "config"))
	command.Env = []string{"LD_PRELOAD=libnss_wrapper.so", "NSS_WRAPPER_PASSWD=" + h.folder + "/passwd", "NSS_WRAPPER_GROUP=" + h.folder + "/group"}
	command.Dir, command.Stdout, command.Stderr = h.folder, l, h.t.Output()
	if h.UID != os.Geteuid() {
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	input, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		h.t.Errorf("start sshd, which `make test` installs: %v", err)
		return
	}
	go func() {
		if _, _ = io.Copy(input, l); l.silent.Load() {
			<-h.t.Context().Done()
		}
		_ = input.Close()
	}()
	_ = command.Wait() // It complains of every client that hangs up.
}

func (h *Host) gid() int {
	if h.UID != os.Geteuid() {
		return nobody
	}
	return os.Getegid()
}

func (h *Host) write(name, content string) {
	h.check(os.WriteFile(filepath.Join(h.folder, name), []byte(content), 0o600))
	h.check(os.Chown(filepath.Join(h.folder, name), h.UID, -1))
}

func (h *Host) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

// link is a connection that can be made to drop what it carries.
type link struct {
	net.Conn
	silent atomic.Bool
}

func (l *link) Read(buffer []byte) (int, error) {
	for {
		if n, err := l.Conn.Read(buffer); err != nil || !l.silent.Load() {
			return n, err
		}
	}
}

func (l *link) Write(data []byte) (int, error) {
	if l.silent.Load() {
		return len(data), nil
	}
	return l.Conn.Write(data)
}
