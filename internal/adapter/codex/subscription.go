package codex

import (
	"regexp"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// mostArgumentBytes stays under Linux's limit for one argument, which is 128 kB.
const mostArgumentBytes = 100_000

// useSubscription has Codex use its stored login. The provider has no address, so Codex takes
// ChatGPT's own, whatever the user's settings say of other providers. forced_login_method is no
// way to keep an API key out: Codex answers it by deleting the user's login.
func useSubscription(launch *adapter.Launch, subscription adapter.Subscription) {
	launch.Args = appendSettings(launch.Args,
		// Codex turns on what only OpenAI serves, such as compaction, by this name.
		`model_providers.paperclip.name="OpenAI"`,
		`model_providers.paperclip.requires_openai_auth=true`)
	// Each of these would take the login's place.
	launch.Env = map[string]string{"CODEX_API_KEY": "", "CODEX_ACCESS_TOKEN": "", "OPENAI_API_KEY": "", "OPENAI_BASE_URL": ""}
	if dir := subscription.ConfigDir; dir != "" {
		launch.Env["CODEX_HOME"] = dir
	}
}

func instructionsSetting(request adapter.Request) string {
	instructions := replaceableNote
	if !instructionsNeedPrompt(request) {
		instructions = request.Instructions + replaceableNote
	}
	return "developer_instructions=" + tomlString(instructions)
}

// instructionsNeedPrompt says that the instructions fit no argument, while a file for them
// would have to go in a folder that can be the user's.
func instructionsNeedPrompt(request adapter.Request) bool {
	return request.Subscription != nil && len(tomlString(request.Instructions)) > mostArgumentBytes
}

// totals is the usage of a whole thread, earlier runs included. Input includes both kinds of
// cached tokens.
type totals struct {
	Input      int64 `json:"input_tokens"`
	CacheRead  int64 `json:"cached_input_tokens"`
	CacheWrite int64 `json:"cache_write_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

func (t totals) since(earlier totals) provider.Usage {
	if t.Input < earlier.Input || t.Output < earlier.Output {
		// Codex has begun counting again.
		earlier = totals{}
	}
	read, write := max(t.CacheRead-earlier.CacheRead, 0), max(t.CacheWrite-earlier.CacheWrite, 0)
	return provider.Usage{Input: max(t.Input-earlier.Input-read-write, 0), CacheRead: read, CacheWrite: write, Output: t.Output - earlier.Output}
}

// Codex gives the cause of a failure only in words.
var (
	signedOut    = regexp.MustCompile(`status 401|(?i:sign in again)`)
	limitReached = regexp.MustCompile(`hit your usage limit`)
	offline      = regexp.MustCompile(`error sending request|Connection failed|routing discovery failed`)
	resetTime    = regexp.MustCompile(`ry again at (?:(\w{3} \d+)\w\w(, \d{4}) )?(\d+:\d\d [AP]M)`)
)

func diagnose(result *adapter.Result, now time.Time) {
	switch failure := result.Failure; {
	case limitReached.MatchString(failure):
		result.LimitReached, result.ResetAt = true, resetAt(failure, now)
	case signedOut.MatchString(failure):
		result.SignedOut = true
	case offline.MatchString(failure):
		result.Offline = true
	}
}

// resetAt reads a local time, which has no date if that is today. Codex drops the seconds, so
// the end of its minute is returned.
func resetAt(failure string, now time.Time) time.Time {
	const dateLayout = "Jan 2, 2006"
	match := resetTime.FindStringSubmatch(failure)
	if match == nil {
		return time.Time{}
	}
	date := match[1] + match[2]
	if date == "" {
		date = now.Format(dateLayout)
	}
	at, err := time.ParseInLocation(dateLayout+" 3:04 PM", date+" "+match[3], now.Location())
	if err != nil {
		return time.Time{}
	}
	return at.Add(time.Minute)
}
