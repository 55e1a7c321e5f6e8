package agent

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/slug"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// NewAgent describes an agent to create or hire.
type NewAgent struct {
	Name               string             `json:"name" minLength:"1" maxLength:"200"`
	Role               string             `json:"role,omitempty" enum:"ceo,cto,cmo,cfo,security,engineer,designer,pm,qa,devops,researcher,general"`
	Title              *string            `json:"title,omitempty" maxLength:"200"`
	Icon               *string            `json:"icon,omitempty" maxLength:"200"`
	ReportsTo          *string            `json:"reportsTo,omitempty"`
	Capabilities       *string            `json:"capabilities,omitempty"`
	AdapterType        string             `json:"adapterType,omitempty" doc:"claude_local, codex_local, opencode_local, paperclip_runner, acp, process (the default) or http."`
	AdapterConfig      column.Object      `json:"adapterConfig,omitempty"`
	RuntimeConfig      column.Object      `json:"runtimeConfig,omitempty"`
	InstructionsBundle *NewBundle         `json:"instructionsBundle,omitempty"`
	BudgetMonthlyCents int64              `json:"budgetMonthlyCents,omitempty" minimum:"0"`
	Permissions        *PermissionsChange `json:"permissions,omitempty"`
	Metadata           column.Object      `json:"metadata,omitempty"`
	// DefaultEnvironmentID is the instance's default unless set, and for an agent's hire that agent's own.
	DefaultEnvironmentID *string `json:"defaultEnvironmentId,omitempty" nullable:"true"`
}

// Draft returns the checked row for input, not yet stored. An agent that is given no
// permission mode gets its program's nearest to mode.
func Draft(ctx context.Context, tx *store.Tx, companyID string, input NewAgent, mode Mode) (db.Agent, error) {
	row := db.Agent{
		ID: store.NewID(), CompanyID: companyID, Name: input.Name, Role: cmp.Or(input.Role, "general"),
		Title: input.Title, Icon: input.Icon, Status: Idle, ReportsTo: input.ReportsTo, Capabilities: input.Capabilities,
		AdapterType: cmp.Or(input.AdapterType, registry.Process), AdapterConfig: column.Merged(nil, input.AdapterConfig),
		RuntimeConfig: column.Merged(nil, input.RuntimeConfig), BudgetMonthlyCents: input.BudgetMonthlyCents, Metadata: input.Metadata,
		CanCreateAgents: true, CanCreateSkills: true, CanAssignTasks: true,
		DefaultEnvironmentID: input.DefaultEnvironmentID, InstructionsEntryFile: defaultEntryFile, CreatedAt: tx.Now,
	}
	if input.Permissions != nil {
		input.Permissions.applyTo(&row)
	}
	if input.InstructionsBundle != nil {
		if err := input.InstructionsBundle.validate(); err != nil {
			return db.Agent{}, err
		}
		row.InstructionsEntryFile = input.InstructionsBundle.entryFile()
	}
	fillMode(&row, mode)
	err := prepare(ctx, tx, db.Agent{}, &row)
	return row, err
}

// prepare checks row, and fills in what follows from its name and settings.
func prepare(ctx context.Context, tx *store.Tx, before db.Agent, row *db.Agent) error {
	config, runtime, err := Settings(*row)
	if err != nil {
		return err
	}
	kind, err := registry.Lookup(row.AdapterType, config.Config)
	if err != nil {
		return err
	}
	if err := config.validate(); err != nil {
		return err
	}
	if _, err := NewSecrets(ctx, tx, before, *row); err != nil {
		return err
	}
	if runtime.AIConnection != nil {
		if err := runtime.AIConnection.validate(ctx, tx, row.CompanyID, kind.Provider()); err != nil {
			return err
		}
	}
	if runtime.Heartbeat.IntervalSec > maxSeconds {
		return fault.New(fault.Refused, "The timer's interval can be at most a year.")
	}
	heartbeat, _ := row.RuntimeConfig["heartbeat"].(map[string]any)
	row.RuntimeConfig["heartbeat"] = map[string]any(column.Merged(column.Object{"enabled": false, "maxConcurrentRuns": defaultRunsLimit}, heartbeat))
	row.NextTimerAt = runtime.Heartbeat.NextTimer(tx.Now)
	if err := validateManager(ctx, tx, before, *row); err != nil || (row.Name == before.Name && before.ID != "") {
		return err
	}
	return claimName(ctx, tx, row)
}

func validateManager(ctx context.Context, tx *store.Tx, before, row db.Agent) error {
	if row.ReportsTo == nil || optional.Is(before.ReportsTo, *row.ReportsTo) {
		return nil
	}
	manager, err := tx.GetAgent(ctx, *row.ReportsTo)
	if err := store.Reference(err, manager.CompanyID == row.CompanyID && manager.Status != Terminated, "manager"); err != nil {
		return err
	}
	above, err := isAbove(ctx, tx, row.ID, manager.ID)
	if above || manager.ID == row.ID {
		return fault.New(fault.Refused, "An agent cannot report to itself or to someone who reports to it.")
	}
	return err
}

// claimName numbers a name that a working colleague has, and finds a free address for it.
func claimName(ctx context.Context, tx *store.Tx, row *db.Agent) error {
	name, err := text.Required("name", row.Name)
	if err != nil {
		return err
	}
	colleagues, err := tx.ListAgents(ctx, row.CompanyID)
	names, keys := map[string]bool{}, map[string]bool{"me": true, "new": true}
	for _, colleague := range colleagues {
		if colleague.ID != row.ID {
			names[strings.ToLower(colleague.Name)] = names[strings.ToLower(colleague.Name)] || colleague.Status != Terminated
			keys[colleague.URLKey] = true
		}
	}
	row.Name = numbered(name, " ", names)
	row.URLKey = numbered(cmp.Or(slug.Of(row.Name), "agent"), "-", keys)
	return err
}

func numbered(base, separator string, taken map[string]bool) string {
	candidate := base
	for n := 2; taken[strings.ToLower(candidate)]; n++ {
		candidate = base + separator + strconv.Itoa(n)
	}
	return candidate
}
