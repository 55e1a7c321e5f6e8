package cost

import (
	"cmp"
	"context"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/money"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// NewEvent is spending that the gateway did not see, such as that of a process or a service.
type NewEvent struct {
	AgentID           string      `json:"agentId" minLength:"1"`
	IssueID           *string     `json:"issueId,omitempty" nullable:"true" doc:"The default is the run's task."`
	ProjectID         *string     `json:"projectId,omitempty" nullable:"true" doc:"For spending on no task, or on one that is in no project."`
	HeartbeatRunID    *string     `json:"heartbeatRunId,omitempty" nullable:"true" doc:"The default is the calling run."`
	Provider          string      `json:"provider" minLength:"1" maxLength:"200"`
	Model             string      `json:"model" minLength:"1" maxLength:"200"`
	BillingType       string      `json:"billingType,omitempty" enum:"metered_api,subscription_included,subscription_overage,credits,fixed,unknown"`
	CostCents         float64     `json:"costCents" minimum:"0" maximum:"10000000" doc:"Fractions of a cent are kept, to seven places."`
	InputTokens       int64       `json:"inputTokens,omitempty" minimum:"0" maximum:"100000000000"`
	CachedInputTokens int64       `json:"cachedInputTokens,omitempty" minimum:"0" maximum:"100000000000"`
	OutputTokens      int64       `json:"outputTokens,omitempty" minimum:"0" maximum:"100000000000"`
	OccurredAt        column.Time `json:"occurredAt"`
}

// Event is a cost event as the API shows it.
type Event struct {
	db.CostEvent
	Biller    string  `json:"biller"`
	CostCents int64   `json:"costCents"`
	CostUSD   float64 `json:"costUsd" doc:"Not rounded to cents."`
}

const (
	// clockAllowance is how far ahead of ours a reporter's clock may be.
	clockAllowance = 24 * time.Hour
	// maxReportedNanos keeps a company's sums well inside an int64.
	maxReportedNanos = 1_000_000_000 * money.NanosPerDollar
)

// AddEvent is for the board, and for an agent that reports its own spending.
func AddEvent(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, input NewEvent) (Event, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return Event{}, err
	}
	if by.IsAgent() && input.AgentID != by.AgentID {
		return Event{}, fault.New(fault.Forbidden, "An agent can report only its own costs.")
	}
	if input.OccurredAt < 0 || input.OccurredAt > tx.Now.Add(clockAllowance) {
		return Event{}, fault.New(fault.Refused, "occurredAt must be a time that has passed, since 1970.")
	}
	row := db.CostEvent{
		CompanyID: companyID, AgentID: input.AgentID, IssueID: input.IssueID, ProjectID: input.ProjectID,
		HeartbeatRunID: cmp.Or(input.HeartbeatRunID, optional.Of(by.RunID)),
		Provider:       input.Provider, Model: input.Model, BillingType: cmp.Or(input.BillingType, "unknown"),
		InputTokens: input.InputTokens, CachedInputTokens: input.CachedInputTokens, OutputTokens: input.OutputTokens,
		NanoDollars: money.FromCents(input.CostCents), OccurredAt: input.OccurredAt,
	}
	if err := attribute(ctx, tx, &row); err != nil {
		return Event{}, err
	}
	ever, err := Used(ctx, tx, companyID, Lifetime)
	if err != nil {
		return Event{}, err
	}
	if ever.NanoDollars+row.NanoDollars > maxReportedNanos {
		return Event{}, fault.New(fault.Refused, "A company's reported costs cannot pass a billion dollars.")
	}
	if row, err = record(ctx, tx, row); err != nil {
		return Event{}, err
	}
	shown := Event{CostEvent: row, Biller: row.Provider, CostCents: money.Cents(row.NanoDollars), CostUSD: money.Dollars(row.NanoDollars)}
	entity := activity.Entity{CompanyID: companyID, Type: "cost_event", ID: row.ID}
	return shown, activity.Log(ctx, tx, by, "cost.reported", entity, column.Object{"costCents": shown.CostCents, "costUsd": shown.CostUSD, "model": row.Model})
}

// attribute checks what an event refers to, and fills in the task of its run and the project of its task.
func attribute(ctx context.Context, tx *store.Tx, row *db.CostEvent) error {
	spender, err := tx.GetAgent(ctx, row.AgentID)
	if err := store.Reference(err, spender.CompanyID == row.CompanyID, "agent"); err != nil {
		return err
	}
	if row.HeartbeatRunID != nil {
		run, err := tx.GetRun(ctx, *row.HeartbeatRunID)
		if err := store.Reference(err, run.CompanyID == row.CompanyID, "run"); err != nil {
			return err
		}
		if run.AgentID != row.AgentID {
			return fault.New(fault.Refused, "The run is not one of %s's.", spender.Name)
		}
		row.IssueID = cmp.Or(row.IssueID, run.IssueID)
	}
	if row.ProjectID != nil {
		named, err := tx.GetProject(ctx, *row.ProjectID)
		if err := store.Reference(err, named.CompanyID == row.CompanyID, "project"); err != nil {
			return err
		}
	}
	if row.IssueID == nil {
		return nil
	}
	issue, err := tx.GetIssue(ctx, *row.IssueID)
	row.ProjectID = cmp.Or(issue.ProjectID, row.ProjectID)
	return store.Reference(err, issue.CompanyID == row.CompanyID, "task")
}
