package acp

import (
	"cmp"
	"context"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// Command is the adapter of type acp, which runs any program that speaks the protocol.
type Command struct {
	name     string
	provider provider.ID
}

var _ adapter.Program = Command{}

// NewCommand returns the adapter for an agent's settings.
func NewCommand(config adapter.Config) Command {
	return Command{name: "“" + path.Base(config.Command) + "”", provider: provider.ID(config.Runner)}
}

// Provider implements adapter.Adapter. With none, the program uses its own sign-in.
func (c Command) Provider() provider.ID { return c.provider }

// Validate implements adapter.Adapter.
func (c Command) Validate(config adapter.Config) error {
	switch {
	case strings.TrimSpace(config.Command) == "":
		return fault.New(fault.Refused, "This agent has no program to run. Give it one that speaks ACP in its command setting.")
	case c.provider == "" && config.URLVariable+config.PassVariable != "":
		return fault.New(fault.Refused, "The agent's urlVariable and passVariable settings need a provider setting too.")
	case c.provider == "":
	case !slices.Contains(provider.All(), c.provider):
		return fault.New(fault.Refused, "The agent's provider setting must be empty, or one of %s.", ProviderNames(provider.All()))
	case !variableName.MatchString(config.URLVariable) || !variableName.MatchString(config.PassVariable) || config.URLVariable == config.PassVariable:
		return fault.New(fault.Refused,
			"To use an account of %s, name the two variables in which the program takes a base URL and a key, in the urlVariable and passVariable settings.", c.provider.Name())
	}
	return cmp.Or(PolicyOf(config).Validate(), config.ValidateProgram())
}

// ProviderNames lists providers as settings spell them.
func ProviderNames(ids []provider.ID) string {
	names := make([]string, len(ids))
	for at, id := range ids {
		names[at] = string(id)
	}
	return strings.Join(names, ", ")
}

// Launch implements adapter.Program.
func (c Command) Launch(request adapter.Request) (adapter.Launch, error) {
	config := request.Config
	if err := c.Validate(config); err != nil {
		return adapter.Launch{}, err
	}
	launch := adapter.Launch{Command: config.Command, Args: slices.Concat(config.Args, config.ExtraArgs)}
	if c.provider != "" {
		launch.Env = map[string]string{config.URLVariable: request.GatewayURL, config.PassVariable: request.GatewayToken}
	}
	return launch, nil
}

// Converse implements adapter.Program.
func (c Command) Converse(ctx context.Context, request adapter.Request, stdin io.WriteCloser, stdout io.Reader, emit func(adapter.Event)) adapter.Result {
	return Converse(ctx, Profile{Name: c.name, Policy: PolicyOf(request.Config), Files: request.Workspace != nil}, request, stdin, stdout, emit)
}

// Conclude implements adapter.Program.
func (c Command) Conclude(result adapter.Result, exitCode int, stderrTail string) adapter.Result {
	return Conclude(c.name, result, exitCode, stderrTail)
}
