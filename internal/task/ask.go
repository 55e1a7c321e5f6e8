package task

import (
	"cmp"
	"context"
	"errors"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/interaction"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// Asked is a new card, or the existing one that the request repeats.
type Asked struct {
	db.Interaction
	Deduplicated bool `json:"deduplicated,omitempty"`
}

// Ask is for whoever may change the task. It puts a card in the thread, and the task then waits
// for the answer rather than being run again.
func Ask(ctx context.Context, tx *store.Tx, by actor.Actor, reference string, input interaction.NewCard) (Asked, error) {
	row, err := Find(ctx, tx, by, reference)
	if err != nil {
		return Asked{}, err
	}
	if err := authorize(ctx, tx, by, row); err != nil {
		return Asked{}, err
	}
	payload, err := interaction.Read(input.Kind, input.Payload)
	if err != nil {
		return Asked{}, err
	}
	if err := checkReferences(ctx, tx, row, payload); err != nil {
		return Asked{}, err
	}
	card, err := interaction.Draft(by, row, input, payload)
	if err != nil {
		return Asked{}, err
	}
	switch earlier, err := interaction.Repeated(ctx, tx, card); {
	case err != nil || earlier != nil:
		return Asked{Interaction: optional.Value(earlier), Deduplicated: true}, err
	case Closed(row.Status) || row.HiddenAt != nil:
		return Asked{}, fault.New(fault.Conflict, "%s is closed, so nobody would answer. Reopen it first.", row.Identifier)
	}
	if err := interaction.Open(ctx, tx, by, row, &card); err != nil {
		return Asked{}, err
	}
	_, err = Await(ctx, tx, row)
	return Asked{Interaction: card}, err
}

// checkReferences checks the records that a payload names, and pins its document's revision.
func checkReferences(ctx context.Context, tx *store.Tx, row db.Issue, payload interaction.Payload) error {
	if suggested, ok := payload.(*interaction.Suggestions); ok {
		for _, suggestion := range suggested.Tasks {
			if suggestion.AssigneeAgentID == "" {
				continue
			}
			assignee, err := tx.GetAgent(ctx, suggestion.AssigneeAgentID)
			if err := store.Reference(err, assignee.CompanyID == row.CompanyID, "assignee of “"+suggestion.Title+"”"); err != nil {
				return err
			}
		}
	}
	target := interaction.TargetOf(payload)
	if target == nil {
		return nil
	}
	document, err := tx.GetDocument(ctx, db.GetDocumentParams{IssueID: row.ID, Key: target.Key})
	if store.Missing(err) {
		return fault.New(fault.Refused, "%s has no document %q.", row.Identifier, target.Key)
	}
	target.RevisionID = cmp.Or(target.RevisionID, document.LatestRevisionID)
	if err == nil && target.RevisionID != document.LatestRevisionID {
		return fault.New(fault.Refused, "The document has changed. Ask about its latest revision.").With("currentRevisionId", document.LatestRevisionID)
	}
	return err
}

// CardRef names a card by its task.
type CardRef struct {
	Issue string `path:"id"`
	Card  string `path:"interactionId"`
}

// openCard is a pending card, with its task and its payload.
type openCard struct {
	db.Interaction
	issue   db.Issue
	payload interaction.Payload
}

func findOpenCard(ctx context.Context, tx *store.Tx, by actor.Actor, ref CardRef, permit func(actor.Actor, db.Interaction) error) (openCard, error) {
	row, err := Find(ctx, tx, by, ref.Issue)
	if err != nil {
		return openCard{}, err
	}
	card, err := tx.GetInteraction(ctx, ref.Card)
	if err := store.NotFound(err, card.IssueID == row.ID, "Card"); err != nil {
		return openCard{}, err
	}
	if err := cmp.Or(permit(by, card), interaction.RequirePending(card)); err != nil {
		return openCard{}, err
	}
	if card.Kind == interaction.KindConnection {
		return openCard{}, fault.New(fault.Refused, "This card asks for an account. Use /api/connection-intents/%s/complete or /decline.", card.ID)
	}
	payload, err := interaction.Read(card.Kind, card.Payload)
	return openCard{Interaction: card, issue: row, payload: payload}, err
}

// Respond answers a card's questions.
func Respond(ctx context.Context, tx *store.Tx, by actor.Actor, ref CardRef, response interaction.Response) (db.Interaction, error) {
	card, err := findOpenCard(ctx, tx, by, ref, interaction.RequireResolver)
	if err != nil {
		return db.Interaction{}, err
	}
	questions, ok := card.payload.(*interaction.Questions)
	if !ok {
		return db.Interaction{}, fault.New(fault.Refused, "This card has no questions. Use accept or reject.")
	}
	result, err := questions.Respond(response)
	if err != nil {
		return db.Interaction{}, err
	}
	return card.end(ctx, tx, by, interaction.Answered, result)
}

// Accept says yes to a confirmation or a checklist, or creates suggested tasks as subtasks.
func Accept(ctx context.Context, tx *store.Tx, by actor.Actor, ref CardRef, acceptance interaction.Acceptance) (db.Interaction, error) {
	card, err := findOpenCard(ctx, tx, by, ref, interaction.RequireResolver)
	if err != nil {
		return db.Interaction{}, err
	}
	result := interaction.Result{Outcome: interaction.Accepted}
	switch asked := card.payload.(type) {
	case *interaction.Questions:
		err = fault.New(fault.Refused, "This card has questions. Use respond.")
	case *interaction.Checklist:
		result.SelectedOptionIDs, err = asked.Select(acceptance.SelectedOptionIDs)
	case *interaction.Suggestions:
		var selected []interaction.Suggestion
		if selected, result.SkippedClientKeys, err = asked.Select(acceptance.SelectedClientKeys); err == nil {
			result.CreatedTasks, err = createSuggested(ctx, tx, by, card.issue, selected)
		}
	}
	if err != nil {
		return db.Interaction{}, err
	}
	return card.end(ctx, tx, by, interaction.Accepted, result)
}

func createSuggested(ctx context.Context, tx *store.Tx, by actor.Actor, parent db.Issue, selected []interaction.Suggestion) ([]interaction.CreatedTask, error) {
	ids := map[string]string{"": parent.ID}
	return store.Each(selected, func(suggestion interaction.Suggestion) (interaction.CreatedTask, error) {
		input := NewIssue{
			Title: suggestion.Title, Description: optional.Of(suggestion.Description), Priority: suggestion.Priority,
			ParentID: new(ids[suggestion.ParentClientKey]), AllowDuplicate: true,
		}
		assignee, err := store.Maybe(tx.GetAgent(ctx, suggestion.AssigneeAgentID))
		if err != nil {
			return interaction.CreatedTask{}, err
		}
		// An agent that has left since must not keep the task from being created.
		if assignee != nil && assignee.Status != "terminated" {
			input.AssigneeAgentID = &assignee.ID
		}
		created, err := Create(ctx, tx, by, parent.CompanyID, input)
		ids[suggestion.ClientKey] = created.ID
		return interaction.CreatedTask{ClientKey: suggestion.ClientKey, IssueID: created.ID, Identifier: created.Identifier, Title: created.Title}, err
	})
}

// Reject says no to a card of any kind but a connection's.
func Reject(ctx context.Context, tx *store.Tx, by actor.Actor, ref CardRef, refusal interaction.Refusal) (db.Interaction, error) {
	card, err := findOpenCard(ctx, tx, by, ref, interaction.RequireResolver)
	if err != nil {
		return db.Interaction{}, err
	}
	result, err := interaction.Reject(card.payload, refusal)
	if err != nil {
		return db.Interaction{}, err
	}
	return card.end(ctx, tx, by, interaction.Rejected, result)
}

// Withdraw is for the board and the card's author.
func Withdraw(ctx context.Context, tx *store.Tx, by actor.Actor, ref CardRef, refusal interaction.Refusal) (db.Interaction, error) {
	card, err := findOpenCard(ctx, tx, by, ref, func(by actor.Actor, card db.Interaction) error {
		if by.IsAgent() && !optional.Is(card.CreatedByAgentID, by.AgentID) {
			return fault.New(fault.Forbidden, "Only the board and the card's author can withdraw it.")
		}
		return nil
	})
	if err != nil {
		return db.Interaction{}, err
	}
	return card.end(ctx, tx, by, interaction.Cancelled, interaction.Result{Outcome: interaction.OutcomeWithdrawn, Reason: optional.Value(refusal.Reason)})
}

// end closes a card, and wakes whoever is waiting for it or asked to be told.
func (c openCard) end(ctx context.Context, tx *store.Tx, by actor.Actor, status string, result interaction.Result) (db.Interaction, error) {
	card := c.Interaction
	if err := interaction.Close(ctx, tx, by, c.issue, &card, status, result); err != nil {
		return card, err
	}
	freed, freedErr := Await(ctx, tx, c.issue)
	inOwnRun, err := isRunningOn(ctx, tx, by, c.issue)
	if err := errors.Join(freedErr, err); err != nil {
		return card, err
	}
	// Paperclip gives every answer the reason of a comment.
	request := wake.Assignee(c.issue, wake.Commented)
	// A live run may end without seeing the answer. If it closes the task it had no need of it.
	told, midRun := interaction.Wakes(card), c.issue.CheckoutRunID != nil
	request.FromUser = by.IsUser() && (told || !midRun)
	if (freed || told || midRun) && !inOwnRun {
		if err := wake.Add(ctx, tx, by, request); err != nil {
			return card, err
		}
	}
	author := optional.Value(card.CreatedByAgentID)
	// With no agent on the task, only the author can act on a decision.
	decided := status == interaction.Accepted || status == interaction.Rejected
	told = told || (freed && decided && c.issue.AssigneeAgentID == nil)
	if !told || author == request.AgentID || author == by.AgentID {
		return card, nil
	}
	if _, err := tx.GetAgent(ctx, author); store.Missing(err) {
		return card, nil
	}
	request.AgentID, request.Addressed = author, true
	return card, wake.Add(ctx, tx, by, request)
}

// expireCards ends those of a task's pending cards that an event has overtaken.
func expireCards(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue, outcome string, overtaken func(openCard) bool) error {
	pending, err := tx.ListPendingAsks(ctx, row.ID)
	if err != nil {
		return err
	}
	for _, stored := range pending {
		card := openCard{Interaction: stored, issue: row}
		if card.payload, err = interaction.Read(card.Kind, card.Payload); err == nil && overtaken(card) {
			_, err = card.end(ctx, tx, by, interaction.Expired, interaction.Result{Outcome: outcome})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// supersedeCards takes a person's comment as the answer to the cards that allow it.
func supersedeCards(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue) error {
	if !by.IsUser() {
		return nil
	}
	return expireCards(ctx, tx, by, row, interaction.OutcomeSuperseded, func(card openCard) bool { return card.Payload["supersedeOnUserComment"] == true })
}

// outdateCards ends the cards about a document that has just changed, so that nobody confirms
// text they have not seen.
func outdateCards(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue, key string) error {
	return expireCards(ctx, tx, by, row, interaction.OutcomeStale, func(card openCard) bool {
		return optional.Value(interaction.TargetOf(card.payload)).Key == key
	})
}
