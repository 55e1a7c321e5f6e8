package hostenv

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	shellTimeout = 5 * time.Second
	// The marks set the answer apart from whatever a profile prints.
	startMark = "PAPERCLIP-PATH-START"
	endMark   = "PAPERCLIP-PATH-END"
	// printPath goes through sh, so that it reads the same in bash, zsh and fish.
	printPath = `/bin/sh -c 'printf "%s%s%s" ` + startMark + ` "$PATH" ` + endMark + `'`
)

func loginShell() string {
	if shell := os.Getenv("SHELL"); shell != "" {
		return shell
	}
	if runtime.GOOS == "darwin" {
		return "/bin/zsh"
	}
	return "/bin/sh"
}

// utf8Locale names a locale that is always installed. A launcher may set none, and fish
// then garbles the accents in HOME and PATH.
func utf8Locale() string {
	if runtime.GOOS == "darwin" {
		return "en_US.UTF-8"
	}
	return "C.UTF-8"
}

// askShell returns the PATH of an interactive login shell, or "" if it gives none in time.
// It has to be interactive, because version managers install themselves in .bashrc and .zshrc.
func askShell(shell string, environ []string) string {
	ctx, cancel := context.WithTimeout(context.Background(), shellTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, shell, "-i", "-l", "-c", printPath)
	cmd.Env = slices.Concat(environ, []string{"LC_CTYPE=" + utf8Locale()})
	// Without a session of its own, an interactive shell would take over the app's terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	// A daemon that a profile starts may keep the output open.
	cmd.WaitDelay = 100 * time.Millisecond
	output, err := cmd.Output()

	before, _, complete := strings.Cut(string(output), endMark)
	_, path, found := strings.Cut(before, startMark)
	if !complete || !found {
		slog.Warn("the login shell did not give its PATH", "shell", shell, "error", err)
		return ""
	}
	return path
}
