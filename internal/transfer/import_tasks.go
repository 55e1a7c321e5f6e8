package transfer

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

// unexplainedBlock is what a blocked task waits for when its package does not say.
const unexplainedBlock = "This task was blocked before it was imported. Comment on it to let work go on."

var (
	priorities = []string{"medium", "critical", "high", "low"}
	statuses   = []string{task.Backlog, task.Todo, task.InProgress, task.InReview, task.Done, task.Blocked, task.Cancelled}
	identifier = regexp.MustCompile(`^([A-Z]{1,12})-\d+$`)
)

func (i *importer) addTasks(ctx context.Context, p pack.Package) error {
	tasks := p.Tasks
	rows, err := i.number(ctx, p)
	if err != nil {
		return err
	}
	places := positionsOf(tasks, func(stated pack.Task) string { return stated.Slug })
	for at, stated := range tasks {
		i.tasks[stated.Slug] = rows[at].ID
		i.plan.IssuePlans = append(i.plan.IssuePlans, IssuePlan{Slug: stated.Slug, Action: create, PlannedTitle: stated.Name})
	}
	i.plan.Counts.Tasks = len(tasks)
	err = walk(len(tasks), func(at int) []int { return places.of(tasks[at].Parent) }, func(at, _ int) {
		i.add("Task "+tasks[at].Name, "it has no parent, since the package makes it a subtask of itself")
		tasks[at].Parent = ""
	}, func(at int) error {
		subject, row := "Task "+tasks[at].Name, &rows[at]
		if row.ParentID = i.refer(subject, "parent", i.tasks, tasks[at].Parent); row.ParentID != nil {
			row.RequestDepth = rows[places[tasks[at].Parent]].RequestDepth + 1
		}
		waits := slices.ContainsFunc(places.of(tasks[at].BlockedBy...), func(blocker int) bool { return tasks[blocker].Status != task.Done })
		return blame(subject, i.addTask(ctx, subject, tasks[at], row, waits))
	})
	if err != nil {
		return err
	}
	return walk(len(tasks), func(at int) []int { return places.of(tasks[at].BlockedBy...) }, func(at, blocker int) {
		i.add("Task "+tasks[at].Name, "it does not wait for %s, since each would wait for the other", tasks[blocker].Name)
		tasks[at].BlockedBy = slices.DeleteFunc(slices.Clone(tasks[at].BlockedBy), func(slug string) bool { return slug == tasks[blocker].Slug })
	}, func(at int) error {
		for _, slug := range tasks[at].BlockedBy {
			if blocker := i.refer("Task "+tasks[at].Name, "blocker", i.tasks, slug); blocker != nil {
				if err := i.tx.InsertBlocker(ctx, db.InsertBlockerParams{IssueID: rows[at].ID, BlockerID: *blocker}); err != nil {
					return err
				}
			}
		}
		return task.Engage(ctx, i.tx, i.by, rows[at])
	})
}

// number starts a row for each task. In a new company, tasks keep their numbers and if possible
// their prefix, so that what people wrote about them stays true.
func (i *importer) number(ctx context.Context, p pack.Package) ([]db.Issue, error) {
	if len(p.Tasks) == 0 {
		return nil, nil
	}
	rows, taken := make([]db.Issue, len(p.Tasks)), map[int64]bool{0: true}
	for at, stated := range p.Tasks {
		if number := stated.Number(); i.isNewCompany() && !taken[number] {
			rows[at].IssueNumber, taken[number], i.company.IssueCounter = number, true, max(i.company.IssueCounter, number)
		}
	}
	if parts := identifier.FindStringSubmatch(p.Tasks[len(p.Tasks)-1].Identifier); parts != nil && i.isNewCompany() && i.company.Name == p.Company.Name {
		inUse, err := i.tx.IssuePrefixTaken(ctx, parts[1])
		if err != nil {
			return nil, err
		}
		if !inUse {
			i.company.IssuePrefix = parts[1]
		}
	}
	for at := range rows {
		if rows[at].IssueNumber == 0 {
			i.company.IssueCounter++
			rows[at].IssueNumber = i.company.IssueCounter
		}
		rows[at].ID, rows[at].Identifier = store.NewID(), fmt.Sprintf("%s-%d", i.company.IssuePrefix, rows[at].IssueNumber)
	}
	return rows, i.tx.SetIssueNumbering(ctx, db.SetIssueNumberingParams{ID: i.company.ID, IssuePrefix: i.company.IssuePrefix, IssueCounter: i.company.IssueCounter})
}

func (i *importer) addTask(ctx context.Context, subject string, stated pack.Task, row *db.Issue, hasOpenBlocker bool) error {
	attachments := i.admitAttachments(subject, &stated)
	row.CompanyID, row.ResponsibleUserID, row.CreatedByUserID, row.OriginKind = i.company.ID, i.by.UserID, i.by.AsUser(), "manual"
	row.Title, row.Description, row.BillingCode = i.fit(subject, stated.Name, maxTitleLength), optional.Of(stated.Text), optional.Of(stated.BillingCode)
	row.Priority = i.oneOf(subject, "priority", stated.Priority, priorities...)
	row.WorkMode = i.oneOf(subject, "work mode", stated.WorkMode, "standard", "ask", "planning")
	row.ProjectID, row.GoalID = i.refer(subject, "project", i.projects, stated.Project), i.refer(subject, "goal", i.goals, stated.Goal)
	row.CreatedAt = *cmp.Or(stated.CreatedAt, &i.tx.Now)
	row.UpdatedAt = *cmp.Or(stated.UpdatedAt, &row.CreatedAt)
	row.StartedAt, row.CompletedAt, row.CancelledAt = stated.StartedAt, stated.CompletedAt, stated.CancelledAt
	i.assign(subject, stated, row)
	if row.Status == task.Blocked && (stated.Needs != "" || !hasOpenBlocker) {
		row.UnblockDescriptor = column.Object{"owner": "board", "action": cmp.Or(stated.Needs, unexplainedBlock)}
	}
	if err := task.Restore(ctx, i.tx, row); err != nil {
		return err
	}
	for _, name := range stated.Labels {
		id, err := i.labelFor(ctx, pack.Label{Name: name})
		if err == nil && id != "" {
			err = i.tx.InsertIssueLabel(ctx, db.InsertIssueLabelParams{IssueID: row.ID, LabelID: id})
		}
		if err != nil {
			return err
		}
	}
	return i.addThread(ctx, subject, stated, *row, attachments)
}

// assign sets a task's assignee and status.
func (i *importer) assign(subject string, stated pack.Task, row *db.Issue) {
	row.Status = i.oneOf(subject, "status", stated.Status, statuses...)
	if row.AssigneeAgentID = i.refer(subject, "assignee", i.agents, stated.Assignee); row.AssigneeAgentID == nil && stated.ForBoard {
		row.AssigneeUserID = new(actor.BoardUserID)
	}
	switch {
	case row.Status == task.InProgress && row.AssigneeAgentID == nil && row.AssigneeUserID == nil:
		i.add(subject, "it goes back to todo, since nobody is assigned to it")
		row.Status = task.Todo
	case (task.Active(row.Status) || row.Status == task.Blocked) && i.wouldStart(row.AssigneeAgentID):
		i.add(subject, "it goes to the backlog, so that %s does not start on it unasked", stated.Assignee)
		row.Status = task.Backlog
	}
}

// wouldStart reports whether work for an agent would begin although the import was not told to allow that.
func (i *importer) wouldStart(agentID *string) bool {
	return i.pausesAgents() && i.awake[optional.Value(agentID)]
}
