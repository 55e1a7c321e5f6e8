package webhook_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/webhook"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

func call(t *testing.T, config adapter.Config, handler http.HandlerFunc) (adapter.Result, adaptertest.Transcript) {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	config.URL = server.URL + "/hook/s3cret"
	var transcript adaptertest.Transcript
	request := adapter.Request{RunID: "r1", AgentID: "a1", Context: map[string]any{"taskId": "t1"}, Config: config}
	result := webhook.Adapter{}.Call(t.Context(), request, transcript.Add)
	if strings.Contains(fmt.Sprint(result), "s3cret") {
		t.Errorf("the result has the whole address: %+v", result)
	}
	return result, transcript
}

func TestTheRequest(t *testing.T) {
	t.Parallel()
	template := map[string]any{"team": "ops", "runId": "forged"}
	for want, config := range map[string]adapter.Config{
		`POST application/json  {"agentId":"a1","context":{"taskId":"t1"},"runId":"r1"}`: {},
		`PUT application/json k {"agentId":"a1","context":{"taskId":"t1"},"runId":"r1","team":"ops"}`: {
			Method: "put", Headers: map[string]string{"x-key": "k"}, PayloadTemplate: template,
		},
	} {
		result, transcript := call(t, config, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			fmt.Fprintln(w, r.Method, r.Header.Get("Content-Type"), r.Header.Get("X-Key"), string(body))
		})
		if result.Failure != "" || len(transcript) != 1 || transcript[0].Text != want {
			t.Errorf("got %+v and %s, want %s", result, transcript, want)
		}
	}
	if len(template) != 2 || template["runId"] != "forged" {
		t.Errorf("the template was changed: %v", template)
	}
}

func TestAnyOtherStatusIsAFailure(t *testing.T) {
	t.Parallel()
	for status, permanent := range map[int]bool{307: true, 404: true, 429: false, 503: false} {
		result, _ := call(t, adapter.Config{}, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/moved" {
				t.Error("the redirect was followed")
			}
			http.Redirect(w, r, "/moved", status)
		})
		if !strings.Contains(result.Failure, fmt.Sprint("answered ", status)) || result.Permanent != permanent {
			t.Errorf("%d: got %+v", status, result)
		}
	}
}

func TestASilentOrBrokenServiceIsAPassingFailure(t *testing.T) {
	t.Parallel()
	result, _ := call(t, adapter.Config{TimeoutMs: 20}, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	if !strings.Contains(result.Failure, "did not answer within 20ms") || result.Permanent {
		t.Errorf("got %+v", result)
	}
	result, _ = call(t, adapter.Config{}, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	if !strings.Contains(result.Failure, "The call to 127.0.0.1") || result.Permanent {
		t.Errorf("got %+v", result)
	}
}

func TestAnEndlessReplyIsCutShort(t *testing.T) {
	t.Parallel()
	result, transcript := call(t, adapter.Config{}, func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = io.WriteString(w, strings.Repeat("x", 1024))
		}
	})
	if result.Failure != "" || len(transcript) != 2 || len(transcript[0].Text) != 64<<10 || !strings.Contains(transcript[1].Text, "64 kB") {
		t.Errorf("got %+v and %d events", result, len(transcript))
	}
}

func TestValidateNamesTheSetting(t *testing.T) {
	t.Parallel()
	const address = "http://agent.test"
	for _, test := range []struct {
		setting string
		config  adapter.Config
	}{
		{"url", adapter.Config{}},
		{"url", adapter.Config{URL: "ftp://agent.test"}},
		{"method", adapter.Config{URL: address, Method: "CONNECT"}},
		{"headers", adapter.Config{URL: address, Headers: map[string]string{"X-A": "1\r\nX-B: 2"}}},
		{"headers", adapter.Config{URL: address, Headers: map[string]string{"two words": ""}}},
		{"timeoutMs", adapter.Config{URL: address, TimeoutMs: -1}},
	} {
		if err := (webhook.Adapter{}).Validate(test.config); fault.KindOf(err) != fault.Refused || !strings.Contains(err.Error(), test.setting) {
			t.Errorf("%+v: got %v", test.config, err)
		}
	}
	if result := (webhook.Adapter{}).Call(t.Context(), adapter.Request{}, nil); !result.Permanent {
		t.Errorf("a call with no address gave %+v", result)
	}
}
