package service

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/run"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

const maxPromptBytes = 256 << 10

type agentRef struct{ AgentID string }

func (s scoped) agent(ctx context.Context, id string) (db.Agent, error) {
	row, err := agent.Find(ctx, s.tx, s.by, agent.Ref{ID: id, CompanyID: s.companyID})
	return row, s.own(row.CompanyID, err, "Agent")
}

func listAgents(ctx context.Context, s scoped, in struct {
	page
	Status string
},
) (any, error) {
	all, err := agent.List(ctx, s.tx, s.by, s.companyID, in.Status == agent.Terminated)
	return slice(slices.DeleteFunc(all, func(one agent.Agent) bool { return in.Status != "" && one.Status != in.Status }), in.page), err
}

func getAgent(ctx context.Context, s scoped, in agentRef) (any, error) {
	row, err := s.agent(ctx, in.AgentID)
	if err != nil {
		return orNull(nil, err)
	}
	return agent.Show(ctx, s.tx, row)
}

func checkPrompt(prompt string) error {
	if strings.TrimSpace(prompt) == "" || len(prompt) > maxPromptBytes {
		return fault.New(fault.Invalid, "A prompt cannot be empty, or longer than %d kB with those that the agent has not read yet.", maxPromptBytes>>10)
	}
	return nil
}

// invokeAgent adds its prompt to any that is still waiting, since the two requests become one run.
func invokeAgent(ctx context.Context, s scoped, in struct {
	agentRef
	Prompt, Reason string
},
) (any, error) {
	row, err := s.agent(ctx, in.AgentID)
	if err := cmp.Or(err, checkPrompt(in.Prompt)); err != nil {
		return nil, err
	}
	pending, err := wake.Find(ctx, s.tx, row.ID, "")
	if earlier, waiting := optional.Value(pending).Payload["prompt"].(string); waiting {
		in.Prompt = earlier + "\n\n" + in.Prompt
	}
	if err := cmp.Or(err, checkPrompt(in.Prompt)); err != nil {
		return nil, err
	}
	payload := column.Object{"prompt": in.Prompt, "plugin": s.Manifest.DisplayName, "reason": text.Clip(in.Reason, 200)}
	runID, err := run.Queue(ctx, s.tx, s.by, row, wake.Request{Reason: wake.PluginRequest, Payload: payload})
	return column.Object{"runId": runID}, err
}

// A session is a task that nobody is assigned, in which the agent is asked things. So it has a
// conversation of its own, and the user can read it and see what it cost.
type session struct {
	SessionID string      `json:"sessionId"`
	AgentID   string      `json:"agentId"`
	CompanyID string      `json:"companyId"`
	Status    string      `json:"status"`
	CreatedAt column.Time `json:"createdAt"`
}

func (s scoped) sessionOrigin() string { return s.origin() + ":session" }

func sessionOf(row db.Issue) session {
	return session{SessionID: row.ID, AgentID: optional.Value(row.OriginID), CompanyID: row.CompanyID, Status: "active", CreatedAt: row.CreatedAt}
}

func createSession(ctx context.Context, s scoped, in agentRef) (any, error) {
	row, err := s.agent(ctx, in.AgentID)
	if err = cmp.Or(err, agent.RequireEmployed(row)); err != nil {
		return nil, err
	}
	created, err := task.Create(ctx, s.tx, s.by, s.companyID, task.NewIssue{
		Title: "Conversation with " + row.Name + " through " + s.Manifest.DisplayName, Status: task.Backlog, AllowDuplicate: true,
		Description: new("The comments here are messages that the plugin passes on. Each answer goes back to it."),
		Origin:      task.Origin{Kind: s.sessionOrigin(), ID: row.ID},
	})
	if err != nil {
		return nil, err
	}
	issue, err := s.tx.GetIssue(ctx, created.ID)
	return sessionOf(issue), err
}

func listSessions(ctx context.Context, s scoped, in agentRef) (any, error) {
	row, err := s.agent(ctx, in.AgentID)
	if err != nil {
		return nil, err
	}
	open, err := task.List(ctx, s.tx, s.by, s.companyID, task.Filter{Limit: 1000, Criteria: task.Criteria{OriginKind: s.sessionOrigin(), OriginID: row.ID, Status: []string{task.Backlog}}})
	if err != nil {
		return nil, err
	}
	return store.Each(open, func(issue task.Issue) (session, error) { return sessionOf(issue.Issue), nil })
}

type sessionRef struct{ SessionID string }

func (s scoped) session(ctx context.Context, id string) (db.Issue, error) {
	row, err := s.tx.GetIssue(ctx, id)
	return row, store.NotFound(err, row.CompanyID == s.companyID && row.OriginKind == s.sessionOrigin() && !task.Closed(row.Status), "Session")
}

func sendMessage(ctx context.Context, s scoped, in struct {
	sessionRef
	Prompt string
},
) (any, error) {
	issue, err := s.session(ctx, in.SessionID)
	if err := cmp.Or(err, checkPrompt(in.Prompt)); err != nil {
		return nil, err
	}
	row, err := s.agent(ctx, optional.Value(issue.OriginID))
	if err == nil {
		// A note wakes nobody whom its text happens to mention.
		err = task.Note(ctx, s.tx, s.by, issue, in.Prompt)
	}
	if err != nil {
		return nil, err
	}
	message, err := s.tx.GetLatestComment(ctx, issue.ID)
	if err != nil {
		return nil, err
	}
	runID, err := run.Queue(ctx, s.tx, s.by, row, wake.Request{IssueID: issue.ID, Reason: wake.Mentioned, CommentID: message.ID, Addressed: true})
	if err == nil {
		s.Plugin.Follow(issue.ID, true)
	}
	return column.Object{"runId": runID}, err
}

func closeSession(ctx context.Context, s scoped, in sessionRef) (any, error) {
	issue, err := s.session(ctx, in.SessionID)
	if err == nil {
		s.Plugin.Follow(issue.ID, false)
		_, err = task.Update(ctx, s.tx, s.by, issue.ID, task.Change{Status: new(task.Done)})
	}
	return nil, err
}
