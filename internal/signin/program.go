// Package signin drives the sign-in of a vendor's own agent program. The program keeps the
// login: this package never reads it, and keeps none of the program's output.
package signin

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/tether"
)

const answerTimeout = 30 * time.Second

// vendor is what differs between the programs.
type vendor struct {
	name           string
	folderVariable string
	login          func() []string
	status, logout []string
	// readStatus says whether it knows the status command's answer, and whether that is a subscription.
	readStatus func(stdout, stderr string) (answered, subscribed bool)
}

var vendors = map[provider.ID]vendor{
	provider.Anthropic: {
		name: "Claude Code", folderVariable: "CLAUDE_CONFIG_DIR",
		login: func() []string { return []string{"auth", "login", "--claudeai"} },
		// A run on a subscription reads no settings, so a key that they name does not count.
		status: []string{"--setting-sources=", "auth", "status"},
		logout: []string{"auth", "logout"}, readStatus: readClaudeStatus,
	},
	provider.OpenAI: {
		name: "Codex", folderVariable: "CODEX_HOME", login: codexLogin,
		status: []string{"login", "status"}, logout: []string{"logout"}, readStatus: readCodexStatus,
	},
}

// Program is a vendor's agent program together with the folder that holds its login.
type Program struct {
	Provider provider.ID
	Path     string
	// Env is the program's whole environment, as NAME=value entries.
	Env []string
	// ConfigDir is made if it is missing. Empty stands for the program's default folder.
	ConfigDir string
}

// OwnConfigDir returns the folder that the user has chosen for a provider's program through
// its variable, or "" if the program's default applies.
func OwnConfigDir(id provider.ID) string { return os.Getenv(vendors[id].folderVariable) }

// SignedIn reports whether the program has a subscription's login, which an API key is not.
// Only a run can tell whether the provider still accepts it.
func (p Program) SignedIn(ctx context.Context) (bool, error) {
	v := vendors[p.Provider]
	stdout, stderr, err := p.ask(ctx, v.status)
	if fault.KindOf(err) != fault.Internal {
		return false, err
	}
	answered, subscribed := v.readStatus(stdout, stderr)
	// A clean exit in other words describes another kind of login.
	if !answered && err != nil {
		return false, fault.New(fault.Unavailable, "%s did not say whether it is signed in.%s", v.name, quote(stderr))
	}
	return subscribed, nil
}

// SignOut has the program remove its login. Having none is no error.
func (p Program) SignOut(ctx context.Context) error {
	v := vendors[p.Provider]
	_, stderr, err := p.ask(ctx, v.logout)
	if err != nil && fault.KindOf(err) == fault.Internal {
		return fault.New(fault.Unavailable, "%s could not sign out.%s", v.name, quote(stderr))
	}
	return err
}

// ask runs a short command. Its error is a fault unless the command itself exited badly.
func (p Program) ask(ctx context.Context, args []string) (stdout, stderr string, err error) {
	command, err := p.command(args)
	if err != nil {
		return "", "", err
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	stdout, stderr, err = command.Output(ctx)
	if _, exited := errors.AsType[*exec.ExitError](err); err == nil || exited {
		return stdout, stderr, err
	}
	if ctx.Err() != nil {
		return "", "", fault.New(fault.Unavailable, "%s did not answer in time.", vendors[p.Provider].name)
	}
	return "", "", p.cannotStart(err)
}

func (p Program) command(args []string) (tether.Command, error) {
	v, known := vendors[p.Provider]
	if !known {
		return tether.Command{}, fault.New(fault.Refused, "There is no subscription sign-in for %q.", p.Provider)
	}
	env := append(slices.Clip(p.Env),
		// The interface shows the link, so the program's browser is a command that does nothing.
		"BROWSER=true", "TERM=xterm-256color", "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	if p.ConfigDir != "" {
		if err := os.MkdirAll(p.ConfigDir, 0o700); err != nil {
			return tether.Command{}, p.cannotStart(err)
		}
		env = append(env, v.folderVariable+"="+p.ConfigDir)
	}
	// No project's settings apply in the root folder.
	return tether.Command{Path: p.Path, Args: args, Dir: "/", Env: env}, nil
}

func (p Program) cannotStart(err error) error {
	return fault.New(fault.Unavailable, "%s could not be started: %v.", vendors[p.Provider].name, err)
}

func readClaudeStatus(stdout, _ string) (answered, subscribed bool) {
	var status struct {
		LoggedIn *bool  `json:"loggedIn"`
		Method   string `json:"authMethod"`
		Plan     string `json:"subscriptionType"`
		// KeySource is set when there is an API key, even beside a login.
		KeySource string `json:"apiKeySource"`
	}
	if json.NewDecoder(strings.NewReader(stdout)).Decode(&status) != nil || status.LoggedIn == nil {
		return false, false
	}
	// Of all keys, only the one from a Console sign-in gives way to a plan.
	planWins := status.KeySource == "" || status.KeySource == "/login managed key" && status.Plan != ""
	return true, *status.LoggedIn && status.Method == "claude.ai" && planWins
}

func readCodexStatus(stdout, stderr string) (answered, subscribed bool) {
	said := stdout + stderr
	subscribed = strings.Contains(said, "Logged in using ChatGPT")
	return subscribed || strings.Contains(said, "Not logged in"), subscribed
}
