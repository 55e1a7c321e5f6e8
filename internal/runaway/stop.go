package runaway

import (
	"context"
	"errors"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Stop is a pending wake that is past a bound.
type Stop struct {
	Wake   db.Wake
	Excess string
}

// Show keeps one approval open for each chain that has a stop, however many tasks it holds up,
// and withdraws those of the chains that no longer have any. stops must be all that there are.
func Show(ctx context.Context, tx *store.Tx, stops []Stop) error {
	shown, err := tx.ListStoppedChains(ctx)
	if err != nil {
		return err
	}
	asked := map[string]bool{}
	for _, row := range shown {
		stillStopped := slices.ContainsFunc(stops, func(stop Stop) bool { return stop.Wake.ChainID == row.Chain.ID })
		undecided := row.Approval.Status == approval.Pending
		if stillStopped && undecided {
			asked[row.Chain.ID] = true
			continue
		}
		if undecided {
			if err := approval.Close(ctx, tx, actor.System(), &row.Approval, approval.Cancelled, nil); err != nil {
				return err
			}
		}
		row.Chain.ApprovalID = nil
		if err := tx.SaveChain(ctx, db.SaveChainParams(row.Chain)); err != nil {
			return err
		}
	}
	for _, stop := range stops {
		if asked[stop.Wake.ChainID] {
			continue
		}
		asked[stop.Wake.ChainID] = true
		if err := ask(ctx, tx, stop); err != nil {
			return err
		}
	}
	return nil
}

func ask(ctx context.Context, tx *store.Tx, stop Stop) error {
	chain, chainErr := chainOf(ctx, tx, stop.Wake.CompanyID, stop.Wake.ChainID)
	issue, err := store.Maybe(tx.GetIssue(ctx, optional.Value(stop.Wake.IssueID)))
	if err := errors.Join(chainErr, err); err != nil {
		return err
	}
	draft := approval.Draft{CompanyID: chain.CompanyID, Type: approval.RunawayWork, Payload: column.Object{"message": stop.Excess, "chainId": chain.ID}}
	if issue != nil {
		draft.Issues = []db.Issue{*issue}
		draft.Payload["name"] = issue.Identifier
	}
	opened, err := approval.Open(ctx, tx, actor.System(), draft)
	if err != nil {
		return err
	}
	chain.ApprovalID = &opened.ID
	return tx.SaveChain(ctx, db.SaveChainParams(chain))
}

// StopsOf returns the pending wakes that an approval from Show is about.
func StopsOf(ctx context.Context, tx *store.Tx, asked db.Approval) ([]db.ListQueueRow, error) {
	instance, instanceErr := tx.GetInstance(ctx)
	queue, err := tx.ListQueue(ctx)
	return slices.DeleteFunc(queue, func(row db.ListQueueRow) bool {
		return row.Wake.ChainID != asked.Payload["chainId"] || Excess(row, instance) == ""
	}), errors.Join(instanceErr, err)
}

// Forgive lets a stopped wake run, with a full allowance for its task and its chain.
func Forgive(ctx context.Context, tx *store.Tx, stopped db.Wake) error {
	tx.Nudge()
	return errors.Join(
		tx.SaveChain(ctx, db.SaveChainParams{ID: stopped.ChainID, CompanyID: stopped.CompanyID}),
		tx.DeleteTaskTally(ctx, optional.Value(stopped.IssueID)),
	)
}
