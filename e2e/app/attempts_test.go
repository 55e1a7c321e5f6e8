package app_test

import (
	"path"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

func TestANativeRunGetsThreeAttemptsAndWhatTheUserChoseUsesNone(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, live, issue := w.startNative("")
	session := live.session
	resumes := func(reason string, failures int) {
		t.Helper()
		live = mara.next(t, reason)
		equal(t, live.session, session)
		has(t, w.get(live.route()), object{"scheduledRetryAttempt": failures})
	}
	live.crash()
	resumes("transient_failure_retry", 1)
	live.crash()
	resumes("transient_failure_retry", 2)

	w.patch("/instance", object{"paused": true})
	w.until(live.route(), "status", "interrupted")
	w.patch("/instance", object{"paused": false})
	resumes("interrupted_run_resumed", 2)
	w.stop()
	w.start()
	resumes("interrupted_run_resumed", 2)
	w.create(issue+"/comments", object{"body": "In blue.", "interrupt": true})
	resumes("issue_commented", 2)

	live.crash()
	has(t, w.settled(issue, 6)[0], object{"status": "failed", "errorCode": "native_session_retry_exhausted"})
	blocked := w.get(issue)
	has(t, blocked, object{"status": "blocked", "wait.kind": "failed"})
	contains(t, blocked.Get("wait.message").Str, "the last of 3 attempts")

	w.post(issue+"/retry", nil)
	resumes("retry_requested", 0)
	live.finish()
	w.until(issue, "status", "done")
}

func TestANativeRunsLastAttemptOutlastsWaitsForALimitAndAnAccount(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	connected := w.connect(provider.Anthropic)
	mara := w.addNativePuppet("Mara", object{"provider": "anthropic", "urlVariable": "MODEL_URL", "passVariable": "MODEL_PASS"})
	issue := w.assign(mara.id, "")
	mara.next(t, "issue_assigned").crash()
	mara.next(t, "transient_failure_retry").crash()
	live := mara.next(t, "transient_failure_retry")

	w.meetRateLimit(live, "0")
	again := mara.next(t, "interrupted_run_resumed")
	has(t, w.get(live.route()), object{"errorCode": "provider_rate_limited"})
	has(t, w.get(again.route()), object{"scheduledRetryAttempt": 2})

	w.remove(connected)
	w.until(issue, "wait.kind", "account")
	w.connect(provider.Anthropic)
	last := mara.next(t, "ai_connection_available")
	equal(t, last.session, live.session)
	last.finish()
	w.until(issue, "status", "done")
}

func TestAClaimAndItsCommentOutliveACrashOfTheAppWhichUsesAnAttempt(t *testing.T) {
	t.Parallel()
	p := startProcess(t)
	mara, live, issue := p.startNative("")
	live.tool("call_api", object{
		"operationId": "POST /api/issues/{id}/comments", "pathParams": object{"id": path.Base(issue)}, "body": object{"body": "It is drawn."},
	})
	live.tool("paperclip_finish", live.claim("done"))
	p.kill()
	p.start()

	again := mara.next(t, "interrupted_run_resumed")
	equal(t, again.session, live.session)
	contains(t, again.prompt, "your claim of done was accepted")
	has(t, p.get(issue), object{"status": "in_progress"})
	again.say("As I said, it is drawn.")
	again.end()
	has(t, p.settled(issue, 2)[0], object{"status": "succeeded", "scheduledRetryAttempt": 1})
	has(t, p.get(issue), object{"status": "done"})
	equal(t, p.commentsOn(issue), `["It is drawn."]`)
}
