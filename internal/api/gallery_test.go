package api_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/paperclip-desktop/paperclip-desktop/internal/api"
	"github.com/paperclip-desktop/paperclip-desktop/internal/review"
	"github.com/paperclip-desktop/paperclip-desktop/internal/review/reviewtest"
)

var built = fstest.MapFS{
	"index.html":              {Data: []byte("the app")},
	"gallery/index.html":      {Data: []byte("the gallery")},
	"gallery/iframe.html":     {Data: []byte("one story")},
	"gallery/compare.html":    {Data: []byte("the review")},
	"gallery/index.json":      {Data: []byte(`{"v":5}`)},
	"gallery/assets/story.js": {Data: []byte("play()")},
}

type site struct {
	t   *testing.T
	url string
}

type reply struct {
	status int
	header http.Header
	body   string
}

func start(t *testing.T, config *http.Server) site {
	t.Helper()
	server := httptest.NewUnstartedServer(nil)
	server.Config = config
	server.Start()
	t.Cleanup(server.Close)
	return site{t, server.URL}
}

// send follows no redirect. headers alternates names and values.
func (s site) send(method, path, body string, headers ...string) reply {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := new(http.Transport).RoundTrip(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return reply{response.StatusCode, response.Header, string(content)}
}

func (s site) get(path string, headers ...string) reply {
	s.t.Helper()
	return s.send(http.MethodGet, path, "", headers...)
}

func TestGalleryIsServedAlikeByTheAppAndAlone(t *testing.T) {
	t.Parallel()
	for name, server := range map[string]*http.Server{
		"app":   api.New(api.Config{Interface: built}).Board(),
		"alone": api.Gallery(built, ""),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t, server)
			own := s.url + "/gallery/"
			policy := "default-src " + own + "; style-src " + own + " 'unsafe-inline'; img-src " + own +
				" data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
			for path, want := range map[string]string{
				"/gallery": "the gallery", "/gallery/?id=a": "the gallery", "/gallery/index.html": "the gallery",
				"/gallery/iframe.html?id=a&viewMode=story": "one story",
				"/gallery/index.json":                      `{"v":5}`, "/gallery/assets/story.js": "play()",
			} {
				got := s.get(path)
				if got.status != http.StatusOK || got.body != want || got.header.Get("Content-Security-Policy") != policy {
					t.Errorf("%s gave %+v", path, got)
				}
				if cached := strings.Contains(got.header.Get("Cache-Control"), "immutable"); cached != strings.Contains(path, "assets") {
					t.Errorf("%s has Cache-Control %q", path, got.header.Get("Cache-Control"))
				}
			}
			for _, path := range []string{"/gallery/iframe", "/gallery/assets", "/gallery/assets/gone.js", "/gallery/..%2findex.html", "/gallery/../api/health"} {
				if got := s.get(path); got.status != http.StatusNotFound || got.header.Get("Content-Type") != "application/json" {
					t.Errorf("%s gave %+v", path, got)
				}
			}
			if got := s.send(http.MethodPost, "/gallery/index.json", ""); got.status != http.StatusNotFound {
				t.Errorf("a POST gave %+v", got)
			}
			for header, value := range map[string]string{"Host": "rebound.example", "Origin": "http://other.example"} {
				if got := s.get("/gallery/", header, value); got.status != http.StatusForbidden || !strings.Contains(got.body, header) {
					t.Errorf("a foreign %s gave %+v", header, got)
				}
			}
		})
	}
}

func TestGalleryAloneServesNothingElse(t *testing.T) {
	t.Parallel()
	s := start(t, api.Gallery(built, ""))
	if got := s.get("/"); got.header.Get("Location") != "/gallery/" {
		t.Errorf("/ gave %+v", got)
	}
	for _, path := range []string{"/index.html", "/api/health", "/review/report"} {
		if got := s.get(path); got.status != http.StatusNotFound {
			t.Errorf("%s gave %+v", path, got)
		}
	}
}

func TestBuildWithoutAGallerySaysSo(t *testing.T) {
	t.Parallel()
	got := start(t, api.Gallery(fstest.MapFS{}, "")).get("/gallery/")
	if got.status != http.StatusServiceUnavailable || !strings.Contains(got.body, "make build") {
		t.Errorf("got %+v", got)
	}
}

func TestReviewIsServed(t *testing.T) {
	t.Parallel()
	folder := review.Folder(t.TempDir())
	reviewtest.Write(t, folder, map[string]string{"card--empty": "pixels"})
	s := start(t, api.Gallery(built, folder))
	first := func(got reply) review.Change {
		t.Helper()
		var report review.Report
		if err := json.Unmarshal([]byte(got.body), &report); err != nil || len(report.Changes) != 1 {
			t.Fatalf("%v in %+v", err, got)
		}
		return report.Changes[0]
	}

	if got := s.get("/"); got.header.Get("Location") != "/gallery/compare.html" {
		t.Errorf("/ gave %+v", got)
	}
	for page, want := range map[string]bool{"compare.html": true, "iframe.html": false, "": false} {
		if policy := s.get("/gallery/" + page).header.Get("Content-Security-Policy"); strings.Contains(policy, "/review/") != want {
			t.Errorf("/gallery/%s has the policy %s", page, policy)
		}
	}
	change := first(s.get("/review/report"))
	if got := s.get("/review/" + change.Dark.After.File); got.body != "pixels" || got.header.Get("Content-Type") != "image/png" {
		t.Errorf("the image is %+v", got)
	}
	if got := s.get("/review/images/..%2freport.json"); got.status != http.StatusNotFound {
		t.Errorf("a file that is no image gave %+v", got)
	}

	const route = "/review/verdicts/card--empty"
	verdict := `{"decision": "rejected", "note": "Too pale", "fingerprint": "` + change.Fingerprint + `"}`
	for want, got := range map[string]reply{
		"another Origin": s.send(http.MethodPut, route, verdict, "Origin", "http://other.example"),
		"another site":   s.send(http.MethodPut, route, verdict, "Sec-Fetch-Site", "same-site"),
		"a JSON object":  s.send(http.MethodPut, route, "rejected"),
		"at most 64 kB":  s.send(http.MethodPut, route, `{"note": "`+strings.Repeat("a", 70_000)+`"}`),
		"captured again": s.send(http.MethodPut, route, `{"decision": "accepted", "fingerprint": "old"}`),
	} {
		if got.status/100 != 4 || !strings.Contains(got.body, want) {
			t.Errorf("got %+v, want a refusal that says %q", got, want)
		}
	}
	if saved := first(s.get("/review/report")).Verdict; saved != nil {
		t.Errorf("a refused verdict was saved: %+v", saved)
	}
	if saved := first(s.send(http.MethodPut, route, verdict)).Verdict; saved == nil || saved.Note != "Too pale" {
		t.Errorf("the verdict is %+v", saved)
	}
}
