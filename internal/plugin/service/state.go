package service

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

const (
	maxValueBytes = 10 << 20
	maxEntityPage = 1000
)

var errValueTooLarge = fault.New(fault.Invalid, "A value can be at most %d MB.", maxValueBytes>>20)

type stateRequest struct {
	scope
	Namespace, StateKey string
	Value               json.RawMessage
}

func (s scoped) stateKey(ctx context.Context, in stateRequest) (key db.GetPluginStateParams, companyID *string, err error) {
	if in.StateKey == "" {
		return key, nil, fault.New(fault.Invalid, "stateKey cannot be empty.")
	}
	companyID, err = s.owner(ctx, in.scope)
	return db.GetPluginStateParams{
		PluginID: s.PluginID, ScopeKind: in.ScopeKind, ScopeID: in.ScopeID, Namespace: cmp.Or(in.Namespace, "default"), StateKey: in.StateKey,
	}, companyID, err
}

func getState(ctx context.Context, s scoped, in stateRequest) (any, error) {
	key, _, err := s.stateKey(ctx, in)
	if err != nil {
		return nil, err
	}
	value, err := s.tx.GetPluginState(ctx, key)
	if store.Missing(err) {
		return nil, nil
	}
	return json.RawMessage(value), err
}

func setState(ctx context.Context, s scoped, in stateRequest) (any, error) {
	key, companyID, err := s.stateKey(ctx, in)
	if err != nil {
		return nil, err
	}
	if len(in.Value) > maxValueBytes {
		return nil, errValueTooLarge
	}
	return nil, s.tx.SetPluginState(ctx, db.SetPluginStateParams{
		PluginID: key.PluginID, ScopeKind: key.ScopeKind, ScopeID: key.ScopeID, Namespace: key.Namespace, StateKey: key.StateKey,
		CompanyID: companyID, Value: cmp.Or(string(in.Value), "null"),
	})
}

func deleteState(ctx context.Context, s scoped, in stateRequest) (any, error) {
	key, _, err := s.stateKey(ctx, in)
	if err != nil {
		return nil, err
	}
	return nil, s.tx.DeletePluginState(ctx, db.DeletePluginStateParams(key))
}

type entityRequest struct {
	scope
	page
	EntityType, ExternalID string
	Title, Status          *string
	Data                   column.Object
}

// upsertEntity finds an entity by its type and external id within a company or, with no such id, by its type and scope.
func upsertEntity(ctx context.Context, s scoped, in entityRequest) (any, error) {
	if in.EntityType == "" {
		return nil, fault.New(fault.Invalid, "entityType cannot be empty.")
	}
	if len(s.Params) > maxValueBytes {
		return nil, errValueTooLarge
	}
	companyID, err := s.owner(ctx, in.scope)
	if err != nil {
		return nil, err
	}
	row := db.PluginEntity{
		ID: store.NewID(), PluginID: s.PluginID, CompanyID: companyID, EntityType: in.EntityType, ScopeKind: in.ScopeKind, ScopeID: optional.Of(in.ScopeID),
		ExternalID: optional.Of(in.ExternalID), Title: in.Title, Status: in.Status, Data: in.Data, CreatedAt: s.tx.Now, UpdatedAt: s.tx.Now,
	}
	if row.Data == nil {
		row.Data = column.Object{}
	}
	alike, err := s.tx.ListPluginEntitiesByExternalID(ctx, db.ListPluginEntitiesByExternalIDParams{PluginID: s.PluginID, EntityType: in.EntityType, ExternalID: row.ExternalID})
	for _, earlier := range alike {
		sameScope := earlier.ScopeKind == in.ScopeKind && optional.Value(earlier.ScopeID) == in.ScopeID
		if optional.Value(earlier.CompanyID) == optional.Value(companyID) && (in.ExternalID != "" || sameScope) {
			row.ID, row.CreatedAt = earlier.ID, earlier.CreatedAt
		}
	}
	return row, cmp.Or(err, s.tx.SavePluginEntity(ctx, db.SavePluginEntityParams(row)))
}

func listEntities(ctx context.Context, s scoped, in entityRequest) (any, error) {
	if in.ScopeKind != "" {
		if _, err := s.owner(ctx, in.scope); err != nil {
			return nil, err
		}
	}
	wanted := db.ListPluginEntitiesParams{
		PluginID: s.PluginID, EntityType: in.EntityType, ScopeKind: in.ScopeKind, ScopeID: in.ScopeID, ExternalID: in.ExternalID,
		RowLimit: int64(min(cmp.Or(max(in.Limit, 0), 100), maxEntityPage)), RowOffset: int64(max(in.Offset, 0)),
	}
	if s.Invocation != nil {
		wanted.CompanyID = s.Invocation.CompanyID
	}
	return s.tx.ListPluginEntities(ctx, wanted)
}
