package run

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strings"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/completion"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/interaction"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runaway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// checkedOutKey marks, in a run's snapshot, that the app checked the task out for it.
const checkedOutKey = "paperclipHarnessCheckedOut"

// execute takes an admitted run to its end. ctx is the app's, and runCtx the run's own.
func (s *Scheduler) execute(ctx, runCtx context.Context, admitted *slot) {
	j := &job{slot: admitted}
	returnWorktree := sync.OnceFunc(func() { s.returnWorktree(ctx, admitted) })
	defer returnWorktree()
	obstacle := s.prepare(runCtx, j)
	if runCtx.Err() != nil {
		return
	}
	var claimed bool
	committed := s.persist(ctx, "start a run", func(ctx context.Context, tx *store.Tx) (err error) {
		claimed, err = s.claim(ctx, tx, j, obstacle)
		return err
	})
	if !committed || !claimed {
		return
	}
	done := report{account: j.account}
	if obstacle != nil {
		done.outcome = *obstacle
	} else {
		done = s.perform(ctx, runCtx, j)
	}
	done.outcome = s.excuseFullDisk(done.outcome)
	returnWorktree()
	s.persist(ctx, "record the end of a run", func(ctx context.Context, tx *store.Tx) error {
		return s.settle(ctx, tx, admitted.runID, done)
	})
}

// claim makes a queued run the running one, unless what it was prepared for has changed since.
func (s *Scheduler) claim(ctx context.Context, tx *store.Tx, j *job, obstacle *outcome) (bool, error) {
	queued, decided, err := review(ctx, tx, func(row db.Wake) bool { return optional.Is(row.RunID, j.slot.runID) })
	if err != nil || decided.held || decided.moot {
		return false, err
	}
	if unchanged, err := j.asPrepared(ctx, tx); err != nil || !unchanged {
		return false, err
	}
	pending := queued.Wake
	if obstacle != nil && obstacle.sequel == delay {
		reason := s.putOff(&pending, *obstacle, tx.Now)
		if forAssignee(queued) {
			err = wait.Set(ctx, tx, pending.CompanyID, *pending.IssueID, reason)
		}
		return false, errors.Join(err, wake.Save(ctx, tx, pending))
	}
	if obstacle == nil {
		if allowed, err := j.startWithinBudget(ctx, tx, pending); err != nil || !allowed {
			return false, err
		}
	}
	pending.Status = wake.Claimed
	if err := errors.Join(wake.Save(ctx, tx, pending), runaway.CountRun(ctx, tx, queued)); err != nil {
		return false, err
	}
	if j.row, err = tx.GetRun(ctx, j.slot.runID); err != nil {
		return false, err
	}
	describeWake(&j.row, pending)
	j.resolveRuntime()
	checkedOut, err := j.takeTask(ctx, tx, queued)
	if err != nil {
		return false, err
	}
	if j.briefing, err = brief(ctx, tx, j.row, j.agent, pending, checkedOut); err != nil {
		return false, err
	}
	if j.briefing.loan = j.loan; j.loan != nil && site.IsRemote(j.place) {
		// Other tasks' worktrees stay on this computer.
		j.loan.Related = nil
	}
	if err := j.bindContract(ctx, tx); err != nil {
		return false, err
	}
	j.markRunning(tx.Now)
	if obstacle == nil {
		if err := j.takeLease(ctx, tx); err != nil {
			return false, err
		}
	}
	if err := wake.SaveRunStatus(ctx, tx, j.row); err != nil {
		return false, err
	}
	if err := addEvent(ctx, tx, j.row, "info", "run started", nil); err != nil {
		return false, err
	}
	return true, agent.ReflectRun(ctx, tx, j.row)
}

// asPrepared reports whether the agent and its account are still what prepare found.
func (j *job) asPrepared(ctx context.Context, tx *store.Tx) (bool, error) {
	if !j.loaded {
		return true, nil // The run is about to fail with the reason.
	}
	current, err := tx.GetAgent(ctx, j.agent.ID)
	if err != nil {
		return false, err
	}
	if place, err := placeOf(ctx, tx, current, j.adapter); err != nil || place.ID != j.place.ID || place.UpdatedAt != j.place.UpdatedAt {
		return false, err
	}
	account, err := work.AccountFor(ctx, tx, current)
	return current.UpdatedAt == j.agent.UpdatedAt && sameAccount(account, j.account) && account.Account.ID == j.slot.accountID, err
}

func sameAccount(a, b connection.Choice) bool {
	return a.Trouble == b.Trouble && a.Grant.ID == b.Grant.ID && a.Account.UpdatedAt == b.Account.UpdatedAt
}

// takeTask locks the wake's task, and checks it out if it is the agent's own work to do.
func (j *job) takeTask(ctx context.Context, tx *store.Tx, queued db.ListQueueRow) (checkedOut bool, err error) {
	if queued.Wake.IssueID == nil {
		return false, nil
	}
	issue, err := tx.GetIssue(ctx, *queued.Wake.IssueID)
	if err != nil {
		return false, err
	}
	reviewed, err := completion.Reviewed(ctx, tx, issue)
	if err != nil {
		return false, err
	}
	checkedOut = forAssignee(queued) || (reviewed && optional.Is(issue.AssigneeAgentID, j.row.AgentID))
	if checkedOut && j.loaded && j.account.Trouble == "" {
		if err := interaction.SettleCard(ctx, tx, actor.System(), issue, j.account.Provider, j.account.Account.ID); err != nil {
			return false, err
		}
	}
	return checkedOut, task.Take(ctx, tx, j.actor(), &issue, checkedOut)
}

func (j *job) markRunning(now column.Time) {
	row := &j.row
	row.Status, row.StartedAt = Running, &now
	row.Folder, row.SessionIDBefore = optional.Of(j.folder), optional.Of(j.briefing.sessionID)
	maps.Copy(row.ContextSnapshot, column.Object{
		checkedOutKey:        j.briefing.checkedOut,
		"paperclipWake":      j.briefing.payload(),
		"paperclipWorkspace": column.Object{"cwd": j.folder, "source": j.folderSource(), "projectId": optional.Of(j.projectID)},
		environmentKey:       column.Object{"id": j.place.ID, "name": j.place.Name, "driver": j.place.Driver},
	})
	if j.account.Provider == "" || j.account.Trouble != "" {
		return
	}
	account, mode := j.account.Account, agent.ModeResponsibleUser
	if _, settings, err := agent.Settings(j.agent); err == nil && settings.AIConnection != nil {
		mode = settings.AIConnection.Mode
	}
	row.AccountID = &account.ID
	row.ContextSnapshot["aiConnection"] = column.Object{
		"connectionId": account.ID, "name": account.Name, "grantId": j.account.Grant.ID, "provider": account.Provider, "method": account.Method,
		"mode": mode, "responsibleUserId": row.ResponsibleUserID,
		"identity": strings.Join([]string{j.account.Grant.ID, row.ResponsibleUserID, cmp.Or(optional.Value(account.KeyID), account.ID)}, ":"),
	}
}

func (j *job) folderSource() string {
	switch {
	case j.loan != nil:
		return "task_worktree"
	case j.projectID != "":
		return "project_primary"
	case j.config.Cwd != "":
		return "configured"
	default:
		return "agent_home"
	}
}

func addEvent(ctx context.Context, tx *store.Tx, row db.Run, level, message string, payload column.Object) error {
	added, err := tx.InsertRunEvent(ctx, db.InsertRunEventParams{
		CompanyID: row.CompanyID, RunID: row.ID, AgentID: row.AgentID,
		EventType: "lifecycle", Level: level, Message: message, Payload: payload, CreatedAt: tx.Now,
	})
	tx.Publish(row.CompanyID, "heartbeat.run.event", struct {
		db.RunEvent
		IssueID *string `json:"issueId"`
	}{added, row.IssueID})
	return err
}
