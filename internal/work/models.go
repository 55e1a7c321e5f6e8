package work

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/catalog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// firstListPatience is how long the catalogue waits for an account that has no list yet.
const firstListPatience = 3 * time.Second

// ModelLists keeps the accounts' lists of models fresh. It asks only when one is needed.
type ModelLists struct {
	accounts *Accounts
	// life ends at Close.
	life context.Context
	end  context.CancelFunc

	mu sync.Mutex
	// asking holds, by account, what is closed when its answer is stored.
	asking  map[string]chan struct{}
	running sync.WaitGroup
}

// NewModelLists starts nothing.
func NewModelLists(accounts *Accounts) *ModelLists {
	life, end := context.WithCancel(context.Background())
	return &ModelLists{accounts: accounts, life: life, end: end, asking: map[string]chan struct{}{}}
}

// Close ends the requests in flight and waits for them.
func (l *ModelLists) Close() {
	l.mu.Lock()
	l.end()
	l.mu.Unlock()
	l.running.Wait()
}

// Catalogue answers from what is stored. Lists that are due are renewed behind it, and announced.
func (l *ModelLists) Catalogue(ctx context.Context, by actor.Actor, filter catalog.Filter) (catalog.Catalogue, error) {
	if err := l.renewDue(ctx, ""); err != nil {
		return catalog.Catalogue{}, err
	}
	return store.Value(ctx, l.accounts.Store.Read, func(tx *store.Tx) (catalog.Catalogue, error) { return catalog.Models(ctx, tx, by, filter) })
}

// Refresh is for the board. It asks every provider now, and waits for their answers.
func (l *ModelLists) Refresh(ctx context.Context, by actor.Actor) error {
	if err := by.RequireBoard(); err != nil {
		return err
	}
	return l.renew(ctx, "", true)
}

// Terms returns what a run's provider says of its model. The two vendors' prices are in the app's
// own table, and their programs know the limits.
func (l *ModelLists) Terms(ctx context.Context, choice connection.Choice, model string) (catalog.Terms, error) {
	if slices.Contains(provider.All(), choice.Provider) {
		return catalog.Terms{}, nil
	}
	if err := l.renewDue(ctx, choice.Account.ID); err != nil {
		return catalog.Terms{}, err
	}
	model = strings.TrimPrefix(model, string(choice.Provider)+"/")
	return store.Value(ctx, l.accounts.Store.Read, func(tx *store.Tx) (catalog.Terms, error) { return catalog.TermsOf(ctx, tx, choice, model) })
}

func (l *ModelLists) renewDue(ctx context.Context, accountID string) error {
	ctx, cancel := context.WithTimeout(ctx, firstListPatience)
	defer cancel()
	return l.renew(ctx, accountID, false)
}

// renew is for one account or, with no id, for each. Unless it is to ask them all, it asks those that
// are due, and waits only for the new ones. It stops waiting when ctx ends.
func (l *ModelLists) renew(ctx context.Context, accountID string, all bool) error {
	reading := context.WithoutCancel(ctx)
	askable, err := store.Value(reading, l.accounts.Store.Read, func(tx *store.Tx) ([]catalog.Askable, error) { return catalog.ListAskable(reading, tx) })
	var awaited []<-chan struct{}
	for _, one := range askable {
		if (!all && !one.Due) || (accountID != "" && accountID != one.Account.ID) {
			continue
		}
		if done := l.ask(one.Account); all || one.New {
			awaited = append(awaited, done)
		}
	}
	for _, done := range awaited {
		select {
		case <-done:
		case <-ctx.Done():
		case <-l.life.Done():
		}
	}
	return err
}

func (l *ModelLists) ask(account db.Account) <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	if done, asking := l.asking[account.ID]; asking || l.life.Err() != nil {
		return done
	}
	done := make(chan struct{})
	l.asking[account.ID] = done
	l.running.Go(func() {
		defer close(done)
		if err := l.fetch(l.life, account); err != nil && l.life.Err() == nil {
			slog.Warn("a list of models is not stored", "error", err)
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.asking, account.ID)
	})
	return done
}

func (l *ModelLists) fetch(ctx context.Context, account db.Account) error {
	var problem string
	models, err := l.accounts.listModels(ctx, account)
	if err != nil {
		problem = text.Sentence(err.Error())
	}
	return l.accounts.Store.Write(ctx, func(tx *store.Tx) error { return catalog.SaveListing(ctx, tx, account, models, problem) })
}

func (a *Accounts) listModels(ctx context.Context, account db.Account) ([]provider.Model, error) {
	key, err := a.Key(ctx, account)
	if err != nil {
		return nil, err
	}
	client, err := a.Upstream(ctx, account)
	if err != nil {
		return nil, err
	}
	return client.ListModels(ctx, provider.ID(account.Provider), key)
}
