// Package company holds the rules of companies.
package company

import (
	"cmp"
	"context"
	"strings"
	"unicode"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/cost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/money"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/slug"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// Active is the status of a company whose agents may run.
const Active = "active"

const prefixLength = 3

// Company is a company as the API shows it.
type Company struct {
	db.Company
	SpentMonthlyCents int64   `json:"spentMonthlyCents"`
	LogoAssetID       *string `json:"logoAssetId"`
	LogoURL           *string `json:"logoUrl"`
}

// NewCompany describes a company to create.
type NewCompany struct {
	Name               string  `json:"name" minLength:"1" maxLength:"200"`
	Description        *string `json:"description,omitempty"`
	BudgetMonthlyCents int64   `json:"budgetMonthlyCents,omitempty" minimum:"0"`
	Simulated          bool    `json:"simulated,omitempty" doc:"Its agents talk to the app's scripted model, at no cost. This cannot be changed later."`
}

// Change lists what to alter in a company.
type Change struct {
	Name                             *string                `json:"name,omitempty" minLength:"1" maxLength:"200"`
	Description                      optional.Field[string] `json:"description,omitzero"`
	Status                           *string                `json:"status,omitempty" enum:"active,paused,archived"`
	BudgetMonthlyCents               *int64                 `json:"budgetMonthlyCents,omitempty" minimum:"0"`
	RequireBoardApprovalForNewAgents *bool                  `json:"requireBoardApprovalForNewAgents,omitempty"`
}

// Create is for the board.
func Create(ctx context.Context, tx *store.Tx, by actor.Actor, input NewCompany) (Company, error) {
	if err := by.RequireBoard(); err != nil {
		return Company{}, err
	}
	prefix, err := freePrefix(ctx, tx, input.Name)
	if err != nil {
		return Company{}, err
	}
	return save(ctx, tx, by, "company.created", db.Company{
		ID: store.NewID(), Name: input.Name, Description: input.Description, Status: Active, IssuePrefix: prefix,
		BudgetMonthlyCents: input.BudgetMonthlyCents, DefaultResponsibleUserID: by.UserID, Simulated: input.Simulated, CreatedAt: tx.Now,
	})
}

// freePrefix takes the name's first letters, and adds to them if other companies have them.
func freePrefix(ctx context.Context, tx *store.Tx, name string) (string, error) {
	letters := strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToUpper(r)
	}, slug.Of(name))
	for clashes := 0; ; clashes++ {
		prefix := cmp.Or(letters[:min(len(letters), prefixLength)], "CMP") + prefixEnding(clashes)
		if taken, err := tx.IssuePrefixTaken(ctx, prefix); err != nil || !taken {
			return prefix, err
		}
	}
}

// prefixEnding adds an A for each clash, as Paperclip does, but from AAA it counts on: AAB, AAC. A prefix is
// part of the names of branches and folders, so it must stay short.
func prefixEnding(clashes int) string {
	const width, alphabet = 3, 26
	var ending string
	for count := clashes - width; count > 0 || len(ending) < min(clashes, width); count /= alphabet {
		ending = string(rune('A'+max(count, 0)%alphabet)) + ending
	}
	return ending
}

// Update is for the board. Pausing or archiving a company stops its runs until it is active again.
func Update(ctx context.Context, tx *store.Tx, by actor.Actor, id string, change Change) (Company, error) {
	if err := by.RequireBoard(); err != nil {
		return Company{}, err
	}
	row, err := tx.RequireCompany(ctx, by, id)
	if err != nil {
		return Company{}, err
	}
	optional.Apply(&row.Name, change.Name)
	optional.Apply(&row.Status, change.Status)
	optional.Apply(&row.BudgetMonthlyCents, change.BudgetMonthlyCents)
	optional.Apply(&row.RequireBoardApprovalForNewAgents, change.RequireBoardApprovalForNewAgents)
	change.Description.Apply(&row.Description)
	if row.Status != Active {
		if err := wake.Stop(ctx, tx, wake.Scope{CompanyID: id}, wake.StopPaused); err != nil {
			return Company{}, err
		}
	}
	return save(ctx, tx, by, "company.updated", row)
}

// Archive is for the board.
func Archive(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (Company, error) {
	return Update(ctx, tx, by, id, Change{Status: new("archived")})
}

// Stats is for the board. It counts by company id.
func Stats(ctx context.Context, tx *store.Tx, by actor.Actor) (map[string]Counts, error) {
	if err := by.RequireBoard(); err != nil {
		return nil, err
	}
	rows, err := tx.CountCompanyRecords(ctx)
	counts := make(map[string]Counts, len(rows))
	for _, row := range rows {
		counts[row.ID] = Counts{AgentCount: row.AgentCount, IssueCount: row.IssueCount}
	}
	return counts, err
}

// Counts is a company's size.
type Counts struct {
	AgentCount int64 `json:"agentCount"`
	IssueCount int64 `json:"issueCount"`
}

func save(ctx context.Context, tx *store.Tx, by actor.Actor, action string, row db.Company) (_ Company, err error) {
	if row.Name, err = text.Required("name", row.Name); err != nil {
		return Company{}, err
	}
	row.UpdatedAt = tx.Now
	if err := tx.SaveCompany(ctx, db.SaveCompanyParams(row)); err != nil {
		return Company{}, err
	}
	entity := activity.Entity{CompanyID: row.ID, Type: "company", ID: row.ID}
	if err := activity.Log(ctx, tx, by, action, entity, column.Object{"name": row.Name, "status": row.Status}); err != nil {
		return Company{}, err
	}
	return show(ctx, tx, row)
}

// Get is for the board and the company's agents.
func Get(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (Company, error) {
	row, err := tx.RequireCompany(ctx, by, id)
	if err != nil {
		return Company{}, err
	}
	return show(ctx, tx, row)
}

// List is for the board.
func List(ctx context.Context, tx *store.Tx, by actor.Actor) ([]Company, error) {
	if err := by.RequireBoard(); err != nil {
		return nil, err
	}
	rows, err := tx.ListCompanies(ctx)
	if err != nil {
		return nil, err
	}
	return store.Each(rows, func(row db.Company) (Company, error) { return show(ctx, tx, row) })
}

func show(ctx context.Context, tx *store.Tx, row db.Company) (Company, error) {
	spent, err := cost.Used(ctx, tx, row.ID, cost.Month)
	return Company{Company: row, SpentMonthlyCents: money.Cents(spent.NanoDollars)}, err
}
