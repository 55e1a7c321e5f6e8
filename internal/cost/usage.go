package cost

import (
	"context"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/money"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Window is a stretch of time that usage is summed over. Days and months are those of UTC.
type Window string

// The windows, named as in Paperclip's budget policies.
const (
	Day      Window = "calendar_day_utc"
	Month    Window = "calendar_month_utc"
	Lifetime Window = "lifetime"
)

// Start returns when the window that holds a moment began. For Lifetime that is zero.
func (w Window) Start(moment column.Time) column.Time {
	switch w {
	case Day:
		return column.At(moment.Time().Truncate(24 * time.Hour))
	case Month:
		return money.MonthStart(moment)
	default:
		return 0
	}
}

// End returns when the next window begins. For Lifetime that is zero.
func (w Window) End(moment column.Time) column.Time {
	switch w {
	case Day:
		return w.Start(moment).Add(24 * time.Hour)
	case Month:
		return column.At(w.Start(moment).Time().AddDate(0, 1, 0))
	default:
		return 0
	}
}

// Usage is all that a budget can count.
type Usage struct {
	NanoDollars        int64
	SubscriptionTokens int64
	SubscriptionRuns   int64
}

// Used returns what a company, agent or project has used in the present window. It reads one row.
func Used(ctx context.Context, tx *store.Tx, scopeID string, window Window) (Usage, error) {
	row, err := store.Maybe(tx.GetUsage(ctx, db.GetUsageParams{ScopeID: scopeID, WindowKind: string(window), WindowStart: window.Start(tx.Now)}))
	return Usage(optional.Value(row)), err
}

// Payer names the scopes that a piece of work is charged to. ProjectID may be empty.
type Payer struct{ CompanyID, AgentID, ProjectID string }

// PayerOf returns who pays for an agent's work on a task, or on none.
func PayerOf(ctx context.Context, tx *store.Tx, companyID, agentID string, issueID *string) (Payer, error) {
	issue, err := store.Maybe(tx.GetIssue(ctx, optional.Value(issueID)))
	return Payer{CompanyID: companyID, AgentID: agentID, ProjectID: optional.Value(optional.Value(issue).ProjectID)}, err
}

// CountSubscriptionRun counts a run as it starts.
func (p Payer) CountSubscriptionRun(ctx context.Context, tx *store.Tx) error {
	return p.add(ctx, tx, tx.Now, Usage{SubscriptionRuns: 1})
}

func (p Payer) add(ctx context.Context, tx *store.Tx, moment column.Time, used Usage) error {
	scopes := []db.AddUsageParams{{ScopeID: p.CompanyID}, {ScopeID: p.AgentID, AgentID: &p.AgentID}}
	if p.ProjectID != "" {
		scopes = append(scopes, db.AddUsageParams{ScopeID: p.ProjectID, ProjectID: &p.ProjectID})
	}
	for _, row := range scopes {
		row.CompanyID, row.NanoDollars = p.CompanyID, used.NanoDollars
		row.SubscriptionTokens, row.SubscriptionRuns = used.SubscriptionTokens, used.SubscriptionRuns
		for _, window := range []Window{Day, Month, Lifetime} {
			row.WindowKind, row.WindowStart = string(window), window.Start(moment)
			if err := tx.AddUsage(ctx, row); err != nil {
				return err
			}
		}
	}
	return nil
}
