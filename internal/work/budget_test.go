package work_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/budget"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/cost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/money"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/project"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

var board = actor.Board()

// books is a company with one agent, in a transaction whose clock the test sets.
type books struct {
	*store.Tx
	t     testing.TB
	payer cost.Payer
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func withBooks(t testing.TB, test func(books)) {
	t.Helper()
	ctx := t.Context()
	opened := must(store.Open(ctx, filepath.Join(t.TempDir(), "test.db")))
	err := opened.Write(ctx, func(tx *store.Tx) error {
		tx.Now = column.At(time.Date(2026, time.December, 31, 23, 0, 0, 0, time.UTC))
		companyID := must(company.Create(ctx, tx, board, company.NewCompany{Name: "Lantern Maps"})).ID
		row := must(agent.Draft(ctx, tx, companyID, agent.NewAgent{Name: "Mara"}, agent.Usual))
		if err := agent.Save(ctx, tx, board, &row, "agent.created", nil); err != nil {
			return err
		}
		projectID := must(project.Create(ctx, tx, board, companyID, project.NewProject{Name: "Atlas"})).ID
		test(books{tx, t, cost.Payer{CompanyID: companyID, AgentID: row.ID, ProjectID: projectID}})
		return nil
	})
	if err := errors.Join(err, opened.Close()); err != nil {
		t.Fatal(err)
	}
}

func (b books) limit(scopeType, scopeID string, window cost.Window, cents int64) {
	must(work.SetBudget(b.t.Context(), b.Tx, board, b.payer.CompanyID, budget.PolicyChange{ScopeType: scopeType, ScopeID: scopeID, WindowKind: string(window), Amount: cents}))
}

func (b books) spend(nanos int64, at column.Time) {
	must(work.ReportCost(b.t.Context(), b.Tx, board, b.payer.CompanyID, cost.NewEvent{
		AgentID: b.payer.AgentID, ProjectID: &b.payer.ProjectID, Provider: "acme", Model: "m", CostCents: float64(nanos) / money.NanosPerCent, OccurredAt: at,
	}))
}

func (b books) allowed() budget.Allowance {
	return must(budget.Allowed(b.t.Context(), b.Tx, b.payer, false))
}

func (b books) approvals() (statuses []string) {
	for _, row := range must(b.ListApprovals(b.t.Context(), db.ListApprovalsParams{CompanyID: b.payer.CompanyID, Limit: -1})) {
		statuses = append(statuses, row.Status)
	}
	return statuses
}

func TestFractionsOfACentAddUpExactly(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		withBooks(t, func(b books) {
			ctx, random := t.Context(), rand.New(rand.NewPCG(seed, 1))
			cents := 1 + random.Int64N(30)
			b.limit(budget.ScopeProject, b.payer.ProjectID, cost.Month, cents)
			// Pieces of under a cent, on any day of the month, that leave one nano-dollar of the budget.
			for left := cents * money.NanosPerCent; left > 1; {
				piece := min(random.Int64N(money.NanosPerCent), left-1)
				b.spend(piece, b.Now.Add(-time.Duration(random.Int64N(30*24))*time.Hour))
				if left -= piece; b.allowed() != (budget.Allowance{Start: true, Call: true, Limited: true, Nanos: left}) {
					t.Fatalf("seed %d: got %+v with %d nano-dollars left", seed, b.allowed(), left)
				}
			}
			if b.spend(1, b.Now); b.allowed().Call {
				t.Fatalf("seed %d: the last nano-dollar did not reach the budget", seed)
			}
			file := must(cost.CSV(ctx, b.Tx, board, b.payer.CompanyID, cost.Period{}, "day"))
			sum := new(big.Rat)
			for _, record := range must(csv.NewReader(bytes.NewReader(file)).ReadAll())[1:] {
				day, _ := new(big.Rat).SetString(record[1])
				sum.Add(sum, day)
			}
			shown := must(company.Get(ctx, b.Tx, board, b.payer.CompanyID)).SpentMonthlyCents
			if sum.Cmp(big.NewRat(cents, 100)) != 0 || shown != cents {
				t.Errorf("seed %d: the days add up to $%s and the company shows %d cents, want %d", seed, sum.FloatString(9), shown, cents)
			}
		})
	}
}

func TestANewWindowEndsAStopButNotTheBoardsPause(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		window          cost.Window
		pausedByBoard   bool
		reason, request string
	}{
		"Day":           {window: cost.Day, request: approval.Cancelled},
		"Month":         {window: cost.Month, request: approval.Cancelled},
		"Lifetime":      {window: cost.Lifetime, reason: "budget", request: approval.Pending},
		"PausedByBoard": {window: cost.Month, pausedByBoard: true, reason: "manual", request: approval.Cancelled},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			withBooks(t, func(b books) {
				ctx, newYear := t.Context(), b.Now.Add(time.Hour)
				b.limit(budget.ScopeAgent, b.payer.AgentID, c.window, 50)
				b.spend(60*money.NanosPerCent, b.Now)
				if c.pausedByBoard {
					must(agent.Pause(ctx, b.Tx, board, agent.Ref{ID: b.payer.AgentID}))
				}
				b.Now = newYear - 1
				if due := must(work.EnforceBudgets(ctx, b.Tx, actor.System())).Due; b.allowed().Start || (due == newYear) == (c.window == cost.Lifetime) {
					t.Fatalf("just before the new year: %+v, due at %d", b.allowed(), due)
				}
				b.Now = newYear
				must(work.EnforceBudgets(ctx, b.Tx, actor.System()))
				row := must(b.GetAgent(ctx, b.payer.AgentID))
				if optional.Value(row.PauseReason) != c.reason || (row.Status == agent.Paused) != (c.reason != "") || !slices.Equal(b.approvals(), []string{c.request}) {
					t.Errorf("the agent is %s (%s), and the approvals are %v", row.Status, optional.Value(row.PauseReason), b.approvals())
				}
			})
		})
	}
}

func TestAStopGoesWithItsScopeAndTheSpendStays(t *testing.T) {
	t.Parallel()
	withBooks(t, func(b books) {
		ctx := t.Context()
		b.limit(budget.ScopeAgent, b.payer.AgentID, cost.Month, 50)
		b.limit(budget.ScopeProject, b.payer.ProjectID, cost.Month, 50)
		b.spend(60*money.NanosPerCent, b.Now)
		must(work.Terminate(ctx, b.Tx, board, agent.Ref{ID: b.payer.AgentID}))
		must(b.SQL.ExecContext(ctx, "DELETE FROM projects"))
		must(work.EnforceBudgets(ctx, b.Tx, actor.System()))
		if got := b.approvals(); !slices.Equal(got, []string{approval.Cancelled}) {
			t.Errorf("the approvals are %v", got)
		}
		must(b.SQL.ExecContext(ctx, "DELETE FROM agents"))
		if file := must(cost.CSV(ctx, b.Tx, board, b.payer.CompanyID, cost.Period{}, "agent")); !bytes.Contains(file, []byte("Deleted agent,0.600000000")) {
			t.Errorf("got %s", file)
		}
	})
}

func BenchmarkBudgetCheck(b *testing.B) {
	for _, events := range []int{10, 100_000} {
		withBooks(b, func(history books) {
			history.spend(1, history.Now)
			// One call a minute, 20 to a run, and five runs to a task.
			for i := range events - 1 {
				err := history.InsertCostEvent(b.Context(), db.InsertCostEventParams{
					ID: store.NewID(), CompanyID: history.payer.CompanyID, AgentID: history.payer.AgentID, ProjectID: &history.payer.ProjectID,
					HeartbeatRunID: new(fmt.Sprintf("%036d", i/20)), IssueID: new(fmt.Sprintf("%036d", i/100)), Provider: "acme", Model: "m",
					BillingType: cost.MeteredAPI, NanoDollars: 1, OccurredAt: history.Now.Add(-time.Duration(i) * time.Minute),
				})
				if err != nil {
					b.Fatal(err)
				}
			}
			history.limit(budget.ScopeCompany, history.payer.CompanyID, cost.Month, 5000)
			history.limit(budget.ScopeAgent, history.payer.AgentID, cost.Day, 5000)
			history.limit(budget.ScopeProject, history.payer.ProjectID, cost.Lifetime, 5000)
			b.Run(fmt.Sprintf("check/events=%d", events), func(b *testing.B) {
				for b.Loop() {
					history.allowed()
				}
			})
			b.Run(fmt.Sprintf("report/events=%d", events), func(b *testing.B) {
				for b.Loop() {
					must(cost.BuildReport(b.Context(), history.Tx, board, history.payer.CompanyID, cost.Period{}))
				}
			})
		})
	}
}
