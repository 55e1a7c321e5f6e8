package app_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
)

// stubborn makes a run leave a process that has its own session and ignores SIGTERM. gone is
// closed when that process dies, since it holds the only writing end of a pipe.
func (r *puppetRun) stubborn() (gone <-chan struct{}) {
	r.t.Helper()
	pipe := filepath.Join(r.env["TMPDIR"], "alive")
	check(r.t, syscall.Mkfifo(pipe, 0o600))
	check(r.t, os.Chmod(pipe, 0o666)) // The run may be another user's.
	r.exit <- setsid + fmt.Sprintf(` sh -c 'trap "" TERM HUP INT; exec sleep 600 >"$0"' '%s' & trap "" TERM; sleep 600`, pipe)
	reader, err := os.Open(pipe)
	check(r.t, err)
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		defer reader.Close()
		_, _ = io.Copy(io.Discard, reader)
	}()
	return closed
}

func TestStopLeavesNoProcessAndWaitsForTheUser(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	issue := w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	gone := live.stubborn()
	w.create(issue+"/comments", object{"body": "Sent before the stop"})

	has(t, w.post(live.route()+"/cancel", nil), object{"status": "cancelled", "errorCode": "cancelled"})
	receive(t, gone)
	has(t, w.get(issue), object{"status": "todo", "wait.kind": "stopped", "checkoutRunId": "", "executionRunId": ""})
	has(t, w.post(live.route()+"/cancel", nil), object{"status": "cancelled"})
	w.quiet(issue)
	w.post(issue+"/retry", nil)
	contains(t, mara.next(t, "retry_requested").prompt, "Sent before the stop")
}

func TestATimeOutLeavesNoProcess(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	pidFile := filepath.Join(t.TempDir(), "pid")
	script := setsid + ` sh -c 'trap "" TERM; echo $$ >"$0"; exec sleep 600' "$0" & sleep 600`
	issue := w.assign(w.addAgent("Slow", "process", object{"command": "sh", "args": []string{"-c", script, pidFile}, "timeoutSec": 3, "graceSec": 0.1}), "")
	has(t, w.settled(issue, 1)[0], object{"status": "timed_out"})
	has(t, w.get(issue), object{"status": "blocked", "wait.message": "The run reached its time limit of 3s.", "checkoutRunId": ""})
	written, err := os.ReadFile(pidFile)
	check(t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(written)))
	check(t, err)
	if left, exists := proctree.Find(pid); exists && !left.Zombie {
		t.Fatal("the process outlived its run")
	}
}

func TestQuittingLeavesNoProcessAndWorkResumes(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	issue := w.assign(mara.id, "")
	gone := mara.next(t, "issue_assigned").stubborn()
	w.stop()
	receive(t, gone)
	w.start()
	mara.next(t, "interrupted_run_resumed").finish()
	has(t, w.settled(issue, 2)[1], object{"status": "interrupted", "errorCode": "app_quit"})
}

func TestATaskClosedJustBeforeQuittingStaysClosed(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	issue := w.addIssue(object{"assigneeAgentId": mara.id, "status": "done"})
	w.create(issue+"/comments", object{"body": "One more thing"})
	mara.next(t, "issue_reopened_via_comment").patch(issue, object{"status": "done"})
	w.stop()
	w.start()
	w.quiet(issue)
	has(t, w.get(issue), object{"status": "done"})
}

func TestAMessageInterruptsTheRun(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	issue := w.assign(mara.id, "")
	first := mara.next(t, "issue_assigned")
	w.create(issue+"/comments", object{"body": "Wrong town!", "interrupt": true})
	first.expect(http.StatusUnauthorized, "PATCH", issue, object{"status": "done"})
	contains(t, mara.next(t, "issue_commented").prompt, "Wrong town!")
	has(t, w.get(first.route()), object{"status": "interrupted", "errorCode": "interrupted_by_message"})
}

func TestPausingStopsRunsAndResumingContinuesThem(t *testing.T) {
	t.Parallel()
	for kind, pause := range map[string]func(w *world, agentID string, paused bool){
		"paused": func(w *world, _ string, paused bool) { w.patch("/instance", object{"paused": paused}) },
		"agent_paused": func(w *world, agentID string, paused bool) {
			w.post("/agents/"+agentID+map[bool]string{true: "/pause", false: "/resume"}[paused], nil)
		},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			w := startApp(t)
			mara := w.addPuppet("Mara")
			issue := w.assign(mara.id, "")
			mara.next(t, "issue_assigned")
			pause(w, mara.id, true)
			has(t, w.until(issue, "wait.kind", kind), object{"checkoutRunId": "", "activeRun": ""})
			w.stop()
			w.start()
			dropped := w.assign(mara.id, "")
			w.until(dropped, "wait.kind", kind)
			has(t, w.patch(dropped, object{"status": "cancelled"}), object{"wait": ""})

			pause(w, mara.id, false)
			mara.next(t, "interrupted_run_resumed").finish()
			w.quiet(dropped)
			has(t, w.get(dropped+"/runs"), object{"#": 0})
		})
	}
}

func TestReassigningClosingAndTerminatingStopTheRun(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, ivo := w.addPuppet("Mara"), w.addPuppet("Ivo")
	issue := w.assign(mara.id, "")
	first := mara.next(t, "issue_assigned")
	w.patch(issue, object{"assigneeAgentId": ivo.id})
	second := ivo.next(t, "issue_assigned")
	has(t, w.get(first.route()), object{"status": "cancelled"})

	w.patch(issue, object{"status": "cancelled", "comment": "Not needed."})
	w.until(second.route(), "status", "cancelled")
	w.quiet(issue)

	w.patch(issue, object{"status": "todo"})
	third := ivo.next(t, "issue_status_changed")
	w.post("/agents/"+ivo.id+"/terminate", nil)
	w.until(third.route(), "status", "cancelled")
	has(t, w.get(issue), object{"status": "todo", "assigneeAgentId": "", "wait.message": "Ivo was terminated. Assign this task to another agent."})
	has(t, w.patch(issue, object{"assigneeAgentId": mara.id}), object{"wait": ""})
	mara.next(t, "issue_assigned")
}

func TestPassingFaultsAreRetriedTwiceThenBlock(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	issue := w.assign(mara.id, "")
	for _, reason := range []string{"issue_assigned", "transient_failure_retry", "transient_failure_retry"} {
		mara.next(t, reason).exit <- "echo out of ink >&2; exit 3"
	}
	blocked := w.until(issue, "status", "blocked")
	has(t, blocked, object{"wait.kind": "failed"})
	contains(t, blocked.Get("wait.message").Str, "out of ink")
	runs := w.settled(issue, 3)
	has(t, runs[0], object{"status": "failed", "exitCode": 3, "retryOfRunId": id(runs[1]), "scheduledRetryAttempt": 2})
	has(t, w.get("/agents/"+mara.id), object{"status": "error"})

	w.post(issue+"/retry", nil)
	mara.next(t, "retry_requested").finish()
	w.until("/agents/"+mara.id, "status", "idle")
}

func TestAWrongPathBlocksTheTaskUntilItIsCorrected(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	folder := filepath.Join(t.TempDir(), "mes outils été")
	check(t, os.Mkdir(folder, 0o700))
	program := filepath.Join(folder, "l'agent")
	mara := w.addAgent("Mara", "process", object{"command": program + "-typo", "cwd": folder})
	issue := w.assign(mara, "")
	contains(t, w.until(issue, "status", "blocked").Get("wait.message").Str, "l'agent-typo")
	has(t, w.settled(issue, 1)[0], object{"errorCode": "configuration_incomplete"})

	check(t, os.Symlink("/bin/pwd", program))
	w.patch("/agents/"+mara, object{"adapterConfig": object{"command": program}})
	contains(t, w.settled(issue, 3)[0].Get("stdoutExcerpt").Str, "mes outils été")
}

func TestARequestThatIsCutOffByQuittingSaysSo(t *testing.T) {
	t.Parallel()
	reading, quitting := make(chan struct{}), make(chan struct{})
	hold := sync.OnceFunc(func() { close(reading); <-quitting })
	w := startApp(t, func(w *world) {
		w.traceSQL = func(_ string, args []any) {
			if slices.Contains(args, any("held")) {
				hold()
			}
		}
	})
	events := w.listen(w.company, "")
	go func() {
		<-reading
		go w.stop()
		// The socket closes when the requests' contexts end.
		for err := error(nil); err == nil; {
			_, _, err = events.Read(t.Context())
		}
		close(quitting)
	}()
	w.refused(http.StatusServiceUnavailable, "the app quits", "GET", "/heartbeat-runs/held/transcript", nil)
}
