package tool

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/settings"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Switch is a group of tools that the operator can turn off.
type Switch string

// The switches.
const (
	APITools Switch = "api_tools"
	Hiring   Switch = "hiring"
)

func (s Switch) refusal() error {
	what := map[Switch]string{APITools: "the API tools", Hiring: "hiring"}[s]
	return fault.New(fault.Forbidden, "The operator has turned %s off. Go on without, or say what you could not do.", what).WithCode(CodeNotAdvertised)
}

// Paperclip's variables, each of which governs both switches.
const (
	enabledVariable   = "PAPERCLIP_RUNNER_API_TOOLS_ENABLED"
	companiesVariable = "PAPERCLIP_RUNNER_API_TOOLS_COMPANY_IDS"
)

// Limit is what the app's environment turns off, whatever the settings say. The zero Limit allows all.
type Limit struct {
	off bool
	// companies lists the only ones allowed, unless it is nil.
	companies []string
}

// LimitFrom reads Paperclip's two variables with a function such as os.LookupEnv.
func LimitFrom(lookup func(name string) (string, bool)) Limit {
	enabled, isSet := lookup(enabledVariable)
	limit := Limit{off: isSet && enabled != "true"}
	if list, isSet := lookup(companiesVariable); isSet {
		limit.companies = strings.Split(list, ",")
		for i, id := range limit.companies {
			limit.companies[i] = strings.TrimSpace(id)
		}
	}
	return limit
}

// variable names the one that turns the tools off for a company, or for the instance if companyID is empty.
func (l Limit) variable(companyID string) string {
	switch {
	case l.off:
		return enabledVariable
	case companyID != "" && l.companies != nil && !slices.Contains(l.companies, companyID):
		return companiesVariable
	default:
		return ""
	}
}

// switchedOff lists what is off for a company's runs, for whatever reason.
func (l Limit) switchedOff(ctx context.Context, tx *store.Tx, companyID string) ([]Switch, error) {
	if l.variable(companyID) != "" {
		return []Switch{APITools, Hiring}, nil
	}
	rows, err := tx.ListDisabledTools(ctx, &companyID)
	off := make([]Switch, len(rows))
	for i, row := range rows {
		off[i] = Switch(row.Switch)
	}
	return off, err
}

// Switches is how the instance or a company has set them.
type Switches struct {
	APITools SwitchState `json:"apiTools" doc:"search_api and call_api."`
	Hiring   SwitchState `json:"hiring" doc:"hire_agent, and hiring through call_api."`
	Variable *string     `json:"variable" doc:"The environment variable that keeps both off, if one does."`
}

// SwitchState is one switch. Its tools are offered if it is on and nothing overrules it.
type SwitchState struct {
	On        bool `json:"on"`
	Overruled bool `json:"overruled" doc:"The environment, or for a company the instance, has it off."`
}

// SwitchChange lists the switches to set.
type SwitchChange struct {
	APITools *bool `json:"apiTools,omitempty"`
	Hiring   *bool `json:"hiring,omitempty"`
}

// Switches is for the board. An empty companyID stands for the instance.
func (l Limit) Switches(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) (Switches, error) {
	if err := by.RequireBoard(); err != nil {
		return Switches{}, err
	}
	if companyID != "" {
		if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
			return Switches{}, err
		}
	}
	rows, err := tx.ListDisabledTools(ctx, &companyID)
	variable := optional.Of(l.variable(companyID))
	stateOf := func(which Switch) SwitchState {
		state := SwitchState{On: true, Overruled: variable != nil}
		for _, row := range rows {
			switch {
			case Switch(row.Switch) != which:
			case optional.Value(row.CompanyID) == companyID:
				state.On = false
			default:
				state.Overruled = true
			}
		}
		return state
	}
	return Switches{APITools: stateOf(APITools), Hiring: stateOf(Hiring), Variable: variable}, err
}

// SetSwitches is for the board. It holds from the next call of any run, live ones included.
func (l Limit) SetSwitches(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, change SwitchChange) (Switches, error) {
	before, err := l.Switches(ctx, tx, by, companyID)
	if err != nil {
		return Switches{}, err
	}
	err = errors.Join(
		set(ctx, tx, by, companyID, APITools, before.APITools.On, change.APITools),
		set(ctx, tx, by, companyID, Hiring, before.Hiring.On, change.Hiring),
	)
	if err != nil {
		return Switches{}, err
	}
	tx.Publish("", settings.Updated, struct{}{})
	return l.Switches(ctx, tx, by, companyID)
}

func set(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, which Switch, wasOn bool, on *bool) (err error) {
	row := db.DisabledTool{CompanyID: optional.Of(companyID), Switch: string(which)}
	switch {
	case on == nil || *on == wasOn:
		return nil
	case *on:
		err = tx.EnableTools(ctx, db.EnableToolsParams(row))
	default:
		err = tx.DisableTools(ctx, db.DisableToolsParams(row))
	}
	if err != nil || companyID == "" {
		return err
	}
	company := activity.Entity{CompanyID: companyID, Type: "company", ID: companyID}
	return activity.Log(ctx, tx, by, "company.tools_switched", company, column.Object{"switch": which, "on": *on})
}
