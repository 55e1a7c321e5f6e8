// Package connection holds the rules of provider accounts. An account belongs to the instance
// and is granted to companies. Its key is never here: only the id of a keychain item is.
package connection

import (
	"context"
	"errors"
	"fmt"
	"slices"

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

// How an account pays.
const (
	APIKey       = "api_key"
	Subscription = "subscription"
	// Keyless is for an endpoint that asks for nothing.
	Keyless = "keyless"
)

// Where a subscription's login is kept, always by the vendor's program.
const (
	// SignedInApp is a folder of the account's own.
	SignedInApp = "app"
	// SignedInComputer is the user's own folder for that program.
	SignedInComputer = "computer"
)

// What can be wrong with an account.
const (
	KeyRefused = "key_refused"
	NoCredit   = "no_credit"
	KeyMissing = "key_missing"
	SignedOut  = "signed_out"
	// Unusable is for a managed provider that the organisation has set up wrongly.
	Unusable = "unusable"
)

// Problem is why an account needs attention. The zero Problem is none.
type Problem struct{ Code, Message string }

// ProblemOf returns what is stored against an account.
func ProblemOf(account db.Account) Problem {
	return Problem{Code: optional.Value(account.Problem), Message: optional.Value(account.StatusReason)}
}

// Granted is an account as one company has it.
type Granted = db.ListGrantsOfCompanyRow

// Connection is a granted account as the API shows it.
type Connection struct {
	ID          string  `json:"id"`
	GrantID     string  `json:"grantId"`
	CompanyID   string  `json:"companyId"`
	Provider    string  `json:"provider" enum:"anthropic,openai,openrouter"`
	Method      string  `json:"method" enum:"api_key,subscription"`
	Name        string  `json:"name"`
	Ownership   string  `json:"ownership" enum:"personal,shared"`
	OwnerUserID string  `json:"ownerUserId"`
	OwnerName   string  `json:"ownerName"`
	IsDefault   bool    `json:"isDefault"`
	Status      string  `json:"status" enum:"connected,needs_attention,revoked"`
	Problem     *string `json:"problem" enum:"key_refused,no_credit,key_missing,signed_out"`
	// StatusReason words the problem.
	StatusReason *string     `json:"statusReason"`
	KeyHint      *string     `json:"keyHint" doc:"The key's last four characters."`
	KeyStore     *string     `json:"keyStore" enum:"os,memory"`
	SignIn       *string     `json:"signIn" enum:"app,computer" doc:"Where a subscription was signed in."`
	MaxLeases    *int64      `json:"maxLeases" doc:"How many runs can use a subscription at once."`
	LeasesInUse  int64       `json:"leasesInUse"`
	CreatedAt    column.Time `json:"createdAt"`
}

// Status returns the account's status as the company sees it.
func Status(granted Granted) string {
	if granted.Grant.RevokedAt != nil {
		return Revoked
	}
	return granted.Account.Status
}

// Show returns the records for accounts. One that the company does not have yet has no grant.
func Show(ctx context.Context, tx *store.Tx, all []Granted) ([]Connection, error) {
	return store.Each(all, func(granted Granted) (Connection, error) {
		account, grant := granted.Account, granted.Grant
		inUse, err := tx.CountRunsOnAccount(ctx, &account.ID)
		return Connection{
			ID: account.ID, GrantID: grant.ID, CompanyID: grant.CompanyID, Provider: account.Provider, Method: account.Method,
			Name: account.Name, Ownership: account.Ownership, OwnerUserID: account.OwnerUserID, OwnerName: "Board",
			IsDefault: grant.IsDefault, Status: Status(granted), Problem: account.Problem, StatusReason: account.StatusReason,
			KeyHint: account.KeyHint, KeyStore: account.KeyStore, SignIn: account.SignIn,
			MaxLeases: account.MaxLeases, LeasesInUse: inUse, CreatedAt: account.CreatedAt,
		}, err
	})
}

// Available is for the board. It returns other companies' accounts that this one could use too.
// Nothing passes between a simulated company and any other.
func Available(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) ([]Granted, error) {
	own, err := List(ctx, tx, by, companyID)
	if err != nil {
		return nil, err
	}
	company, companyErr := tx.GetCompany(ctx, companyID)
	accounts, err := tx.ListAccounts(ctx)
	var available []Granted
	for _, account := range accounts {
		has := slices.ContainsFunc(own, func(granted Granted) bool { return granted.Account.ID == account.ID && granted.Grant.RevokedAt == nil })
		if !has && provider.ID(account.Provider).BuiltIn() && account.Status != Revoked && !account.Simulated && !company.Simulated {
			available = append(available, Granted{Account: account})
		}
	}
	return available, errors.Join(companyErr, err)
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
	// Name is the provider's.
	Name string
	// Trouble says why there is no usable account, and is empty if there is one.
	Trouble string
}

// Choose returns the given grant, or the provider's default if grantID is empty. It never
// falls back to another account, which would spend money that the user did not mean to.
func Choose(ctx context.Context, tx *store.Tx, companyID string, id provider.ID, grantID string) (Choice, error) {
	all, err := tx.ListGrantsOfCompany(ctx, companyID)
	choice := Choice{Provider: id, Name: id.Name(), Trouble: fmt.Sprintf("Waiting for an %s account.", id.Name())}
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
