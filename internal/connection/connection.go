// Package connection holds the rules of provider accounts. An account belongs to the instance
// and is granted to companies. Its key is never here: only the id of a keychain item is.
package connection

import (
	"context"
	"fmt"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// The statuses of an account.
const (
	Connected      = "connected"
	NeedsAttention = "needs_attention"
	Revoked        = "revoked"
)

// APIKey is the method of an account whose key the gateway uses.
const APIKey = "api_key"

// Granted is an account as one company has it.
type Granted = db.ListGrantsOfCompanyRow

// Connection is a granted account as the API shows it.
type Connection struct {
	ID          string `json:"id"`
	GrantID     string `json:"grantId"`
	CompanyID   string `json:"companyId"`
	Provider    string `json:"provider" enum:"anthropic,openai"`
	Method      string `json:"method" enum:"api_key"`
	Name        string `json:"name"`
	Ownership   string `json:"ownership" enum:"personal,shared"`
	OwnerUserID string `json:"ownerUserId"`
	OwnerName   string `json:"ownerName"`
	IsDefault   bool   `json:"isDefault"`
	Status      string `json:"status" enum:"connected,needs_attention,revoked"`
	// StatusReason says what needs attention.
	StatusReason *string     `json:"statusReason"`
	KeyHint      *string     `json:"keyHint" doc:"The key's last four characters."`
	KeyStore     *string     `json:"keyStore" enum:"os,memory"`
	CreatedAt    column.Time `json:"createdAt"`
}

// Status returns the account's status as the company sees it.
func Status(granted Granted) string {
	if granted.Grant.RevokedAt != nil {
		return Revoked
	}
	return granted.Account.Status
}

// Show returns the record for a granted account.
func Show(granted Granted) Connection {
	account, grant := granted.Account, granted.Grant
	return Connection{
		ID: account.ID, GrantID: grant.ID, CompanyID: grant.CompanyID, Provider: account.Provider, Method: account.Method,
		Name: account.Name, Ownership: account.Ownership, OwnerUserID: account.OwnerUserID, OwnerName: "Board",
		IsDefault: grant.IsDefault, Status: Status(granted), StatusReason: account.StatusReason,
		KeyHint: account.KeyHint, KeyStore: account.KeyStore, CreatedAt: account.CreatedAt,
	}
}

// List is for the board.
func List(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) ([]Granted, error) {
	if err := by.RequireBoard(); err != nil {
		return nil, err
	}
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return nil, err
	}
	return tx.ListGrantsOfCompany(ctx, companyID)
}

// Find is for the board. id is an account's or a grant's.
func Find(ctx context.Context, tx *store.Tx, by actor.Actor, companyID, id string) (Granted, error) {
	all, err := List(ctx, tx, by, companyID)
	for _, granted := range all {
		if granted.Account.ID == id || granted.Grant.ID == id {
			return granted, nil
		}
	}
	return Granted{}, store.NotFound(err, false, "Account")
}

// Choice is the account that a run would use.
type Choice struct {
	Granted
	Provider provider.ID
	// Trouble says why there is no usable account, and is empty if there is one.
	Trouble string
}

// Choose returns the given grant, or the provider's default if grantID is empty. It never
// falls back to another account, which would spend money that the user did not mean to.
func Choose(ctx context.Context, tx *store.Tx, companyID string, id provider.ID, grantID string) (Choice, error) {
	all, err := tx.ListGrantsOfCompany(ctx, companyID)
	choice := Choice{Provider: id, Trouble: fmt.Sprintf("Waiting for an %s account.", id.Name())}
	for _, granted := range all {
		isDefault := grantID == "" && granted.Grant.IsDefault && granted.Account.Provider == string(id)
		if !isDefault && granted.Grant.ID != grantID {
			continue
		}
		choice.Granted = granted
		switch Status(granted) {
		case Connected:
			choice.Trouble = ""
		case NeedsAttention:
			choice.Trouble = optional.Value(granted.Account.StatusReason)
		case Revoked:
			choice.Trouble += fmt.Sprintf(" “%s” was removed.", granted.Account.Name)
		}
	}
	return choice, err
}
