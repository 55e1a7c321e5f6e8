package app_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

// falsehood is a change to the replies of some routes, as a faulty instance would make.
type falsehood struct{ route, truth, lie string }

func (f falsehood) tellAbout(t *testing.T, origin string) string {
	t.Helper()
	target, err := url.Parse(origin)
	check(t, err)
	route, truth := regexp.MustCompile(f.route), regexp.MustCompile(f.truth)
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(request *httputil.ProxyRequest) { request.SetURL(target) },
		ModifyResponse: func(reply *http.Response) error {
			if reply.Request.Method != http.MethodGet || !route.MatchString(reply.Request.URL.Path) {
				return nil
			}
			defer reply.Body.Close()
			body, err := io.ReadAll(reply.Body)
			reply.Header.Del("Content-Length")
			reply.Body = io.NopCloser(bytes.NewReader(truth.ReplaceAll(body, []byte(f.lie))))
			return err
		},
	})
	t.Cleanup(proxy.Close)
	return proxy.URL
}

func TestATrialCatchesAnInstanceThatGetsAClaimWrong(t *testing.T) {
	t.Parallel()
	for claim, wrong := range map[string]falsehood{
		"The activity log attributes both hires": {`/activity$`, `"actorType":"agent"`, `"actorType":"user"`},
		"Writer has the same binding":            {`/agents$`, `"mode":"responsible_user"`, `"mode":"shared"`},
		"Neither hire holds a credential":        {`^/api/agents/`, `"adapterConfig":{`, `"adapterConfig":{"note":"` + trial.SampleKey + `",`},
		"Repeating a hire":                       {`/transcript$`, `idempotent`, `new`},
		"Each run records the original account":  {`/runs$`, `"connectionId":"`, `"connectionId":"other-`},
		"A task for Reviewer shows exactly one":  {`/thread$`, `"interactions":\[{`, `"interactions":[{"kind":"connection_intent"},{`},
		"The task resumes and finishes":          {`/runs$`, `ai_connection_available`, `retry_requested`},
	} {
		t.Run(claim, func(t *testing.T) {
			t.Parallel()
			client, err := trial.Connect(t.Context(), wrong.tellAbout(t, startProcess(t).origin))
			check(t, err)
			report, err := trial.Play(t.Context(), client, trial.Options{Manager: provider.Anthropic, Observe: func(trial.Report) {}})
			equal(t, report.State, trial.Failed)
			contains(t, err.Error(), "The claim “"+claim)
		})
	}
}
