// Package activity records who did what, in the transaction that does it.
package activity

import (
	"context"
	"maps"
	"math"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Entity is the record that an action concerns.
type Entity struct{ CompanyID, Type, ID string }

// Issue returns the entity for a task.
func Issue(issue db.Issue) Entity { return Entity{issue.CompanyID, "issue", issue.ID} }

// Agent returns the entity for an agent.
func Agent(row db.Agent) Entity { return Entity{row.CompanyID, "agent", row.ID} }

// Log stores one action and announces it after the commit.
func Log(ctx context.Context, tx *store.Tx, by actor.Actor, action string, entity Entity, details column.Object) error {
	if details == nil {
		details = column.Object{}
	}
	if by.Plugin != "" {
		details = maps.Clone(details)
		details["pluginKey"] = by.Plugin
	}
	row := db.Activity{
		ID: store.NewID(), CompanyID: entity.CompanyID,
		ActorType: string(by.Type), ActorID: by.ID(), AgentID: by.AsAgent(), RunID: optional.Of(by.RunID),
		ResponsibleUserID: by.UserID,
		Action:            action, EntityType: entity.Type, EntityID: entity.ID, Details: details,
		CreatedAt: tx.Now,
	}
	tx.Publish(row.CompanyID, "activity.logged", row)
	return tx.InsertActivity(ctx, db.InsertActivityParams(row))
}

// Filter narrows a list. Empty fields match everything.
type Filter struct {
	AgentID    string `query:"agentId"`
	EntityType string `query:"entityType"`
	EntityID   string `query:"entityId"`
	Before     string `query:"before" doc:"Continues with what is older than the row of this id."`
	Limit      int64  `query:"limit" minimum:"1" default:"100" doc:"At most 500 are returned."`
}

// MaxPage is the most rows that List returns.
const MaxPage = 500

// List returns a company's activity, newest first.
func List(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, filter Filter) ([]db.Activity, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return nil, err
	}
	limit, before := min(filter.Limit, MaxPage), int64(math.MaxInt64)
	if filter.Before != "" {
		var err error
		before, err = tx.GetActivityPosition(ctx, db.GetActivityPositionParams{ID: filter.Before, CompanyID: companyID})
		if err := store.Reference(err, true, "activity named by before"); err != nil {
			return nil, err
		}
	}
	switch {
	case filter.EntityID != "":
		return tx.ListActivityOfEntity(ctx, db.ListActivityOfEntityParams{
			CompanyID: companyID, EntityID: filter.EntityID, AgentID: filter.AgentID, EntityType: filter.EntityType, Before: before, RowLimit: limit,
		})
	case filter.AgentID != "":
		return tx.ListActivityOfAgent(ctx, db.ListActivityOfAgentParams{
			CompanyID: companyID, AgentID: &filter.AgentID, EntityType: filter.EntityType, Before: before, RowLimit: limit,
		})
	default:
		return tx.ListActivity(ctx, db.ListActivityParams{CompanyID: companyID, EntityType: filter.EntityType, Before: before, RowLimit: limit})
	}
}
