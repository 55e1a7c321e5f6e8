package run

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/cost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/gateway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/redact"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runlog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	defaultGrace = 3 * time.Second
	// liveChunkBytes bounds a log event. The whole chunk is in the log.
	liveChunkBytes = 8 << 10
	snippetBytes   = 200
)

// report is what a run leaves for settle.
type report struct {
	outcome
	account connection.Choice
	summary string
	exit    *environment.Exit
	// commentsSeen is how far the agent has read, or zero if the prompt may not have reached it.
	commentsSeen   int64
	logBytes       int64
	stdout, stderr string
}

// performance is a claimed run while its agent works.
type performance struct {
	*Scheduler
	*job
	// record writes a change that must not be lost.
	record   func(doing string, write func(context.Context, *store.Tx) error)
	log      *runlog.Writer
	redactor *redact.Redactor
	calls    callWatch
	turns    callTurns
	request  adapter.Request
	exit     *environment.Exit
	// endUnseen says that a program may have started, and that its supervisor has not reported its end.
	endUnseen bool
	// site and layout are set once the run has its place. A service has no use for either.
	site   site.Site
	layout site.Layout
}

// perform runs the agent and says how that went. When it returns, no process of the run is
// left and every model call is booked.
func (s *Scheduler) perform(ctx, runCtx context.Context, j *job) report {
	p := &performance{Scheduler: s, job: j}
	p.record = func(doing string, write func(context.Context, *store.Tx) error) { s.persist(ctx, doing, write) }
	runCtx, limit, release := limitTime(runCtx, agent.Seconds(j.config.TimeoutSec))
	defer release()
	p.request.Permit = p.permit(runCtx, limit)
	revoke := p.openAccount(runCtx)
	defer revoke()
	// A run that is told to stop spends nothing more, however long its program takes to go.
	defer context.AfterFunc(runCtx, revoke)()
	p.redactor = redact.New(append(j.credentials(), j.slot.token, p.request.GatewayToken, j.key.Reveal())...)
	if err := p.openLog(); err != nil {
		return report{outcome: misconfigured(err), account: j.account}
	}
	defer s.removeScratch(j.row.ID)

	if j.briefing.rotated {
		p.emit(adapter.Event{Kind: adapter.KindNotice, Text: rotationNotice})
	}
	slept := measureSleep(s.Store.Now)
	var stoppedBy error
	result, trouble, err := p.performAtSite(ctx, runCtx, func() {
		stoppedBy = context.Cause(runCtx)
		revoke()
	})
	ended := p.conclude(ctx, result, err, stoppedBy)
	if trouble != nil && stoppedBy == nil {
		ended = *trouble
	}
	done := report{
		outcome: excuseSleep(ended, slept()),
		account: j.account, summary: p.redactor.String(result.Summary), exit: p.exit,
	}
	done.message = p.redactor.String(done.message)
	if done.status == Succeeded || p.calls.anyCompleted() {
		done.commentsSeen = j.briefing.latestComment
	}
	if err := p.log.Close(); err != nil {
		slog.Warn("a run's log is incomplete", "run", j.row.ID, "error", err)
	}
	done.logBytes, done.stdout, done.stderr = p.log.Size(), p.log.Tail("stdout"), p.log.Tail("stderr")
	return done
}

func (p *performance) openLog() (err error) {
	p.log, err = runlog.Create(p.Dir.RunLog(p.row.ID), p.redactor, runlog.Listener{
		Chunk: func(chunk runlog.Chunk) {
			p.announce("heartbeat.run.log", column.Object{
				"ts": chunk.TS, "seq": chunk.Seq, "stream": chunk.Stream,
				"chunk": text.Clip(chunk.Chunk, liveChunkBytes), "truncated": len(chunk.Chunk) > liveChunkBytes,
			})
		},
		Entry: func(entry runlog.Entry) {
			p.announce("heartbeat.run.transcript", column.Object{"entry": entry})
			p.announceProgress(entry.Event)
		},
	})
	return err
}

func (p *performance) announce(eventType string, payload column.Object) {
	payload["runId"], payload["agentId"], payload["issueId"] = p.row.ID, p.row.AgentID, p.row.IssueID
	p.Store.Events.Publish(p.row.CompanyID, eventType, payload)
}

// announceProgress is the short form of a step that Paperclip's clients show.
func (p *performance) announceProgress(step adapter.Event) {
	var tool, snippet any
	switch {
	case step.Kind == adapter.KindText:
		snippet = text.Clip(step.Text, snippetBytes)
	case step.Kind == adapter.KindTool && step.Tool.State == adapter.ToolRunning:
		tool = step.Tool.Name
	default:
		return
	}
	p.announce("heartbeat.run.progress", column.Object{"phase": "run_activity", "message": "Working", "currentToolName": tool, "lastAssistantSnippet": snippet})
}

// converse gives the agent its prompt, in a new conversation if the old one is gone.
func (p *performance) converse(ctx context.Context) (adapter.Result, error) {
	p.request.Prompt = p.briefing.prompt(p.request.SessionID != "")
	if service, isService := p.adapter.(adapter.Service); isService {
		return service.Call(ctx, p.request, p.emit), nil
	}
	program, _ := p.adapter.(adapter.Program)
	result, err := p.runProgram(ctx, program)
	if err != nil || !result.SessionLost || p.request.SessionID == "" || ctx.Err() != nil {
		return result, err
	}
	p.emit(adapter.Event{Kind: adapter.KindNotice, Text: "The earlier conversation is gone, so a new one starts."})
	p.request.SessionID = ""
	p.amend(func(row *db.Run) { row.SessionIDBefore = nil })
	return p.converse(ctx)
}

func (p *performance) runProgram(ctx context.Context, program adapter.Program) (adapter.Result, error) {
	launch, err := program.Launch(p.request)
	if err != nil {
		return adapter.Result{}, err
	}
	child, err := p.site.Start(ctx, environment.Spec{
		Path: p.layout.Program, Args: launch.Args, Dir: p.layout.Folder, Env: p.variables(launch.Env),
		Files: launch.Files, Pipes: launch.Pipes, Grace: cmp.Or(agent.Seconds(p.config.GraceSec), defaultGrace),
	})
	// A refusal starts nothing. A start that was cut off may have.
	if p.endUnseen = err == nil || fault.KindOf(err) != fault.Refused; err != nil {
		return adapter.Result{}, err
	}
	defer context.AfterFunc(ctx, child.Stop)()
	p.request.Stop = child.Stop
	var beside sync.WaitGroup
	beside.Go(func() { p.amend(func(row *db.Run) { row.ProcessPID = new(int64(child.PID())) }) })
	beside.Go(func() { _, _ = io.Copy(p.log.Stream("stderr"), p.floods.reader(child.Stderr())) })
	stdout := io.TeeReader(p.floods.reader(child.Stdout()), p.log.Stream("stdout"))
	result := program.Converse(ctx, p.request, child.Stdin(), stdout, p.watchingLimits(ctx))
	_, _ = io.Copy(io.Discard, stdout)
	beside.Wait()
	exit, err := child.Wait()
	if err != nil {
		return adapter.Result{Failure: "The agent's supervisor ended unexpectedly."}, nil
	}
	p.exit, p.endUnseen = &exit, false
	return program.Conclude(result, exit.Code, p.log.Tail("stderr")), nil
}

func (p *performance) emit(step adapter.Event) {
	switch step.Kind {
	case adapter.KindSession:
		p.rememberSession(step.Text)
	case adapter.KindUsage:
		p.book(cost.Call{Model: step.Usage.Model, Usage: step.Usage.Tokens, Billing: cost.Subscription})
	default:
		p.log.Event(step)
	}
}

// rememberSession stores the id at once, so that work cut off by a crash resumes in the same conversation.
func (p *performance) rememberSession(id string) {
	p.record("store a conversation's id", func(ctx context.Context, tx *store.Tx) error {
		err := amend(ctx, tx, p.row.ID, func(row *db.Run) {
			if row.SessionIDAfter = &id; row.RuntimeMode == Native {
				row.NativeSessionID = &id
			}
		})
		if err != nil {
			return err
		}
		return remember(ctx, tx, p.row, func(known *db.Conversation) {
			if known.SessionID = id; p.request.SessionID == "" {
				known.Runs, known.Tokens = 0, 0
			}
		})
	})
}

func (p *performance) amend(change func(*db.Run)) {
	p.record("update a run", func(ctx context.Context, tx *store.Tx) error { return amend(ctx, tx, p.row.ID, change) })
}

// conclude weighs what stopped the run, what the gateway saw and what the agent said, in that order.
func (p *performance) conclude(ctx context.Context, result adapter.Result, startErr, stoppedBy error) outcome {
	call, blamed := p.calls.blame(result.Failure != "")
	planTrouble, planBlamed := subscriptionFailure(p.account, result)
	switch {
	case errors.Is(stoppedBy, errBudget):
		return overBudget()
	case errors.Is(stoppedBy, errTimedOut):
		limit := agent.Seconds(p.config.TimeoutSec)
		return outcome{status: TimedOut, code: "timeout", message: fmt.Sprintf("The run reached its time limit of %s.", limit), sequel: giveUp}
	case stoppedBy != nil && !errors.Is(stoppedBy, errProvider):
		// If it was told to stop, settle finds the reason in the run's row.
		return interruption("app_quit", "Interrupted when the app quit.")
	case blamed:
		// A provider that drops calls but answers otherwise is failing, and may be charging for them.
		if call.Outcome == gateway.Unreachable && !p.unreachable(ctx, p.job) && ctx.Err() == nil {
			call.Outcome = gateway.ProviderDown
		}
		return providerFailure(p.account, call)
	case planBlamed && p.request.Subscription != nil:
		return planTrouble
	case startErr != nil:
		return misconfigured(startErr)
	case result.Failure == "":
		return succeeded()
	case result.Permanent:
		return failure("adapter_failed", result.Failure, giveUp)
	default:
		return failure("adapter_failed", result.Failure, retry)
	}
}

// ScratchDir is short, because programs make sockets in it and a socket's path has a low limit.
// It derives from the data folder too, so that a copy of that never removes the original's.
func (s *Scheduler) ScratchDir(runID string) string {
	name := sha256.Sum256([]byte(s.Dir.RunLog(runID)))
	return filepath.Join(os.TempDir(), "paperclip-"+hex.EncodeToString(name[:6]))
}

func (s *Scheduler) removeScratch(runID string) {
	if err := os.RemoveAll(s.ScratchDir(runID)); err != nil {
		slog.Warn("a run's temporary folder stays on disk", "error", err)
	}
}
