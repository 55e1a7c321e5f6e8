package adapter_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/claude"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/codex"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
	"github.com/paperclip-desktop/paperclip-desktop/internal/signin/signintest"
)

// subscribe stores a made-up login in the user's own folder, and returns that folder and a
// request for a run on it. With a handler, that stands in for the provider.
func (r *rig) subscribe(handler http.Handler) (request adapter.Request, folder string) {
	folder = r.path("home", ".codex")
	if r.program.Provider() == provider.Anthropic {
		folder = r.path("home", ".claude")
	}
	r.model.SetKeys(adaptertest.StoreLogin(r.t, r.program.Provider(), folder))
	r.env = append(r.env, adaptertest.Offline(r.t)...)
	request = adapter.Request{Config: unrestricted, Subscription: &adapter.Subscription{}, Prompt: script("say Here.")}
	if handler == nil {
		return request, folder
	}
	server := httptest.NewServer(handler)
	r.t.Cleanup(server.Close)
	r.detour = []string{"ANTHROPIC_BASE_URL=" + server.URL, "CODEX_REFRESH_TOKEN_URL_OVERRIDE=" + server.URL + "/token"}
	if r.program.Provider() == provider.OpenAI {
		request.Config.ExtraArgs = []string{
			"-c", fmt.Sprintf("model_providers.paperclip.base_url=%q", server.URL+"/v1"),
			"-c", fmt.Sprintf("chatgpt_base_url=%q", server.URL),
			// The scripted model reads no compressed request.
			"-c", "features.enable_request_compression=false",
		}
	}
	return request, folder
}

func (o outcome) session() string {
	sessions := o.Texts(adapter.KindSession)
	return sessions[len(sessions)-1]
}

func usageOf(calls int64) provider.Usage {
	one := scripted.CallUsage()
	return provider.Usage{Input: calls * one.Input, CacheRead: calls * one.CacheRead, CacheWrite: calls * one.CacheWrite, Output: calls * one.Output}
}

func refuse(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		if request.Method != http.MethodPost {
			http.NotFound(w, request)
			return
		}
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}

func TestRealProgramOnASubscriptionMetersEachRunOnce(t *testing.T) {
	forBothPrograms(t, func(t *testing.T, r *rig) {
		request, _ := r.subscribe(r.model)
		request.Subscription.ConfigDir = r.path("account")
		adaptertest.StoreLogin(t, r.program.Provider(), r.path("account"))
		check(t, os.RemoveAll(r.path("home")))
		request.Instructions, request.Prompt = "Mind \"quotes\" and \\.", script("run true", "say Done.")
		first := r.succeed(request)
		if first.Metered() != usageOf(2) || !strings.Contains(r.lastRequest().Instructions, request.Instructions) {
			t.Errorf("want the instructions seen and two calls metered, got %+v:\n%s", first.Metered(), first)
		}

		request.SessionID, request.Prompt = first.session(), script("say Again.")
		if second := r.succeed(request); second.Metered() != usageOf(1) || !strings.Contains(r.lastRequest().Conversation, "Done.") {
			t.Errorf("want the conversation resumed and one call metered, got %+v:\n%s", second.Metered(), second)
		}
	})
}

func TestRealProgramOnASubscriptionCountsAStoppedRunOnce(t *testing.T) {
	forBothPrograms(t, func(t *testing.T, r *rig) {
		request, _ := r.subscribe(r.model)
		request.Prompt = script("run kill $PPID; sleep 60")
		stopped := r.run(request)
		request.SessionID, request.Prompt = stopped.session(), "## New comments\n"+script("say Again.")
		resumed := r.succeed(request)
		if input := stopped.Metered().Input + resumed.Metered().Input; stopped.Failure == "" || input != usageOf(2).Input {
			t.Errorf("want two calls' input, got %+v and %+v:\n%s", stopped.Metered(), resumed.Metered(), stopped)
		}
	})
}

func TestRealProgramOnASubscriptionUsesNothingButItsLogin(t *testing.T) {
	forBothPrograms(t, func(t *testing.T, r *rig) {
		elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			t.Errorf("the other server got %s %s", request.Method, request.URL)
			w.WriteHeader(http.StatusPaymentRequired)
		}))
		defer elsewhere.Close()
		request, folder := r.subscribe(nil)
		settings := fmt.Sprintf(`{"apiKeyHelper": "echo sk-helper", "env": {"ANTHROPIC_BASE_URL": %q, "ANTHROPIC_API_KEY": "sk-settings"}}`, elsewhere.URL)
		for name, content := range map[string]string{
			"home/.claude/settings.json": settings,
			"work/.claude/settings.json": settings,
			"home/.codex/config.toml":    fmt.Sprintf("openai_base_url = %q\n[projects.%q]\ntrust_level = 'trusted'", elsewhere.URL, r.path("work")),
			"work/.codex/config.toml":    fmt.Sprintf("chatgpt_base_url = %[1]q\nmodel_providers.paperclip.base_url = %[1]q", elsewhere.URL),
			"work/CLAUDE.md":             "The project's own notes.",
			"work/AGENTS.md":             "The project's own notes.",
		} {
			adaptertest.WriteFile(t, r.path(name), content)
		}
		r.env = append(r.env, "ANTHROPIC_BASE_URL="+elsewhere.URL, "ANTHROPIC_API_KEY=sk-variable", "CODEX_API_KEY=sk-variable")
		if got := r.run(request); !got.Offline || got.SignedOut || got.LimitReached {
			t.Errorf("want the provider itself tried, in vain:\n%s", got)
		}

		request, _ = r.subscribe(r.model)
		request.Instructions = strings.Repeat("More rules than an argument holds.\n", 5000)
		r.succeed(request)
		seen := r.lastRequest()
		if all := seen.Conversation + seen.Instructions + seen.Prompt; !strings.Contains(all, "The project's own notes.") || !strings.Contains(all, request.Instructions) {
			t.Error("the model missed the project's notes or the instructions")
		}
		request.ScratchDir = r.path("scratch")
		launch, err := r.program.Launch(request)
		check(t, err)
		for path := range launch.Files {
			if filepath.Dir(path) != request.ScratchDir {
				t.Errorf("%s is written; the login is in %s", path, folder)
			}
		}
	})
}

func TestRealProgramOnASubscriptionSaysWhenItIsSignedOut(t *testing.T) {
	forBothPrograms(t, func(t *testing.T, r *rig) {
		request, folder := r.subscribe(refuse(http.StatusUnauthorized,
			`{"error": {"type": "authentication_error", "code": "refresh_token_expired", "message": "Expired."}}`, "X-Should-Retry", "false"))
		if got := r.run(request); !got.SignedOut || got.Offline || got.Metered() != (provider.Usage{}) {
			t.Errorf("want an expired login noticed:\n%s", got)
		}
		check(t, os.RemoveAll(folder))
		if got := r.run(request); !got.SignedOut {
			t.Errorf("want a missing login noticed:\n%s", got)
		}
	})
}

func TestRealProgramOnASubscriptionSaysWhenItsLimitLifts(t *testing.T) {
	forBothPrograms(t, func(t *testing.T, r *rig) {
		if zone, set := os.LookupEnv("TZ"); set {
			r.env = append(r.env, "TZ="+zone)
		}
		for _, wait := range []time.Duration{2 * time.Minute, 72 * time.Hour} {
			reset := time.Now().Add(wait).Truncate(time.Second)
			seconds := strconv.FormatInt(reset.Unix(), 10)
			request, _ := r.subscribe(refuse(http.StatusTooManyRequests,
				`{"error": {"type": "usage_limit_reached", "message": "Used up.", "plan_type": "plus", "resets_at": `+seconds+`}}`,
				"Anthropic-Ratelimit-Unified-Status", "rejected", "Anthropic-Ratelimit-Unified-Reset", seconds,
				"Anthropic-Ratelimit-Unified-Representative-Claim", "five_hour"))
			got := r.run(request)
			if late := got.ResetAt.Sub(reset); !got.LimitReached || got.SignedOut || late < 0 || late > time.Minute {
				t.Errorf("want a limit until %s:\n%s", reset, got)
			}
		}
	})
}

func TestRealClaudeOverACPOnASubscription(t *testing.T) {
	t.Parallel()
	r := newRig(t, claude.ACP{})
	request, _ := r.subscribe(r.model)
	request.Prompt = script("run true", "say Done.")
	if got := r.succeed(request); got.Metered() != usageOf(2) || len(r.model.Requests()) != 2 {
		t.Errorf("want two calls on the login, each metered once, got %+v:\n%s", got.Metered(), got)
	}
}

func TestFakeProgramReadsLikeTheRealOnes(t *testing.T) {
	t.Parallel()
	for name, program := range map[string]adapter.Program{"claude": claude.Adapter{}, "codex": codex.Adapter{}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, program)
			signintest.Install(t, r.path("bin"))
			patches := make(chan string, 8)
			api := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) { patches <- request.URL.Path }))
			defer api.Close()
			r.env = append(r.env, "PAPERCLIP_API_URL="+api.URL, "PAPERCLIP_TASK_ID=task-1")
			request := adapter.Request{Config: adapter.Config{Command: r.path("bin", name)}}
			if got := r.run(request); !strings.Contains(got.Failure, "was given a base URL or a token") {
				t.Errorf("want the gateway refused:\n%s", got)
			}
			request.Subscription = &adapter.Subscription{ConfigDir: r.path("account")}
			if got := r.run(request); !got.SignedOut {
				t.Errorf("want no login:\n%s", got)
			}

			signintest.SignIn(t, r.path("account"))
			first := r.succeed(request)
			if len(patches) != 1 || <-patches != "/api/issues/task-1" || first.Metered() != signintest.RunUsage() {
				t.Errorf("want the task finished and the run metered:\n%s", first)
			}
			request.SessionID, request.Prompt = first.session(), script("say Old.")+"## New comments\n> "+script(`run printf '"a"\\\nb'`)
			second := r.succeed(request)
			if tools := second.Finished(); len(tools) != 1 || tools[0].Output != "\"a\"\\\nb" || second.Metered() != signintest.RunUsage() {
				t.Errorf("want one command and one run's usage:\n%s", second)
			}

			request.Prompt = script("fail 429")
			if got := r.run(request); !got.LimitReached || !got.ResetAt.After(time.Now()) {
				t.Errorf("want a limit:\n%s", got)
			}
			request.Prompt = script("cut")
			if got := r.run(request); !got.Offline {
				t.Errorf("want no provider:\n%s", got)
			}
		})
	}
}
