package gateway_test

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/gateway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
)

func TestTheTokenIsSwappedForTheKey(t *testing.T) {
	t.Parallel()
	for id, want := range map[provider.ID]string{
		provider.Anthropic: "/v1/messages?beta=true|" + key + "||kept|identity||" + question,
		provider.OpenAI:    "/v1/responses?beta=true||Bearer " + key + "|kept|identity||" + question,
	} {
		f := setUp(t, id, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			h := r.Header
			got := strings.Join([]string{
				r.URL.String(), h.Get("X-Api-Key"), h.Get("Authorization"), h.Get("Anthropic-Beta"),
				h.Get("Accept-Encoding"), h.Get("Cookie") + h.Get("X-Hop"), string(body),
			}, "|")
			if got != want {
				t.Errorf("the provider got %s, want %s", got, want)
			}
			w.Header().Set("Request-Id", "7")
			w.Header().Set("Set-Cookie", "a=b")
		})
		request := f.modelCall(strings.NewReader(question))
		request.URL.RawQuery = "beta=true"
		for name, value := range map[string]string{
			"X-Api-Key": f.pass.Token(), "Anthropic-Beta": "kept", "Accept-Encoding": "zstd", "Cookie": "a=b", "Connection": "x-hop", "X-Hop": "1",
		} {
			request.Header.Set(name, value)
		}
		if got := f.do(request); got.header.Get("Request-Id") != "7" || got.header.Get("Set-Cookie") != "" {
			t.Errorf("%s: wrong headers in %v", id, got)
		}
	}
}

func TestATokenIsGoodForItsProvidersModelRoutesAlone(t *testing.T) {
	t.Parallel()
	var reached atomic.Int32
	f := setUp(t, provider.Anthropic, func(http.ResponseWriter, *http.Request) { reached.Add(1) })
	for route, want := range map[string]int{
		"GET /gateway/anthropic/v1/models":                 200,
		"POST /gateway/anthropic/v1/messages/count_tokens": 200,
		"GET /gateway/anthropic/v1/messages":               403,
		"POST /gateway/anthropic/v1/messages/batches":      403,
		"POST /gateway/anthropic/v1/messages/../files":     403,
		"POST /gateway/anthropic/v1/messages%2F..%2Ffiles": 403,
		"GET /gateway/anthropic/v1/organizations/api_keys": 403,
		"POST /gateway/anthropic/v1/responses":             403,
		"POST /gateway/openai/v1/responses":                403,
		"GET /gateway/openai/v1/models":                    403,
		"POST /v1/messages":                                403,
	} {
		method, path, _ := strings.Cut(route, " ")
		if got := f.do(f.request(method, f.front.URL+path, nil)); got.status != want {
			t.Errorf("%s: got %v, want %d", route, got, want)
		}
	}
	if reached.Load() != 2 || len(f.calls) != 0 {
		t.Errorf("%d requests passed and %d were reported, want 2 and 0", reached.Load(), len(f.calls))
	}
}

func TestAWrongOrRevokedTokenIsRefused(t *testing.T) {
	t.Parallel()
	f := setUp(t, provider.OpenAI, func(http.ResponseWriter, *http.Request) { t.Error("the provider was asked") })
	revoked := f.gateway.Issue(gateway.Grant{Provider: provider.OpenAI, Key: secret.New(key)})
	revoked.Revoke()
	revoked.Revoke()
	for _, token := range []string{"", key, f.pass.Token() + "x", revoked.Token()} {
		request := f.modelCall(nil)
		request.Header.Set("Authorization", "Bearer "+token)
		if got := f.do(request); got.status != 401 || got.header.Get("X-Should-Retry") != "false" || !strings.Contains(got.body, "authentication_error") {
			t.Errorf("token %q: got %v", token, got)
		}
	}
}

func TestAnOversizedRequestIsRefused(t *testing.T) {
	t.Parallel()
	f := setUp(t, provider.OpenAI, func(http.ResponseWriter, *http.Request) { t.Error("the provider was asked") })
	request := f.modelCall(bytes.NewReader(make([]byte, 64<<20+1)))
	request.Header.Set("Expect", "100-continue")
	f.front.Client().Transport.(*http.Transport).ExpectContinueTimeout = time.Minute
	got := f.do(request)
	if call := f.reported(); got.status != 413 || call.Outcome != gateway.Rejected || !strings.Contains(call.Message, "64 MB") {
		t.Errorf("got %v and %+v", got, call)
	}
}

func TestAnAgentThatHangsUpIsStillCharged(t *testing.T) {
	t.Parallel()
	opening := events(messageStart, messageText)
	f := setUp(t, provider.Anthropic, streamAndWait(opening))
	body := f.open()
	expect(t, body, opening)
	_ = body.Close()
	if call := <-f.calls; call.Outcome != gateway.Abandoned || !call.Estimated || call.Usage.Input != 10 || call.Usage.Output != 10 {
		t.Errorf("got %+v", call)
	}
}

func TestRevokeCutsCallsAndWaitsForTheirReports(t *testing.T) {
	t.Parallel()
	checkAbandoned := func(t *testing.T, f *fixture) gateway.Call {
		t.Helper()
		f.pass.Revoke()
		call := f.reported()
		if call.Outcome != gateway.Abandoned {
			t.Errorf("got %+v", call)
		}
		return call
	}
	t.Run("MidReply", func(t *testing.T) {
		t.Parallel()
		f := setUp(t, provider.Anthropic, streamAndWait(events(messageStart)))
		body := f.open()
		expect(t, body, events(messageStart))
		if call := checkAbandoned(t, f); call.Usage.CacheRead != 200 {
			t.Errorf("got %+v", call)
		}
		if _, err := io.ReadAll(body); err == nil {
			t.Error("the reply ended as if it were whole")
		}
	})
	t.Run("BeforeAnyReply", func(t *testing.T) {
		t.Parallel()
		arrived, replied := make(chan struct{}), make(chan reply)
		f := setUp(t, provider.OpenAI, func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			close(arrived)
			<-r.Context().Done()
		})
		go func() { replied <- f.ask() }()
		<-arrived
		if call := checkAbandoned(t, f); call.Usage.Input == 0 || !call.Estimated || call.Model != "asked" {
			t.Errorf("got %+v", call)
		}
		if got := <-replied; got.err == nil {
			t.Errorf("got %v", got)
		}
	})
	t.Run("AgentStoppedReading", func(t *testing.T) {
		t.Parallel()
		stalled := make(chan struct{})
		f := setUp(t, provider.Anthropic, func(w http.ResponseWriter, _ *http.Request) {
			defer close(stalled)
			stream(w, events(messageStart))
			comment := []byte(":" + strings.Repeat(" ", 1<<20) + "\n")
			for err := error(nil); err == nil; _, err = w.Write(comment) {
				_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(300 * time.Millisecond))
			}
		})
		expect(t, f.open(), events(messageStart))
		<-stalled
		f.pass.Revoke()
		if call := f.reported(); call.Usage.Input != 10 {
			t.Errorf("got %+v", call)
		}
	})
	t.Run("AgentStoppedSending", func(t *testing.T) {
		t.Parallel()
		f := setUp(t, provider.Anthropic, func(http.ResponseWriter, *http.Request) { t.Error("the provider was asked") })
		connection, err := net.Dial("tcp", f.front.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		defer connection.Close()
		fmt.Fprintf(connection, "POST /gateway/anthropic/v1/messages HTTP/1.1\r\nHost: gateway\r\nX-Api-Key: %s\r\n"+
			"Content-Length: 10\r\nExpect: 100-continue\r\n\r\n", f.pass.Token())
		expect(t, connection, "HTTP/1.1 100 Continue")
		checkAbandoned(t, f)
	})
}

func TestReportCanRevokeItsOwnPassAmongManyCalls(t *testing.T) {
	t.Parallel()
	var served, completed, reported atomic.Int32
	f := setUp(t, provider.OpenAI, func(w http.ResponseWriter, _ *http.Request) {
		served.Add(1)
		stream(w, events(responseCreated, responseCompleted))
	})
	var revokers, agents sync.WaitGroup
	f.pass = f.gateway.Issue(gateway.Grant{Provider: provider.OpenAI, Key: secret.New(key), Report: func(gateway.Call) {
		if reported.Add(1) > 20 {
			revokers.Go(f.pass.Revoke)
		}
	}})
	for range 8 {
		agents.Go(func() {
			for strings.Contains(f.ask().body, "response.completed") {
				completed.Add(1)
			}
		})
	}
	agents.Wait()
	f.pass.Revoke()
	revokers.Wait()
	if reported.Load() <= 20 || reported.Load() < served.Load() || reported.Load() > completed.Load()+8 {
		t.Errorf("%d calls served, %d completed, %d reported", served.Load(), completed.Load(), reported.Load())
	}
}
