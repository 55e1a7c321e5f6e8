package api

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/run"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runlog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

type runQuery struct {
	InCompany
	run.Filter
}

type pageQuery struct {
	ByID
	run.Page
}

type stretchQuery struct {
	ByID
	run.Stretch
}

type logQuery struct {
	ByID
	run.LogRange
}

func (s *Server) runRoutes() {
	inTx(s, on("GET /companies/{companyId}/heartbeat-runs", "listRuns", "List runs, newest first"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *runQuery) ([]db.Run, error) {
			return run.List(ctx, tx, by, in.CompanyID, in.Filter)
		})
	inTx(s, on("GET /companies/{companyId}/live-runs", "listLiveRuns", "List queued and running runs"), forCompany(run.Live))
	inTx(s, on("GET /issues/{id}/runs", "listIssueRuns", "List a task's runs, newest first"), forID(run.OfIssue))
	inTx(s, on("GET /issues/{id}/live-runs", "listLiveIssueRuns", "List a task's queued and running runs"), forID(run.LiveOfIssue))
	inTx(s, on("GET /issues/{id}/active-run", "getActiveRun", "Read the run that works on a task, or null"), forID(run.ActiveOfIssue))
	inTx(s, on("GET /heartbeat-runs/{id}", "getRun", "Read a run"), forID(run.Get))
	inTx(s, on("GET /heartbeat-runs/{id}/issues", "listRunIssues", "List the tasks that a run worked on"), forID(run.Issues))
	inTx(s, on("GET /heartbeat-runs/{id}/events", "listRunEvents", "List a run's life-cycle events"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *pageQuery) ([]db.RunEvent, error) {
			return run.Events(ctx, tx, by, in.ID, in.Page)
		})
	call(s, on("GET /heartbeat-runs/{id}/transcript", "getTranscript", "Read what the agent said and did"),
		func(ctx context.Context, by actor.Actor, in *pageQuery) ([]runlog.Entry, error) {
			return s.Scheduler.Transcript(ctx, by, in.ID, in.Page)
		})
	call(s, on("GET /heartbeat-runs/{id}/transcript/end", "getTranscriptEnd", "Read the last 1,000 entries of a transcript, or about 1 MiB if that is less"),
		func(ctx context.Context, by actor.Actor, in *stretchQuery) ([]runlog.Entry, error) {
			return s.Scheduler.TranscriptEnd(ctx, by, in.ID, in.Stretch)
		})
	call(s, on("GET /heartbeat-runs/{id}/log", "getRunLog", "Read a run's raw output"),
		func(ctx context.Context, by actor.Actor, in *logQuery) (run.LogSlice, error) {
			return s.Scheduler.Log(ctx, by, in.ID, in.LogRange)
		})
	call(s, on("POST /heartbeat-runs/{id}/cancel", "cancelRun", "Stop a run"),
		func(ctx context.Context, by actor.Actor, in *ByID) (db.Run, error) {
			return s.Scheduler.Cancel(ctx, by, in.ID)
		})
	call(s, on("POST /heartbeat-runs/{id}/open-folder", "openRunFolder", "Show a run's folder in the file manager"),
		func(ctx context.Context, by actor.Actor, in *ByID) (acknowledged, error) {
			return acknowledge(s.Scheduler.OpenFolder(ctx, by, in.ID))
		})
}
