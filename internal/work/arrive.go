package work

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/settings"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Arrive notices that the data was moved or copied since it was last opened, and asks no keychain.
// Call it at start, before anything is swept.
func Arrive(ctx context.Context, data *store.Store, dir datadir.Dir) error {
	return data.Write(ctx, func(tx *store.Tx) error {
		home, err := tx.GetHome(ctx)
		here := db.SetHomeParams{Path: string(dir), Identity: dir.Identity()}
		if err != nil || (home.Path == here.Path && home.Identity == here.Identity) {
			return err
		}
		if err := tx.SetHome(ctx, here); err != nil || home.Path == "" {
			return err
		}
		if dir.IsCopyOf(datadir.Dir(home.Path)) {
			err = borrowKeys(ctx, tx)
		}
		return errors.Join(err, tx.SetAccountsUnchecked(ctx, true),
			tx.MoveRunFolders(ctx, db.MoveRunFoldersParams{OldPath: home.Path + "/", NewPath: here.Path + "/"}))
	})
}

// borrowKeys leaves to the original folder whatever it alone may delete.
func borrowKeys(ctx context.Context, tx *store.Tx) error {
	used, err := tx.ListUsedKeys(ctx)
	for _, id := range used {
		err = errors.Join(err, tx.BorrowKey(ctx, id))
	}
	return errors.Join(err, tx.ForgetStrayKeys(ctx), tx.ForgetStrayWorktrees(ctx))
}

// checkArrival looks, once after a move or a restore, for every key and sign-in. What is gone asks
// to be reconnected, and a copied folder gets items of its own. It waits for a usable keychain.
func (a *Accounts) checkArrival(ctx context.Context) {
	home, err := store.Value(ctx, a.Store.Read, func(tx *store.Tx) (db.Home, error) { return tx.GetHome(ctx) })
	if err == nil && home.AccountsUnchecked {
		if err = errors.Join(a.checkKeys(ctx), a.checkSignIns(ctx)); err == nil {
			err = a.Store.Write(ctx, func(tx *store.Tx) error { return tx.SetAccountsUnchecked(ctx, false) })
		}
	}
	if err != nil && ctx.Err() == nil && fault.KindOf(err) != fault.Unavailable {
		slog.Warn("the accounts of moved or restored data are not checked yet", "error", err)
	}
}

func (a *Accounts) checkKeys(ctx context.Context) error {
	var used, borrowed []string
	err := a.Store.Read(ctx, func(tx *store.Tx) (err error) {
		if used, err = tx.ListUsedKeys(ctx); err == nil {
			borrowed, err = tx.ListBorrowedKeys(ctx)
		}
		return err
	})
	for _, id := range used {
		if err == nil {
			err = a.checkItem(ctx, id, slices.Contains(borrowed, id))
		}
	}
	return err
}

func (a *Accounts) checkItem(ctx context.Context, id string, borrowed bool) error {
	value, err := a.Item(ctx, "A key", &id, new(string(keychain.ModeOS)))
	switch {
	case errors.Is(err, keychain.ErrNotFound):
		return a.Store.Write(ctx, func(tx *store.Tx) error { return loseKey(ctx, tx, id) })
	case err != nil || !borrowed:
		return err
	case a.Keychain.Status(ctx).Mode != keychain.ModeOS:
		return fault.New(fault.Unavailable, "A copy of the key would last only until the app quits.")
	}
	_, err = Keep(ctx, a, value, func(ctx context.Context, tx *store.Tx, own db.StrayKey) (struct{}, error) {
		replaced, err := replaceKey(ctx, tx, id, &own.KeyID, &own.KeyStore)
		if err == nil && !replaced {
			err = tx.InsertStrayKey(ctx, db.InsertStrayKeyParams(own))
		}
		return struct{}{}, errors.Join(err, tx.ReturnBorrowedKey(ctx, id))
	})
	return err
}

func replaceKey(ctx context.Context, tx *store.Tx, id string, newID, newStore *string) (replaced bool, err error) {
	change := db.ReplaceAccountKeyParams{OldID: &id, NewID: newID, NewStore: newStore}
	accounts, accountErr := tx.ReplaceAccountKey(ctx, change)
	secrets, secretErr := tx.ReplaceSecretKey(ctx, db.ReplaceSecretKeyParams(change))
	webhooks, webhookErr := tx.ReplaceWebhookKey(ctx, db.ReplaceWebhookKeyParams(change))
	members, memberErr := tx.ReplaceMembershipKey(ctx, db.ReplaceMembershipKeyParams(change))
	places, placeErr := tx.ReplaceEnvironmentKey(ctx, db.ReplaceEnvironmentKeyParams(change))
	return accounts+secrets+webhooks+members+places > 0, errors.Join(accountErr, secretErr, webhookErr, memberErr, placeErr)
}

func loseKey(ctx context.Context, tx *store.Tx, id string) error {
	accounts, err := tx.ListAccounts(ctx)
	for _, account := range accounts {
		if optional.Is(account.KeyID, id) {
			err = connection.Save(ctx, tx, &account, connection.NeedsAttention, LostKey(account, "is not in this computer's keychain"))
		}
	}
	_, replaceErr := replaceKey(ctx, tx, id, nil, nil)
	tx.Publish("", settings.Updated, struct{}{})
	return errors.Join(err, replaceErr, tx.ReturnBorrowedKey(ctx, id))
}

func (a *Accounts) checkSignIns(ctx context.Context) error {
	accounts, err := store.Value(ctx, a.Store.Read, func(tx *store.Tx) ([]db.Account, error) { return tx.ListAccounts(ctx) })
	for _, account := range accounts {
		if account.Method != connection.Subscription || account.Status != connection.Connected || !a.signedOut(ctx, account) {
			continue
		}
		err = errors.Join(err, a.Store.Write(ctx, func(tx *store.Tx) error {
			tx.Publish("", settings.Updated, struct{}{})
			return connection.Flag(ctx, tx, account, connection.Problem{
				Code: connection.SignedOut, Message: fmt.Sprintf("“%s” is not signed in here. Sign in again.", account.Name),
			})
		}))
	}
	return err
}

// signedOut also holds where the vendor's program is missing, as on a new computer.
func (a *Accounts) signedOut(ctx context.Context, account db.Account) bool {
	if optional.Is(account.SignIn, connection.SignedInApp) {
		if _, err := os.Stat(a.LoginDir(account)); err != nil {
			return true
		}
	}
	program, err := a.vendorProgram(ctx, account)
	if err != nil {
		return ctx.Err() == nil
	}
	signedIn, err := program.SignedIn(ctx)
	return err == nil && !signedIn
}

// DiscardKeys deletes those of an instance's keychain items that the database does not name.
// After a restore, that instance can be another than this one.
func (a *Accounts) DiscardKeys(ctx context.Context, instanceID string, keyIDs []string) error {
	if a.MemoryOnly && len(keyIDs) > 0 {
		return fault.New(fault.Unavailable, "The app was started without the keychain.")
	}
	a.changing.Lock()
	defer a.changing.Unlock()
	used, err := store.Value(ctx, a.Store.Read, func(tx *store.Tx) ([]string, error) { return tx.ListUsedKeys(ctx) })
	items := keychain.OS(instanceID)
	defer items.Close()
	for _, id := range keyIDs {
		if err == nil && !slices.Contains(used, id) {
			err = items.Delete(ctx, id)
		}
	}
	return err
}
