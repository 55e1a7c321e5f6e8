package run

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runaway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// verdict is what stands between a pending wake and its run, the instance's slots aside.
type verdict struct {
	// moot means that the wake has lost its point.
	moot bool
	// held means not now. why is set if the task does not say so already.
	held bool
	why  *wait.Reason
	due  column.Time
}

func hold(kind, format string, args ...any) verdict {
	return verdict{held: true, why: &wait.Reason{Kind: kind, Message: fmt.Sprintf(format, args...)}}
}

// waitsForUser lists the waits that no agent can end by waking the task.
var waitsForUser = []string{wait.Stopped, wait.Failed, wait.Stalled, wait.Account}

func parked(row db.ListQueueRow) bool {
	status := optional.Value(row.IssueStatus)
	return task.Closed(status) || status == task.Backlog || row.HiddenAt != nil
}

// forAssignee reports whether a wake sets an agent to work on its own task. The run then checks
// the task out, and the task shows why the run waits. Any other run only answers in the thread:
// so a colleague's remark cannot erase a question to the board, or a request for review.
func forAssignee(row db.ListQueueRow) bool {
	status := optional.Value(row.IssueStatus)
	switch {
	case !optional.Is(row.AssigneeAgentID, row.Wake.AgentID):
		return false
	case parked(row):
		return task.Closed(status) && row.Wake.FromUser
	default:
		return !row.Wake.ByAgents || row.OpenBlockers != "" || (status != task.InReview && !row.AsksForAction)
	}
}

func moot(row db.ListQueueRow) bool {
	pending := row.Wake
	switch {
	case row.AgentStatus == agent.Terminated || row.AgentStatus == agent.PendingApproval:
		return true
	case pending.IssueID == nil:
		return false
	default:
		return !pending.Addressed && (!optional.Is(row.AssigneeAgentID, pending.AgentID) || row.HiddenAt != nil || (parked(row) && !pending.FromUser))
	}
}

func judge(row db.ListQueueRow, instance db.Instance, now column.Time) verdict {
	pending, own, excess := row.Wake, forAssignee(row), runaway.Excess(row, instance)
	switch {
	case moot(row):
		return verdict{moot: true}
	case row.HoldingRunID != "", own && pending.ByAgents && slices.Contains(waitsForUser, optional.Value(row.WaitKind)):
		return verdict{held: true}
	case excess != "":
		return hold(wait.Runaway, "%s", excess)
	// A delay lasts only as long as the task shows it, so that nothing waits in silence.
	case optional.Value(pending.NotBefore) > now && (row.WaitKind != nil || !own):
		return verdict{held: true, due: *pending.NotBefore}
	case instance.Paused:
		return hold(wait.Paused, "Everything is paused.")
	case row.CompanyStatus != company.Active:
		return hold(wait.Paused, "The company is %s.", row.CompanyStatus)
	case row.ProjectArchivedAt != nil:
		return hold(wait.Archived, "The project is archived.")
	case row.AgentStatus == agent.Paused:
		return hold(wait.AgentPaused, "%s is paused.", row.AgentName)
	case own && row.OpenBlockers != "" && !parked(row):
		return hold(wait.Blocker, "Waiting for %s to be done.", row.OpenBlockers)
	case row.TimerOnly && pending.Source != wake.SourceTimer:
		return hold(wait.Capacity, "%s starts work only on its timer.", row.AgentName)
	default:
		return verdict{}
	}
}

// review judges one wake outside a pass. A wake that is no longer pending is moot.
func review(ctx context.Context, tx *store.Tx, wanted func(db.Wake) bool) (db.ListQueueRow, verdict, error) {
	instance, instanceErr := tx.GetInstance(ctx)
	queue, err := tx.ListQueue(ctx)
	index := slices.IndexFunc(queue, func(row db.ListQueueRow) bool { return wanted(row.Wake) })
	if err := errors.Join(instanceErr, err); err != nil || index < 0 {
		return db.ListQueueRow{}, verdict{moot: true}, err
	}
	return queue[index], judge(queue[index], instance, tx.Now), nil
}
