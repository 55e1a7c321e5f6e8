package tool

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/completion"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/interaction"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

const (
	defaultPage = 50
	// foundDescriptionBytes keeps a page of search results small.
	foundDescriptionBytes = 500
)

func taskTools() []Tool {
	return []Tool{{
		Name: "get_task_context", Handler: reading(taskContext),
		Description: "Read who you are, this run, its task and the task's completion contract, as they are now.",
	}, {
		Name: "get_task_history", Needs: OnTask, Handler: reading(taskHistory),
		Description: "Read the latest comments on your task, oldest first.",
	}, {
		Name: "search_tasks", Handler: reading(searchTasks),
		Description: "Find the company's tasks by a part of their identifier, title or description. The most recently changed come first.",
	}, {
		Name: "report_progress", Needs: OnTask, Handler: once(reportProgress),
		Description: "Post a comment on your task while you work. It is not your final answer, and changes no status.",
	}, {
		Name: "create_task", Needs: HoldingTask, Modes: []string{standard}, Handler: once(createTask),
		Description: "Create a subtask of your task and wake its assignee. It does not block your task. Its idempotencyKey also holds in later runs on your task.",
	}, {
		Name: "set_dependencies", Needs: HoldingTask, Modes: []string{standard}, Handler: once(setDependencies),
		Description: "Replace the set of tasks that must be done before yours can go on. You are woken when the last of them is.",
	}}
}

func taskContext(ctx context.Context, tx *store.Tx, call *Call, _ struct{}) (any, error) {
	company, err := tx.GetCompany(ctx, call.By.CompanyID)
	result := object{
		"company": object{"id": company.ID, "name": company.Name}, "actor": showActor(call.Agent),
		"run":        object{"id": call.Run.ID, "status": call.Run.Status, "invocationSource": call.Run.InvocationSource},
		"activeTask": nil, "acceptedPlan": nil, "completionContract": call.Run.ContextSnapshot["completionContract"],
		"connectionGuidance": "Agents get their accounts from the board. Never ask for a provider's key, or pass one on.",
	}
	if err != nil || call.Standing == InCompany {
		return result, err
	}
	if result["activeTask"], err = task.Get(ctx, tx, call.By, call.Task.ID); err != nil {
		return nil, err
	}
	result["acceptedPlan"], err = acceptedPlan(ctx, tx, call)
	return result, err
}

// acceptedPlan returns the latest revision of the plan that was confirmed on a card, or nil.
func acceptedPlan(ctx context.Context, tx *store.Tx, call *Call) (accepted *db.DocumentRevision, err error) {
	plan, planErr := store.Maybe(tx.GetDocument(ctx, db.GetDocumentParams{IssueID: call.Task.ID, Key: "plan"}))
	if plan == nil {
		return accepted, planErr
	}
	cards, cardsErr := tx.ListInteractions(ctx, call.Task.ID)
	revisions, err := tx.ListDocumentRevisions(ctx, plan.ID)
	index := slices.IndexFunc(revisions, func(revision db.DocumentRevision) bool {
		return slices.ContainsFunc(cards, func(card db.Interaction) bool {
			target, _ := card.Payload["target"].(map[string]any)
			return card.Status == interaction.Accepted && target["revisionId"] == revision.ID
		})
	})
	if index >= 0 {
		accepted = &revisions[index]
	}
	return accepted, errors.Join(cardsErr, err)
}

// Page bounds a list.
type Page struct {
	Limit int64 `json:"limit,omitempty" minimum:"1" maximum:"200" doc:"The default is 50."`
}

func (p Page) size() int64 { return cmp.Or(p.Limit, defaultPage) }

func taskHistory(ctx context.Context, tx *store.Tx, call *Call, in Page) (any, error) {
	comments, err := task.Comments(ctx, tx, call.By, call.Task.ID, task.CommentPage{Order: "desc", Limit: in.size()})
	slices.Reverse(comments)
	return object{"comments": comments}, err
}

type taskSearch struct {
	Page
	Query    string   `json:"query,omitempty" maxLength:"500"`
	Statuses []string `json:"statuses,omitempty" enum:"backlog,todo,in_progress,in_review,done,blocked,cancelled"`
}

func searchTasks(ctx context.Context, tx *store.Tx, call *Call, in taskSearch) (any, error) {
	query := strings.TrimSpace(in.Query)
	rows, err := tx.ListIssuesContaining(ctx, db.ListIssuesContainingParams{
		CompanyID: call.By.CompanyID, Exact: query, Folded: strings.ToLower(query), Statuses: strings.Join(in.Statuses, ","), RowLimit: in.size(),
	})
	found := make([]object, len(rows))
	for i, row := range rows {
		found[i] = showTask(row)
		found[i]["title"], found[i]["priority"] = row.Title, row.Priority
		found[i]["description"] = text.Clip(optional.Value(row.Description), foundDescriptionBytes)
	}
	return object{"tasks": found}, err
}

func showTask(row db.Issue) object {
	return object{
		"id": row.ID, "identifier": row.Identifier, "parentId": row.ParentID, "projectId": row.ProjectID,
		"status": row.Status, "assigneeActorId": row.AssigneeAgentID,
	}
}

type progress struct {
	Keyed
	Body string `json:"body" minLength:"1" maxLength:"20000" doc:"Markdown."`
}

func reportProgress(ctx context.Context, tx *store.Tx, call *Call, in progress) (any, error) {
	comment, err := task.AddComment(ctx, tx, call.By, call.Task.ID, task.NewComment{
		Body: in.Body, ClientRequestID: completion.ProgressPrefix + digest(call.Run.ID, in.IdempotencyKey),
	})
	return object{"commentId": comment.ID, "issueId": call.Task.ID, "disposition": disposition(false)}, err
}

func disposition(duplicate bool) string {
	if duplicate {
		return "duplicate"
	}
	return "applied"
}

type newTask struct {
	Keyed
	Title            string   `json:"title" minLength:"1" maxLength:"500"`
	Description      *string  `json:"description,omitempty" doc:"Markdown. The assignee has not seen your conversation."`
	AssigneeActorID  string   `json:"assigneeActorId,omitempty" doc:"An agent's id. The default is you."`
	Priority         string   `json:"priority,omitempty" enum:"critical,high,medium,low" doc:"The default is medium."`
	BlockedByTaskIDs []string `json:"blockedByTaskIds,omitempty" maxItems:"200" doc:"Tasks that must be done first."`
	ProjectID        string   `json:"projectId,omitempty" doc:"The default is your task's project."`
	InitialPlan      string   `json:"initialPlan,omitempty" maxLength:"200000" doc:"Markdown, which becomes the subtask's plan document."`
}

func createTask(ctx context.Context, tx *store.Tx, call *Call, in newTask) (any, error) {
	key := "tool:" + digest(call.Task.ID, in.IdempotencyKey)
	earlier, err := tx.GetIssueByIdempotencyKey(ctx, db.GetIssueByIdempotencyKeyParams{CompanyID: call.By.CompanyID, IdempotencyKey: &key})
	if err == nil {
		return createdEarlier(ctx, tx, call, in, earlier)
	}
	if !store.Missing(err) {
		return nil, err
	}
	status := task.Todo
	for _, reference := range in.BlockedByTaskIDs {
		blocker, err := task.Related(ctx, tx, call.By, call.By.CompanyID, reference, "blocking task")
		if err != nil {
			return nil, err
		}
		if blocker.Status != task.Done {
			status = task.Blocked
		}
	}
	assignee := cmp.Or(in.AssigneeActorID, call.By.AgentID)
	created, err := task.Create(ctx, tx, call.By, call.By.CompanyID, task.NewIssue{
		Title: in.Title, Description: in.Description, Status: status, Priority: in.Priority, AssigneeAgentID: &assignee,
		ParentID: &call.Task.ID, ProjectID: optional.Of(in.ProjectID), BlockedByIssueIDs: in.BlockedByTaskIDs, InitialPlan: in.InitialPlan,
		IdempotencyKey: key, AllowDuplicate: true,
	})
	if err != nil {
		return nil, err
	}
	result := command(created.Issue.Issue, false)
	pending, err := wake.Find(ctx, tx, assignee, created.ID)
	if pending != nil {
		result["scheduledWakeIds"] = []string{pending.ID}
	}
	return result, err
}

// createdEarlier checks the arguments against the receipt of the run that made the task.
func createdEarlier(ctx context.Context, tx *store.Tx, call *Call, in newTask, earlier db.Issue) (any, error) {
	origin, err := store.Maybe(tx.GetRun(ctx, optional.Value(earlier.OriginRunID)))
	if err != nil {
		return nil, err
	}
	if _, err = call.replay(optional.Value(origin), in); fault.KindOf(err) == fault.Conflict {
		err = conflict(in.IdempotencyKey, "creating "+earlier.Identifier+" with other arguments, in an earlier run")
	}
	return command(earlier, true), err
}

// command is the result of a change to a task. Its revision is the time of its latest change.
func command(row db.Issue, duplicate bool) object {
	return object{
		"commandId": store.NewID(), "disposition": disposition(duplicate), "stateRevision": int64(row.UpdatedAt),
		"entityRefs": []string{row.ID}, "scheduledWakeIds": []string{}, "task": showTask(row),
	}
}

type dependencies struct {
	Keyed
	BlockedByTaskIDs []string `json:"blockedByTaskIds" maxItems:"200" doc:"Ids or identifiers. An empty list removes all."`
}

func setDependencies(ctx context.Context, tx *store.Tx, call *Call, in dependencies) (any, error) {
	updated, err := task.Update(ctx, tx, call.By, call.Task.ID, task.Change{BlockedByIssueIDs: append([]string{}, in.BlockedByTaskIDs...)})
	result := command(updated.Issue.Issue, false)
	result["blockedBy"] = updated.BlockedBy
	return result, err
}
