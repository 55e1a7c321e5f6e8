package cli

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/install"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// realData is the user's own data folder, from which a disposable instance borrows. Nothing here
// writes to it or takes its lock, so the app can be running.
type realData struct{ dir datadir.Dir }

// lendPrograms puts the programs that the app installed there on this process's PATH.
func (r realData) lendPrograms() error {
	installed := install.New(r.dir.Programs(), func() {})
	defer installed.Close()
	path := os.Getenv("PATH")
	for _, program := range registry.Programs() {
		if found := installed.Path(program); found != "" {
			path = filepath.Dir(found) + string(os.PathListSeparator) + path
		}
	}
	return os.Setenv("PATH", path)
}

// key returns the name and key of a working account, a company's default if possible. The name is
// empty if the provider has none in the keychain.
func (r realData) key(ctx context.Context, id provider.ID) (name string, key secret.Value, err error) {
	err = r.read(func(queries *db.Queries) error {
		stored, err := queries.GetInstance(ctx)
		if err != nil {
			return err
		}
		account, err := keyAccount(ctx, queries, id)
		if err != nil || account == nil {
			return err
		}
		keys := keychain.OS(stored.ID)
		defer keys.Close()
		name = account.Name
		key, err = keys.Get(ctx, optional.Value(account.KeyID))
		return err
	})
	return name, key, err
}

// read calls use, unless there is no database.
func (r realData) read(use func(*db.Queries) error) error {
	if _, err := os.Stat(r.dir.Database()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	database, err := r.open()
	if err != nil {
		return err
	}
	defer database.Close()
	return use(db.New(database))
}

func (r realData) open() (*sql.DB, error) {
	options := "mode=ro"
	// With no write-ahead log nobody has the database open, and even a reader would create one.
	if _, err := os.Stat(r.dir.Database() + "-wal"); errors.Is(err, fs.ErrNotExist) {
		options += "&immutable=1"
	}
	return sql.Open("sqlite3", (&url.URL{Scheme: "file", Path: r.dir.Database(), RawQuery: options}).String())
}

func keyAccount(ctx context.Context, queries *db.Queries, id provider.ID) (chosen *db.Account, err error) {
	companies, err := queries.ListCompanies(ctx)
	if err != nil {
		return nil, err
	}
	for _, company := range companies {
		grants, err := queries.ListGrantsOfCompany(ctx, company.ID)
		if err != nil {
			return nil, err
		}
		for _, granted := range grants {
			account := &granted.Account
			inKeychain := optional.Is(account.KeyStore, string(keychain.ModeOS))
			switch {
			case account.Provider != string(id) || !inKeychain || connection.Status(granted) != connection.Connected:
			case granted.Grant.IsDefault:
				return account, nil
			case chosen == nil:
				chosen = account
			}
		}
	}
	return chosen, nil
}
