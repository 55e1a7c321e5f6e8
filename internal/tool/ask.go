package tool

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/interaction"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

func askingTools() []Tool {
	return []Tool{{
		Name: "request_human_input", Needs: HoldingTask, Handler: once(requestInput),
		Description: "Put a card for the board in your task. It returns at once, with no answer: yield, and the answer is in your next prompt.",
	}}
}

type inputRequest struct {
	Keyed
	InteractionKind    string        `json:"interactionKind" enum:"confirmation,checkbox,questions,suggest_tasks,item_verdicts"`
	Title              string        `json:"title" minLength:"1" maxLength:"1000"`
	Prompt             string        `json:"prompt" minLength:"1" maxLength:"4000" doc:"What you ask. With questions and no payload, it is answered in words."`
	ContinuationPolicy string        `json:"continuationPolicy" enum:"none,wake_assignee,wake_assignee_on_accept"`
	Payload            column.Object `json:"payload,omitempty" doc:"confirmation: {detailsMarkdown?}. checkbox: {options: [{id, label}], minSelected?, maxSelected?}. questions: {questions: [{id, prompt, selectionMode: single or multi, required?, options: [{id, label}]}]}. suggest_tasks: {tasks: [{clientKey, title, description?, assigneeAgentId?}]}. item_verdicts: {items: [{id, label, description?}]}, at most 20, each approved or rejected."`
	TargetRevisionID   string        `json:"targetRevisionId,omitempty" doc:"For confirmation or checkbox: the latest revision of the document to confirm, such as your plan."`
}

func requestInput(ctx context.Context, tx *store.Tx, call *Call, in inputRequest) (any, error) {
	card, err := in.card()
	if err != nil {
		return nil, err
	}
	if in.TargetRevisionID != "" {
		if card.Payload["target"], err = in.target(ctx, tx, call); err != nil {
			return nil, err
		}
	}
	asked, err := task.Ask(ctx, tx, call.By, call.Task.ID, card)
	return object{
		"disposition": disposition(asked.Deduplicated),
		"interaction": object{"id": asked.ID, "kind": asked.Kind, "status": asked.Status, "title": asked.Title},
	}, err
}

func (in inputRequest) card() (card interaction.NewCard, err error) {
	card = interaction.NewCard{Title: &in.Title, ContinuationPolicy: in.ContinuationPolicy, ResolverPolicy: "human_only", Payload: column.Object{}}
	maps.Copy(card.Payload, in.Payload)
	switch in.InteractionKind {
	case "confirmation":
		card.Kind, card.Payload["prompt"] = interaction.KindConfirmation, in.Prompt
	case "checkbox":
		card.Kind, card.Payload["prompt"] = interaction.KindChecklist, in.Prompt
	case "suggest_tasks":
		card.Kind, card.Summary = interaction.KindSuggestions, &in.Prompt
	case "item_verdicts":
		card.Kind, card.Summary = interaction.KindQuestions, &in.Prompt
		card.Payload["questions"], err = verdicts(in.Payload)
	default:
		card.Kind, card.Summary = interaction.KindQuestions, &in.Prompt
		if card.Payload["questions"] == nil {
			card.Summary, card.Payload["questions"] = nil, []interaction.Question{{ID: "answer", Prompt: in.Prompt, Required: true}}
		}
	}
	return card, err
}

// verdicts asks about each item as a question with two answers.
func verdicts(payload column.Object) ([]interaction.Question, error) {
	var asked struct{ Items []interaction.Option }
	if payload.Decode(&asked) != nil || len(asked.Items) == 0 {
		return nil, invalid("item_verdicts needs payload.items, a list of {id, label}.")
	}
	return mapped(asked.Items, func(item interaction.Option) interaction.Question {
		return interaction.Question{
			ID: item.ID, Prompt: item.Label, HelpText: item.Description, Required: true,
			Options: []interaction.Option{{ID: "approve", Label: "Approve"}, {ID: "reject", Label: "Reject"}},
		}
	}), nil
}

func (in inputRequest) target(ctx context.Context, tx *store.Tx, call *Call) (interaction.Target, error) {
	if in.InteractionKind != "confirmation" && in.InteractionKind != "checkbox" {
		return interaction.Target{}, invalid("targetRevisionId goes only with confirmation or checkbox.")
	}
	documents, err := task.Documents(ctx, tx, call.By, call.Task.ID)
	index := slices.IndexFunc(documents, func(row db.Document) bool { return row.LatestRevisionID == in.TargetRevisionID })
	if index < 0 {
		return interaction.Target{}, cmp.Or(err, invalid("targetRevisionId is not the latest revision of any of this task's documents. list_documents gives those."))
	}
	return interaction.Target{Type: "issue_document", Key: documents[index].Key, RevisionID: in.TargetRevisionID}, nil
}
