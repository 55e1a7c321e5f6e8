package backup

import (
	"context"
	"log/slog"
	"path/filepath"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// ledgerName lists the keys and sign-ins of data that a restore replaced. They stay for as long
// as that data is kept, so that a restore can be undone, and are deleted afterwards. The list is
// outside the database because that is what a restore swaps.
const ledgerName = "retained.json"

type retention struct {
	// Kept names the replaced data within the backups' folder.
	Kept string `json:"kept"`
	// Home is the data folder that wrote this. A copy of that folder must not act on it.
	Home     datadir.Dir `json:"home"`
	Instance string      `json:"instance"`
	Keys     []string    `json:"keys"`
	Logins   []string    `json:"logins"`
}

func (s Shelf) ledger() []retention {
	var all []retention
	if err := unlessGone(loadJSON(s.within(ledgerName), &all)); err != nil {
		slog.Warn("keys of replaced data may stay in the keychain", "error", err)
	}
	return all
}

// retain notes what the present database uses, as far as that can still be read.
func (s Shelf) retain(ctx context.Context, keptAt string) error {
	if !exists(s.Dir.Database()) {
		return nil
	}
	present, err := store.Look(s.Dir.Database())
	if err != nil {
		return err
	}
	defer present.Close()
	instance, _ := present.Column(ctx, "SELECT id FROM instance")
	logins, _ := present.Column(ctx, "SELECT id FROM accounts WHERE sign_in = 'app' AND status != 'revoked'")
	keys, _ := present.Column(ctx, `SELECT key_id FROM used_keys UNION SELECT key_id FROM stray_keys WHERE key_store = 'os'
		EXCEPT SELECT key_id FROM borrowed_keys`)
	if home, _ := present.Column(ctx, "SELECT path FROM home"); len(home) == 1 && s.Dir.IsCopyOf(datadir.Dir(home[0])) {
		keys = nil // It was never opened here, so they are all the original's.
	}
	if len(instance) != 1 || len(keys)+len(logins) == 0 {
		return ctx.Err()
	}
	noted := retention{Kept: filepath.Base(keptAt), Home: s.Dir, Instance: instance[0], Keys: keys, Logins: logins}
	return saveJSON(s.within(ledgerName), append(s.ledger(), noted))
}

// RetainedLogins returns the accounts whose sign-ins must stay although the database lacks them.
func (s Shelf) RetainedLogins() (accountIDs []string) {
	for _, one := range s.ledger() {
		if exists(s.path(one.Kept)) {
			accountIDs = append(accountIDs, one.Logins...)
		}
	}
	return accountIDs
}

// Release hands discard the keys that no kept data needs any more. They stay noted if it fails.
func (s Shelf) Release(discard func(instanceID string, keyIDs []string) error) error {
	all := s.ledger()
	var remaining, expired []retention
	var needed []string
	for _, one := range all {
		switch {
		case s.Dir.IsCopyOf(one.Home):
		case exists(s.path(one.Kept)):
			remaining, needed = append(remaining, one), append(needed, one.Keys...)
		default:
			expired = append(expired, one)
		}
	}
	for _, one := range expired {
		if err := discard(one.Instance, slices.DeleteFunc(one.Keys, func(id string) bool { return slices.Contains(needed, id) })); err != nil {
			return err
		}
	}
	if len(remaining) == len(all) {
		return nil
	}
	return saveJSON(s.within(ledgerName), remaining)
}
