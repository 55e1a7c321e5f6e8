package run

import (
	"cmp"
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// A conversation is replaced by a new one at either size. Every call pays for the whole of it
// again, and models follow a long one less well.
const (
	rotateAtTokens = 150_000
	rotateAtRuns   = 50
)

const rotationNotice = "The conversation had grown long, so a new one starts from the task and its latest comments."

// outgrown spares a conversation that was cut off, since only it knows what is half done.
func outgrown(known db.Conversation, claimed db.Wake, native bool) bool {
	cutOff := claimed.Reason == wake.Resumed || (native && claimed.Reason == wake.TransientRetry)
	return known.SessionID != "" && !cutOff && (known.Tokens >= rotateAtTokens || known.Runs >= rotateAtRuns)
}

// measureConversation adds a finished run to its conversation's size. A call's input is the whole
// conversation so far, which a subscription's totals do not show.
func measureConversation(ctx context.Context, tx *store.Tx, row db.Run) error {
	if row.SessionIDAfter == nil {
		return nil
	}
	tokens, err := tx.LargestCallOfRun(ctx, &row.ID)
	if err != nil {
		return err
	}
	return remember(ctx, tx, row, func(known *db.Conversation) { known.Runs, known.Tokens = known.Runs+1, cmp.Or(tokens, known.Tokens) })
}

// conversationOf returns what an agent remembers of a task, which is empty the first time.
func conversationOf(ctx context.Context, tx *store.Tx, agentID string, issueID *string) (db.Conversation, error) {
	key := db.GetConversationParams{AgentID: agentID, IssueID: optional.Value(issueID)}
	known, err := tx.GetConversation(ctx, key)
	if store.Missing(err) {
		return db.Conversation{AgentID: key.AgentID, IssueID: key.IssueID}, nil
	}
	return known, err
}

func remember(ctx context.Context, tx *store.Tx, row db.Run, change func(*db.Conversation)) error {
	known, err := conversationOf(ctx, tx, row.AgentID, row.IssueID)
	if err != nil {
		return err
	}
	if known.AdapterType != programOf(row) {
		known.AdapterType, known.SessionID = programOf(row), ""
	}
	change(&known)
	return tx.SaveConversation(ctx, db.SaveConversationParams(known))
}
