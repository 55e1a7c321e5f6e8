package app_test

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// puppet is an agent whose program is a real supervised process that hands its run over to the
// test, and exits when the test says so.
type puppet struct {
	id   string
	runs chan *puppetRun
}

// puppetRun calls the API with its run's token, on the runs' own listener.
type puppetRun struct {
	client
	env    map[string]string
	prompt string
	exit   chan string
}

// puppetScript posts the environment and the prompt, then runs the shell code that it gets back.
const puppetScript = `eval "$({ env -0; printf 'PROMPT='; cat; } | curl -sS --data-binary @- "$0")"`

func (w *world) addPuppet(name string, config ...object) *puppet {
	w.t.Helper()
	p := &puppet{runs: make(chan *puppetRun, 100)}
	over := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		posted, _ := io.ReadAll(request.Body)
		env := map[string]string{}
		for entry := range strings.SplitSeq(string(posted), "\x00") {
			name, value, _ := strings.Cut(entry, "=")
			env[name] = value
		}
		handed := &puppetRun{env: env, prompt: env["PROMPT"], exit: make(chan string, 1)}
		handed.client = client{t: w.t, origin: env["PAPERCLIP_API_URL"]}.as(env["PAPERCLIP_API_KEY"])
		p.runs <- handed
		select {
		case code := <-handed.exit:
			_, _ = io.WriteString(reply, code)
		case <-request.Context().Done():
		case <-over:
		}
	}))
	w.t.Cleanup(func() { close(over); server.Close() })
	settings := object{"command": "sh", "args": []string{"-c", puppetScript, server.URL}, "graceSec": 0.2}
	for _, more := range config {
		maps.Copy(settings, more)
	}
	p.id = w.addAgent(name, "process", settings)
	return p
}

// next waits for the puppet's next run, which must be for the given reason.
func (p *puppet) next(t *testing.T, reason string) *puppetRun {
	t.Helper()
	started := receive(t, p.runs)
	equal(t, started.env["PAPERCLIP_WAKE_REASON"], reason)
	return started
}

func (r *puppetRun) issue() string { return "/issues/" + r.env["PAPERCLIP_TASK_ID"] }
func (r *puppetRun) route() string { return "/heartbeat-runs/" + r.env["PAPERCLIP_RUN_ID"] }
func (r *puppetRun) end()          { r.exit <- "exit 0" }

func (r *puppetRun) finish() {
	r.t.Helper()
	r.patch(r.issue(), object{"status": "done", "comment": "Finished."})
	r.end()
}

// quiet shows that the scheduler has had its chance to start a run for the tasks, and that none
// is live. Wakes are taken in order, so it is enough to see a later one through.
func (w *world) quiet(issues ...string) {
	w.t.Helper()
	marker := w.addAgent("Marker", "process", object{"command": "true"})
	started := w.expect(http.StatusAccepted, http.MethodPost, "/agents/"+marker+"/wakeup", nil)
	w.until("/heartbeat-runs/"+id(started), "status", "succeeded")
	for _, issue := range issues {
		equal(w.t, w.get(issue+"/live-runs").Raw, "[]")
	}
}
