// Package doctor checks an instance and the computer that it is on, and makes support bundles.
// It asks the code that a start or a run would ask, and changes nothing.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// patience is how long a check may take. It is past the limit on a provider's answer, so that
// the provider is named when it is the cause.
const patience = 20 * time.Second

// Doctor examines one instance, running or not.
type Doctor struct {
	Version string
	// Accounts leads to the folder, keychain, providers and programs. Its Store is only read,
	// and is nil if there is no database that this build can read.
	Accounts *work.Accounts
	// Supervisor is the path of paperclip-runnerd, or empty if none was found.
	Supervisor string
	// URL is the instance's address if it runs in this process, and otherwise empty.
	URL   string
	Start Rehearsal
}

// probe is a check that has yet to run.
type probe struct {
	id, title string
	run       func(context.Context) Check
}

// Examine is for the board. It runs the checks side by side.
func (d *Doctor) Examine(ctx context.Context, by actor.Actor) (Report, error) {
	if err := by.RequireBoard(); err != nil {
		return Report{}, err
	}
	known := d.readRecords(ctx)
	probes := slices.Concat([]probe{
		{"data_folder", "Data folder", d.checkFolder},
		{"database", "Database", d.checkDatabase},
		{"disk", "Free disk", d.checkDisk},
		{"keychain", "Keychain", func(ctx context.Context) Check { return d.checkKeychain(ctx, known) }},
		{"port", "Port", d.checkPort},
		{"supervisor", "Supervisor", d.checkSupervisor},
	}, d.programProbes(known), d.accountProbes(known), []probe{
		{"shell_profile", "Shell profile", checkProfiles},
	})
	checks := runAll(ctx, probes)
	healthy := !slices.ContainsFunc(checks, func(check Check) bool { return check.Status == Failed })
	return Report{Version: d.Version, CheckedAt: column.At(time.Now()), Healthy: healthy, Checks: checks}, ctx.Err()
}

func runAll(ctx context.Context, probes []probe) []Check {
	checks := make([]Check, len(probes))
	var running sync.WaitGroup
	for i, probe := range probes {
		running.Go(func() {
			checks[i] = bounded(ctx, probe.run)
			checks[i].ID, checks[i].Title = probe.id, probe.title
		})
	}
	running.Wait()
	return checks
}

// bounded gives up on a check that does not heed its context, as on a network disk that has gone.
func bounded(ctx context.Context, run func(context.Context) Check) Check {
	const timeToWindUp = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	done := make(chan Check, 1)
	go func() { done <- run(ctx) }()
	select {
	case check := <-done:
		return check
	case <-ctx.Done():
	}
	select {
	case check := <-done:
		return check
	case <-time.After(timeToWindUp):
		return tooSlow()
	}
}

func tooSlow() Check {
	return warned(fmt.Sprintf("This check did not finish in %.0f seconds.", patience.Seconds()),
		"Try again when the computer is less busy, and see that the data folder’s disk is still connected.")
}

// records is what the checks need from the database.
type records struct {
	accounts []db.Account
	agents   []db.ListAgentProgramsRow
	items    []db.ListKeychainItemsRow
	// unread says that there may be records which could not be read.
	unread bool
}

func (d *Doctor) readRecords(ctx context.Context) (known records) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := d.read(ctx, func(tx *store.Tx) error {
		var errs [3]error
		known.accounts, errs[0] = tx.ListAccounts(ctx)
		known.agents, errs[1] = tx.ListAgentPrograms(ctx)
		known.items, errs[2] = tx.ListKeychainItems(ctx)
		return errors.Join(errs[:]...)
	})
	if err != nil {
		// The database's own check says why.
		_, err := os.Stat(d.Accounts.Dir.Database())
		return records{unread: !errors.Is(err, fs.ErrNotExist)}
	}
	return known
}

func (d *Doctor) read(ctx context.Context, do func(*store.Tx) error) error {
	if d.Accounts.Store == nil {
		return errors.New("there is no database to read")
	}
	return d.Accounts.Store.Read(ctx, do)
}
