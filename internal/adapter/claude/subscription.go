package claude

import (
	"maps"
	"slices"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// loginRivals are the variables that would take the place of a stored login, or send it elsewhere.
var loginRivals = []string{
	"ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN",
	"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY",
}

// useSubscription has Claude Code use its stored login. The switch that guards the gateway's
// token also hides that login, so here no settings file is read at all, since any of them could
// name a server or a key. The workspace's CLAUDE.md comes back as that of an added folder.
func useSubscription(launch *adapter.Launch, subscription adapter.Subscription) {
	launch.Args = append(launch.Args, "--setting-sources=", "--add-dir=.")
	launch.Env["CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD"] = "1"
	for _, name := range loginRivals {
		launch.Env[name] = ""
	}
	if subscription.ConfigDir != "" {
		launch.Env["CLAUDE_CONFIG_DIR"] = subscription.ConfigDir
	}
}

// messageUsage is a reply's usage as it stood when the reply began.
type messageUsage struct {
	Input      int64 `json:"input_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	Output     int64 `json:"output_tokens"`
	Creation   struct {
		Hour int64 `json:"ephemeral_1h_input_tokens"`
	} `json:"cache_creation"`
}

type modelUsage struct {
	Input      int64 `json:"inputTokens"`
	CacheRead  int64 `json:"cacheReadInputTokens"`
	CacheWrite int64 `json:"cacheCreationInputTokens"`
	// Hour is the part of CacheWrite that is kept for an hour.
	Hour   int64 `json:"cacheCreationEphemeral1hInputTokens"`
	Output int64 `json:"outputTokens"`
}

// plan follows what only the program's events can tell of a run on a subscription.
type plan struct {
	emit func(adapter.Event)
	// replies holds the usage of each reply since the last result. It is metered as it arrives, so
	// that a limit can stop the run; the result adds what the replies did not say.
	replies map[string]adapter.Usage
	// problem is the event that reported an API error, unless a reply has come since.
	problem      record
	limitReached bool
	resetAt      time.Time
}

func newPlan(emit func(adapter.Event)) *plan {
	return &plan{emit: emit, replies: map[string]adapter.Usage{}}
}

func (p *plan) read(event record) {
	switch {
	case event.Type == "assistant" && event.IsAPIError:
		p.problem = event
	case event.Type == "assistant":
		p.problem = record{}
		used := event.Message.Usage
		tokens := modelUsage{used.Input, used.CacheRead, used.CacheWrite, used.Creation.Hour, used.Output}.tokens()
		if _, seen := p.replies[event.Message.ID]; !seen {
			p.replies[event.Message.ID] = adapter.Usage{Model: event.Message.Model, Tokens: tokens}
			p.meter(p.replies[event.Message.ID])
		}
	case event.Type == "rate_limit_event":
		p.limitReached, p.resetAt = event.RateLimit.Status == "rejected", time.Time{}
		if event.RateLimit.ResetsAt > 0 {
			p.resetAt = time.Unix(event.RateLimit.ResetsAt, 0)
		}
	case event.Type == "result" && len(event.UsageSinceLastResult) > 0:
		p.meterRest(event.UsageSinceLastResult)
	}
}

// meterRest meters what a result counts beyond its replies. A reply is set against its own model
// first, and then against any, since the two kinds of event can name one model differently.
func (p *plan) meterRest(counted map[string]modelUsage) {
	for _, anyModel := range []bool{false, true} {
		for _, model := range slices.Sorted(maps.Keys(counted)) {
			rest := counted[model].tokens()
			for id, reply := range p.replies {
				if anyModel || reply.Model == model {
					cancelOut(&rest, &reply.Tokens)
					p.replies[id] = reply
				}
			}
			counted[model] = modelUsage{rest.Input, rest.CacheRead, rest.CacheWrite + rest.CacheWrite1h, rest.CacheWrite1h, rest.Output}
			if anyModel {
				p.meter(adapter.Usage{Model: model, Tokens: rest})
			}
		}
	}
	clear(p.replies)
}

// cancelOut takes from both what they have in common.
func cancelOut(a, b *provider.Usage) {
	for _, pair := range [][2]*int64{
		{&a.Input, &b.Input}, {&a.CacheRead, &b.CacheRead}, {&a.CacheWrite, &b.CacheWrite}, {&a.CacheWrite1h, &b.CacheWrite1h}, {&a.Output, &b.Output},
	} {
		common := min(*pair[0], *pair[1])
		*pair[0], *pair[1] = *pair[0]-common, *pair[1]-common
	}
}

// close gives a failure its cause.
func (p *plan) close(result *adapter.Result) {
	switch {
	case result.Failure == "":
	case p.problem.Error == "authentication_failed":
		result.SignedOut = true
	case p.problem.APIError == "usage_limit_reached" || p.problem.Error == "rate_limit" && p.limitReached:
		result.LimitReached, result.ResetAt = true, p.resetAt
	case p.problem.APIError == "connection_failed":
		result.Offline = true
	}
}

func (p *plan) meter(usage adapter.Usage) {
	if usage.Tokens != (provider.Usage{}) {
		p.emit(adapter.Event{Kind: adapter.KindUsage, Usage: &usage})
	}
}

func (u modelUsage) tokens() provider.Usage {
	return provider.Usage{Input: u.Input, CacheRead: u.CacheRead, CacheWrite: max(u.CacheWrite-u.Hour, 0), CacheWrite1h: u.Hour, Output: u.Output}
}
