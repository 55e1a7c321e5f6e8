package task

import (
	"context"
	"errors"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Issue is a task as the API shows it.
type Issue struct {
	db.Issue
	LabelIDs []string   `json:"labelIds"`
	Labels   []db.Label `json:"labels"`
	// Wait is why the task is not running, if anything holds it up.
	Wait      *db.Wait   `json:"wait"`
	ActiveRun *ActiveRun `json:"activeRun"`
	// DescriptionTruncated is set in lists, which shorten long descriptions.
	DescriptionTruncated bool `json:"descriptionTruncated"`
}

// ActiveRun is the run that works on a task now, or else one that is queued for it.
type ActiveRun struct {
	ID               string       `json:"id"`
	Status           string       `json:"status" enum:"queued,running"`
	AgentID          string       `json:"agentId"`
	InvocationSource string       `json:"invocationSource"`
	TriggerDetail    string       `json:"triggerDetail"`
	StartedAt        *column.Time `json:"startedAt"`
	CreatedAt        column.Time  `json:"createdAt"`
	AwaitsPermission bool         `json:"awaitsPermission,omitempty" doc:"Set while it waits for the user to allow a tool call."`
}

// Link is another task, as one that is related to it shows it.
type Link struct {
	ID              string  `json:"id"`
	Identifier      string  `json:"identifier"`
	Title           string  `json:"title"`
	Status          string  `json:"status" enum:"backlog,todo,in_progress,in_review,done,blocked,cancelled"`
	Priority        string  `json:"priority" enum:"critical,high,medium,low"`
	AssigneeAgentID *string `json:"assigneeAgentId"`
	AssigneeUserID  *string `json:"assigneeUserId"`
}

// Detail is a task with its relations.
type Detail struct {
	Issue
	Ancestors         []Link            `json:"ancestors"`
	BlockedBy         []Link            `json:"blockedBy"`
	Blocks            []Link            `json:"blocks"`
	Project           *db.Project       `json:"project"`
	Goal              *db.Goal          `json:"goal"`
	Worktree          *db.Worktree      `json:"worktree"`
	PlanDocument      *db.Document      `json:"planDocument"`
	DocumentSummaries []DocumentSummary `json:"documentSummaries"`
}

// DocumentSummary is a document without its body.
type DocumentSummary struct {
	ID                   string      `json:"id"`
	Key                  string      `json:"key"`
	Title                *string     `json:"title"`
	LatestRevisionID     string      `json:"latestRevisionId"`
	LatestRevisionNumber int64       `json:"latestRevisionNumber"`
	UpdatedAt            column.Time `json:"updatedAt"`
}

// Get is for anyone in the company.
func Get(ctx context.Context, tx *store.Tx, by actor.Actor, reference string) (Detail, error) {
	row, err := Find(ctx, tx, by, reference)
	if err != nil {
		return Detail{}, err
	}
	return detail(ctx, tx, row)
}

func detail(ctx context.Context, tx *store.Tx, row db.Issue) (Detail, error) {
	shown, err := Show(ctx, tx, []db.Issue{row})
	if err != nil {
		return Detail{}, err
	}
	ancestors, ancestorsErr := Ancestors(ctx, tx, row)
	blockers, blockersErr := tx.ListBlockers(ctx, row.ID)
	blocked, blockedErr := tx.ListBlockedIssues(ctx, row.ID)
	documents, documentsErr := tx.ListDocuments(ctx, row.ID)
	project, projectErr := store.Maybe(tx.GetProject(ctx, optional.Value(row.ProjectID)))
	goal, goalErr := store.Maybe(tx.GetGoal(ctx, optional.Value(row.GoalID)))
	worktree, worktreeErr := store.Maybe(tx.GetWorktree(ctx, row.ID))
	result := Detail{
		Issue: shown[0], Ancestors: links(ancestors), BlockedBy: links(blockers), Blocks: links(blocked),
		Project: project, Goal: goal, Worktree: worktree, DocumentSummaries: []DocumentSummary{},
	}
	for _, document := range documents {
		if document.Key == "plan" {
			result.PlanDocument = &document
		}
		result.DocumentSummaries = append(result.DocumentSummaries, DocumentSummary{
			ID: document.ID, Key: document.Key, Title: document.Title, UpdatedAt: document.UpdatedAt,
			LatestRevisionID: document.LatestRevisionID, LatestRevisionNumber: document.LatestRevisionNumber,
		})
	}
	return result, errors.Join(ancestorsErr, blockersErr, blockedErr, documentsErr, projectErr, goalErr, worktreeErr)
}

// Show adds to each row its labels, what it waits for and who is working on it.
func Show(ctx context.Context, tx *store.Tx, rows []db.Issue) ([]Issue, error) {
	shown := make([]Issue, len(rows))
	byID := make(map[string]*Issue, len(rows))
	var ids []string
	var nullableIDs []*string
	for i, row := range rows {
		shown[i] = Issue{Issue: row, LabelIDs: []string{}, Labels: []db.Label{}}
		byID[row.ID] = &shown[i]
		ids, nullableIDs = append(ids, row.ID), append(nullableIDs, &shown[i].ID)
	}
	labels, err := tx.ListLabelsOfIssues(ctx, ids)
	if err != nil {
		return nil, err
	}
	for _, on := range labels {
		issue := byID[on.IssueID]
		issue.LabelIDs, issue.Labels = append(issue.LabelIDs, on.Label.ID), append(issue.Labels, on.Label)
	}
	waits, err := tx.ListWaitsOfIssues(ctx, ids)
	if err != nil {
		return nil, err
	}
	for _, reason := range waits {
		byID[reason.IssueID].Wait = &reason
	}
	runs, err := tx.ListLiveRunsOfIssues(ctx, nullableIDs)
	if err != nil {
		return nil, err
	}
	for _, live := range runs {
		if issue := byID[*live.IssueID]; issue.ActiveRun == nil || live.StartedAt != nil {
			issue.ActiveRun = activeRun(live)
		}
	}
	// A run can check out tasks besides its own.
	for i, issue := range shown {
		if issue.ExecutionRunID != nil && (issue.ActiveRun == nil || issue.ActiveRun.ID != *issue.ExecutionRunID) {
			holder, err := tx.GetRun(ctx, *issue.ExecutionRunID)
			if err != nil {
				return nil, err
			}
			shown[i].ActiveRun = activeRun(holder)
		}
	}
	asking, err := tx.ListRunsAwaitingPermission(ctx)
	for _, issue := range shown {
		if issue.ActiveRun != nil {
			issue.ActiveRun.AwaitsPermission = slices.Contains(asking, issue.ActiveRun.ID)
		}
	}
	return shown, err
}

func activeRun(row db.Run) *ActiveRun {
	return &ActiveRun{
		ID: row.ID, Status: row.Status, AgentID: row.AgentID, InvocationSource: row.InvocationSource,
		TriggerDetail: row.TriggerDetail, StartedAt: row.StartedAt, CreatedAt: row.CreatedAt,
	}
}

func links(rows []db.Issue) []Link {
	result := make([]Link, len(rows))
	for i, row := range rows {
		result[i] = Link{
			ID: row.ID, Identifier: row.Identifier, Title: row.Title, Status: row.Status, Priority: row.Priority,
			AssigneeAgentID: row.AssigneeAgentID, AssigneeUserID: row.AssigneeUserID,
		}
	}
	return result
}

func idsOf(rows []db.Issue) []string {
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	return ids
}
