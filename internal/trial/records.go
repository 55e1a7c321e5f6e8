package trial

import (
	"context"
	"slices"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// Records is what the instance holds about a trial's company, oldest first. The types name only
// the members that are evidence, so that nothing else of a reply can end up in it.
type Records struct {
	Accounts []Account  `json:"accounts"`
	Agents   []Agent    `json:"agents"`
	Hires    []Activity `json:"attribution"`
	Tasks    []Task     `json:"tasks"`
	Runs     []Run      `json:"runs"`
	SpentUSD float64    `json:"spentUsd"`
}

// Company is a trial's own company.
type Company struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	IssuePrefix string `json:"issuePrefix"`
	Simulated   bool   `json:"simulated"`
	BudgetCents int64  `json:"budgetMonthlyCents"`
}

// Account is a provider account as one company has it.
type Account struct {
	ID        string      `json:"id"`
	GrantID   string      `json:"grantId"`
	Provider  provider.ID `json:"provider"`
	Method    string      `json:"method"`
	Name      string      `json:"name"`
	Status    string      `json:"status"`
	IsDefault bool        `json:"isDefault"`
}

type accountList struct {
	CurrentUserID string
	Connections   []Account
}

// Agent is an agent with its choice of account.
type Agent struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	AdapterType string `json:"adapterType"`
	Status      string `json:"status"`
	Config      struct {
		Driven string `json:"provider,omitempty"`
	} `json:"adapterConfig,omitzero"`
	RuntimeConfig struct {
		Binding Binding `json:"aiConnection"`
	} `json:"runtimeConfig"`
	EnvironmentID string `json:"defaultEnvironmentId,omitempty"`
}

// Binding says which account an agent uses.
type Binding struct {
	Provider     provider.ID `json:"provider"`
	Method       string      `json:"method"`
	Mode         string      `json:"mode"`
	ConnectionID string      `json:"connectionId,omitempty"`
	GrantID      string      `json:"grantId,omitempty"`
}

// Activity is a row of the activity log.
type Activity struct {
	Action            string    `json:"action"`
	EntityID          string    `json:"entityId"`
	ActorType         string    `json:"actorType"`
	AgentID           string    `json:"agentId"`
	RunID             string    `json:"runId"`
	ResponsibleUserID string    `json:"responsibleUserId"`
	CreatedAt         time.Time `json:"createdAt"`
}

// Task is a task with its thread.
type Task struct {
	ID                string `json:"id"`
	Identifier        string `json:"identifier"`
	Number            int    `json:"issueNumber"`
	Title             string `json:"title"`
	Status            string `json:"status"`
	ParentID          string `json:"parentId,omitempty"`
	AssigneeAgentID   string `json:"assigneeAgentId"`
	CreatedByAgentID  string `json:"createdByAgentId,omitempty"`
	ResponsibleUserID string `json:"responsibleUserId"`
	Wait              Wait   `json:"wait,omitzero"`
	ActiveRun         struct {
		ID     string `json:"id"`
		Status string `json:"status"`
	} `json:"activeRun,omitzero"`
	Comments []Comment `json:"comments"`
	Cards    []Card    `json:"interactions"`
}

// Wait is why a task is not running.
type Wait struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// Comment is a comment on a task.
type Comment struct {
	Body          string `json:"body"`
	AuthorType    string `json:"authorType"`
	AuthorAgentID string `json:"authorAgentId,omitempty"`
	RunID         string `json:"createdByRunId,omitempty"`
}

// Card is a request for an account, shown in a task.
type Card struct {
	ID      string `json:"id"`
	Kind    string `json:"kind"`
	Status  string `json:"status"`
	Payload struct {
		Purpose           string      `json:"purpose"`
		Provider          provider.ID `json:"serviceSlug"`
		RequestingAgentID string      `json:"requestingAgentId"`
	} `json:"payload"`
	Result struct {
		ConnectionID string `json:"connectionId"`
	} `json:"result,omitzero"`
}

// Run is a run with the account that it used.
type Run struct {
	ID                string    `json:"id"`
	AgentID           string    `json:"agentId"`
	IssueID           string    `json:"issueId"`
	Status            string    `json:"status"`
	RuntimeMode       string    `json:"runtimeMode"`
	Error             string    `json:"error,omitempty"`
	ResponsibleUserID string    `json:"responsibleUserId"`
	StartedAt         time.Time `json:"startedAt,omitzero"`
	FinishedAt        time.Time `json:"finishedAt,omitzero"`
	Context           struct {
		WakeReason string `json:"wakeReason"`
		Account    struct {
			ID                string `json:"connectionId"`
			ResponsibleUserID string `json:"responsibleUserId"`
		} `json:"aiConnection,omitzero"`
		Place struct {
			Environment
			LeaseID string `json:"leaseId"`
		} `json:"paperclipEnvironment,omitzero"`
	} `json:"contextSnapshot"`
	Result struct {
		Claim struct {
			Disposition string `json:"reportedWorkDisposition"`
		} `json:"nativeResult,omitzero"`
		Decision struct {
			Status string `json:"status"`
		} `json:"statusDecision,omitzero"`
	} `json:"resultJson,omitzero"`
	Usage struct {
		Model   string  `json:"model"`
		CostUSD float64 `json:"costUsd"`
	} `json:"usageJson,omitzero"`
}

func (s *story) route(rest string) string { return "/companies/" + s.report.Company.ID + rest }

func (s *story) accounts(ctx context.Context) (accountList, error) {
	return get[accountList](ctx, s.client, s.route("/ai-connections"))
}

func (s *story) agents(ctx context.Context) ([]Agent, error) {
	return get[[]Agent](ctx, s.client, s.route("/agents?includeTerminated=true"))
}

func (s *story) hires(ctx context.Context) ([]Activity, error) {
	rows, err := get[[]Activity](ctx, s.client, s.route("/activity?entityType=agent&limit=500"))
	slices.Reverse(rows)
	return where(rows, func(row Activity) bool { return row.Action == "agent.hire_created" }), err
}

// tasks leaves out their threads.
func (s *story) tasks(ctx context.Context) ([]Task, error) {
	tasks, err := get[[]Task](ctx, s.client, s.route("/issues"))
	slices.SortFunc(tasks, func(a, b Task) int { return a.Number - b.Number })
	return tasks, err
}

func (s *story) withThread(ctx context.Context, task Task) (Task, error) {
	thread, err := get[Task](ctx, s.client, "/issues/"+task.ID+"/thread")
	task.Comments, task.Cards = thread.Comments, where(thread.Cards, func(card Card) bool { return card.Kind == "connection_intent" })
	return task, err
}

func (s *story) runs(ctx context.Context, task Task) ([]Run, error) {
	runs, err := get[[]Run](ctx, s.client, "/issues/"+task.ID+"/runs")
	slices.Reverse(runs)
	return runs, err
}

// gather returns as much as it could read.
func (s *story) gather(ctx context.Context) (records Records, err error) {
	spend, err := get[struct{ SpendUSD float64 }](ctx, s.client, s.route("/costs/summary"))
	if err != nil {
		return records, err
	}
	accounts, err := s.accounts(ctx)
	if err != nil {
		return records, err
	}
	records.SpentUSD, records.Accounts = spend.SpendUSD, accounts.Connections
	if records.Agents, err = s.agents(ctx); err != nil {
		return records, err
	}
	if records.Hires, err = s.hires(ctx); err != nil {
		return records, err
	}
	if records.Tasks, err = s.tasks(ctx); err != nil {
		return records, err
	}
	for i, task := range records.Tasks {
		if records.Tasks[i], err = s.withThread(ctx, task); err != nil {
			return records, err
		}
		runs, err := s.runs(ctx, task)
		if err != nil {
			return records, err
		}
		records.Runs = append(records.Runs, runs...)
	}
	return records, nil
}

func where[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !keep(one) })
}
