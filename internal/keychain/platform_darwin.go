package keychain

import (
	"context"
	"errors"
	"os/exec"
)

// platform asks the Security framework about the default keychain.
type platform struct{}

// newPlatform never calls its argument: macOS announces changes only to a run loop.
func newPlatform(func()) *platform { return &platform{} }

func (*platform) probe(ctx context.Context) Status {
	probed := make(chan Status, 1)
	go func() { probed <- defaultKeychainStatus() }()
	select {
	case status := <-probed:
		return status
	case <-ctx.Done():
		return statusUnresponsive
	}
}

// prompt has macOS ask for the password in its own dialog, which is what -u selects.
func (*platform) prompt(ctx context.Context) error {
	err := exec.CommandContext(ctx, "/usr/bin/security", "unlock-keychain", "-u").Run()
	if _, declined := errors.AsType[*exec.ExitError](err); declined {
		return ctx.Err()
	}
	return err
}

func (*platform) close() {}

// interruptCalls has nothing to close: each of go-keyring's calls is a process of its
// own, which ends when its dialog is answered and holds up only that key.
func interruptCalls() {}
