package pluginsdk

import (
	"context"
	"time"
)

// The records here have the fields that most plugins need. Host.Call can decode the rest.

// Company is a company of agents.
type Company struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Status      string `json:"status"`
	IssuePrefix string `json:"issuePrefix"`
}

// Issue is a task.
type Issue struct {
	ID              string    `json:"id"`
	CompanyID       string    `json:"companyId"`
	Identifier      string    `json:"identifier"`
	Title           string    `json:"title"`
	Description     string    `json:"description"`
	Status          string    `json:"status"`
	Priority        string    `json:"priority"`
	ProjectID       string    `json:"projectId"`
	ParentID        string    `json:"parentId"`
	AssigneeAgentID string    `json:"assigneeAgentId"`
	OriginKind      string    `json:"originKind"`
	OriginID        string    `json:"originId"`
	CreatedAt       time.Time `json:"createdAt"`
	UpdatedAt       time.Time `json:"updatedAt"`
}

// Comment is one of a task's.
type Comment struct {
	ID            string    `json:"id"`
	IssueID       string    `json:"issueId"`
	Body          string    `json:"body"`
	AuthorAgentID string    `json:"authorAgentId"`
	AuthorUserID  string    `json:"authorUserId"`
	CreatedAt     time.Time `json:"createdAt"`
}

// Agent is one of a company's.
type Agent struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Role   string `json:"role"`
	Title  string `json:"title"`
	Status string `json:"status"`
}

// Companies returns the company being served or, where there is none, those with a saved config.
// It needs companies.read.
func (h *Host) Companies(ctx context.Context) (companies []Company, err error) {
	err = h.Call(ctx, "companies.list", nil, &companies)
	return companies, err
}

// Company needs companies.read.
func (h *Host) Company(ctx context.Context, companyID string) (*Company, error) {
	return inCompany[*Company](ctx, h, "companies.get", companyID)
}

// IssueFilter narrows a list. Empty fields match everything.
type IssueFilter struct {
	Status          string `json:"status,omitempty"`
	ProjectID       string `json:"projectId,omitempty"`
	AssigneeAgentID string `json:"assigneeAgentId,omitempty"`
	OriginKind      string `json:"originKind,omitempty"`
	OriginID        string `json:"originId,omitempty"`
	// Limit is 500 unless set, and at most 1,000.
	Limit  int `json:"limit,omitempty"`
	Offset int `json:"offset,omitempty"`
}

// Issues needs issues.read. Long descriptions are cut short.
func (h *Host) Issues(ctx context.Context, companyID string, filter IssueFilter) ([]Issue, error) {
	return inCompany[[]Issue](ctx, h, "issues.list", companyID, filter)
}

// Issue takes an id or an identifier, and returns nil if the company has no such task. It needs issues.read.
func (h *Host) Issue(ctx context.Context, companyID, issueID string) (*Issue, error) {
	return inCompany[*Issue](ctx, h, "issues.get", companyID, Object{"issueId": issueID})
}

// NewIssue describes a task to create.
type NewIssue struct {
	Title           string `json:"title"`
	Description     string `json:"description,omitempty"`
	Status          string `json:"status,omitempty"`
	Priority        string `json:"priority,omitempty"`
	ProjectID       string `json:"projectId,omitempty"`
	ParentID        string `json:"parentId,omitempty"`
	AssigneeAgentID string `json:"assigneeAgentId,omitempty"`
	// OriginID is the plugin's own name for what the task stands for, to find it by.
	OriginID string `json:"originId,omitempty"`
}

// CreateIssue needs issues.create.
func (h *Host) CreateIssue(ctx context.Context, companyID string, issue NewIssue) (Issue, error) {
	return inCompany[Issue](ctx, h, "issues.create", companyID, issue)
}

// UpdateIssue sets the fields that patch names, and clears those that it gives as nil. It needs issues.update.
func (h *Host) UpdateIssue(ctx context.Context, companyID, issueID string, patch Object) (Issue, error) {
	return inCompany[Issue](ctx, h, "issues.update", companyID, Object{"issueId": issueID, "patch": patch})
}

// Comments returns a task's, oldest first. It needs issue.comments.read.
func (h *Host) Comments(ctx context.Context, companyID, issueID string) ([]Comment, error) {
	return inCompany[[]Comment](ctx, h, "issues.listComments", companyID, Object{"issueId": issueID})
}

// AddComment needs issue.comments.create.
func (h *Host) AddComment(ctx context.Context, companyID, issueID, body string) (Comment, error) {
	return inCompany[Comment](ctx, h, "issues.createComment", companyID, Object{"issueId": issueID, "body": body})
}

// Agents needs agents.read.
func (h *Host) Agents(ctx context.Context, companyID string) ([]Agent, error) {
	return inCompany[[]Agent](ctx, h, "agents.list", companyID)
}

// Agent returns nil if the company has no such agent. It needs agents.read.
func (h *Host) Agent(ctx context.Context, companyID, agentID string) (*Agent, error) {
	return inCompany[*Agent](ctx, h, "agents.get", companyID, Object{"agentId": agentID})
}

type started struct{ RunID, SessionID string }

// Invoke queues a run of an agent on no task. It needs agents.invoke.
func (h *Host) Invoke(ctx context.Context, companyID, agentID, prompt string) (runID string, err error) {
	result, err := inCompany[started](ctx, h, "agents.invoke", companyID, Object{"agentId": agentID, "prompt": prompt})
	return result.RunID, err
}

// CreateSession begins a conversation with an agent. It needs agent.sessions.create.
func (h *Host) CreateSession(ctx context.Context, companyID, agentID string) (sessionID string, err error) {
	result, err := inCompany[started](ctx, h, "agents.sessions.create", companyID, Object{"agentId": agentID})
	return result.SessionID, err
}

// SendMessage queues a run whose answer comes to Plugin.SessionEvent. It needs agent.sessions.send.
func (h *Host) SendMessage(ctx context.Context, companyID, sessionID, prompt string) (runID string, err error) {
	result, err := inCompany[started](ctx, h, "agents.sessions.sendMessage", companyID, Object{"sessionId": sessionID, "prompt": prompt})
	return result.RunID, err
}

// CloseSession needs agent.sessions.close.
func (h *Host) CloseSession(ctx context.Context, companyID, sessionID string) error {
	return tell(ctx, h, "agents.sessions.close", companyID, Object{"sessionId": sessionID})
}
