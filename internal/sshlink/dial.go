package sshlink

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const connectTimeout = 10 * time.Second

// Dialer signs in to one host.
type Dialer struct {
	Config
	// Key comes from UnlockKey. If it is empty, the ssh-agent at AgentSocket is asked. Neither is forwarded.
	Key         secret.Value
	AgentSocket string
	// Patience is how long the host may be silent.
	Patience time.Duration
}

// Dial checks the host's key before it signs in. ctx bounds the start only.
func (d Dialer) Dial(ctx context.Context) (*Shell, error) {
	if err := d.Normalize(); err != nil {
		return nil, err
	}
	known, err := d.knownKeys()
	if err != nil {
		return nil, err
	}
	conn, err := (&net.Dialer{Timeout: connectTimeout}).DialContext(ctx, "tcp", d.address())
	if err != nil {
		return nil, cmp.Or(ctx.Err(), d.unreachable(err))
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	signing, signed := context.WithCancel(ctx)
	defer signed()
	session, channels, requests, err := ssh.NewClientConn(watchedConn{conn, d.Patience}, d.address(), &ssh.ClientConfig{
		User: d.Username, HostKeyCallback: d.checkHost(known), HostKeyAlgorithms: d.hostAlgorithms(known),
		Auth: []ssh.AuthMethod{ssh.PublicKeysCallback(func() ([]ssh.Signer, error) { return d.signers(signing) })},
	})
	if err != nil {
		return nil, cmp.Or(ctx.Err(), d.explain(err))
	}
	shell := &Shell{client: ssh.NewClient(session, channels, requests)}
	go shell.keepAlive(d.Patience / 4)
	return shell, nil
}

// signers work until ctx ends.
func (d Dialer) signers(ctx context.Context) ([]ssh.Signer, error) {
	if d.Key.Reveal() != "" {
		signer, err := ssh.ParsePrivateKey([]byte(d.Key.Reveal()))
		if err != nil {
			return nil, fault.New(fault.Refused, "The key in the keychain is damaged. Paste it again.")
		}
		return []ssh.Signer{signer}, nil
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", d.AgentSocket)
	if err != nil {
		return nil, fault.New(fault.Refused, "No ssh-agent is running for this app. Start one, or paste a private key.")
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	signers, err := agent.NewClient(conn).Signers()
	if err != nil || len(signers) == 0 {
		return nil, fault.New(fault.Refused, "Your ssh-agent holds no key. Add one with ssh-add, or paste a private key.")
	}
	return signers, nil
}

// explain words a failed handshake, for most of which the library has no types.
func (d Dialer) explain(err error) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	_, noAlgorithm := errors.AsType[*ssh.AlgorithmNegotiationError](err)
	switch said := err.Error(); {
	case noAlgorithm:
		return fault.New(fault.Refused, "%s offers no way of encrypting that the app takes. Update its SSH server.", d.Host)
	case strings.Contains(said, "Too many authentication failures"):
		return fault.New(fault.Refused, "Your ssh-agent holds more keys than %s lets it try. Paste the right key instead.", d.Host)
	case strings.Contains(said, "unable to authenticate"):
		return fault.New(fault.Refused, "%s did not let “%s” in with this key. Check the name, and add the public key to that user's authorized_keys.", d.Host, text.Clip(d.Username, 100))
	default:
		return d.unreachable(err)
	}
}

func (d Dialer) unreachable(err error) error {
	cause := "it did not answer as an SSH server"
	if _, unknown := errors.AsType[*net.DNSError](err); unknown {
		cause = "the name was not found"
	} else if call, failed := errors.AsType[*os.SyscallError](err); failed {
		cause = call.Err.Error()
	} else if os.IsTimeout(err) {
		cause = "it did not answer in time"
	}
	return fault.New(fault.Unavailable, "There is no connection to %s: %s.", d.address(), cause).WithCode(environment.CodeUnreachable)
}

// watchedConn fails once the host has been silent for too long, as a dead network closes nothing.
type watchedConn struct {
	net.Conn
	patience time.Duration
}

func (c watchedConn) Read(buffer []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(c.patience)); err != nil {
		return 0, err
	}
	return c.Conn.Read(buffer)
}
