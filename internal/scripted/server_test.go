package scripted_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

type fixture struct {
	t     *testing.T
	model *scripted.Server
	url   string
}

type reply struct {
	status int
	header http.Header
	body   string
	err    error
}

func setUp(t *testing.T) fixture {
	t.Helper()
	model := scripted.New(nil, "good-key")
	server := httptest.NewServer(model.Control())
	t.Cleanup(server.Close)
	return fixture{t, model, server.URL}
}

func (f fixture) do(route, body string) reply {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(f.t.Context(), method, f.url+path, strings.NewReader(body))
	if err != nil {
		return reply{err: err}
	}
	request.Header.Set("Authorization", "Bearer good-key")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply{err: err}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(text), err}
}

func (f fixture) ask(id provider.ID, streamed bool, prompt string) reply {
	route, field := "POST /v1/messages", "messages"
	if id == provider.OpenAI {
		route, field = "POST /v1/responses", "input"
	}
	return f.do(route, fmt.Sprintf(`{"model":"m","stream":%t,%q:[{"role":"user","content":%q}]}`, streamed, field, prompt))
}

func forBothProviders(t *testing.T, test func(*testing.T, fixture, provider.ID)) {
	t.Parallel()
	for _, id := range provider.All() {
		t.Run(id.Name(), func(t *testing.T) {
			t.Parallel()
			test(t, setUp(t), id)
		})
	}
}

func TestACallIsAnsweredAndRecorded(t *testing.T) {
	forBothProviders(t, func(t *testing.T, f fixture, id provider.ID) {
		if got := f.ask(id, false, "script: say Hello there"); !json.Valid([]byte(got.body)) || !strings.Contains(got.body, `"Hello there"`) {
			t.Errorf("got %+v", got)
		}
		got := f.model.Requests()[0]
		if got.Provider != id || got.Key != "good-key" || got.Model != "m" || got.Prompt != "script: say Hello there" || got.Usage != scripted.CallUsage() {
			t.Errorf("recorded %+v", got)
		}
		if listed := f.do("GET /control/requests", "").body; !strings.Contains(listed, `"key":"good-key"`) || !strings.Contains(listed, `"cacheRead":2000`) {
			t.Errorf("listed %s", listed)
		}
	})
}

func TestAHoldLastsUntilItIsReleased(t *testing.T) {
	forBothProviders(t, func(t *testing.T, f fixture, id provider.ID) {
		const prompt = "script: hold the gate\nscript: say After"
		replies := make(chan reply)
		go func() { replies <- f.ask(id, true, prompt) }()
		f.do("GET /control/holds/the%20gate", "")
		if got := f.model.Requests()[0]; got.Status != 200 || got.Usage.Output > 1 {
			t.Errorf("a held call is recorded as %+v", got)
		}
		f.do("POST /control/release/the%20gate", "")
		for _, got := range []reply{<-replies, f.ask(id, true, prompt)} {
			if got.err != nil || !strings.Contains(got.body, "After") {
				t.Errorf("got %+v", got)
			}
		}
	})
}

func TestFailuresReadAsTheProvidersOwn(t *testing.T) {
	forBothProviders(t, func(t *testing.T, f fixture, id provider.ID) {
		for status, want := range map[int]provider.ProblemKind{
			400: provider.Rejected, 401: provider.KeyRefused, 402: provider.NoCredit, 429: provider.RateLimited, 500: provider.Down, 529: provider.Down,
		} {
			got := f.ask(id, true, fmt.Sprint("script: fail ", status))
			if provider.ReadProblem(got.status, []byte(got.body)).Kind != want {
				t.Errorf("%d: got %+v", status, got)
			}
		}
		if got := f.ask(id, true, "script: say Half\nscript: fail 529"); got.status != 200 || !strings.Contains(got.body, "overloaded") {
			t.Errorf("want an error event, got %+v", got)
		}
		if got := f.ask(id, true, "script: say Half\nscript: cut"); got.err == nil || !strings.Contains(got.body, "Half") {
			t.Errorf("want half a reply, got %+v", got)
		}
	})
}

func TestControlPlansFailuresAndChangesKeys(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.do("POST /control/fail", `{"status":429,"count":2,"headers":{"retry-after":"7"}}`)
	f.do("POST /control/fail", `{"status":500}`)
	f.do("POST /control/fail", `{"status":503,"count":99}`)
	var got []string
	note := func(r reply) { got = append(got, fmt.Sprint(r.status, r.header.Get("Retry-After"))) }
	note(f.do("GET /v1/models", ""))
	for range 4 {
		note(f.ask(provider.OpenAI, true, "Hello"))
	}
	f.do("DELETE /control/fail", "")
	note(f.ask(provider.OpenAI, true, "Hello"))
	f.do("PUT /control/keys", `["other-key"]`)
	note(f.ask(provider.OpenAI, true, "Hello"))
	note(f.do("GET /v1/models", ""))
	if want := []string{"200", "4297", "4297", "500", "503", "200", "401", "401"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	for _, request := range [][2]string{
		{"POST /v1/messages", `{`},
		{"POST /v1/responses", `{"input":[{"content":7}]}`},
		{"POST /control/fail", `{"status":200}`},
		{"POST /control/fail", `{"status":500,"times":2}`},
		{"PUT /control/keys", `"key"`},
	} {
		if got := f.do(request[0], request[1]); got.status != 400 {
			t.Errorf("%q: got %+v", request, got)
		}
	}
}

func TestACommandThatCodexHandsBackIsAwaited(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	input := `{"role":"user","content":"script: run slow\nscript: say After"},` +
		`{"type":"function_call_output","output":"Chunk ID: a\nWall time: 10 seconds\nProcess running with session ID 77\nOutput:\nfirst"}`
	if got := f.do("POST /v1/responses", `{"input":[`+input+`]}`); !strings.Contains(got.body, "write_stdin") || !strings.Contains(got.body, `:77`) {
		t.Errorf("want a wait for the command, got %+v", got)
	}
	got := f.do("POST /v1/responses", `{"input":[`+input+`,{"type":"function_call_output","output":"last"}]}`)
	if results := f.model.Requests()[1].Results; !strings.Contains(got.body, "After") || len(results) != 1 || !strings.HasSuffix(results[0], "firstlast") {
		t.Errorf("got %+v after %q", got, results)
	}
}

func TestOldCallsAreForgotten(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	const calls = 4
	for i := range calls {
		f.ask(provider.Anthropic, false, fmt.Sprint(i, strings.Repeat("x", 3<<20)))
	}
	kept := f.model.Requests()
	if len(kept) != 2 || !strings.HasPrefix(kept[1].Prompt, "3") || kept[1].Status != http.StatusOK {
		t.Fatalf("%d of %d large calls are kept, want the newest two", len(kept), calls)
	}
}
