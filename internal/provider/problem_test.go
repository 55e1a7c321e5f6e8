package provider_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
)

func TestReadProblem(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		status int
		body   string
		kind   provider.ProblemKind
		words  string
	}{
		{401, `{"type":"error","error":{"type":"authentication_error","message":"invalid x-api-key"}}`, provider.KeyRefused, "invalid x-api-key"},
		{401, `{"error":{"type":"invalid_request_error","code":"invalid_api_key","message":"Incorrect"}}`, provider.KeyRefused, "Incorrect"},
		{401, ``, provider.KeyRefused, "status 401"},
		{400, `{"error":{"type":"invalid_request_error","message":"This organization has been disabled."}}`, provider.KeyRefused, "disabled"},
		{400, `{"error":{"type":"invalid_request_error","message":"Your credit balance is too low to access it."}}`, provider.NoCredit, "balance"},
		{402, `{"error":{"type":"billing_error","message":"Pay"}}`, provider.NoCredit, "Pay"},
		{429, `{"error":{"type":"insufficient_quota","code":null,"message":"Quota"}}`, provider.NoCredit, "Quota"},
		{429, `{"error":{"type":"tokens","code":"rate_limit_exceeded","message":"Slow"}}`, provider.RateLimited, "Slow"},
		{429, `{"error":{"code":429,"message":"Slow"}}`, provider.RateLimited, "Slow"},
		{403, `{"error":{"type":"permission_error","message":"Not this model"}}`, provider.Rejected, "Not this model"},
		{404, `{"error":{"type":"not_found_error","message":"model: x"}}`, provider.Rejected, "model: x"},
		{529, `{"error":{"type":"overloaded_error","message":"Overloaded"}}`, provider.Down, "Overloaded"},
		{502, `<html>Bad gateway</html>`, provider.Down, "status 502"},
		{200, `{"type":"error","code":"server_error","message":"Oops"}`, provider.Down, "Oops"},
		{200, `{"type":"response.failed","response":{"error":{"code":"insufficient_quota","message":"Quota"}}}`, provider.NoCredit, "Quota"},
		{200, `{"type":"response.failed","response":{"error":{"code":"context_length_exceeded","message":"Long"}}}`, provider.Rejected, "Long"},
	} {
		if got := provider.ReadProblem(test.status, []byte(test.body)); got.Kind != test.kind || !strings.Contains(got.Message, test.words) {
			t.Errorf("%d %s: got %+v, want kind %d and %q", test.status, test.body, got, test.kind, test.words)
		}
	}
}

func TestRetryAt(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, 1, 2, 3, 4, 0, 0, time.UTC)
	for headers, want := range map[string]time.Duration{
		"retry-after=30":                            30 * time.Second,
		"retry-after=2;retry-after-ms=1500":         1500 * time.Millisecond,
		"retry-after=Fri, 02 Jan 2026 03:05:00 GMT": time.Minute,
		"retry-after=5;x-ratelimit-reset-tokens=1h": 5 * time.Second,

		"x-ratelimit-reset-requests=20ms;x-ratelimit-reset-tokens=6m0s":                                      6 * time.Minute,
		"x-ratelimit-reset-requests=1s;x-ratelimit-remaining-requests=0;x-ratelimit-reset-tokens=6m0s":       time.Second,
		"anthropic-ratelimit-input-tokens-reset=2026-01-02T03:04:45Z;anthropic-ratelimit-requests-reset=bad": 45 * time.Second,
		"anthropic-ratelimit-unified-reset=1767323100":                                                       time.Minute,

		"": 0, "retry-after=soon": 0, "retry-after=-3": 0, "retry-after=99999999999999999999": 0,
	} {
		header := http.Header{}
		for field := range strings.SplitSeq(headers, ";") {
			name, value, _ := strings.Cut(field, "=")
			header.Set(name, value)
		}
		got := provider.RetryAt(header, now)
		if (want == 0 && !got.IsZero()) || (want != 0 && got.Sub(now) != want) {
			t.Errorf("%s: got %v, want a wait of %v", headers, got, want)
		}
	}
}

func TestRedactorAgreesWithRedactHoweverAStreamIsDivided(t *testing.T) {
	t.Parallel()
	text := strings.Repeat("sk-"+key+key+key[:9]+" and\n", 2) + key[:12]
	want := provider.Redact(text, secret.New(key))
	if strings.Contains(want, key) {
		t.Fatalf("the key is still in %q", want)
	}
	for size := 1; size <= len(text); size++ {
		redactor := provider.NewRedactor(secret.New(key))
		var got []byte
		for piece := range slices.Chunk([]byte(text), size) {
			got = append(got, redactor.Next(piece)...)
		}
		if got = append(got, redactor.Rest()...); string(got) != want {
			t.Fatalf("in pieces of %d: got %q, want %q", size, got, want)
		}
	}
}

func TestRedactorDelaysNoWholeLine(t *testing.T) {
	t.Parallel()
	for _, text := range []string{key, "a"} {
		if got := provider.NewRedactor(secret.New(text)).Next([]byte("data: sk-\n")); string(got) != "data: sk-\n" {
			t.Errorf("with key %q: got %q", text, got)
		}
	}
}
