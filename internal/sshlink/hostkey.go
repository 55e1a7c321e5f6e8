package sshlink

import (
	"crypto/ed25519"
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scratch"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// The codes of the faults that ask the user about a host's key. Their details hold its fingerprint,
// and the knownHosts that would trust it.
const (
	CodeHostUnknown = "host_key_unknown"
	CodeHostChanged = "host_key_changed"
)

// knownKeys goes through a file, since the library reads nothing else.
func (c *Config) knownKeys() (ssh.HostKeyCallback, error) {
	folder, remove, err := scratch.Folder()
	if err != nil {
		return nil, err
	}
	defer remove()
	file := filepath.Join(folder, "known_hosts")
	if err := os.WriteFile(file, []byte(c.KnownHosts), 0o600); err != nil {
		return nil, err
	}
	known, err := knownhosts.New(file)
	if err != nil {
		cause := strings.NewReplacer("knownhosts: ", "", file+":", "").Replace(err.Error())
		return nil, fault.New(fault.Invalid, "The known hosts cannot be read (%s).", text.Line(cause, 200))
	}
	return known, nil
}

func (c *Config) checkHost(known ssh.HostKeyCallback) ssh.HostKeyCallback {
	return func(address string, remote net.Addr, key ssh.PublicKey) error {
		err := known(address, remote, key)
		if certificate, signed := key.(*ssh.Certificate); signed && err != nil {
			key = certificate.Key
			err = known(address, remote, key)
		}
		mismatch, _ := errors.AsType[*knownhosts.KeyError](err)
		fingerprint := ssh.FingerprintSHA256(key)
		var question *fault.Error
		switch {
		case err == nil:
			return nil
		case mismatch == nil:
			return fault.New(fault.Refused, "The key of %s, %s, is marked as revoked.", c.Host, fingerprint)
		case len(mismatch.Want) > 0:
			question = fault.New(fault.Refused, "The key of %s has changed to %s. Someone may be posing as it, so nothing was sent.", c.Host, fingerprint).WithCode(CodeHostChanged)
		case *c.StrictHostKeyChecking:
			question = fault.New(fault.Refused, "%s is not trusted yet. Its key is %s. Test the environment to trust it.", c.Host, fingerprint).WithCode(CodeHostUnknown)
		default:
			return nil
		}
		return question.With("fingerprint", fingerprint).With("knownHosts", knownhosts.Line([]string{address}, key))
	}
}

// hostAlgorithms puts the types of the known keys first, or a host that has several would seem to have changed.
func (c *Config) hostAlgorithms(known ssh.HostKeyCallback) []string {
	var trusted []string
	stranger, _ := ssh.NewPublicKey(make(ed25519.PublicKey, ed25519.PublicKeySize)) // The size is right.
	if mismatch, ok := errors.AsType[*knownhosts.KeyError](known(c.address(), &net.TCPAddr{}, stranger)); ok {
		for _, want := range mismatch.Want {
			trusted = append(trusted, want.Key.Type())
		}
	}
	if len(trusted) == 0 {
		// The one whose fingerprint ssh itself would show.
		trusted = []string{ssh.KeyAlgoED25519}
	}
	if slices.Contains(trusted, ssh.KeyAlgoRSA) {
		trusted = append(trusted, ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256)
	}
	var first, rest []string
	for _, algorithm := range ssh.SupportedAlgorithms().HostKeys {
		if slices.Contains(trusted, algorithm) && !strings.Contains(c.KnownHosts, "@cert-authority") {
			first = append(first, algorithm)
		} else {
			rest = append(rest, algorithm)
		}
	}
	return append(first, rest...)
}
