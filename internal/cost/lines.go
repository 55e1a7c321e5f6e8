package cost

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Grouping says what the events of one Line have in common. With nothing set, one Line holds them all.
type Grouping struct{ Day, Agent, Project, Task, Provider, Model, Billing bool }

// Line is what a group of events used. What they are not grouped by is null, and so is the name of
// an agent, project or task that has been deleted.
type Line struct {
	Day             *string `json:"day" doc:"A date in UTC."`
	AgentID         *string `json:"agentId"`
	AgentName       *string `json:"agentName"`
	AgentStatus     *string `json:"agentStatus"`
	ProjectID       *string `json:"projectId"`
	ProjectName     *string `json:"projectName"`
	IssueID         *string `json:"issueId"`
	IssueIdentifier *string `json:"issueIdentifier"`
	IssueTitle      *string `json:"issueTitle"`
	Provider        *string `json:"provider"`
	Biller          *string `json:"biller"`
	Model           *string `json:"model"`
	BillingType     *string `json:"billingType"`
	Totals
	SubscriptionTokens   int64 `json:"subscriptionTokens" doc:"The tokens, of every kind, that a subscription paid for."`
	APIRunCount          int64 `json:"apiRunCount"`
	SubscriptionRunCount int64 `json:"subscriptionRunCount"`

	nanos int64
}

// Lines is for anyone in the company. Days come in order; otherwise the dearest line is first.
func Lines(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, period Period, group Grouping) ([]Line, error) {
	if period == (Period{}) && group == (Grouping{Agent: true}) {
		return agentsEver(ctx, tx, by, companyID)
	}
	rows, err := period.spend(ctx, tx, by, companyID)
	if err != nil {
		return nil, err
	}
	lines := group.fold(rows)
	return lines, name(ctx, tx, lines)
}

// agentsEver reads running sums, because an agent's page asks again after every model call.
func agentsEver(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) ([]Line, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return nil, err
	}
	sums, err := tx.ListAgentSpend(ctx, companyID)
	if err != nil {
		return nil, err
	}
	rows := make([]db.ListSpendRow, len(sums))
	runs := map[lineKey]int64{}
	for i, sum := range sums {
		rows[i] = db.ListSpendRow{
			AgentID: sum.AgentID, BillingType: sum.BillingType, InputTokens: sum.InputTokens, CachedInputTokens: sum.CachedInputTokens,
			CacheWriteTokens: sum.CacheWriteTokens, OutputTokens: sum.OutputTokens, NanoDollars: sum.NanoDollars, UnknownModel: sum.UnknownModel,
		}
		runs[lineKey{agent: sum.AgentID, billing: sum.BillingType}] = sum.Runs
	}
	lines := Grouping{Agent: true}.fold(rows)
	for i, line := range lines {
		lines[i].APIRunCount = runs[lineKey{agent: *line.AgentID, billing: MeteredAPI}]
		lines[i].SubscriptionRunCount = runs[lineKey{agent: *line.AgentID, billing: Subscription}]
	}
	return lines, name(ctx, tx, lines)
}

// lineKey is what a row's line has in common. What is not grouped by is empty.
type lineKey struct{ day, agent, project, task, provider, model, billing string }

func (g Grouping) keyOf(row db.ListSpendRow) lineKey {
	pick := func(grouped bool, value string) string {
		if !grouped {
			return ""
		}
		return value
	}
	return lineKey{
		day:   pick(g.Day, time.Unix(0, 0).UTC().AddDate(0, 0, int(row.DayNumber)).Format(time.DateOnly)),
		agent: pick(g.Agent, row.AgentID), project: pick(g.Project, optional.Value(row.ProjectID)), task: pick(g.Task, optional.Value(row.IssueID)),
		provider: pick(g.Provider, row.Provider), model: pick(g.Model, row.Model), billing: pick(g.Billing, row.BillingType),
	}
}

func (g Grouping) fold(rows []db.ListSpendRow) []Line {
	var keys []lineKey
	members := map[lineKey][]db.ListSpendRow{}
	for _, row := range rows {
		key := g.keyOf(row)
		if members[key] == nil {
			keys = append(keys, key)
		}
		members[key] = append(members[key], row)
	}
	lines := make([]Line, len(keys))
	for i, key := range keys {
		lines[i] = lineOf(key, members[key])
	}
	slices.SortStableFunc(lines, func(a, b Line) int {
		return cmp.Or(
			cmp.Compare(optional.Value(a.Day), optional.Value(b.Day)),
			cmp.Compare(b.nanos, a.nanos), cmp.Compare(b.SubscriptionTokens, a.SubscriptionTokens),
		)
	})
	return lines
}

func lineOf(key lineKey, rows []db.ListSpendRow) Line {
	line := Line{
		Day: optional.Of(key.day), AgentID: optional.Of(key.agent), ProjectID: optional.Of(key.project), IssueID: optional.Of(key.task),
		Provider: optional.Of(key.provider), Biller: optional.Of(key.provider), Model: optional.Of(key.model), BillingType: optional.Of(key.billing),
	}
	var sums db.RunTotalsRow
	runs := map[string]map[string]bool{MeteredAPI: {}, Subscription: {}}
	for _, row := range rows {
		sums.NanoDollars += row.NanoDollars
		sums.InputTokens += row.InputTokens
		sums.CachedInputTokens += row.CachedInputTokens
		sums.CacheWriteTokens += row.CacheWriteTokens
		sums.OutputTokens += row.OutputTokens
		sums.UnknownModel = sums.UnknownModel || row.UnknownModel
		if row.BillingType == Subscription {
			line.SubscriptionTokens += row.InputTokens + row.CachedInputTokens + row.CacheWriteTokens + row.OutputTokens
		}
		if counted := runs[row.BillingType]; counted != nil && row.HeartbeatRunID != nil {
			counted[*row.HeartbeatRunID] = true
		}
	}
	line.Totals, line.nanos = totalsOf(sums), sums.NanoDollars
	line.APIRunCount, line.SubscriptionRunCount = int64(len(runs[MeteredAPI])), int64(len(runs[Subscription]))
	return line
}

// name fills in the names of what the lines are about.
func name(ctx context.Context, tx *store.Tx, lines []Line) error {
	for i := range lines {
		line := &lines[i]
		spender, agentErr := lookUp(ctx, tx.GetAgent, line.AgentID)
		home, projectErr := lookUp(ctx, tx.GetProject, line.ProjectID)
		issue, issueErr := lookUp(ctx, tx.GetIssue, line.IssueID)
		if err := errors.Join(agentErr, projectErr, issueErr); err != nil {
			return err
		}
		line.AgentName, line.AgentStatus, line.ProjectName = optional.Of(spender.Name), optional.Of(spender.Status), optional.Of(home.Name)
		line.IssueIdentifier, line.IssueTitle = optional.Of(issue.Identifier), optional.Of(issue.Title)
	}
	return nil
}

// lookUp returns the zero row for no id, and for a row that has been deleted.
func lookUp[Row any](ctx context.Context, get func(context.Context, string) (Row, error), id *string) (none Row, err error) {
	if id == nil {
		return none, nil
	}
	row, err := store.Maybe(get(ctx, *id))
	return optional.Value(row), err
}
