package gateway_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/gateway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

var (
	anthropicUsage = provider.Usage{Input: 10, CacheRead: 200, CacheWrite: 25, CacheWrite1h: 5, Output: 44}
	openAIUsage    = provider.Usage{Input: 10, CacheRead: 200, CacheWrite: 30, Output: 44}
)

// The provider keeps each reply open, so it can only arrive, and be reported, unbuffered.
func TestACallIsReportedBeforeItsLastEventArrives(t *testing.T) {
	t.Parallel()
	long := strings.Repeat(`Long \"text\" \u00e9 {[ `, 50_000)
	for name, test := range map[string]struct {
		id    provider.ID
		reply string
		usage provider.Usage
	}{
		"Messages":         {provider.Anthropic, events(messageStart, messageText, `{"type":"ping"}`, "not JSON {", messageDelta, messageStop), anthropicUsage},
		"MessagesWithCRLF": {provider.Anthropic, strings.ReplaceAll(events(messageStart, messageDelta, messageStop), "\n", "\r\n"), anthropicUsage},
		"Responses":        {provider.OpenAI, events(responseCreated, responseText, responseCompleted, "[DONE]"), openAIUsage},
		"OutOfTokens":      {provider.OpenAI, events(strings.Replace(responseCompleted, "completed", "incomplete", 1)), openAIUsage},
		"OverSeveralLines": {provider.OpenAI, events(strings.ReplaceAll(responseCompleted, ",", ",\ndata:")), openAIUsage},
		"HugeLastEvent":    {provider.OpenAI, events(strings.Replace(responseCompleted, `"error"`, `"instructions":"`+long+`","error"`, 1)), openAIUsage},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := setUp(t, test.id, streamAndWait(test.reply))
			expect(t, f.open(), test.reply)
			want := gateway.Call{Model: "answered", Usage: test.usage, Outcome: gateway.Completed, Status: 200}
			if got := f.reported(); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestHeadersDoNotWaitForAReplyThatIsSlowToBegin(t *testing.T) {
	t.Parallel()
	headersSeen, reply := make(chan struct{}), events(messageStart, messageDelta, messageStop)
	f := setUp(t, provider.Anthropic, func(w http.ResponseWriter, _ *http.Request) {
		stream(w, "")
		<-headersSeen
		stream(w, reply)
	})
	body := f.open()
	close(headersSeen)
	expect(t, body, reply)
}

func TestPlainRepliesAreMetered(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]gateway.Call{
		responseObject:                 {Model: "answered", Usage: openAIUsage, Outcome: gateway.Completed},
		`{"text":"four"}`:              {Model: "asked", Usage: provider.Usage{Input: 7, Output: 2}, Estimated: true, Outcome: gateway.Completed},
		`{"text":"cut off her`:         {Model: "asked", Usage: provider.Usage{Input: 7, Output: 4}, Estimated: true, Outcome: gateway.CutOff, Message: "OpenAI's reply ended before it was complete."},
		`{"error":{"message":"Oops"}}`: {Model: "asked", Outcome: gateway.ProviderDown, Message: "Oops"},
		`{"usage":{"input_tokens":5,"output_tokens":-1,"input_tokens_details":{"cached_tokens":9}}}`: {Model: "asked", Usage: provider.Usage{CacheRead: 5}, Outcome: gateway.Completed},
	} {
		f := setUp(t, provider.OpenAI, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
		want.Status = 200
		if reply, got := f.ask(), f.reported(); reply.body != body || got != want {
			t.Errorf("%s: got %v and %+v, want %+v", body, reply, got, want)
		}
	}
}

func TestAStreamThatEndsBadlyIsMeteredAsFarAsItWent(t *testing.T) {
	t.Parallel()
	partial := anthropicUsage
	partial.Output = 20
	for name, test := range map[string]struct {
		id        provider.ID
		reply     string
		outcome   gateway.Outcome
		usage     provider.Usage
		estimated bool
	}{
		"MessagesCut":          {provider.Anthropic, events(messageStart, messageText, messageText) + `data: {"type":"me`, gateway.CutOff, partial, true},
		"MessagesCutAtTheEnd":  {provider.Anthropic, events(messageStart, messageDelta), gateway.CutOff, anthropicUsage, false},
		"ResponsesCut":         {provider.OpenAI, events(responseCreated, responseText), gateway.CutOff, provider.Usage{Input: 7, Output: 10}, true},
		"MessagesErrorEvent":   {provider.Anthropic, events(messageStart, messageText, messageText, `{"type":"error","error":{"type":"overloaded_error","message":"Busy"}}`), gateway.ProviderDown, partial, true},
		"ResponsesErrorEvent":  {provider.OpenAI, events(responseCreated, `{"type":"error","code":"server_error","message":"Oops `+key+`"}`), gateway.ProviderDown, provider.Usage{}, false},
		"ResponsesOutOfCredit": {provider.OpenAI, events(responseCreated, `{"type":"response.failed","response":{"error":{"code":"insufficient_quota","message":"Pay"}}}`), gateway.NoCredit, provider.Usage{}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, dropped := range []bool{false, true} {
				f := setUp(t, test.id, func(w http.ResponseWriter, _ *http.Request) {
					stream(w, test.reply)
					if dropped {
						panic(http.ErrAbortHandler)
					}
				})
				reply, got := f.ask(), f.reported()
				if (reply.err != nil) != dropped || reply.body != strings.ReplaceAll(test.reply, key, "[redacted]") {
					t.Errorf("dropped %t: the agent got %v", dropped, reply)
				}
				if got.Outcome != test.outcome || got.Usage != test.usage || got.Estimated != test.estimated ||
					got.Model != "answered" || got.Message == "" || strings.Contains(got.Message, key) {
					t.Errorf("dropped %t: got %+v", dropped, got)
				}
			}
		})
	}
}

func TestAnImageDoesNotInflateAnEstimate(t *testing.T) {
	t.Parallel()
	f := setUp(t, provider.OpenAI, func(w http.ResponseWriter, _ *http.Request) { stream(w, events(responseCreated)) })
	f.do(f.modelCall(strings.NewReader(`["` + strings.Repeat("abc ", 5000) + `","` + strings.Repeat("QUJD", 100_000) + `"]`)))
	if got := f.reported(); got.Usage.Input != 5000 {
		t.Errorf("got %+v, want 5000 tokens of input", got)
	}
}

func TestErrorsAreToldApartAndKeepNoKey(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		id            provider.ID
		status        int
		kind, message string
		outcome       gateway.Outcome
	}{
		{provider.Anthropic, 401, "authentication_error", "Bad key", gateway.KeyRefused},
		{provider.OpenAI, 401, "invalid_api_key", "Bad key", gateway.KeyRefused},
		{provider.Anthropic, 400, "invalid_request_error", "Your credit balance is too low", gateway.NoCredit},
		{provider.OpenAI, 429, "insufficient_quota", "No quota", gateway.NoCredit},
		{provider.Anthropic, 429, "rate_limit_error", "Slow down", gateway.RateLimited},
		{provider.OpenAI, 429, "requests", "Slow down", gateway.RateLimited},
		{provider.Anthropic, 529, "overloaded_error", "Busy", gateway.ProviderDown},
		{provider.OpenAI, 503, "server_error", "Oops", gateway.ProviderDown},
		{provider.OpenAI, 404, "invalid_request_error", "No such model", gateway.Rejected},
	} {
		f := setUp(t, test.id, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "3600")
			w.Header().Set("Www-Authenticate", "Bearer error="+key)
			w.WriteHeader(test.status)
			_, _ = io.WriteString(w, `{"error":{"type":"`+test.kind+`","message":"`+test.message+` `+key+`"}}`)
		})
		inAnHour := time.Now().Add(time.Hour)
		reply, got := f.ask(), f.reported()
		if waits := !got.RetryAt.Before(inAnHour); waits != (test.outcome == gateway.RateLimited) {
			t.Errorf("%+v: RetryAt is %v", test, got.RetryAt)
		}
		want := gateway.Call{Model: "asked", Outcome: test.outcome, Status: test.status, Message: test.message + " [redacted]", RetryAt: got.RetryAt, LimitedAt: got.LimitedAt}
		if got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
		final := test.outcome == gateway.KeyRefused || test.outcome == gateway.NoCredit
		if reply.status != test.status || !strings.Contains(reply.body, want.Message) || (reply.header.Get("X-Should-Retry") == "false") != final {
			t.Errorf("%+v: the agent got %v", test, reply)
		}
	}
}

func TestAKeySplitBetweenPiecesIsRemoved(t *testing.T) {
	t.Parallel()
	seen := make(chan struct{})
	f := setUp(t, provider.OpenAI, func(w http.ResponseWriter, _ *http.Request) {
		stream(w, ": got "+key[:10])
		<-seen
		stream(w, key[10:]+", sk")
	})
	body := f.open()
	expect(t, body, ": got ")
	close(seen)
	if rest, err := io.ReadAll(body); err != nil || string(rest) != "[redacted], sk" {
		t.Errorf("got %q, %v", rest, err)
	}
}

func TestRepliesThatCannotBePassedOn(t *testing.T) {
	t.Parallel()
	for words, test := range map[string]struct {
		upstream http.HandlerFunc
		outcome  gateway.Outcome
	}{
		"could not be reached": {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, gateway.Unreachable},
		"compressed":           {func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Encoding", "br") }, gateway.ProviderDown},
		"redirect": {func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/moved" {
				t.Error("the redirect was followed")
			}
			http.Redirect(w, r, "/moved", http.StatusTemporaryRedirect)
		}, gateway.ProviderDown},
	} {
		f := setUp(t, provider.Anthropic, test.upstream)
		reply, got := f.ask(), f.reported()
		if reply.status != 502 || reply.header.Get("Location") != "" || got.Outcome != test.outcome || !strings.Contains(got.Message, words) {
			t.Errorf("%s: got %v and %+v", words, reply, got)
		}
	}
}
