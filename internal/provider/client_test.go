package provider_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
)

const key = "sk-canary-4f9a1c07d2e85b36"

func clientFor(t *testing.T, handler http.HandlerFunc) *provider.Client {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	client, err := provider.NewClient(map[provider.ID]string{provider.Anthropic: server.URL + "/a/", provider.OpenAI: server.URL + "/o/v1"})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func checkFault(t *testing.T, err error, code, words string) {
	t.Helper()
	refusal, ok := errors.AsType[*fault.Error](err)
	if !ok || refusal.Kind != fault.Refused || refusal.Code != code || !strings.Contains(refusal.Message, words) {
		t.Fatalf("got %#v, want code %s and %q", err, code, words)
	}
	if strings.Contains(refusal.Message, key) {
		t.Errorf("the message has the key: %s", refusal.Message)
	}
}

func TestNewClientRefusesBadOverrides(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		id             provider.ID
		address, words string
	}{
		{"gemini", "http://127.0.0.1", `no provider called "gemini"`},
		{provider.Anthropic, "", "http or https URL"},
		{provider.Anthropic, "localhost:8080", "http or https URL"},
		{provider.Anthropic, "ftp://127.0.0.1", "http or https URL"},
		{provider.OpenAI, "http://:80/v1", "must be an http or https URL"},
		{provider.OpenAI, "http://127.0.0.1:port", "http or https URL"},
		{provider.OpenAI, "http://me:hunter2@127.0.0.1/v1", "user name"},
		{provider.OpenAI, "http://127.0.0.1/v1?key=hunter2", "query"},
	} {
		_, err := provider.NewClient(map[provider.ID]string{test.id: test.address})
		if fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), test.words) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s=%s: got %v, want %q", test.id, test.address, err, test.words)
		}
	}
}

func TestCheckKeyAsksAsEachProviderExpects(t *testing.T) {
	t.Parallel()
	asked := make(chan string, 4)
	client := clientFor(t, func(_ http.ResponseWriter, r *http.Request) {
		asked <- strings.Join([]string{r.Method, r.URL.Path, r.Header.Get("X-Api-Key"), r.Header.Get("Anthropic-Version"), r.Header.Get("Authorization")}, "|")
	})
	want := map[provider.ID]string{
		provider.Anthropic: "GET|/a/v1/models|" + key + "|2023-06-01|",
		provider.OpenAI:    "GET|/o/v1/models|||Bearer " + key,
	}
	for _, id := range provider.All() {
		if err := client.CheckKey(t.Context(), id, secret.New(key)); err != nil {
			t.Fatal(err)
		}
		if got := <-asked; got != want[id] || len(asked) > 0 {
			t.Errorf("got %s and %d more, want only %s", got, len(asked), want[id])
		}
	}
}

func TestCheckKeyVerdicts(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		status            int
		body, code, words string
	}{
		"WrongKey":      {401, `{"error":{"message":"Incorrect API key: ` + key + `"}}`, "key_refused", "OpenAI refused this key"},
		"Forbidden":     {403, ``, "key_refused", "refused"},
		"Failing":       {500, key, "provider_unreachable", "status 500"},
		"RateLimited":   {429, ``, "provider_unreachable", "status 429"},
		"WrongAddress":  {404, ``, "provider_unreachable", "status 404"},
		"Redirect":      {307, ``, "provider_unreachable", "status 307"},
		"SignInPage":    {200, `<html><body>Welcome`, "provider_unreachable", "web page"},
		"NoCredit":      {429, `{"error":{"code":"insufficient_quota"}}`, "", ""},
		"CannotList":    {403, `{"error":{"message":"Missing scopes: api.model.read."}}`, "", ""},
		"CannotListToo": {403, `{"error":"Missing scopes: api.model.read."}`, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client := clientFor(t, func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/moved" {
					t.Error("the redirect was followed")
				}
				w.Header().Set("Location", "/moved")
				w.WriteHeader(test.status)
				_, _ = io.WriteString(w, test.body)
			})
			err := client.CheckKey(t.Context(), provider.OpenAI, secret.New(key))
			if test.code != "" {
				checkFault(t, err, test.code, test.words)
			} else if err != nil {
				t.Errorf("a good key was turned down: %v", err)
			}
		})
	}
}

func TestCheckKeyWithoutAnAnswer(t *testing.T) {
	t.Parallel()
	client := clientFor(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	checkFault(t, client.CheckKey(t.Context(), provider.Anthropic, secret.New(key)), "provider_unreachable", "Anthropic could not be reached")

	client = clientFor(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	short, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	checkFault(t, client.CheckKey(short, provider.Anthropic, secret.New(key)), "provider_unreachable", "did not answer in time")

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := client.CheckKey(cancelled, provider.Anthropic, secret.New(key)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the caller's own cancellation", err)
	}
}

func TestCheckKeySendsNothingThatCannotBeAKey(t *testing.T) {
	t.Parallel()
	client := clientFor(t, func(http.ResponseWriter, *http.Request) { t.Error("the provider was asked") })
	for _, text := range []string{"", key + "\r\nX-More: 1", "two words", "sk-…" + key, "\xff"} {
		checkFault(t, client.CheckKey(t.Context(), provider.OpenAI, secret.New(text)), "key_refused", "not an API key")
	}
	if err := client.CheckKey(t.Context(), "gemini", secret.New(key)); fault.KindOf(err) != fault.Invalid {
		t.Errorf("got %v for an unknown provider", err)
	}
}
