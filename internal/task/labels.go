package task

import (
	"context"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// setLabels gives a task exactly these labels.
func setLabels(ctx context.Context, tx *store.Tx, row db.Issue, ids []string) error {
	if err := tx.DeleteIssueLabels(ctx, row.ID); err != nil {
		return err
	}
	for _, id := range ids {
		label, err := tx.GetLabel(ctx, id)
		if err := store.Reference(err, label.CompanyID == row.CompanyID, "label"); err != nil {
			return err
		}
		if err := tx.InsertIssueLabel(ctx, db.InsertIssueLabelParams{IssueID: row.ID, LabelID: id}); err != nil {
			return err
		}
	}
	return nil
}

// updateLabels does nothing if ids is nil, and otherwise adds any difference to changes.
func updateLabels(ctx context.Context, tx *store.Tx, row db.Issue, ids []string, changes map[string]Difference) error {
	if ids == nil {
		return nil
	}
	before, err := labelIDs(ctx, tx, row.ID)
	if err != nil {
		return err
	}
	if err := setLabels(ctx, tx, row, ids); err != nil {
		return err
	}
	after, err := labelIDs(ctx, tx, row.ID)
	if !slices.Equal(before, after) {
		changes["labelIds"] = Difference{From: before, To: after}
	}
	return err
}

func labelIDs(ctx context.Context, tx *store.Tx, issueID string) ([]string, error) {
	rows, err := tx.ListLabelsOfIssues(ctx, []string{issueID})
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = row.Label.ID
	}
	return ids, err
}
