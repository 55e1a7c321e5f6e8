package organisation

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/catalog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/den"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// How a pass can end.
const (
	Applied   = "applied"
	Noop      = "noop"
	Failed    = "failed"
	NoSession = "no_session"
)

// SyncResult is how a pass ended.
type SyncResult struct {
	Status  string `json:"status" enum:"applied,noop,failed,no_session"`
	Message string `json:"message,omitempty"`
}

// pass is one reading of the organisation's providers.
type pass struct {
	*Service
	number  int
	session den.Session
	result  SyncResult
	endedAt column.Time

	// findings guards what the providers' goroutines add.
	findings sync.Mutex
	changed  bool
	// unlisted are the skipped providers that have no place in the catalogue.
	unlisted []Skipped
	// refusal and failure are the first of each that a provider met.
	refusal, failure error
}

// Sync is for the board. It waits for a pass that starts after it was called.
func (s *Service) Sync(by actor.Actor) (SyncResult, error) {
	if err := by.RequireBoard(); err != nil {
		return SyncResult{}, err
	}
	return s.sync(), nil
}

func (s *Service) sync() SyncResult {
	s.mu.Lock()
	ctx, before := s.epoch, s.started
	s.mu.Unlock()

	s.turn.Lock()
	defer s.turn.Unlock()
	s.mu.Lock()
	last := s.last
	s.started++
	p := &pass{Service: s, number: s.started}
	s.mu.Unlock()
	if ctx.Err() != nil {
		return SyncResult{Status: NoSession}
	}
	// Requests that waited together share a pass.
	if last != nil && last.number > before {
		return last.result
	}

	err := p.run(ctx)
	switch {
	case ctx.Err() != nil || errors.Is(err, errSignedOut):
		return SyncResult{Status: NoSession}
	case err != nil:
		p.result = SyncResult{Status: Failed, Message: describe(err)}
	case p.changed:
		p.result.Status = Applied
	default:
		p.result.Status = Noop
	}
	p.endedAt = column.At(time.Now())
	s.mu.Lock()
	s.last = p
	s.mu.Unlock()
	s.store.Events.Publish("", Synced, struct{}{})
	return p.result
}

func describe(err error) string {
	if err = store.Explain("the data folder", err); fault.KindOf(err) != fault.Internal {
		return err.Error()
	}
	slog.Error("the organisation's providers were not stored", "error", err)
	return "The providers could not be stored. The app's log has the details."
}

func (p *pass) run(ctx context.Context) error {
	member, session, err := p.Service.session(ctx)
	if errors.Is(err, errSignedOut) && member.BaseURL != "" {
		// The token has left the keychain, so nothing would ever withdraw the keys that it brought.
		return cmp.Or(p.turnAway(ctx, "Your sign-in is no longer in the keychain. Sign in again."), err)
	}
	if err != nil {
		return err
	}
	if p.session = session; session.OrgID == "" {
		return errSignedOut
	}
	listed, err := p.client.Providers(ctx, session)
	if err == nil {
		err = p.apply(ctx, member, listed)
	}
	if fault.CodeOf(err) == den.CodeRefused {
		return cmp.Or(p.turnAway(ctx, err.Error()), err)
	}
	return err
}

// apply stores each provider as soon as its own key arrives.
func (p *pass) apply(ctx context.Context, member db.Membership, listed []den.Provider) error {
	err := p.withdraw(ctx, "", func(stored catalog.Stored) bool {
		return !slices.ContainsFunc(listed, func(offered den.Provider) bool { return offered.ID == provider.ID(stored.Provider.ID) })
	})
	if err != nil {
		return err
	}
	var all sync.WaitGroup
	if member.OrgName == "" {
		all.Go(func() { p.learnName(ctx) })
	}
	for _, offered := range listed {
		all.Go(func() { p.note(p.bring(ctx, offered)) })
	}
	all.Wait()
	return cmp.Or(p.refusal, p.failure)
}

func (p *pass) note(changed bool, err error) {
	p.findings.Lock()
	defer p.findings.Unlock()
	if p.changed = p.changed || changed; fault.CodeOf(err) == den.CodeRefused {
		p.refusal = cmp.Or(p.refusal, err)
	} else {
		p.failure = cmp.Or(p.failure, err)
	}
}

func (p *pass) turnAway(ctx context.Context, why string) error {
	return p.withdraw(ctx, why, func(catalog.Stored) bool { return true })
}

// withdraw removes providers with their keys, and records whether the member is refused.
func (p *pass) withdraw(ctx context.Context, refusal string, unwanted func(catalog.Stored) bool) error {
	return p.accounts.Discarding(ctx, func(ctx context.Context, tx *store.Tx) error {
		member, memberErr := tx.GetMembership(ctx)
		removed, err := removeProviders(ctx, tx, unwanted)
		if err := errors.Join(memberErr, err); err != nil || (!removed && member.Refusal == refusal) {
			return err
		}
		p.note(removed, nil)
		member.Refusal = refusal
		catalog.Announce(tx)
		return errors.Join(tx.SaveMembership(ctx, db.SaveMembershipParams(member)), work.ReviewAccountWaits(ctx, tx, actor.System()))
	})
}

// learnName is for an adopted session, which comes with only an id. The next pass tries again.
func (p *pass) learnName(ctx context.Context) {
	all, _ := p.client.Organisations(ctx, p.session)
	at := slices.IndexFunc(all, func(organisation den.Organisation) bool { return organisation.ID == p.session.OrgID })
	if at < 0 {
		return
	}
	p.note(false, p.store.Write(ctx, func(tx *store.Tx) error {
		member, err := tx.GetMembership(ctx)
		member.OrgName = all[at].Name
		return cmp.Or(err, tx.SaveMembership(ctx, db.SaveMembershipParams(member)))
	}))
}
