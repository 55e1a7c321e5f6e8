package work

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/signin"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// signIns holds each company's latest sign-in for each provider.
type signIns struct {
	mu       sync.Mutex
	attempts []*attempt
	closed   bool
	watchers sync.WaitGroup
}

// attempt is one run of a vendor program's sign-in, and the account that it is for.
type attempt struct {
	id, companyID string
	expires       column.Time
	terminal      *signin.Attempt
	account       db.Account
	// cards, ended and failure are guarded by signIns.mu. ended is set once the account is
	// stored, or failure says why not.
	cards   []ForCard
	ended   bool
	failure string
	settled chan struct{}
}

// NewSignIn asks for a vendor's sign-in.
type NewSignIn struct {
	NewSubscription
	ConnectionID string `json:"connectionId,omitempty" doc:"Signs this account in again."`
}

// SignIn is where an attempt stands. It never holds the terminal's output.
type SignIn struct {
	SessionID string      `json:"sessionId"`
	ExpiresAt column.Time `json:"expiresAt"`
	signin.State
	ConnectionID *string `json:"connectionId" doc:"Set once the phase is done."`
}

// StartSignIn is for the board. If a sign-in for that provider is under way, it returns that one.
func (a *Accounts) StartSignIn(ctx context.Context, by actor.Actor, companyID string, input NewSignIn) (SignIn, error) {
	account, all, err := a.draftSubscription(ctx, by, companyID, input.NewSubscription, connection.SignedInApp)
	if err == nil && input.ConnectionID != "" {
		account, err = sameKind(all, input.ConnectionID, account)
	}
	if err != nil {
		return SignIn{}, err
	}
	// Codex drops a folder's login as its sign-in starts, and this one is the user's own.
	if optional.Is(account.SignIn, connection.SignedInComputer) && account.Status != connection.NeedsAttention {
		return SignIn{}, fault.New(fault.Conflict, "“%s” is this computer's own sign-in, and it works. To use another, add a subscription.", account.Name)
	}
	program, err := a.vendorProgram(ctx, account)
	if err != nil {
		return SignIn{}, err
	}
	s := &a.signIns
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return SignIn{}, fault.New(fault.Unavailable, "The app is quitting.")
	}
	rival := func(other *attempt) bool {
		return other.companyID == companyID && other.account.Provider == account.Provider
	}
	if index := slices.IndexFunc(s.attempts, rival); index >= 0 && !s.attempts[index].ended {
		running := s.attempts[index]
		running.cards = append(running.cards, input.ForCard)
		return running.show(), nil
	}
	started := &attempt{
		id: store.NewID(), companyID: companyID, expires: column.At(time.Now().Add(signin.Lifetime)),
		account: account, cards: []ForCard{input.ForCard}, settled: make(chan struct{}),
	}
	if optional.Is(account.SignIn, connection.SignedInApp) {
		if err := os.MkdirAll(program.ConfigDir, 0o700); err != nil {
			return SignIn{}, err
		}
	}
	if started.terminal, err = signin.Start(program, func() { a.announce(started) }); err != nil {
		return SignIn{}, err
	}
	s.attempts = append(slices.DeleteFunc(s.attempts, rival), started)
	s.watchers.Go(func() { a.finishSignIn(context.WithoutCancel(ctx), by, started) })
	return started.show(), nil
}

func (a *Accounts) announce(changed *attempt) {
	a.Store.Events.Publish(changed.companyID, "sign_in.updated", map[string]string{"sessionId": changed.id})
}

// show says done only once the account exists. The caller holds signIns.mu.
func (t *attempt) show() SignIn {
	shown := SignIn{SessionID: t.id, ExpiresAt: t.expires, State: t.terminal.State()}
	switch {
	case t.failure != "":
		shown.State = signin.State{Phase: signin.Failed, Message: t.failure}
	case shown.Phase == signin.Done && t.ended:
		shown.ConnectionID = &t.account.ID
	case !t.ended && (shown.Phase == signin.Done || shown.Phase == signin.Failed):
		shown.State = signin.State{Phase: signin.Verifying}
	}
	return shown
}

// finishSignIn waits for the program, then stores the account or clears up after it.
func (a *Accounts) finishSignIn(ctx context.Context, by actor.Actor, t *attempt) {
	<-t.terminal.Done()
	signedIn := t.terminal.State().Phase == signin.Done
	s := &a.signIns
	s.mu.Lock()
	if signedIn {
		if err := a.Store.Write(ctx, func(tx *store.Tx) error { return t.store(ctx, tx, by) }); err != nil {
			slog.Error("a subscription cannot be stored", "error", err)
			signedIn, t.failure = false, "You signed in, but the account could not be saved. Try again."
		}
	}
	t.ended = true
	s.mu.Unlock()
	a.announce(t)
	if !signedIn && t.account.CreatedAt == 0 {
		a.forgetLogin(ctx, t.account)
	}
	close(t.settled)
}

// store answers those of the attempt's cards that are still pending.
func (t *attempt) store(ctx context.Context, tx *store.Tx, by actor.Actor) error {
	current, err := store.Maybe(tx.GetAccount(ctx, t.account.ID))
	if err != nil {
		return err
	}
	granted, err := activate(ctx, tx, by, t.companyID, *cmp.Or(current, &t.account), ForCard{})
	if err != nil {
		return err
	}
	for _, card := range t.cards {
		if err := card.answer(ctx, tx, by, granted); err != nil && fault.KindOf(err) != fault.Conflict {
			return err
		}
	}
	return ReviewAccountWaits(ctx, tx, by)
}

// withSignIn is for the board. It does something to an attempt, and returns where that then stands.
func (a *Accounts) withSignIn(by actor.Actor, companyID, id string, do func(*attempt) error) (SignIn, error) {
	if err := by.RequireBoard(); err != nil {
		return SignIn{}, err
	}
	s := &a.signIns
	s.mu.Lock()
	index := slices.IndexFunc(s.attempts, func(t *attempt) bool { return t.id == id && t.companyID == companyID })
	if index < 0 {
		s.mu.Unlock()
		return SignIn{}, fault.New(fault.NotFound, "This sign-in is over. Start a new one.")
	}
	found := s.attempts[index]
	s.mu.Unlock()
	err := do(found)
	s.mu.Lock()
	defer s.mu.Unlock()
	return found.show(), err
}

// SignIn is for the board.
func (a *Accounts) SignIn(by actor.Actor, companyID, id string) (SignIn, error) {
	return a.withSignIn(by, companyID, id, func(*attempt) error { return nil })
}

// SubmitSignInCode is for the board. It types the code into the vendor's program, and keeps no copy.
func (a *Accounts) SubmitSignInCode(by actor.Actor, companyID, id string, code PastedKey) (SignIn, error) {
	return a.withSignIn(by, companyID, id, func(t *attempt) error { return t.terminal.SubmitCode(code.Reveal()) })
}

// CancelSignIn is for the board. It returns once the program is gone.
func (a *Accounts) CancelSignIn(by actor.Actor, companyID, id string) (SignIn, error) {
	return a.withSignIn(by, companyID, id, func(t *attempt) error {
		t.terminal.Cancel()
		<-t.settled
		return nil
	})
}

// CloseSignIns ends every attempt, and refuses new ones.
func (a *Accounts) CloseSignIns() {
	s := &a.signIns
	s.mu.Lock()
	s.closed = true
	attempts := slices.Clone(s.attempts)
	s.mu.Unlock()
	for _, t := range attempts {
		t.terminal.Cancel()
	}
	s.watchers.Wait()
}
