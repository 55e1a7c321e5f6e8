package sandbox

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scratch"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	probeTimeout = 30 * time.Second
	probeScript  = `echo >written || exit; if [ -n "$(cat "$0" 2>/dev/null)" ]; then echo "It let a program read a file outside" >&2; exit 1; fi`
)

// Probe runs a command in a sandbox with these grants, and sees that it can write in its folder and
// cannot read beside it. caveat says what this computer's sandbox cannot do, or is empty.
func (h Host) Probe(ctx context.Context, grants Grants) (caveat string, err error) {
	folder, remove, err := scratch.Folder()
	if err != nil {
		return "", err
	}
	defer remove()
	inside, outside := filepath.Join(folder, "inside"), filepath.Join(folder, "outside")
	if err := os.Mkdir(inside, 0o700); err != nil {
		return "", err
	}
	if err := os.WriteFile(outside, []byte("hidden"), 0o600); err != nil {
		return "", err
	}
	grants.Writable = append([]string{inside}, grants.Writable...)
	box, err := h.New(grants)
	if err != nil {
		return "", err
	}
	if err := box.try(ctx, environment.Spec{Path: "/bin/sh", Args: []string{"-c", probeScript, outside}, Dir: inside, Env: []string{"PATH=/usr/bin:/bin"}}); err != nil {
		return "", err
	}
	return socketCaveat(h.Private.bus, runtime.GOOS == "darwin" || runnerd.CanConfine())
}

func (s *Sandbox) try(ctx context.Context, spec environment.Spec) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	process, err := s.Start(ctx, spec)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, process.Stop)()
	go func() { _, _ = io.Copy(io.Discard, process.Stdout()) }()
	complaint := opening(process.Stderr())
	if exit, err := process.Wait(); err != nil || exit.Code == 0 {
		return err
	}
	return unavailable("%s", strings.TrimSpace("The sandbox failed its test. "+text.Sentence(complaint)))
}

// socketCaveat is about sockets that have no file, and so cannot be hidden with the folders.
func socketCaveat(bus string, confined bool) (string, error) {
	const remedy = "That takes Linux 6.12 or later, with Landlock."
	switch {
	case strings.Contains(bus, "tcp:"):
		return "", unavailable("Your session bus listens on the network, so the sandbox cannot keep agents from the keychain.")
	case confined:
		return "", nil
	case strings.Contains(bus, "abstract="):
		return "", unavailable("Your keychain is behind an abstract socket, which this kernel cannot close to a sandbox. %s", remedy)
	default:
		return "This kernel cannot close abstract sockets, such as an X11 display's, to it. " + remedy, nil
	}
}
