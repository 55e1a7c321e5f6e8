package run

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/completion"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/permission"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runlog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// settle records a run's end, lets go of its tasks and arranges what comes next, in one transaction.
func (s *Scheduler) settle(ctx context.Context, tx *store.Tx, runID string, done report) error {
	row, err := tx.GetRun(ctx, runID)
	if err != nil {
		return err
	}
	// A stop that was acknowledged stands, however the program came to end.
	if row.StopReason != nil {
		done.outcome = stopped(wake.StopReason(*row.StopReason))
	}
	done.outcome = s.rationAttempts(row, done.outcome)
	if done.problem.Code != "" {
		if err := connection.Flag(ctx, tx, done.account.Account, done.problem); err != nil {
			return err
		}
	}
	if err := errors.Join(permission.WithdrawAll(ctx, tx, row.ID), letGoOfLease(ctx, tx, row)); err != nil {
		return err
	}
	if done.status == Succeeded {
		if err := completion.Decide(ctx, tx, actorOf(row), &row); err != nil {
			return err
		}
	}
	held, err := task.LetGo(ctx, tx, row.ID)
	if err != nil {
		return err
	}
	if err := recordEnd(ctx, tx, &row, done); err != nil {
		return err
	}
	if err := postSummary(ctx, tx, row, done); err != nil {
		return err
	}
	return s.arrangeSequels(ctx, tx, row, held, done)
}

func recordEnd(ctx context.Context, tx *store.Tx, row *db.Run, done report) error {
	row.Status, row.FinishedAt = done.status, &tx.Now
	row.Error, row.ErrorCode = optional.Of(done.message), optional.Of(done.code)
	row.LogBytes, row.StdoutExcerpt, row.StderrExcerpt = optional.Of(done.logBytes), optional.Of(done.stdout), optional.Of(done.stderr)
	result := column.Object{"summary": text.Clip(done.summary, earlierCommentBytes), "timeoutFired": done.status == TimedOut}
	maps.Copy(result, row.ResultJSON)
	row.ResultJSON = result
	if done.exit != nil {
		row.Signal = optional.Of(done.exit.Signal)
		if row.Signal == nil {
			row.ExitCode = new(int64(done.exit.Code))
		}
	}
	level := "info"
	switch done.sequel {
	case checkFinished:
		row.LivenessState = new("completed")
	case retry, giveUp:
		row.LivenessState, level = new("failed"), "error"
	case needAccount:
		row.ResultJSON["configurationIncomplete"] = column.Object{"reason": "ai_connection_unavailable", "provider": done.account.Provider}
		row.LivenessState, level = new("blocked"), "warn"
	default:
		row.LivenessState = new("needs_followup")
	}
	if err := wake.SaveRunStatus(ctx, tx, *row); err != nil {
		return err
	}
	if err := addEvent(ctx, tx, *row, level, "run "+row.Status, column.Object{"status": row.Status, "exitCode": row.ExitCode, "error": row.Error}); err != nil {
		return err
	}
	if done.commentsSeen > 0 {
		if err := remember(ctx, tx, *row, func(known *db.Conversation) { known.CommentsSeen = done.commentsSeen }); err != nil {
			return err
		}
	}
	return errors.Join(measureConversation(ctx, tx, *row), agent.ReflectRun(ctx, tx, *row))
}

// postSummary makes a successful run's last message its comment, if it left none.
func postSummary(ctx context.Context, tx *store.Tx, row db.Run, done report) error {
	if done.status != Succeeded || row.IssueID == nil {
		return nil
	}
	answer, err := owedAnswer(ctx, tx, row, done.summary)
	if err != nil || strings.TrimSpace(answer) == "" {
		return err
	}
	issue, err := tx.GetIssue(ctx, *row.IssueID)
	if err != nil {
		return err
	}
	return task.Note(ctx, tx, actorOf(row), issue, answer)
}

func owedAnswer(ctx context.Context, tx *store.Tx, row db.Run, lastMessage string) (string, error) {
	if row.RuntimeMode == Native {
		return completion.Answer(ctx, tx, row, lastMessage)
	}
	if commented, err := tx.RunHasCommented(ctx, db.RunHasCommentedParams{IssueID: *row.IssueID, CreatedByRunID: &row.ID}); err != nil || commented {
		return "", err
	}
	return lastMessage, nil
}

func amend(ctx context.Context, tx *store.Tx, runID string, change func(*db.Run)) error {
	row, err := tx.GetRun(ctx, runID)
	if err != nil {
		return err
	}
	change(&row)
	return tx.SaveRun(ctx, db.SaveRunParams(row))
}

// Recover settles the runs that were live when the last process died, so that they resume as
// soon as Run starts. Their processes on this computer must be gone by now.
func (s *Scheduler) Recover(ctx context.Context) error {
	s.strays.recall()
	return s.Store.Write(ctx, func(tx *store.Tx) error {
		lost, err := tx.ListRunningRuns(ctx)
		if err != nil {
			return err
		}
		for _, row := range lost {
			s.removeScratch(row.ID)
			if err := runlog.EndOpenCalls(s.Dir.RunLog(row.ID)); err != nil {
				slog.Warn("a lost run's tool calls stay open in its transcript", "run", row.ID, "error", err)
			}
			if err := s.settle(ctx, tx, row.ID, report{outcome: interruption(codeProcessLost, "Interrupted when the app stopped unexpectedly.")}); err != nil {
				return err
			}
		}
		return nil
	})
}
