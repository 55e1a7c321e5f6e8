// Package interaction keeps the cards in a task's thread. They hold an agent's questions,
// confirmations and suggestions, or ask for the account that it lacks. A task has at most one
// pending card of that last kind.
package interaction

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// The statuses of a card.
const (
	Pending   = "pending"
	Answered  = "answered"
	Accepted  = "accepted"
	Rejected  = "rejected"
	Expired   = "expired"
	Cancelled = "cancelled"
)

// Need is an agent's lack of an account, as a failed run found it.
type Need struct {
	Agent    db.Agent
	Run      db.Run
	Provider provider.ID
	// Name is the provider's.
	Name string
	Why  string
}

// ProviderOf returns whose account a connection card asks for.
func ProviderOf(card db.Interaction) provider.ID {
	slug, _ := card.Payload["serviceSlug"].(string)
	return provider.ID(slug)
}

// RaiseCard makes sure that a task shows a card for need, and reports whether that is a new one.
func RaiseCard(ctx context.Context, tx *store.Tx, issue db.Issue, need Need) (isNew bool, err error) {
	by := actor.System()
	card, err := store.Maybe(tx.GetPendingConnectionCard(ctx, issue.ID))
	if err != nil {
		return false, err
	}
	if card != nil && ProviderOf(*card) == need.Provider {
		return false, Reword(ctx, tx, issue, need.Provider, need.Why)
	}
	if err := CloseCard(ctx, tx, by, issue, Cancelled, "withdrawn"); err != nil {
		return false, err
	}
	return true, save(ctx, tx, by, issue, "issue.thread_interaction_created", &db.Interaction{
		ID: store.NewID(), CompanyID: issue.CompanyID, IssueID: issue.ID, Kind: KindConnection, Status: Pending,
		Title: new("Connect " + need.Name), Summary: &need.Why,
		Payload: column.Object{
			"version": 1, "purpose": "ai", "phase": "requested", "serviceSlug": need.Provider, "serviceName": need.Name,
			"requestingAgentId": need.Agent.ID, "requestingAgentName": need.Agent.Name,
		},
		ContinuationPolicy: wakeAlways, ResolverPolicy: "human_only",
		SourceRunID: &need.Run.ID, CreatedByAgentID: &need.Agent.ID, AddresseeUserID: &need.Run.ResponsibleUserID, CreatedAt: tx.Now,
	})
}

// Reword gives a task's pending card for a provider, if it has one, a new reason.
func Reword(ctx context.Context, tx *store.Tx, issue db.Issue, id provider.ID, why string) error {
	card, err := store.Maybe(tx.GetPendingConnectionCard(ctx, issue.ID))
	if err != nil || card == nil || ProviderOf(*card) != id {
		return err
	}
	card.Summary, card.UpdatedAt = &why, tx.Now
	return tx.SaveInteraction(ctx, db.SaveInteractionParams(*card))
}

// SettleCard ends a task's pending card, if any, because its agent can run now: on the account
// that was asked for, or because it needs that provider no longer.
func SettleCard(ctx context.Context, tx *store.Tx, by actor.Actor, issue db.Issue, id provider.ID, accountID string) error {
	card, err := store.Maybe(tx.GetPendingConnectionCard(ctx, issue.ID))
	if err != nil || card == nil {
		return err
	}
	if ProviderOf(*card) != id {
		return CloseCard(ctx, tx, by, issue, Cancelled, "withdrawn")
	}
	resolve(card, by, tx.Now, Accepted, "connected")
	card.Result["connectionId"] = accountID
	return save(ctx, tx, by, issue, "issue.connection_intent_connected", card)
}

// CloseCard ends a task's pending connection card, if any, with no account connected.
func CloseCard(ctx context.Context, tx *store.Tx, by actor.Actor, issue db.Issue, status, outcome string) error {
	card, err := store.Maybe(tx.GetPendingConnectionCard(ctx, issue.ID))
	if err != nil || card == nil {
		return err
	}
	resolve(card, by, tx.Now, status, outcome)
	return save(ctx, tx, by, issue, "issue.thread_interaction_"+status, card)
}

func resolve(card *db.Interaction, by actor.Actor, now column.Time, status, outcome string) {
	card.Status, card.Result = status, column.Object{"version": 1, "outcome": outcome}
	card.ResolvedByUserID, card.ResolvedAt = by.AsUser(), &now
}

func save(ctx context.Context, tx *store.Tx, by actor.Actor, issue db.Issue, action string, card *db.Interaction) error {
	card.UpdatedAt = tx.Now
	if err := tx.SaveInteraction(ctx, db.SaveInteractionParams(*card)); err != nil {
		return err
	}
	return activity.Log(ctx, tx, by, action, activity.Issue(issue), column.Object{
		"identifier": issue.Identifier, "title": issue.Title,
		"interactionId": card.ID, "interactionKind": card.Kind, "provider": card.Payload["serviceSlug"], "outcome": card.Result["outcome"],
	})
}
