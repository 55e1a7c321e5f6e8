package sshlink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/outpost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// mostOutput is how much of each of a script's streams is kept.
const mostOutput = 64 << 10

// Shell is one connection, on which the user is signed in.
type Shell struct{ client *ssh.Client }

var _ outpost.Machine = (*Shell)(nil)

// Close ends the connection, and so the input of every script.
func (s *Shell) Close() { _ = s.client.Close() }

func (s *Shell) keepAlive(interval time.Duration) {
	closed := make(chan struct{})
	go func() { _ = s.client.Wait(); close(closed) }()
	for tick := time.Tick(interval); ; {
		select {
		case <-closed:
			return
		case <-tick:
			// Any answer will do, and watchedConn sees to there being none.
			_, _, _ = s.client.SendRequest("keepalive@openssh.com", true, nil)
		}
	}
}

// reading returns a command that runs a script which comes first on its input. Login shells
// disagree about quoting, and every one of them reads this much alike.
func reading(script string) string {
	return fmt.Sprintf(`exec sh -c 'eval "$(dd bs=1 count=%d 2>/dev/null)"'`, len(script))
}

// Run implements outpost.Machine. If ctx ends, the connection does too.
func (s *Shell) Run(ctx context.Context, script, stdin string) (string, error) {
	defer context.AfterFunc(ctx, s.Close)()
	session, err := s.client.NewSession()
	if err != nil {
		return "", cmp.Or(ctx.Err(), notStarted(err))
	}
	defer session.Close()
	var stdout, stderr tail
	session.Stdin, session.Stdout, session.Stderr = strings.NewReader(script+stdin), &stdout, &stderr
	err = session.Run(reading(script))
	if exit, failed := errors.AsType[*ssh.ExitError](err); failed {
		said := cmp.Or(text.Line(string(stderr), 500), text.Line(string(stdout), 500), fmt.Sprintf("exit status %d", exit.ExitStatus()))
		return "", fault.New(fault.Refused, "A command there failed: %s", text.Sentence(said))
	}
	if err != nil {
		return "", cmp.Or(ctx.Err(), error(outpost.ErrLinkLost))
	}
	return string(stdout), nil
}

// Open implements outpost.Machine.
func (s *Shell) Open(ctx context.Context, script string) (io.ReadWriteCloser, error) {
	defer context.AfterFunc(ctx, s.Close)()
	session, err := s.client.NewSession()
	if err != nil {
		return nil, cmp.Or(ctx.Err(), notStarted(err))
	}
	stdin, inErr := session.StdinPipe()
	stdout, outErr := session.StdoutPipe()
	if err = errors.Join(inErr, outErr, session.Start(reading(script))); err == nil {
		_, err = io.WriteString(stdin, script)
	}
	if err != nil {
		_ = session.Close()
		return nil, cmp.Or(ctx.Err(), error(outpost.ErrLinkLost))
	}
	return struct {
		io.Reader
		io.Writer
		io.Closer
	}{stdout, stdin, session}, nil
}

func notStarted(err error) error {
	if _, refused := errors.AsType[*ssh.OpenChannelError](err); refused {
		return fault.New(fault.Refused, "The host does not let this user run commands.")
	}
	return outpost.ErrLinkLost
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	*t = append(*t, data...)
	*t = (*t)[max(len(*t)-mostOutput, 0):]
	return len(data), nil
}
