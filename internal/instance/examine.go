package instance

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/doctor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/programs"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// Examine gives use a doctor for the instance that config would start. It takes no lock and
// writes nothing, so the instance may be running, or may never have been.
func Examine(ctx context.Context, config Config, use func(*doctor.Doctor) error) error {
	providers, err := provider.NewClient(config.ProviderURLs)
	if err != nil {
		return err
	}
	folder, err := filepath.Abs(config.DataDir)
	if err != nil {
		return err
	}
	dir := datadir.Dir(folder)
	finder := programs.NewFinder(dir.Programs(), func() {})
	defer finder.Close()
	accounts := &work.Accounts{Dir: dir, Providers: providers, Programs: finder, MemoryOnly: config.MemoryKeychain}

	// If the database cannot be read, its check says why, and the keychain can still be asked for its state.
	var stored db.Instance
	if data, err := store.OpenReadOnly(dir.Database()); err == nil {
		defer data.Close()
		if stored, err = store.Value(ctx, data.Read, func(tx *store.Tx) (db.Instance, error) { return tx.GetInstance(ctx) }); err == nil {
			accounts.Store = data
		}
	}
	accounts.Keychain = keychain.Memory()
	if !config.MemoryKeychain {
		accounts.Keychain = keychain.OS(stored.ID)
	}
	defer accounts.Keychain.Close()

	return use(newDoctor(config, accounts, ""))
}

// newDoctor takes the instance's address if that runs in this process.
func newDoctor(config Config, accounts *work.Accounts, url string) *doctor.Doctor {
	dir := accounts.Dir
	return &doctor.Doctor{Version: config.Version, Accounts: accounts, Supervisor: config.Supervisor, URL: url, Start: doctor.Rehearsal{
		Folder: func(ctx context.Context) *doctor.Refusal {
			_, failure := InspectFolder(ctx, string(dir))
			return refusalOf(dir, failure)
		},
		Database: func(ctx context.Context) (int64, *doctor.Refusal) {
			format, failure := InspectDatabase(ctx, dir)
			return format, refusalOf(dir, failure)
		},
		WantedPort: config.Port,
		Port: func(ctx context.Context) (int, *doctor.Refusal) {
			listener, err := BindPort(config)
			if err != nil {
				return 0, refusalOf(dir, Explain(ctx, string(dir), err))
			}
			defer listener.Close()
			address, _ := listener.Addr().(*net.TCPAddr)
			return address.Port, nil
		},
	}}
}

func refusalOf(dir datadir.Dir, failure *Failure) *doctor.Refusal {
	if failure == nil {
		return nil
	}
	return &doctor.Refusal{Code: failure.Code, Cause: failure.Cause, Step: failure.Step, Command: failure.RestoreCommand(string(dir))}
}

// RestoreCommand returns what to type to restore the backup on offer, or "" if there is none.
func (f *Failure) RestoreCommand(dataDir string) string {
	if f.Backup == nil {
		return ""
	}
	quote := func(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
	return fmt.Sprintf("%s restore --data-dir %s %s", filepath.Base(os.Args[0]), quote(dataDir), quote(f.Backup.Path))
}
