package plugin

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/manifest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/worker"
	"github.com/paperclip-desktop/paperclip-desktop/internal/schedule"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

const (
	keptJobRuns = 100
	// longestNap bounds how late a job is after the computer has slept, which timers do not count.
	longestNap = time.Minute
)

var errJobRunning = fault.New(fault.Conflict, "This job is already running.")

func nextRun(cron string, after column.Time) *column.Time {
	parsed, err := schedule.Parse(cron, "UTC")
	if err != nil || parsed.Next(after.Time()).IsZero() {
		return nil
	}
	return new(column.At(parsed.Next(after.Time())))
}

// stranded reports whether a clock that has since been set back planned the job's next run.
func stranded(job db.PluginJob, now time.Time) bool {
	parsed, err := schedule.Parse(job.Schedule, "UTC")
	return err == nil && job.NextRunAt != nil && parsed.Stranded(job.NextRunAt.Time(), now)
}

// declareJobs brings the stored jobs in line with the manifest. A run that was missed stays due.
func (s *session) declareJobs(ctx context.Context, tx *store.Tx) error {
	stored, err := tx.ListPluginJobs(ctx, s.row.ID)
	for _, declared := range s.manifest.Jobs {
		job := db.PluginJob{ID: store.NewID(), PluginID: s.row.ID, JobKey: declared.JobKey}
		at := slices.IndexFunc(stored, func(other db.PluginJob) bool { return other.JobKey == job.JobKey })
		if at >= 0 {
			job = stored[at]
			stored = slices.Delete(stored, at, at+1)
		}
		if at < 0 || job.Schedule != declared.Schedule || stranded(job, tx.Now.Time()) {
			job.Schedule, job.NextRunAt = declared.Schedule, nextRun(declared.Schedule, tx.Now)
			err = cmp.Or(err, tx.SavePluginJob(ctx, db.SavePluginJobParams(job)))
		}
	}
	for _, dropped := range stored {
		err = cmp.Or(err, tx.DeletePluginJob(ctx, dropped.ID))
	}
	return err
}

func (s *session) scheduleJobs() {
	for slices.ContainsFunc(s.manifest.Jobs, func(job pluginsdk.JobDeclaration) bool { return job.Schedule != "" }) {
		jobs, err := store.Value(s.life, s.host.Store.Read, func(tx *store.Tx) ([]db.PluginJob, error) { return tx.ListPluginJobs(s.life, s.row.ID) })
		nap, now := longestNap, s.host.Store.Now
		for _, job := range jobs {
			if stranded(job, now()) {
				err = errors.Join(err, s.host.Store.Write(s.life, func(tx *store.Tx) error { return s.declareJobs(s.life, tx) }))
				job.NextRunAt = nextRun(job.Schedule, column.At(now()))
			}
			if job.NextRunAt != nil && !job.NextRunAt.Time().After(now()) {
				_, startErr := s.startJob(s.life, job.ID, "schedule")
				if !errors.Is(startErr, errJobRunning) {
					err = errors.Join(err, startErr)
				}
				job.NextRunAt = nextRun(job.Schedule, column.At(now()))
			}
			if job.NextRunAt != nil {
				nap = min(nap, job.NextRunAt.Time().Sub(now()))
			}
		}
		if err != nil && s.life.Err() == nil {
			slog.Warn("a plugin's job was not started", "plugin", s.row.PluginKey, "error", err)
		}
		select {
		case <-s.life.Done():
			return
		case <-time.After(nap):
		}
	}
}

func (s *session) setRunning(jobID string, running bool) (was bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	was, s.runningJobs[jobID] = s.runningJobs[jobID], running
	return was
}

func findJob(ctx context.Context, tx *store.Tx, pluginID, reference string) (db.PluginJob, error) {
	jobs, err := tx.ListPluginJobs(ctx, pluginID)
	for _, job := range jobs {
		if job.ID == reference || job.JobKey == reference {
			return job, nil
		}
	}
	return db.PluginJob{}, store.NotFound(err, false, "Job")
}

// startJob returns once the run is recorded. A time that comes while the job is running is skipped.
func (s *session) startJob(ctx context.Context, reference, trigger string) (run db.PluginJobRun, err error) {
	var job db.PluginJob
	var due column.Time
	var claimed bool
	err = s.host.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if job, err = findJob(ctx, tx, s.row.ID, reference); err != nil {
			return err
		}
		if due = tx.Now; trigger == "schedule" {
			due, job.NextRunAt = optional.Value(job.NextRunAt), nextRun(job.Schedule, tx.Now)
		}
		if claimed = !s.setRunning(job.ID, true); claimed {
			job.LastRunAt, run = &tx.Now, db.PluginJobRun{ID: store.NewID(), JobID: job.ID, Trigger: trigger, Status: "running", StartedAt: tx.Now}
			err = s.saveJobRun(ctx, tx, run)
		}
		return cmp.Or(err, tx.SavePluginJob(ctx, db.SavePluginJobParams(job)))
	})
	if !claimed {
		return run, cmp.Or(err, error(errJobRunning))
	}
	if err != nil {
		s.setRunning(job.ID, false)
		return run, err
	}
	perform := func() {
		s.runJob(run, pluginsdk.Job{Key: job.JobKey, RunID: run.ID, Trigger: trigger, ScheduledAt: due.Time()})
	}
	if !s.spawn(perform) {
		// It is recorded as cancelled at once.
		perform()
	}
	return run, nil
}

func (s *session) runJob(run db.PluginJobRun, job pluginsdk.Job) {
	err := s.life.Err()
	select {
	case s.host.jobSlots <- struct{}{}:
		err = s.call(s.life, worker.Call{Method: "runJob", Params: pluginsdk.Object{"job": job}, Timeout: s.host.Policy.Job}, nil)
		<-s.host.jobSlots
	case <-s.life.Done():
		err = cmp.Or(err, s.life.Err())
	}
	switch {
	case err == nil:
		run.Status = "succeeded"
	case errors.Is(err, context.Canceled):
		run.Status, run.Error = "cancelled", new("The plugin stopped during this run.")
	default:
		run.Status, run.Error = "failed", new(err.Error())
	}
	ctx := context.WithoutCancel(s.life)
	err = s.host.Store.Write(ctx, func(tx *store.Tx) error {
		// Freed within the write, so that whoever sees the end can start the job again.
		s.setRunning(run.JobID, false)
		run.FinishedAt, run.DurationMs = &tx.Now, new(max(int64(tx.Now-run.StartedAt), 0))
		return cmp.Or(s.saveJobRun(ctx, tx, run), tx.PrunePluginJobRuns(ctx, db.PrunePluginJobRunsParams{JobID: run.JobID, Keep: keptJobRuns}))
	})
	if err != nil {
		slog.Warn("the end of a plugin's job is not recorded", "plugin", s.row.PluginKey, "error", err)
	}
}

func (s *session) saveJobRun(ctx context.Context, tx *store.Tx, run db.PluginJobRun) error {
	tx.Publish("", eventUpdated, about{PluginKey: s.row.PluginKey})
	return tx.SavePluginJobRun(ctx, db.SavePluginJobRunParams(run))
}

// Job is one of a plugin's.
type Job struct {
	db.PluginJob
	DisplayName string `json:"displayName"`
	Description string `json:"description"`
	// ScheduleWords puts the schedule in words. It is empty for a job that is only run by hand.
	ScheduleWords string           `json:"scheduleWords"`
	LastRun       *db.PluginJobRun `json:"lastRun"`
}

// Jobs is for the board.
func (h *Host) Jobs(ctx context.Context, by actor.Actor, reference string) ([]Job, error) {
	row, err := h.find(ctx, by, reference)
	if err != nil {
		return nil, err
	}
	declarations := manifest.Stored(row.ManifestJSON).Jobs
	return store.Value(ctx, h.Store.Read, func(tx *store.Tx) ([]Job, error) {
		jobs, err := tx.ListPluginJobs(ctx, row.ID)
		if err != nil {
			return nil, err
		}
		return store.Each(jobs, func(job db.PluginJob) (Job, error) {
			shown := Job{PluginJob: job, DisplayName: job.JobKey}
			for _, declared := range declarations {
				if declared.JobKey == job.JobKey {
					shown.DisplayName, shown.Description = cmp.Or(declared.DisplayName, job.JobKey), declared.Description
				}
			}
			if parsed, err := schedule.Parse(job.Schedule, "UTC"); err == nil {
				shown.ScheduleWords = parsed.String()
			}
			latest, err := tx.ListPluginJobRuns(ctx, db.ListPluginJobRunsParams{JobID: job.ID, Limit: 1})
			if len(latest) > 0 {
				shown.LastRun = &latest[0]
			}
			return shown, err
		})
	})
}

// JobRuns is for the board. It returns a job's latest runs, newest first.
func (h *Host) JobRuns(ctx context.Context, by actor.Actor, reference, jobID string, limit int64) ([]db.PluginJobRun, error) {
	row, err := h.find(ctx, by, reference)
	if err != nil {
		return nil, err
	}
	return store.Value(ctx, h.Store.Read, func(tx *store.Tx) ([]db.PluginJobRun, error) {
		job, err := findJob(ctx, tx, row.ID, jobID)
		if err != nil {
			return nil, err
		}
		return tx.ListPluginJobRuns(ctx, db.ListPluginJobRunsParams{JobID: job.ID, Limit: limit})
	})
}

// Triggered names a run that has begun.
type Triggered struct {
	RunID string `json:"runId"`
	JobID string `json:"jobId"`
}

// TriggerJob is for the board. It does not wait for the job.
func (h *Host) TriggerJob(ctx context.Context, by actor.Actor, reference, jobID string) (Triggered, error) {
	row, err := h.find(ctx, by, reference)
	if err != nil {
		return Triggered{}, err
	}
	live, err := h.ready(ctx, row)
	if err != nil {
		return Triggered{}, badRequest(asFault(err))
	}
	run, err := live.startJob(context.WithoutCancel(ctx), jobID, "manual")
	return Triggered{RunID: run.ID, JobID: run.JobID}, err
}
