package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

type vendor struct{ command, folderVariable string }

// vendors are all that a login terminal runs: a request chooses one, and cannot bring a command of its own.
var vendors = map[string]vendor{
	"claude": {"claude setup-token", "CLAUDE_CONFIG_DIR"},
	"codex":  {"codex login --device-auth", "CODEX_HOME"},
	"grok":   {"grok login --device-auth", "GROK_HOME"},
}

// login is a vendor's sign-in. Daytona loses output that is unsent when a shell ends, and a sign-in
// prints its token last. So the shell stays, and marks the end with a NUL, exitMark and the code.
type login struct {
	*pty
	close    func() error
	exitCode *int
}

const exitMark = "paperclip-exit "

func (d driver) openLogin(ctx context.Context, _ *pluginsdk.Host, request pluginsdk.TerminalRequest) (pluginsdk.Terminal, error) {
	script, err := loginScript(request)
	if err != nil {
		return nil, err
	}
	return step(ctx, d, request.Config, func(ctx context.Context, c client) (pluginsdk.Terminal, error) {
		ctx, cancel := within(ctx, openLimit)
		defer cancel()
		box, err := c.toolbox(ctx, request.ProviderLeaseID)
		if err != nil {
			return nil, err
		}
		terminal, err := box.openPTY(ctx, script)
		if err != nil {
			return nil, err
		}
		go terminal.keepAwake()
		return &login{pty: terminal, close: sync.OnceValue(terminal.Close)}, nil
	})
}

func loginScript(request pluginsdk.TerminalRequest) (string, error) {
	chosen, known := vendors[request.LoginCommandKey]
	if request.LoginCommandKey == "" && request.Command == vendors["claude"].command {
		chosen, known = vendors["claude"], true
	}
	if !known {
		return "", fmt.Errorf("There is no sign-in called %q.", request.LoginCommandKey+request.Command)
	}
	var script string
	if home := request.SessionHome; home != "" {
		if !path.IsAbs(home) || !isWord(home) {
			return "", fmt.Errorf("A sign-in's folder must be an absolute path, and %q is not one.", home)
		}
		script = fmt.Sprintf("umask 077; mkdir -p %[1]s && cd %[1]s || exit\nexport %s=%[1]s\n", commandLine(home), chosen.folderVariable)
	}
	return script + "trap : INT\n" + sayReady + "\n" + chosen.command + "\n" + `printf '\000` + exitMark + `%d\n' $?; exec sleep 60`, nil
}

func (l *login) Read(buffer []byte) (int, error) {
	for l.exitCode == nil {
		if _, err := l.output.Peek(1); err != nil {
			l.exitCode = exitCodeIn(err)
			return 0, err
		}
		waiting, _ := l.output.Peek(l.output.Buffered())
		if shown, _, _ := bytes.Cut(waiting, []byte{0}); len(shown) > 0 {
			return l.output.Discard(copy(buffer, shown))
		}
		// A terminal shows no NUL, so any other is dropped.
		_, _ = l.output.Discard(1)
		if code := 0; l.comesNext(exitMark) {
			if _, err := fmt.Fscanf(l.output, exitMark+"%d", &code); err != nil {
				return 0, err
			}
			l.exitCode = &code
		}
	}
	return 0, io.EOF
}

// comesNext waits for no more output than it takes to tell.
func (l *login) comesNext(mark string) bool {
	for n := 1; n <= len(mark); n++ {
		if next, _ := l.output.Peek(n); string(next) != mark[:n] {
			return false
		}
	}
	return true
}

func (l *login) Wait() *int   { return l.exitCode }
func (l *login) Stop() error  { return l.close() }
func (l *login) Close() error { return l.close() }
