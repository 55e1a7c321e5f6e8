package budget

import (
	"context"
	"fmt"
	"strconv"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/money"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// A soft incident is the warning, and a hard one the stop.
const (
	soft = "soft"
	hard = "hard"
)

// A dismissed incident is one that the board chose to leave as it is. Its stop still holds.
const (
	open      = "open"
	dismissed = "dismissed"
	resolved  = "resolved"
)

// Incident is a threshold that was crossed, as the API shows it.
type Incident struct {
	db.BudgetIncident
	CompanyID  string       `json:"companyId"`
	ScopeType  string       `json:"scopeType" enum:"company,agent,project"`
	ScopeID    string       `json:"scopeId"`
	ScopeName  string       `json:"scopeName"`
	Metric     string       `json:"metric" enum:"billed_cents,subscription_tokens,subscription_runs"`
	WindowKind string       `json:"windowKind" enum:"calendar_day_utc,calendar_month_utc,lifetime"`
	WindowEnd  *column.Time `json:"windowEnd"`
}

func (s Standing) showIncident() Incident {
	return Incident{
		BudgetIncident: *s.incident, CompanyID: s.CompanyID, ScopeType: s.ScopeType, ScopeID: s.ScopeID, ScopeName: s.ScopeName,
		Metric: s.Metric, WindowKind: s.WindowKind, WindowEnd: optional.Of(s.ResetsAt(s.incident.WindowStart)),
	}
}

// threshold returns the kind of incident that the usage calls for, or nothing.
func (s Standing) threshold() string {
	switch {
	case s.Stopped():
		return hard
	case s.Amount > 0 && s.percent() >= float64(s.WarnPercent):
		return soft
	default:
		return ""
	}
}

// Review opens and resolves incidents to match what every policy's scope has used. It returns the
// policies that hold work up, and when an incident next runs out, or zero. The actor is whoever
// made the change that calls for a review.
func Review(ctx context.Context, tx *store.Tx, by actor.Actor) (stopped []Standing, due column.Time, err error) {
	all, err := standings(ctx, tx)
	if err != nil {
		return nil, 0, err
	}
	for _, s := range all {
		if err := s.review(ctx, tx, by); err != nil {
			return nil, 0, err
		}
		if s.Stopped() {
			stopped = append(stopped, s)
		}
		if reset := s.ResetsAt(tx.Now); s.threshold() != "" && reset != 0 && (due == 0 || reset < due) {
			due = reset
		}
	}
	return stopped, due, nil
}

func (s Standing) review(ctx context.Context, tx *store.Tx, by actor.Actor) error {
	if s.incident != nil {
		if s.incident.ThresholdType == s.threshold() && s.incident.WindowStart == s.window().Start(tx.Now) {
			return nil
		}
		if err := s.close(ctx, tx, by, resolved, nil); err != nil {
			return err
		}
	}
	if s.threshold() == "" {
		return nil
	}
	row := db.BudgetIncident{
		ID: store.NewID(), PolicyID: s.ID, ThresholdType: s.threshold(), Status: open, WindowStart: s.window().Start(tx.Now),
		AmountLimit: s.Amount, AmountObserved: s.observed(), CreatedAt: tx.Now, UpdatedAt: tx.Now,
	}
	details := s.details()
	details["incidentId"] = row.ID
	if err := s.log(ctx, tx, actor.System(), "budget."+row.ThresholdType+"_threshold_crossed", details); err != nil {
		return err
	}
	if row.ThresholdType == hard {
		asked, err := approval.Open(ctx, tx, actor.System(), approval.Draft{CompanyID: s.CompanyID, Type: approval.BudgetOverride, Payload: details})
		if err != nil {
			return err
		}
		row.ApprovalID = &asked.ID
	}
	return tx.SaveBudgetIncident(ctx, db.SaveBudgetIncidentParams(row))
}

// close ends the incident, and its approval if that is still waiting.
func (s Standing) close(ctx context.Context, tx *store.Tx, by actor.Actor, status string, note *string) error {
	row := s.incident
	row.Status, row.ResolvedAt, row.UpdatedAt = status, &tx.Now, tx.Now
	if err := tx.SaveBudgetIncident(ctx, db.SaveBudgetIncidentParams(*row)); err != nil {
		return err
	}
	// A warning that goes as a side effect is not news.
	if row.ThresholdType == soft && status == resolved {
		return nil
	}
	details := s.details()
	details["incidentId"], details["status"], details["thresholdType"] = row.ID, status, row.ThresholdType
	if err := s.log(ctx, tx, by, "budget.incident_resolved", details); err != nil {
		return err
	}
	asked, err := store.Maybe(tx.GetApproval(ctx, optional.Value(row.ApprovalID)))
	switch {
	case err != nil || asked == nil || asked.DecidedAt != nil:
		return err
	case status == dismissed:
		return approval.Close(ctx, tx, by, asked, approval.Rejected, note)
	case by.IsUser():
		return approval.Close(ctx, tx, by, asked, approval.Approved, note)
	default:
		return approval.Close(ctx, tx, by, asked, approval.Cancelled, note)
	}
}

// Resolution is the board's answer to an incident.
type Resolution struct {
	Action       string  `json:"action" enum:"keep_paused,raise_budget_and_resume"`
	Amount       int64   `json:"amount,omitempty" minimum:"0" maximum:"1000000000000000" doc:"The new limit, which must be above what has been used."`
	DecisionNote *string `json:"decisionNote,omitempty" nullable:"true" maxLength:"10000"`
}

// Resolve is for the board. The caller follows it with Review.
func Resolve(ctx context.Context, tx *store.Tx, by actor.Actor, companyID, incidentID string, answer Resolution) (Incident, error) {
	if err := requireBoard(ctx, tx, by, companyID); err != nil {
		return Incident{}, err
	}
	row, err := tx.GetBudgetIncident(ctx, incidentID)
	if err != nil {
		return Incident{}, store.NotFound(err, true, "Budget incident")
	}
	s, err := standingBehind(ctx, tx, row)
	if err := store.NotFound(err, s.CompanyID == companyID, "Budget incident"); err != nil {
		return Incident{}, err
	}
	switch {
	case row.Status == resolved:
		return Incident{}, fault.New(fault.Conflict, "This incident is already resolved.")
	case answer.Action == "raise_budget_and_resume":
		err = s.raise(ctx, tx, by, answer)
	case row.Status == open:
		err = s.close(ctx, tx, by, dismissed, answer.DecisionNote)
	}
	return s.showIncident(), err
}

func (s Standing) raise(ctx context.Context, tx *store.Tx, by actor.Actor, answer Resolution) error {
	if s.Amount = answer.Amount; s.Amount == 0 || s.reached() {
		used := strconv.FormatInt(s.observed(), 10)
		if s.Metric == Money {
			used = fmt.Sprintf("$%.2f", money.Dollars(s.used.NanoDollars))
		}
		return fault.New(fault.Refused, "The new limit must be above the %s already used.", used)
	}
	if err := s.save(ctx, tx, by); err != nil {
		return err
	}
	return s.close(ctx, tx, by, resolved, answer.DecisionNote)
}

// Decided carries out a decision that was made on a stop's approval itself. Rejecting leaves the
// work stopped. Approving is refused, because it names no new limit.
func Decided(ctx context.Context, tx *store.Tx, by actor.Actor, asked db.Approval) error {
	row, err := tx.GetBudgetIncidentOfApproval(ctx, &asked.ID)
	if err != nil {
		return err
	}
	if asked.Status == approval.Approved {
		return fault.New(fault.Refused, "Give a new limit to resume the work: raise the budget, or resolve budget incident %s with an amount.", row.ID)
	}
	s, err := standingBehind(ctx, tx, row)
	if err != nil {
		return err
	}
	return s.close(ctx, tx, by, dismissed, nil)
}

func standingBehind(ctx context.Context, tx *store.Tx, row db.BudgetIncident) (Standing, error) {
	policy, err := tx.GetBudgetPolicy(ctx, row.PolicyID)
	if err != nil {
		return Standing{}, err
	}
	s, err := standingOf(ctx, tx, policy)
	s.incident = &row
	return s, err
}
