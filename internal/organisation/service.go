// Package organisation keeps the member's sign-in to an organisation's server, and keeps the
// providers that it manages in step with the catalogue. It never touches the user's own accounts.
package organisation

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/catalog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/den"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// DefaultInterval is the time between syncs while someone is signed in.
const DefaultInterval = 5 * time.Minute

// Service does one thing at a time: a pass, or a change of sign-in, which first cuts a pass short.
type Service struct {
	accounts *work.Accounts
	store    *store.Store
	client   den.Client
	interval time.Duration
	// due asks Run for a pass.
	due chan struct{}

	// turn is held through a pass or a change.
	turn sync.Mutex

	mu sync.Mutex
	// epoch ends when the sign-in is about to change, and with it every pass that was asked for before.
	epoch    context.Context
	endEpoch context.CancelFunc
	// changes counts those that wait for their turn or have it.
	changes int
	closed  bool
	// started numbers the passes.
	started int
	last    *pass
}

// New starts nothing.
func New(accounts *work.Accounts, client den.Client, interval time.Duration) *Service {
	s := &Service{accounts: accounts, store: accounts.Store, client: client, interval: interval, due: make(chan struct{}, 1)}
	s.epoch, s.endEpoch = context.WithCancel(context.Background())
	return s
}

// Run syncs at once, after each sign-in and on a timer, until ctx ends. Signed out, it sets no timer.
func (s *Service) Run(ctx context.Context) {
	stop := context.AfterFunc(ctx, s.close)
	defer stop()
	for ctx.Err() == nil {
		var timer <-chan time.Time
		if s.sync().Status != NoSession {
			timer = time.After(s.interval)
		}
		select {
		case <-ctx.Done():
		case <-s.due:
		case <-timer:
		}
	}
	s.close()
	// A pass that a request asked for must not outlast the database.
	s.turn.Lock()
	defer s.turn.Unlock()
}

func (s *Service) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.endEpoch()
}

// change ends the pass in progress, runs alter alone, and then has a new pass made.
func (s *Service) change(ctx context.Context, alter func(context.Context) error) error {
	s.mu.Lock()
	s.changes++
	s.endEpoch()
	s.mu.Unlock()

	s.turn.Lock()
	defer s.turn.Unlock()
	err := alter(context.WithoutCancel(ctx))

	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil {
		s.last = nil
	}
	if s.changes--; s.changes == 0 && !s.closed {
		s.epoch, s.endEpoch = context.WithCancel(context.Background())
	}
	select {
	case s.due <- struct{}{}:
	default:
	}
	return err
}

// replace stores a sign-in, in the transaction that removes all that the last one brought.
func (s *Service) replace(ctx context.Context, by actor.Actor, session den.Session, orgName, email string) error {
	return s.change(ctx, func(ctx context.Context) error {
		_, err := work.Keep(ctx, s.accounts, session.Token, func(ctx context.Context, tx *store.Tx, item db.StrayKey) (struct{}, error) {
			if err := leave(ctx, tx); err != nil {
				return struct{}{}, err
			}
			member := db.Membership{ID: 1, BaseURL: session.Base, OrgID: session.OrgID, OrgName: orgName, Email: email, KeyID: &item.KeyID, KeyStore: &item.KeyStore}
			return struct{}{}, errors.Join(tx.SaveMembership(ctx, db.SaveMembershipParams(member)), work.ReviewAccountWaits(ctx, tx, by))
		})
		return err
	})
}

// SignOut is for the board. It needs neither the server nor, at first, the keychain.
func (s *Service) SignOut(ctx context.Context, by actor.Actor) error {
	if err := by.RequireBoard(); err != nil {
		return err
	}
	return s.change(ctx, func(ctx context.Context) error {
		return s.accounts.Discarding(ctx, func(ctx context.Context, tx *store.Tx) error {
			return errors.Join(leave(ctx, tx), work.ReviewAccountWaits(ctx, tx, by))
		})
	})
}

func leave(ctx context.Context, tx *store.Tx) error {
	catalog.Announce(tx)
	member, err := store.Maybe(tx.GetMembership(ctx))
	if member != nil && member.KeyID != nil {
		err = tx.InsertStrayKey(ctx, db.InsertStrayKeyParams{KeyID: *member.KeyID, KeyStore: *member.KeyStore})
	}
	_, removeErr := removeProviders(ctx, tx, func(catalog.Stored) bool { return true })
	return errors.Join(err, removeErr, tx.DeleteMembership(ctx))
}

func removeProviders(ctx context.Context, tx *store.Tx, unwanted func(catalog.Stored) bool) (removed bool, err error) {
	managed, err := catalog.All(ctx, tx, catalog.FromManaged)
	for _, stored := range managed {
		if err == nil && unwanted(stored) {
			removed, err = true, catalog.Remove(ctx, tx, stored)
		}
	}
	return removed, err
}

var errSignedOut = fault.New(fault.Conflict, "Sign in to your organisation first.")

// session returns errSignedOut if there is no sign-in, or its token is gone.
func (s *Service) session(ctx context.Context) (db.Membership, den.Session, error) {
	member, err := store.Value(ctx, s.store.Read, func(tx *store.Tx) (db.Membership, error) { return tx.GetMembership(ctx) })
	session := den.Session{Base: member.BaseURL, OrgID: member.OrgID}
	if err == nil {
		session.Token, err = s.accounts.Item(ctx, "Your organisation's sign-in", member.KeyID, member.KeyStore)
	}
	if store.Missing(err) || errors.Is(err, keychain.ErrNotFound) {
		err = errSignedOut
	}
	return member, session, err
}
