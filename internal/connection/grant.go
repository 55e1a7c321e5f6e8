package connection

import (
	"cmp"
	"context"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// Grant lets a company use a stored account. It becomes the default unless the company's
// default for that provider works.
func Grant(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, account db.Account, action string) (Granted, error) {
	granted, err := Find(ctx, tx, by, companyID, account.ID)
	if fault.KindOf(err) == fault.NotFound {
		granted.Grant = db.Grant{ID: store.NewID(), AccountID: account.ID, CompanyID: companyID, CreatedAt: tx.Now}
	} else if err != nil {
		return granted, err
	}
	granted.Account, granted.Grant.RevokedAt = account, nil
	if err := tx.SaveGrant(ctx, db.SaveGrantParams(granted.Grant)); err != nil {
		return granted, err
	}
	current, err := Choose(ctx, tx, companyID, provider.ID(account.Provider), "")
	if err != nil {
		return granted, err
	}
	if current.Trouble != "" {
		if err := makeDefault(ctx, tx, &granted); err != nil {
			return granted, err
		}
	}
	return granted, log(ctx, tx, by, action, granted)
}

// SetDefault is for the board.
func SetDefault(ctx context.Context, tx *store.Tx, by actor.Actor, companyID, grantID string) error {
	granted, err := Find(ctx, tx, by, companyID, grantID)
	if err != nil {
		return err
	}
	if Status(granted) == Revoked {
		return fault.New(fault.Conflict, "“%s” was removed, so it cannot be the default.", granted.Account.Name)
	}
	if err := makeDefault(ctx, tx, &granted); err != nil {
		return err
	}
	return log(ctx, tx, by, "ai_connection.default_changed", granted)
}

func makeDefault(ctx context.Context, tx *store.Tx, chosen *Granted) error {
	all, err := tx.ListGrantsOfCompany(ctx, chosen.Grant.CompanyID)
	if err != nil {
		return err
	}
	chosen.Grant.IsDefault = true
	for _, granted := range all {
		if granted.Account.Provider != chosen.Account.Provider {
			continue
		}
		granted.Grant.IsDefault = granted.Grant.ID == chosen.Grant.ID
		if err := tx.SaveGrant(ctx, db.SaveGrantParams(granted.Grant)); err != nil {
			return err
		}
	}
	return nil
}

// Change lists what to alter in an account, for every company that has it.
type Change struct {
	Name      *string `json:"name,omitempty" minLength:"1" maxLength:"200"`
	MaxLeases *int64  `json:"maxLeases,omitempty" minimum:"1" maximum:"50"`
}

// Update is for the board.
func Update(ctx context.Context, tx *store.Tx, by actor.Actor, companyID, accountID string, change Change) (Granted, error) {
	granted, err := Find(ctx, tx, by, companyID, accountID)
	if err != nil {
		return granted, err
	}
	account := &granted.Account
	if change.MaxLeases != nil && account.Method != Subscription {
		return granted, fault.New(fault.Refused, "Only a subscription has a number of leases.")
	}
	account.MaxLeases = cmp.Or(change.MaxLeases, account.MaxLeases)
	if account.Name, err = text.Required("name", *cmp.Or(change.Name, &account.Name)); err != nil {
		return granted, err
	}
	if err := tx.SaveAccount(ctx, db.SaveAccountParams(*account)); err != nil {
		return granted, err
	}
	return granted, log(ctx, tx, by, "ai_connection.updated", granted)
}

// Revoke is for the board. It takes an account from one company and cuts off the runs that use
// it there. When no company has it any more, its key is marked for deletion.
func Revoke(ctx context.Context, tx *store.Tx, by actor.Actor, accountID, grantID string) error {
	if err := by.RequireBoard(); err != nil {
		return err
	}
	grants, err := tx.ListGrantsOfAccount(ctx, accountID)
	index := slices.IndexFunc(grants, func(grant db.Grant) bool { return grant.ID == grantID })
	if err := store.NotFound(err, index >= 0, "Account"); err != nil || grants[index].RevokedAt != nil {
		return err
	}
	account, err := tx.GetAccount(ctx, accountID)
	if err != nil {
		return err
	}
	grants[index].RevokedAt = &tx.Now
	granted := Granted{Grant: grants[index], Account: account}
	if err := tx.SaveGrant(ctx, db.SaveGrantParams(granted.Grant)); err != nil {
		return err
	}
	if err := wake.Stop(ctx, tx, wake.Scope{CompanyID: granted.Grant.CompanyID, AccountID: accountID}, wake.StopAccountChanged); err != nil {
		return err
	}
	if !slices.ContainsFunc(grants, func(grant db.Grant) bool { return grant.RevokedAt == nil }) {
		if err := DiscardKey(ctx, tx, &account); err != nil {
			return err
		}
		if err := Save(ctx, tx, &account, Revoked, Problem{}); err != nil {
			return err
		}
	}
	return log(ctx, tx, by, "tool_connection.grant_revoked", granted)
}

// DiscardKey marks an account's keychain item for deletion. The caller saves the account.
func DiscardKey(ctx context.Context, tx *store.Tx, account *db.Account) error {
	if account.KeyID == nil {
		return nil
	}
	stray := db.InsertStrayKeyParams{KeyID: *account.KeyID, KeyStore: optional.Value(account.KeyStore)}
	account.KeyID, account.KeyStore = nil, nil
	return tx.InsertStrayKey(ctx, stray)
}

// ModelsUpdated is the event that tells every company of a change in which models can be used.
const ModelsUpdated = "models.updated"

// Save stores an account with a status, and its problem if it has one.
func Save(ctx context.Context, tx *store.Tx, account *db.Account, status string, problem Problem) error {
	tx.Publish("", ModelsUpdated, struct{}{})
	// It must differ even within a millisecond, since it tells a run's key from the present one.
	account.Status, account.UpdatedAt = status, max(tx.Now, account.UpdatedAt+1)
	account.Problem, account.StatusReason = optional.Of(problem.Code), optional.Of(problem.Message)
	return tx.SaveAccount(ctx, db.SaveAccountParams(*account))
}

// Flag marks an account as needing attention, unless it was reconnected since seen was read.
func Flag(ctx context.Context, tx *store.Tx, seen db.Account, problem Problem) error {
	account, err := tx.GetAccount(ctx, seen.ID)
	if store.Missing(err) {
		return nil
	}
	if err != nil || account.Status != Connected || account.UpdatedAt != seen.UpdatedAt {
		return err
	}
	if err := Save(ctx, tx, &account, NeedsAttention, problem); err != nil {
		return err
	}
	grants, err := tx.ListGrantsOfAccount(ctx, account.ID)
	if err != nil {
		return err
	}
	for _, grant := range grants {
		if err := log(ctx, tx, actor.System(), "ai_connection.needs_attention", Granted{Grant: grant, Account: account}); err != nil {
			return err
		}
	}
	return nil
}

func log(ctx context.Context, tx *store.Tx, by actor.Actor, action string, granted Granted) error {
	entity := activity.Entity{CompanyID: granted.Grant.CompanyID, Type: "ai_connection", ID: granted.Account.ID}
	return activity.Log(ctx, tx, by, action, entity, column.Object{"name": granted.Account.Name, "provider": granted.Account.Provider})
}

// Forget is for a company that is being deleted. It revokes the company's grants, deletes the
// accounts that no other company has ever had, and returns those that nobody uses any more.
func Forget(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) (unused []db.Account, err error) {
	all, err := tx.ListGrantsOfCompany(ctx, companyID)
	if err != nil {
		return nil, err
	}
	for _, granted := range all {
		if err := Revoke(ctx, tx, by, granted.Account.ID, granted.Grant.ID); err != nil {
			return nil, err
		}
		account, accountErr := tx.GetAccount(ctx, granted.Account.ID)
		grants, err := tx.ListGrantsOfAccount(ctx, granted.Account.ID)
		if err == nil && len(grants) == 1 {
			err = tx.DeleteAccount(ctx, account.ID)
		}
		if err := cmp.Or(accountErr, err); err != nil {
			return nil, err
		}
		if account.Status == Revoked {
			unused = append(unused, account)
		}
	}
	return unused, nil
}
