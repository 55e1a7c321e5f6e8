package app_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

// meetRateLimit makes a model call that is refused. The agent needs the variables MODEL_URL and MODEL_PASS.
func (w *world) meetRateLimit(live *nativeRun, retryAfter string) {
	w.t.Helper()
	w.model.FailNext(1, scripted.Failure{Status: http.StatusTooManyRequests, Headers: map[string]string{"Retry-After": retryAfter}})
	call, err := http.NewRequestWithContext(w.t.Context(), http.MethodPost, live.env["MODEL_URL"]+"/v1/messages",
		strings.NewReader(`{"model":"claude-sonnet-4-6","max_tokens":9,"messages":[{"role":"user","content":"Hello"}]}`))
	check(w.t, err)
	call.Header.Set("X-Api-Key", live.env["MODEL_PASS"])
	// The run is stopped as the refusal passes, which may cut the reply off.
	if reply, err := http.DefaultClient.Do(call); err == nil {
		check(w.t, reply.Body.Close())
	}
}

const year = 365 * 24 * time.Hour

func aYearAhead(w *world) { w.clockOffset.Store(int64(year)) }

// setClock makes a change too, which has the app read its clock at once.
func (w *world) setClock(offset time.Duration) {
	w.t.Helper()
	w.clockOffset.Store(int64(offset))
	w.addIssue(nil)
}

func TestADelayDoesNotWaitForAClockThatWasSetBack(t *testing.T) {
	t.Parallel()
	w := startApp(t, aYearAhead)
	w.connect(provider.Anthropic)
	mara := w.addNativePuppet("Mara", object{"provider": "anthropic", "urlVariable": "MODEL_URL", "passVariable": "MODEL_PASS"})
	issue := w.assign(mara.id, "")
	w.meetRateLimit(mara.next(t, "issue_assigned"), "3600")
	w.until(issue, "wait.kind", "rate_limit")

	// A limit that was met by the present clock stands.
	w.setClock(year + 30*time.Minute)
	w.setClock(year + time.Minute)
	w.quiet(issue)
	w.setClock(0)
	mara.next(t, "interrupted_run_resumed")
}

func TestSchedulesDoNotWaitForAClockThatWasSetBackWhileTheAppWasClosed(t *testing.T) {
	t.Parallel()
	w := startApp(t, aYearAhead)
	ivo, mara := w.addPuppet("Ivo"), w.addPuppet("Mara")
	w.patch("/agents/"+ivo.id, object{"runtimeConfig": object{"heartbeat": object{"enabled": true, "intervalSec": 3600, "skipTimerWhenNoActionableWork": false}}})
	w.create(w.company+"/routines", object{
		"title": "Report", "assigneeAgentId": mara.id, "catchUpPolicy": "enqueue_missed_with_cap",
		"triggers": []object{{"kind": "schedule", "cronExpression": "@hourly", "timezone": "UTC"}},
	})
	w.stop()
	w.clockOffset.Store(0)
	w.start()
	w.quiet()

	w.setClock(time.Hour + time.Minute)
	ivo.next(t, "heartbeat_timer")
	mara.next(t, "issue_assigned")
}
