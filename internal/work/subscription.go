package work

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/programs"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/signin"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// plans holds what differs between the providers' subscriptions. A ChatGPT login's refresh
// token works once, so two runs at a time could sign each other out.
var plans = map[provider.ID]struct {
	name   string
	leases int64
}{
	provider.Anthropic: {"Claude subscription", 3},
	provider.OpenAI:    {"ChatGPT subscription", 1},
}

// NewSubscription asks for a subscription of a provider.
type NewSubscription struct {
	Provider provider.ID `json:"provider" enum:"anthropic,openai"`
	ForCard
}

// LocalSignIn says whether the vendor's program is signed in on this computer.
type LocalSignIn struct {
	Installed bool `json:"installed"`
	SignedIn  bool `json:"signedIn"`
}

// LoginDir returns the folder in which the vendor's program keeps a subscription's login. It is
// empty for the program's usual place.
func (a *Accounts) LoginDir(account db.Account) string {
	if optional.Is(account.SignIn, connection.SignedInComputer) {
		return signin.OwnConfigDir(provider.ID(account.Provider))
	}
	return filepath.Join(a.Dir.Logins(), account.ID)
}

// programAt returns the vendor's program at path as a run on account would meet it.
func (a *Accounts) programAt(ctx context.Context, account db.Account, path string) signin.Program {
	return signin.Program{
		Provider: provider.ID(account.Provider), Path: path, Env: programs.Entries(a.Programs.Variables(ctx, path)), ConfigDir: a.LoginDir(account),
	}
}

func (a *Accounts) vendorProgram(ctx context.Context, account db.Account) (signin.Program, error) {
	found, err := a.Programs.ForProvider(ctx, provider.ID(account.Provider))
	return a.programAt(ctx, account, found), err
}

// SignedIn asks the program at path whether account's login is still a subscription's.
func (a *Accounts) SignedIn(ctx context.Context, account db.Account, path string) (bool, error) {
	return a.programAt(ctx, account, path).SignedIn(ctx)
}

func (a *Accounts) requireSignedIn(ctx context.Context, account db.Account) error {
	program, err := a.vendorProgram(ctx, account)
	if err != nil {
		return err
	}
	signedIn, err := program.SignedIn(ctx)
	if err == nil && !signedIn {
		return fault.New(fault.Refused, "There is no sign-in for the %s. Sign in first.", plans[program.Provider].name).WithCode(connection.SignedOut)
	}
	return err
}

// draftSubscription is draft for a subscription whose login is kept at signIn.
func (a *Accounts) draftSubscription(ctx context.Context, by actor.Actor, companyID string, input NewSubscription, signIn string) (db.Account, []connection.Granted, error) {
	fresh, all, err := a.draft(ctx, by, companyID, input.Provider, input.ForCard)
	if err == nil && fresh.Simulated {
		err = fault.New(fault.Refused, "This company is simulated, so it takes only the sample key.")
	}
	plan := plans[input.Provider]
	fresh.Method, fresh.Name, fresh.SignIn, fresh.MaxLeases = connection.Subscription, plan.name, &signIn, &plan.leases
	for n := 2; slices.ContainsFunc(all, func(granted connection.Granted) bool {
		return granted.Account.Name == fresh.Name && connection.Status(granted) != connection.Revoked
	}); n++ {
		fresh.Name = fmt.Sprintf("%s %d", plan.name, n)
	}
	return fresh, all, err
}

// CheckLocal is for the board. It asks the vendor's program, and reads nothing of its login.
func (a *Accounts) CheckLocal(ctx context.Context, by actor.Actor, companyID string, input NewSubscription) (LocalSignIn, error) {
	account, _, err := a.draftSubscription(ctx, by, companyID, input, connection.SignedInComputer)
	if err != nil {
		return LocalSignIn{}, err
	}
	program, err := a.vendorProgram(ctx, account)
	if program.Path == "" && ctx.Err() == nil {
		return LocalSignIn{}, nil
	}
	if err != nil {
		return LocalSignIn{}, err
	}
	signedIn, err := program.SignedIn(ctx)
	return LocalSignIn{Installed: true, SignedIn: signedIn}, err
}

// UseLocal is for the board. There is one account for this computer's sign-in, however many
// companies use it, so that its leases are counted together.
func (a *Accounts) UseLocal(ctx context.Context, by actor.Actor, companyID string, input NewSubscription) (connection.Granted, error) {
	account, _, err := a.draftSubscription(ctx, by, companyID, input, connection.SignedInComputer)
	if err == nil {
		err = a.requireSignedIn(ctx, account)
	}
	if err != nil {
		return connection.Granted{}, err
	}
	return store.Value(ctx, a.Store.Write, func(tx *store.Tx) (connection.Granted, error) {
		known, err := tx.ListAccounts(ctx)
		if err != nil {
			return connection.Granted{}, err
		}
		for _, other := range known {
			if other.Provider == account.Provider && optional.Is(other.SignIn, connection.SignedInComputer) {
				account = other
			}
		}
		return activate(ctx, tx, by, companyID, account, input.ForCard)
	})
}

// forgetLogin has the program sign out of a folder of ours, since it may keep the login in the
// keychain, and removes the folder. The user's own sign-in is never touched.
func (a *Accounts) forgetLogin(ctx context.Context, account db.Account) {
	if !optional.Is(account.SignIn, connection.SignedInApp) {
		return
	}
	if program, err := a.vendorProgram(ctx, account); err == nil {
		_ = program.SignOut(ctx) // There may be no login to end.
	}
	if err := os.RemoveAll(a.LoginDir(account)); err != nil {
		slog.Warn("a removed subscription's folder stays on disk", "error", err)
	}
}

// SweepLogins removes the folders of sign-ins that a crash left with no account, except the
// spared ones. Call it at start.
func (a *Accounts) SweepLogins(ctx context.Context, spared []string) error {
	folders, _ := os.ReadDir(a.Dir.Logins()) // There is none before the first sign-in.
	return a.Store.Read(ctx, func(tx *store.Tx) error {
		for _, folder := range folders {
			account, err := store.Maybe(tx.GetAccount(ctx, folder.Name()))
			if err == nil && (account == nil || account.Status == connection.Revoked) && !slices.Contains(spared, folder.Name()) {
				err = os.RemoveAll(filepath.Join(a.Dir.Logins(), folder.Name()))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
