package agent

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Widenings lists, in words, how after reaches further than caller may grant by itself.
// For a hire, before is the zero row.
func Widenings(caller, before, after db.Agent) ([]string, error) {
	old, oldRuntime, oldErr := Settings(before)
	config, newRuntime, configErr := Settings(after)
	callerMode, callerErr := ModeOf(caller)
	oldMode, beforeErr := ModeOf(before)
	mode, afterErr := ModeOf(after)
	loosened := func(was, now float64) bool { return was > 0 && (now == 0 || now > was) }
	liftsLimit := loosened(old.TimeoutSec, config.TimeoutSec) || loosened(float64(old.MaxTurns), float64(config.MaxTurns))
	// Settings that one program ignores come alive under another.
	if before.AdapterType != after.AdapterType || old.Runner != config.Runner || old.ACPXAgent != config.ACPXAgent {
		old, oldMode = Config{}, Refusing
	}
	var found []string
	note := func(applies bool, what string) {
		if applies {
			found = append(found, what)
		}
	}
	note(config.Command != old.Command || !slices.Equal(config.Args, old.Args) || !slices.Equal(config.ExtraArgs, old.ExtraArgs), "sets a command")
	note(config.Cwd != old.Cwd, "sets a folder")
	note(!maps.Equal(config.Env, old.Env) || config.URLVariable != old.URLVariable || config.PassVariable != old.PassVariable, "sets environment variables")
	note(config.URL != old.URL || config.Method != old.Method || !maps.Equal(config.Headers, old.Headers), "sets an address to call")
	home := optional.Value(before.DefaultEnvironmentID)
	if before.ID == "" {
		home = optional.Value(caller.DefaultEnvironmentID)
	}
	note(optional.Value(after.DefaultEnvironmentID) != home, "runs in another environment")
	looser := mode > max(oldMode, callerMode)
	note(looser && mode == Unrestricted, "skips permission prompts")
	note(looser && mode != Unrestricted, "loosens the permission mode")
	note(liftsLimit, "lifts a limit on its runs")
	timer := newRuntime.Heartbeat
	note(optional.Is(timer.SkipWhenIdle, false) && !reflect.DeepEqual(timer, oldRuntime.Heartbeat), "runs on a timer with nothing to do")
	note(before.ID != "" && optional.Value(oldRuntime.AIConnection) != optional.Value(newRuntime.AIConnection), "changes its account")
	return found, errors.Join(oldErr, configErr, callerErr, beforeErr, afterErr)
}
