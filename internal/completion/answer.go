package completion

import (
	"cmp"
	"context"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// ProgressPrefix starts the client request id of a comment that only reports progress.
const ProgressPrefix = "progress:"

// Answer returns the comment that a successful run on a task still owes: its last message, or else
// its claim's summary. It is empty if the run yielded, or if it or an interrupted attempt has answered.
func Answer(ctx context.Context, tx *store.Tx, run db.Run, lastMessage string) (string, error) {
	claim, err := claimOf(run)
	if err != nil || optional.Value(claim).Disposition == Yielded {
		return "", err
	}
	for attempt := &run; attempt != nil; {
		answered, err := tx.RunHasAnswered(ctx, db.RunHasAnsweredParams{IssueID: *run.IssueID, RunID: &attempt.ID, Progress: ProgressPrefix + "%"})
		if err != nil || answered {
			return "", err
		}
		if attempt, err = earlierAttempt(ctx, tx, *attempt); err != nil {
			return "", err
		}
	}
	return cmp.Or(strings.TrimSpace(lastMessage), optional.Value(claim).Summary), nil
}
