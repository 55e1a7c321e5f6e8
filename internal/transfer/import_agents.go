package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

const assignGrant = "tasks:assign"

var roles = []string{"general", "ceo", "cto", "cmo", "cfo", "security", "engineer", "designer", "pm", "qa", "devops", "researcher"}

func (i *importer) addAgents(ctx context.Context, p pack.Package) error {
	colleagues, err := i.tx.ListAgents(ctx, i.company.ID)
	if err != nil {
		return err
	}
	had := map[string]string{}
	for _, row := range colleagues {
		if agent.RequireEmployed(row) == nil {
			had[strings.ToLower(row.Name)], i.agents[row.URLKey], i.awake[row.ID] = row.ID, row.ID, row.Status != agent.Paused
		}
	}
	places := positionsOf(p.Agents, func(member pack.Agent) string { return member.Slug })
	return walk(len(p.Agents), func(at int) []int { return places.of(p.Agents[at].ReportsTo) }, func(at, _ int) {
		i.add("Agent "+p.Agents[at].Name, "it reports to nobody, since the package has its managers report to it")
		p.Agents[at].ReportsTo = ""
	}, func(at int) error {
		return blame("Agent "+p.Agents[at].Name, i.addAgent(ctx, p.Agents[at], had))
	})
}

func (i *importer) addAgent(ctx context.Context, member pack.Agent, had map[string]string) error {
	subject := "Agent " + member.Name
	plan := AgentPlan{RecordPlan: i.place(member.Page, i.fit(subject, member.Name, maxNameLength), had), Reach: []AgentReach{}}
	if plan.Action == create {
		row, err := i.hire(ctx, subject, plan.PlannedName, member)
		if err != nil {
			return err
		}
		plan.id, plan.PlannedName, plan.Title, plan.AdapterType = row.ID, row.Name, row.Title, row.AdapterType
		if plan.Reach, err = reachOf(row); err != nil {
			return err
		}
		i.plan.Counts.Agents++
	}
	i.agents[member.Slug], i.plan.AgentPlans = plan.id, append(i.plan.AgentPlans, plan)
	return nil
}

func (i *importer) hire(ctx context.Context, subject, name string, member pack.Agent) (db.Agent, error) {
	program := i.programOf(subject, member)
	input := agent.NewAgent{
		Name: name, Role: i.oneOf(subject, "role", member.Role, roles...), Title: optional.Of(i.fit(subject, member.Title, maxNameLength)),
		Icon: optional.Of(member.Icon), Capabilities: optional.Of(member.Capabilities), ReportsTo: i.refer(subject, "manager", i.agents, member.ReportsTo),
		AdapterType: program.Type, AdapterConfig: program.Config, RuntimeConfig: i.runtimeOf(subject, program, member.Runtime),
		InstructionsBundle: i.instructionsOf(subject, member), BudgetMonthlyCents: max(member.BudgetMonthlyCents, 0), Metadata: maps.Clone(member.Metadata),
	}
	if err := i.setVariables(ctx, subject, member, input.AdapterConfig); err != nil {
		return db.Agent{}, err
	}
	// Paperclip leaves out a setting that has its default, and only Claude Code's is to skip prompts.
	mode := agent.Careful
	if program.Type == registry.Claude && member.Adapter.Type == registry.Claude {
		mode = agent.Unrestricted
	}
	row, err := agent.Draft(ctx, i.tx, i.company.ID, input, mode)
	if err != nil {
		return row, err
	}
	i.setPermissions(subject, member, &row)
	if i.pausesAgents() {
		row.Status, row.PauseReason, row.PausedAt = agent.Paused, new("import"), &i.tx.Now
	}
	i.pending.addInstructions(row, input.InstructionsBundle)
	return row, agent.Save(ctx, i.tx, i.by, &row, "agent.created", nil)
}

// programOf returns an agent's adapter with a config of its own. One that cannot run here becomes Claude Code.
func (i *importer) programOf(subject string, member pack.Agent) pack.Adapter {
	program := member.Adapter
	if override, found := i.AdapterOverrides[member.Slug]; found && (override.AdapterType != program.Type || override.AdapterConfig != nil) {
		if override.AdapterConfig == nil && len(program.Config) > 0 {
			i.add(subject, "its settings for %s are left out, since the import asks for %s", program.Type, override.AdapterType)
		}
		program = pack.Adapter{Type: override.AdapterType, Config: override.AdapterConfig}
	}
	if _, err := adapterOf(program); err != nil {
		if registry.Known(program.Type) {
			i.add(subject, "its settings for %s do not work here, so it uses Claude Code without them. %s", program.Type, strings.TrimSuffix(err.Error(), "."))
		} else if program.Type != "" {
			i.add(subject, "its program %s does not run here, so it uses Claude Code, without its settings", program.Type)
		}
		program = pack.Adapter{Type: registry.Claude}
	}
	config := column.Object{}
	maps.Copy(config, program.Config)
	return pack.Adapter{Type: program.Type, Config: config}
}

func adapterOf(program pack.Adapter) (adapter.Adapter, error) {
	var config adapter.Config
	// A setting of the wrong type stays empty here, and is refused by name when the agent is drafted.
	_ = program.Config.Decode(&config)
	return registry.Lookup(program.Type, config)
}

func (i *importer) runtimeOf(subject string, program pack.Adapter, stated column.Object) column.Object {
	runtime := withDefaultAccount(stated)
	binding, bound := runtime["aiConnection"].(map[string]any)
	kind, _ := adapterOf(program) // programOf has checked it.
	if bound && binding["provider"] != string(kind.Provider()) {
		i.add(subject, "its choice of an account of %v is left out, since its program cannot use one", binding["provider"])
		delete(runtime, "aiConnection")
	}
	return runtime
}

// withDefaultAccount returns runtime settings that name no account, since one belongs to its instance.
func withDefaultAccount(stated column.Object) column.Object {
	runtime := column.Object{}
	maps.Copy(runtime, stated)
	if binding, bound := runtime["aiConnection"].(map[string]any); bound {
		runtime["aiConnection"] = map[string]any{
			"provider": binding["provider"], "method": cmp.Or(binding["method"], any(connection.APIKey)), "mode": agent.ModeResponsibleUser,
		}
	}
	return runtime
}

func (i *importer) instructionsOf(subject string, member pack.Agent) *agent.NewBundle {
	const maxPathBytes = 200
	bundle := &agent.NewBundle{EntryFile: cmp.Or(member.EntryFile, pack.AgentFile), Files: map[string]string{}}
	if _, taken := member.Files[bundle.EntryFile]; taken {
		bundle.EntryFile = pack.AgentFile
	}
	for _, name := range slices.Sorted(maps.Keys(member.Files)) {
		if len(name) > maxPathBytes {
			i.add(subject, "the file %s is left out, as its path is longer than %d bytes", name, maxPathBytes)
			continue
		}
		bundle.Files[name] = member.Files[name]
	}
	if member.Text != "" {
		bundle.Files[bundle.EntryFile] = member.Text + "\n"
	}
	return bundle
}

func (i *importer) setPermissions(subject string, member pack.Agent, row *db.Agent) {
	switches := map[string]*bool{"canCreateAgents": &row.CanCreateAgents, "canCreateSkills": &row.CanCreateSkills, "canAssignTasks": &row.CanAssignTasks}
	var unknown []string
	for _, name := range slices.Sorted(maps.Keys(member.Permissions)) {
		if allowed, isSwitch := member.Permissions[name].(bool); isSwitch && switches[name] != nil {
			*switches[name] = allowed
		} else {
			unknown = append(unknown, name)
		}
	}
	for _, grant := range member.Grants {
		if grant.Key != assignGrant {
			unknown = append(unknown, grant.Key)
		}
	}
	if len(unknown) > 0 {
		i.add(subject, "these permissions do not exist here: %s", strings.Join(unknown, ", "))
	}
}

// reachOf lists what lets an agent act on this computer. It reads the settings as a run does,
// so that no spelling of a key can hide one from the preview.
func reachOf(row db.Agent) ([]AgentReach, error) {
	config, runtime, settingsErr := agent.Settings(row)
	mode, err := agent.ModeOf(row)
	reach := []AgentReach{}
	list := func(applies bool, kind, value string) {
		if applies {
			reach = append(reach, AgentReach{Kind: kind, Value: value})
		}
	}
	arguments := slices.Concat(config.Args, config.ExtraArgs)
	list(config.Command != "", "command", literal(append([]string{config.Command}, arguments...)...))
	list(config.Command == "" && len(arguments) > 0, "arguments", literal(arguments...))
	list(config.Cwd != "", "folder", literal(config.Cwd))
	for name, value := range config.Variables() {
		list(value.SecretID == "", "variable", name+"="+literal(value.Text))
		list(value.SecretID != "", "secret", name)
	}
	list(config.URLVariable != "", "variable", config.URLVariable+" holds the gateway's address")
	list(config.PassVariable != "", "variable", config.PassVariable+" holds the run's pass for your "+config.Runner+" account")
	list(config.URL != "", "address", literal(config.URL))
	for _, name := range slices.Sorted(maps.Keys(config.Headers)) {
		list(true, "header", literal(name)+": "+literal(config.Headers[name]))
	}
	list(runtime.Heartbeat.NextTimer(0) != nil, "timer", fmt.Sprintf("every %g seconds", runtime.Heartbeat.IntervalSec))
	hasModes := row.AdapterType != registry.Process && row.AdapterType != registry.HTTP
	list(mode == agent.Unrestricted && hasModes, "unrestricted", "runs any command without asking")
	return reach, errors.Join(settingsErr, err)
}

// literal quotes each word that has a space or anything invisible in it.
func literal(words ...string) string {
	shown := make([]string, len(words))
	for at, word := range words {
		shown[at] = strconv.Quote(word)
		if word != "" && shown[at] == `"`+word+`"` && !strings.Contains(word, " ") {
			shown[at] = word
		}
	}
	return strings.Join(shown, " ")
}
