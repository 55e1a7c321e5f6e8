package agent

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Change lists what to alter in an agent.
type Change struct {
	Name                 *string                `json:"name,omitempty" minLength:"1" maxLength:"200"`
	Role                 *string                `json:"role,omitempty" enum:"ceo,cto,cmo,cfo,security,engineer,designer,pm,qa,devops,researcher,general"`
	Title                optional.Field[string] `json:"title,omitzero"`
	Icon                 optional.Field[string] `json:"icon,omitzero"`
	ReportsTo            optional.Field[string] `json:"reportsTo,omitzero"`
	Capabilities         optional.Field[string] `json:"capabilities,omitzero"`
	AdapterType          *string                `json:"adapterType,omitempty"`
	AdapterConfig        column.Object          `json:"adapterConfig,omitempty" doc:"Merged into the stored object. A null removes a key."`
	ReplaceAdapterConfig bool                   `json:"replaceAdapterConfig,omitempty"`
	RuntimeConfig        column.Object          `json:"runtimeConfig,omitempty" doc:"Merged into the stored object. A null removes a key."`
	BudgetMonthlyCents   *int64                 `json:"budgetMonthlyCents,omitempty" minimum:"0"`
	Metadata             column.Object          `json:"metadata,omitempty"`
	DefaultEnvironmentID optional.Field[string] `json:"defaultEnvironmentId,omitzero"`
}

// Changed returns the checked row that change would give, not yet stored. Another adapter
// starts from empty settings and no account, and is as restricted as the old one. Settings that
// imply another provider drop the account too.
func Changed(ctx context.Context, tx *store.Tx, before db.Agent, change Change) (db.Agent, error) {
	if before.Status == Terminated {
		return db.Agent{}, errTerminated(before)
	}
	row := before
	optional.Apply(&row.Name, change.Name)
	optional.Apply(&row.Role, change.Role)
	optional.Apply(&row.AdapterType, change.AdapterType)
	optional.Apply(&row.BudgetMonthlyCents, change.BudgetMonthlyCents)
	change.Title.Apply(&row.Title)
	change.Icon.Apply(&row.Icon)
	change.DefaultEnvironmentID.Apply(&row.DefaultEnvironmentID)
	change.ReportsTo.Apply(&row.ReportsTo)
	change.Capabilities.Apply(&row.Capabilities)
	if change.Metadata != nil {
		row.Metadata = change.Metadata
	}
	if row.AdapterType != before.AdapterType {
		row.AdapterConfig, row.RuntimeConfig = nil, column.Merged(row.RuntimeConfig, column.Object{"aiConnection": nil})
	} else if change.ReplaceAdapterConfig {
		row.AdapterConfig = nil
	}
	row.AdapterConfig = column.Merged(row.AdapterConfig, unredacted(change.AdapterConfig, before.AdapterConfig))
	if ProviderOf(row) != ProviderOf(before) {
		row.RuntimeConfig = column.Merged(row.RuntimeConfig, column.Object{"aiConnection": nil})
	}
	row.RuntimeConfig = column.Merged(row.RuntimeConfig, change.RuntimeConfig)
	mode, err := ModeOf(before)
	if err != nil {
		return db.Agent{}, err
	}
	fillMode(&row, mode)
	err = prepare(ctx, tx, before, &row)
	return row, err
}

// PermissionsChange lists the rights to grant or take away.
type PermissionsChange struct {
	CanCreateAgents *bool `json:"canCreateAgents,omitempty"`
	CanCreateSkills *bool `json:"canCreateSkills,omitempty"`
	CanAssignTasks  *bool `json:"canAssignTasks,omitempty"`
}

func (c PermissionsChange) applyTo(row *db.Agent) {
	optional.Apply(&row.CanCreateAgents, c.CanCreateAgents)
	optional.Apply(&row.CanCreateSkills, c.CanCreateSkills)
	optional.Apply(&row.CanAssignTasks, c.CanAssignTasks)
}

// SetPermissions is for the board.
func SetPermissions(ctx context.Context, tx *store.Tx, by actor.Actor, ref Ref, change PermissionsChange) (Detail, error) {
	row, err := FindForBoard(ctx, tx, by, ref)
	if err != nil {
		return Detail{}, err
	}
	change.applyTo(&row)
	if err := Save(ctx, tx, by, &row, "agent.permissions_updated", nil); err != nil {
		return Detail{}, err
	}
	return Get(ctx, tx, by, ref)
}
