package organisation

import (
	"context"
	"errors"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/catalog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/den"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

// Synced is the event that follows each pass.
const Synced = "organisation.synced"

// LastSync is the last pass since the sign-in or the start.
type LastSync struct {
	At column.Time `json:"at"`
	SyncResult
}

// Skipped is a provider that the last pass could not bring up to date.
type Skipped struct {
	CloudProviderID string `json:"cloudProviderId"`
	ProviderID      string `json:"providerId"`
	Name            string `json:"name"`
	Reason          string `json:"reason"`
	Message         string `json:"message"`
}

func skipped(id, name, reason, message string) Skipped {
	return Skipped{CloudProviderID: id, ProviderID: id, Name: name, Reason: reason, Message: message}
}

// State is the sign-in as the app's screens show it.
type State struct {
	Status  string    `json:"status" enum:"signed_out,choosing,signed_in,refused,ended" doc:"ended: the sign-in's token is not in this keychain."`
	Server  *string   `json:"server" doc:"Its host."`
	OrgID   *string   `json:"orgId"`
	Name    *string   `json:"name"`
	Email   *string   `json:"email"`
	Refusal *string   `json:"refusal"`
	LastRun *LastSync `json:"lastRun"`
	// LeftOut are those that the catalogue does not hold. Its own providers explain themselves.
	LeftOut        []Skipped `json:"leftOut"`
	DefaultAddress string    `json:"defaultAddress"`
}

func (s *Service) lastPass() (*LastSync, []Skipped) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.last == nil {
		return nil, []Skipped{}
	}
	return &LastSync{At: s.last.endedAt, SyncResult: s.last.result}, append([]Skipped{}, s.last.unlisted...)
}

// State is for the board. It asks neither the server nor the keychain.
func (s *Service) State(ctx context.Context, by actor.Actor) (State, error) {
	if err := by.RequireBoard(); err != nil {
		return State{}, err
	}
	state := State{Status: "signed_out", DefaultAddress: den.HostedAddress}
	state.LastRun, state.LeftOut = s.lastPass()
	err := s.store.Read(ctx, func(tx *store.Tx) error {
		member, err := store.Maybe(tx.GetMembership(ctx))
		if member == nil {
			return err
		}
		state.Server, state.Refusal = new(den.Session{Base: member.BaseURL}.Host()), optional.Of(member.Refusal)
		state.OrgID, state.Name, state.Email = optional.Of(member.OrgID), optional.Of(member.OrgName), optional.Of(member.Email)
		switch {
		case member.KeyID == nil:
			state.Status = "ended"
		case member.Refusal != "":
			state.Status = "refused"
		case member.OrgID == "":
			state.Status = "choosing"
		default:
			state.Status = "signed_in"
		}
		return nil
	})
	return state, err
}

// SyncStatus is the reply of OpenWork's status route.
type SyncStatus struct {
	HasSession       bool       `json:"hasSession"`
	LastRun          *LastSync  `json:"lastRun"`
	Providers        []Imported `json:"providers"`
	SkippedProviders []Skipped  `json:"skippedProviders"`
	// ReloadPending is always false: each run reads its provider as it starts.
	ReloadPending bool `json:"reloadPending"`
}

// Imported is a managed provider that is stored with all that it needs.
type Imported struct {
	CloudProviderID  string   `json:"cloudProviderId"`
	ProviderID       string   `json:"providerId"`
	SourceProviderID string   `json:"sourceProviderId"`
	Name             string   `json:"name"`
	Source           string   `json:"source"`
	UpdatedAt        *string  `json:"updatedAt"`
	ModelIDs         []string `json:"modelIds"`
	ImportedAt       int64    `json:"importedAt"`
}

// Status is for the board.
func (s *Service) Status(ctx context.Context, by actor.Actor) (SyncStatus, error) {
	if err := by.RequireBoard(); err != nil {
		return SyncStatus{}, err
	}
	status := SyncStatus{Providers: []Imported{}}
	status.LastRun, status.SkippedProviders = s.lastPass()
	err := s.store.Read(ctx, func(tx *store.Tx) error {
		member, memberErr := store.Maybe(tx.GetMembership(ctx))
		status.HasSession = member != nil && member.KeyID != nil && member.OrgID != ""
		managed, err := catalog.All(ctx, tx, catalog.FromManaged)
		for _, stored := range managed {
			err = errors.Join(err, status.add(ctx, tx, stored))
		}
		return errors.Join(memberErr, err)
	})
	return status, err
}

func (s *SyncStatus) add(ctx context.Context, tx *store.Tx, stored catalog.Stored) error {
	row, account := stored.Provider, stored.Account
	if row.SkipReason != "" {
		s.SkippedProviders = append(s.SkippedProviders, skipped(row.ID, account.Name, row.SkipReason, row.SkipMessage))
	}
	if problem := connection.ProblemOf(account).Code; problem == connection.Unusable || problem == connection.KeyMissing {
		return nil
	}
	ids, err := catalog.ModelIDs(ctx, tx, stored)
	s.Providers = append(s.Providers, Imported{
		CloudProviderID: row.ID, ProviderID: row.ID, SourceProviderID: row.Label, Name: account.Name, Source: row.Origin,
		UpdatedAt: optional.Of(row.RevisedAt), ModelIDs: ids, ImportedAt: int64(account.CreatedAt),
	})
	return err
}
