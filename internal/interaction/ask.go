package interaction

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// maxPending keeps one task from filling the inbox.
const maxPending = 20

// Whether the end of a card wakes an agent that is not waiting for it.
const (
	wakeNever    = "none"
	wakeAlways   = "wake_assignee"
	wakeOnAccept = "wake_assignee_on_accept"
)

// NewCard describes a card to put in a task's thread.
type NewCard struct {
	Kind               string        `json:"kind" doc:"ask_user_questions, request_confirmation, request_checkbox_confirmation or suggest_tasks."`
	Payload            column.Object `json:"payload" doc:"By kind: an InteractionQuestions, InteractionConfirmation, InteractionChecklist or InteractionSuggestions."`
	Title              *string       `json:"title,omitempty" maxLength:"1000"`
	Summary            *string       `json:"summary,omitempty" maxLength:"4000"`
	IdempotencyKey     *string       `json:"idempotencyKey,omitempty" maxLength:"255"`
	ContinuationPolicy string        `json:"continuationPolicy,omitempty" enum:"none,wake_assignee,wake_assignee_on_accept" doc:"A task that is waiting for the card goes on whatever this says."`
	ResolverPolicy     string        `json:"resolverPolicy,omitempty" enum:"anyone,not_creator,human_only"`
}

// Draft returns the row for a card whose payload has been read, not yet stored.
func Draft(by actor.Actor, issue db.Issue, input NewCard, payload Payload) (db.Interaction, error) {
	continuation := wakeAlways
	if input.Kind == KindConfirmation {
		continuation = wakeNever
	}
	stored, err := column.ObjectOf(payload)
	return db.Interaction{
		ID: store.NewID(), CompanyID: issue.CompanyID, IssueID: issue.ID, Kind: input.Kind, Status: Pending, Payload: stored,
		Title: optional.Of(trimmed(input.Title)), Summary: optional.Of(trimmed(input.Summary)), IdempotencyKey: optional.Of(trimmed(input.IdempotencyKey)),
		ContinuationPolicy: cmp.Or(input.ContinuationPolicy, continuation), ResolverPolicy: cmp.Or(input.ResolverPolicy, "anyone"),
		SourceRunID: optional.Of(by.RunID), CreatedByAgentID: by.AsAgent(), CreatedByUserID: by.AsUser(),
	}, err
}

// Repeated returns the card that a draft repeats, or nil: the one with its idempotency key, or
// with no key a pending one that asks the same.
func Repeated(ctx context.Context, tx *store.Tx, draft db.Interaction) (*db.Interaction, error) {
	same := func(card db.Interaction) bool {
		return card.Kind == draft.Kind && reflect.DeepEqual(card.Payload, draft.Payload)
	}
	if draft.IdempotencyKey != nil {
		card, err := store.Maybe(tx.GetInteractionByKey(ctx, db.GetInteractionByKeyParams{IssueID: draft.IssueID, IdempotencyKey: draft.IdempotencyKey}))
		if card != nil && !same(*card) {
			return nil, fault.New(fault.Conflict, "Another card on this task has that idempotencyKey. A different request needs a new key.")
		}
		return card, err
	}
	pending, err := tx.ListPendingAsks(ctx, draft.IssueID)
	if index := slices.IndexFunc(pending, same); index >= 0 {
		return &pending[index], err
	}
	return nil, err
}

// Open stores a draft.
func Open(ctx context.Context, tx *store.Tx, by actor.Actor, issue db.Issue, card *db.Interaction) error {
	pending, err := tx.ListPendingAsks(ctx, issue.ID)
	if err != nil {
		return err
	}
	if len(pending) >= maxPending {
		return fault.New(fault.Refused, "A task can have at most %d cards that wait for an answer. Withdraw one first.", maxPending)
	}
	card.CreatedAt = tx.Now
	return save(ctx, tx, by, issue, "issue.thread_interaction_created", card)
}

// RequirePending refuses a card that has ended, so that each is answered once.
func RequirePending(card db.Interaction) error {
	if card.Status == Pending {
		return nil
	}
	what := map[string]string{Answered: "answered", Accepted: "accepted", Rejected: "declined"}[card.Status]
	return fault.New(fault.Conflict, "This card was already %s.", cmp.Or(what, "withdrawn")).WithCode("interaction_already_resolved")
}

// RequireResolver refuses whoever a card's policy does not let answer it. The board always may.
func RequireResolver(by actor.Actor, card db.Interaction) error {
	switch {
	case !by.IsAgent():
		return nil
	case card.ResolverPolicy == "human_only":
		return fault.New(fault.Forbidden, "Only the board can answer this card.")
	case card.ResolverPolicy == "not_creator" && optional.Is(card.CreatedByAgentID, by.AgentID):
		return fault.New(fault.Forbidden, "This card must be answered by someone other than its author.")
	default:
		return nil
	}
}

// Close gives a pending card its final status.
func Close(ctx context.Context, tx *store.Tx, by actor.Actor, issue db.Issue, card *db.Interaction, status string, result Result) (err error) {
	result.Version = 1
	if card.Result, err = column.ObjectOf(result); err != nil {
		return err
	}
	card.Status, card.ResolvedByUserID, card.ResolvedByAgentID, card.ResolvedAt = status, by.AsUser(), by.AsAgent(), &tx.Now
	return save(ctx, tx, by, issue, "issue.thread_interaction_"+status, card)
}

// CloseAll ends every pending card of a task with no answer.
func CloseAll(ctx context.Context, tx *store.Tx, by actor.Actor, issue db.Issue, status, outcome string) error {
	pending, err := tx.ListPendingAsks(ctx, issue.ID)
	if err != nil {
		return err
	}
	for _, card := range pending {
		if err := Close(ctx, tx, by, issue, &card, status, Result{Outcome: outcome}); err != nil {
			return err
		}
	}
	return CloseCard(ctx, tx, by, issue, status, outcome)
}

// Wakes reports whether the way a card ended is one that its policy asks to be told of.
func Wakes(card db.Interaction) bool {
	agreed := card.Status == Accepted || card.Status == Answered
	return (agreed && card.ContinuationPolicy != wakeNever) || (card.Status == Rejected && card.ContinuationPolicy == wakeAlways)
}
