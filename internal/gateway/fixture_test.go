package gateway_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/gateway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
)

const (
	key      = "sk-canary-4f9a1c07d2e85b36"
	question = `{"input":[{"model":"nested"}],"model":"asked"}`

	messageStart = `{"type":"message_start","message":{"model":"answered","content":[],"usage":{"input_tokens":10,"output_tokens":1,` +
		`"cache_read_input_tokens":200,"cache_creation_input_tokens":30,"cache_creation":{"ephemeral_1h_input_tokens":5}}}}`
	messageText  = `{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"Forty bytes of text, or about ten tokens"}}`
	messageDelta = `{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"input_tokens":null,"output_tokens":44}}`
	messageStop  = `{"type":"message_stop"}`

	responseCreated = `{"type":"response.created","response":{"model":"answered","usage":null,"error":null}}`
	responseText    = `{"type":"response.output_text.delta","delta":"Forty bytes of text, or about ten tokens"}`
	responseObject  = `{"model":"answered","error":null,"output":[{"usage":{"input_tokens":9}}],` +
		`"usage":{"input_tokens":240,"input_tokens_details":{"cached_tokens":200,"cache_write_tokens":30},"output_tokens":44}}`
	responseCompleted = `{"type":"response.completed","response":` + responseObject + `}`
)

var modelRoutes = map[provider.ID]string{provider.Anthropic: "/v1/messages", provider.OpenAI: "/responses", provider.OpenRouter: "/chat/completions"}

// fixture is a gateway with one pass, in front of a provider that a test plays.
type fixture struct {
	t        *testing.T
	id       provider.ID
	gateway  *gateway.Gateway
	pass     *gateway.Pass
	calls    chan gateway.Call
	front    *httptest.Server
	upstream *httptest.Server
}

func setUp(t *testing.T, id provider.ID, upstream http.HandlerFunc) *fixture {
	t.Helper()
	f := &fixture{t: t, id: id, calls: make(chan gateway.Call, 64), upstream: httptest.NewServer(upstream)}
	t.Cleanup(f.upstream.Close)
	client, err := provider.NewClient(map[provider.ID]string{provider.Anthropic: f.upstream.URL, provider.OpenAI: f.upstream.URL + "/v1", provider.OpenRouter: f.upstream.URL})
	if err != nil {
		t.Fatal(err)
	}
	f.gateway = gateway.New(client)
	f.front = httptest.NewServer(f.gateway)
	t.Cleanup(f.front.Close)
	f.pass = f.gateway.Issue(gateway.Grant{Provider: id, Key: secret.New(key), Report: func(call gateway.Call) { f.calls <- call }})
	t.Cleanup(f.pass.Revoke)
	return f
}

func (f *fixture) request(method, url string, body io.Reader) *http.Request {
	f.t.Helper()
	request, err := http.NewRequestWithContext(f.t.Context(), method, url, body)
	if err != nil {
		f.t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+f.pass.Token())
	return request
}

func (f *fixture) modelCall(body io.Reader) *http.Request {
	return f.request(http.MethodPost, gateway.BaseURL(f.front.URL, f.id)+modelRoutes[f.id], body)
}

// open starts a model call and leaves its reply to be read.
func (f *fixture) open() io.ReadCloser {
	f.t.Helper()
	response, err := f.front.Client().Do(f.modelCall(strings.NewReader(question)))
	if err != nil {
		f.t.Fatal(err)
	}
	f.t.Cleanup(func() { _ = response.Body.Close() })
	return response.Body
}

type reply struct {
	status int
	header http.Header
	body   string
	err    error
}

func (f *fixture) do(request *http.Request) reply {
	f.t.Helper()
	response, err := f.front.Client().Do(request)
	if err != nil {
		return reply{err: err}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	got := reply{response.StatusCode, response.Header, string(body), err}
	if strings.Contains(fmt.Sprint(got), key) {
		f.t.Errorf("the reply has the key: %v", got)
	}
	return got
}

func (f *fixture) ask() reply { return f.do(f.modelCall(strings.NewReader(question))) }

// reported returns the one call that has been reported already, and checks that no other follows.
func (f *fixture) reported() gateway.Call {
	f.t.Helper()
	early := len(f.calls)
	f.pass.Revoke()
	if early != 1 || len(f.calls) != 1 {
		f.t.Fatalf("%d calls were reported in time and %d in all, want 1", early, len(f.calls))
	}
	return <-f.calls
}

func events(data ...string) string {
	return "event: any\ndata: " + strings.Join(data, "\n\nevent: any\ndata: ") + "\n\n"
}

func stream(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	_, _ = io.WriteString(w, text)
	_ = http.NewResponseController(w).Flush()
}

// streamAndWait sends text and keeps the reply open until the gateway hangs up.
func streamAndWait(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		stream(w, text)
		<-r.Context().Done()
	}
}

func expect(t *testing.T, body io.Reader, want string) {
	t.Helper()
	got := make([]byte, len(want))
	if _, err := io.ReadFull(body, got); err != nil || string(got) != want {
		t.Fatalf("read %q, %v; want %q", got, err, want)
	}
}
