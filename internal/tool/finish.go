package tool

import (
	"context"
	"encoding/json"

	"github.com/paperclip-desktop/paperclip-desktop/internal/completion"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

func finishTools() []Tool {
	return []Tool{
		{
			Name: "paperclip_finish", Needs: HoldingTask, Handler: claiming(completion.Finish.Claim),
			Description: "Claim how this run leaves your task, then end your turn. done: every criterion of the contract is met. " +
				"needs_review: someone must check or decide first, as attentionRequests say. " +
				"yielded: you wait for subtasks, dependencies or the board, or need another run; it takes a continuation.",
		},
		{
			Name: "paperclip_block", Needs: HoldingTask, Handler: claiming(completion.Block.Claim),
			Description: "Claim that your task cannot go on until someone acts, and say who must do what. Then end your turn.",
		},
	}
}

// claiming makes a Handler that submits a claim, however loosely it is spelled.
func claiming[In any](claimOf func(In) completion.Claim) Handler {
	strict := Typed(func(ctx context.Context, call *Call, in In) (any, error) {
		return store.Value(ctx, call.Write, func(tx *store.Tx) (any, error) { return completion.Submit(ctx, tx, call.By, claimOf(in)) })
	})
	return Handler{Schema: strict.Schema, Run: func(ctx context.Context, call *Call, arguments json.RawMessage) (any, error) {
		return strict.Run(ctx, call, completion.Respell(arguments))
	}}
}
