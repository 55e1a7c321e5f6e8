package plugin

import (
	"cmp"
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

func (s *session) follows() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.followed) > 0
}

// relayRun tells the worker of a step or a status of a run that answers one of its sessions.
func (s *session) relayRun(ctx context.Context, runID string, payload column.Object) {
	var told struct {
		Status, Error string
		Entry         adapter.Event
		// IssueID is the session's id, if the run is in one.
		IssueID string
	}
	if payload.Decode(&told) != nil {
		return
	}
	next := pluginsdk.SessionEvent{SessionID: told.IssueID, RunID: runID, Type: "status", Stream: "system", Message: told.Status, Payload: pluginsdk.Object(payload)}
	s.mu.Lock()
	following := s.followed[told.IssueID]
	s.mu.Unlock()
	if !following {
		return
	}
	switch told.Status {
	case "":
		if told.Entry.Kind != adapter.KindText && told.Entry.Kind != adapter.KindOutput {
			return
		}
		next.Type, next.Stream, next.Message, next.Payload = "chunk", "stdout", told.Entry.Text, nil
	case "succeeded":
		next.Type, next.Message = "done", s.answerOf(ctx, runID)
	case "failed", "timed_out", "cancelled":
		next.Type, next.Message = "error", cmp.Or(told.Error, "The run did not finish.")
	}
	s.post(func() {
		s.sessionSeq++
		next.Seq = s.sessionSeq
		_ = s.worker.Notify(s.life, "agents.sessions.event", next) // A worker that has gone has no session to hear of.
	})
}

// answerOf prefers the agent's comment, since a run's own summary is cut short.
func (s *session) answerOf(ctx context.Context, runID string) (answer string) {
	_ = s.host.Store.Read(ctx, func(tx *store.Tx) error {
		run, err := tx.GetRun(ctx, runID)
		answer, _ = run.ResultJSON["summary"].(string)
		var comment db.Comment
		if err == nil {
			comment, err = tx.GetLatestAgentComment(ctx, optional.Value(run.IssueID))
		}
		if optional.Is(comment.CreatedByRunID, runID) {
			answer = comment.Body
		}
		return err
	}) // With no answer, the plugin still hears that the run is done.
	return answer
}
