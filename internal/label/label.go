// Package label holds the rules of a company's labels. Putting one on a task is a rule of tasks.
package label

import (
	"context"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// NewLabel describes a label to create.
type NewLabel struct {
	Name  string `json:"name" minLength:"1" maxLength:"48"`
	Color string `json:"color" pattern:"^#[0-9a-fA-F]{6}$" patternDescription:"a colour such as #3d5ce0"`
}

// Change lists what to alter in a label.
type Change struct {
	Name  *string `json:"name,omitempty" minLength:"1" maxLength:"48"`
	Color *string `json:"color,omitempty" pattern:"^#[0-9a-fA-F]{6}$" patternDescription:"a colour such as #3d5ce0"`
}

// List is for anyone in the company. It is in order of name.
func List(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) ([]db.Label, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return nil, err
	}
	return tx.ListLabels(ctx, companyID)
}

// Create is for anyone in the company. Names are unique in it, whatever their case.
func Create(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, input NewLabel) (db.Label, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return db.Label{}, err
	}
	row := db.Label{ID: store.NewID(), CompanyID: companyID, Name: input.Name, Color: input.Color, CreatedAt: tx.Now}
	return save(ctx, tx, by, "label.created", row)
}

// Update is for the board, since it alters every task that has the label.
func Update(ctx context.Context, tx *store.Tx, by actor.Actor, id string, change Change) (db.Label, error) {
	before, err := findForBoard(ctx, tx, by, id)
	if err != nil {
		return db.Label{}, err
	}
	row := before
	optional.Apply(&row.Name, change.Name)
	optional.Apply(&row.Color, change.Color)
	if row == before {
		return row, nil
	}
	return save(ctx, tx, by, "label.updated", row)
}

// Delete is for the board. It takes the label off every task.
func Delete(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (db.Label, error) {
	row, err := findForBoard(ctx, tx, by, id)
	if err != nil {
		return db.Label{}, err
	}
	if err := tx.DeleteLabel(ctx, id); err != nil {
		return db.Label{}, err
	}
	return row, log(ctx, tx, by, "label.deleted", row)
}

func findForBoard(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (db.Label, error) {
	row, err := tx.GetLabel(ctx, id)
	if err := store.NotFound(err, by.Sees(row.CompanyID), "Label"); err != nil {
		return db.Label{}, err
	}
	return row, by.RequireBoard()
}

func save(ctx context.Context, tx *store.Tx, by actor.Actor, action string, row db.Label) (_ db.Label, err error) {
	if row.Name, err = text.Required("name", strings.Join(strings.Fields(row.Name), " ")); err != nil {
		return db.Label{}, err
	}
	others, err := tx.ListLabels(ctx, row.CompanyID)
	if err != nil {
		return db.Label{}, err
	}
	for _, other := range others {
		if other.ID != row.ID && strings.EqualFold(other.Name, row.Name) {
			return db.Label{}, fault.New(fault.Conflict, "There is already a label called %q.", other.Name).With("labelId", other.ID)
		}
	}
	row.UpdatedAt = tx.Now
	if err := tx.SaveLabel(ctx, db.SaveLabelParams(row)); err != nil {
		return db.Label{}, err
	}
	return row, log(ctx, tx, by, action, row)
}

func log(ctx context.Context, tx *store.Tx, by actor.Actor, action string, row db.Label) error {
	entity := activity.Entity{CompanyID: row.CompanyID, Type: "label", ID: row.ID}
	return activity.Log(ctx, tx, by, action, entity, column.Object{"name": row.Name, "color": row.Color})
}
