package api

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/budget"
	"github.com/paperclip-desktop/paperclip-desktop/internal/cost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

type costQuery struct {
	InCompany
	cost.Period
}

type costFileQuery struct {
	InCompany
	cost.Period
	By string `query:"by" enum:"day,agent,project,model,task" default:"day"`
}

type costFile struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func (s *Server) costRoutes() {
	inTx(s, on("POST /companies/{companyId}/cost-events", "addCostEvent", "Report spending that did not pass the gateway").creating(), forCompanyWith(work.ReportCost))
	inTx(s, on("GET /companies/{companyId}/costs/summary", "getCostSummary", "Add up a company's spend"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *costQuery) (cost.Summary, error) {
			return cost.Summarize(ctx, tx, by, in.CompanyID, in.Period)
		})
	inTx(s, on("GET /companies/{companyId}/costs/report", "getCostReport", "Add up spend by day, agent, project, model and task"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *costQuery) (cost.Report, error) {
			return cost.BuildReport(ctx, tx, by, in.CompanyID, in.Period)
		})
	lines := func(name, id, summary string, group cost.Grouping) {
		inTx(s, on("GET /companies/{companyId}/costs/"+name, id, summary),
			func(ctx context.Context, tx *store.Tx, by actor.Actor, in *costQuery) ([]cost.Line, error) {
				return cost.Lines(ctx, tx, by, in.CompanyID, in.Period, group)
			})
	}
	lines("by-agent", "listCostsByAgent", "Add up each agent's spend", cost.Grouping{Agent: true})
	lines("by-project", "listCostsByProject", "Add up each project's spend", cost.Grouping{Project: true})
	lines("by-biller", "listCostsByBiller", "Add up the spend with each provider", cost.Grouping{Provider: true})
	lines("by-provider", "listCostsByProvider", "Add up the spend on each provider's models", cost.Grouping{Provider: true, Model: true, Billing: true})
	lines("by-agent-model", "listCostsByAgentModel", "Add up each agent's spend on each model", cost.Grouping{Agent: true, Provider: true, Model: true, Billing: true})

	export := on("GET /companies/{companyId}/costs/export", "exportCosts", "Download spend as CSV")
	mount(s, export, func(ctx context.Context, in *costFileQuery) (*costFile, error) {
		content, err := store.Value(ctx, s.Store.Read, func(tx *store.Tx) ([]byte, error) {
			return cost.CSV(ctx, tx, callerOf(ctx), in.CompanyID, in.Period, in.By)
		})
		if err != nil {
			return nil, err
		}
		return &costFile{ContentType: "text/csv; charset=utf-8", Disposition: `attachment; filename="costs-by-` + in.By + `.csv"`, Body: content}, nil
	})
}

type incidentAnswer struct {
	InCompanyByID
	Body budget.Resolution
}

func (s *Server) budgetRoutes() {
	inTx(s, on("GET /companies/{companyId}/budgets/overview", "getBudgets", "List budgets, with what is used and what is stopped"), forCompany(work.Budgets))
	inTx(s, on("POST /companies/{companyId}/budgets/policies", "setBudget", "Set or remove a budget"), forCompanyWith(work.SetBudget))
	inTx(s, on("PATCH /companies/{companyId}/budgets", "setCompanyBudget", "Set a company's monthly budget"), forCompanyWith(work.SetCompanyBudget))
	inTx(s, on("PATCH /agents/{id}/budgets", "setAgentBudget", "Set an agent's monthly budget"), forAgentWith(work.SetAgentBudget))
	inTx(s, on("POST /companies/{companyId}/budget-incidents/{id}/resolve", "resolveBudgetIncident", "Raise a budget that was reached, or leave it"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *incidentAnswer) (budget.Incident, error) {
			return work.ResolveBudgetIncident(ctx, tx, by, in.CompanyID, in.ID, in.Body)
		})
}
