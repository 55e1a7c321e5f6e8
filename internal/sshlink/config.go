// Package sshlink reaches another computer's shell over SSH.
package sshlink

import (
	"cmp"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/crypto/ssh"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const defaultPort = 22

// Config names a host, and says how to know it.
type Config struct {
	Host     string `json:"host"`
	Port     int    `json:"port"`
	Username string `json:"username"`
	// RemoteWorkspacePath is absolute, or empty for a folder in the user's home.
	RemoteWorkspacePath string `json:"remoteWorkspacePath,omitempty"`
	// KnownHosts has the form of OpenSSH's known_hosts file.
	KnownHosts string `json:"knownHosts,omitempty"`
	// StrictHostKeyChecking is true unless it is set. Without it a host that KnownHosts lacks is
	// trusted, but never one whose key has changed.
	StrictHostKeyChecking *bool `json:"strictHostKeyChecking"`
}

var hostName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]{0,252}$`)

// Normalize fills in the defaults, and refuses what could never work.
func (c *Config) Normalize() error {
	c.Host, c.Username = strings.Trim(strings.TrimSpace(c.Host), "[]"), strings.TrimSpace(c.Username)
	c.Port, c.StrictHostKeyChecking = cmp.Or(c.Port, defaultPort), cmp.Or(c.StrictHostKeyChecking, new(true))
	switch folder := c.RemoteWorkspacePath; {
	case c.Host == "":
		return fault.New(fault.Invalid, "The host is missing. Give its name or address.")
	case !hostName.MatchString(c.Host) && net.ParseIP(c.Host) == nil:
		return fault.New(fault.Invalid, "%q is not a host's name or address. The user and the port have their own fields.", text.Clip(c.Host, 100))
	case c.Port < 1 || c.Port > 65535:
		return fault.New(fault.Invalid, "The port must be from 1 to 65535.")
	case c.Username == "" || strings.ContainsFunc(c.Username, unicode.IsControl):
		return fault.New(fault.Invalid, "Give the name of the user to sign in as.")
	case folder != "" && (!path.IsAbs(folder) || strings.ContainsFunc(folder, unicode.IsControl)):
		return fault.New(fault.Invalid, "The folder there must be a full path, such as /srv/agents.")
	}
	_, err := c.knownKeys()
	return err
}

func (c *Config) address() string { return net.JoinHostPort(c.Host, strconv.Itoa(c.Port)) }

// UnlockKey returns a pasted private key in the form that Dialer takes, which needs no passphrase.
func UnlockKey(pasted, passphrase secret.Value) (secret.Value, error) {
	content := []byte(strings.TrimSpace(pasted.Reveal()) + "\n")
	key, err := ssh.ParseRawPrivateKey(content)
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked {
		if passphrase.Reveal() == "" {
			return secret.Value{}, fault.New(fault.Invalid, "This key has a passphrase. Give that too.").WithCode("passphrase_needed")
		}
		key, err = ssh.ParseRawPrivateKeyWithPassphrase(content, []byte(passphrase.Reveal()))
	}
	var block *pem.Block
	if err == nil {
		block, err = ssh.MarshalPrivateKey(key, "")
	}
	if err == nil {
		return secret.New(string(pem.EncodeToMemory(block))), nil
	}
	if errors.Is(err, x509.IncorrectPasswordError) {
		return secret.Value{}, fault.New(fault.Invalid, "The passphrase does not open this key.").WithCode("passphrase_needed")
	}
	if _, _, _, _, err := ssh.ParseAuthorizedKey(content); err == nil {
		return secret.Value{}, fault.New(fault.Invalid, "This is a public key. Paste the private one, from the file without “.pub”.")
	}
	return secret.Value{}, fault.New(fault.Invalid, "This is not a private key that the app can use. Paste a whole Ed25519, ECDSA or RSA key in OpenSSH or PEM form. For a hardware key, use your ssh-agent.")
}
