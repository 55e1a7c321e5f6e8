package plugin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/manifest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/worker"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/tool"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// Tool is one that a plugin gives agents.
type Tool struct {
	// Name is <pluginKey>:<name>.
	Name             string        `json:"name"`
	DisplayName      string        `json:"displayName"`
	Description      string        `json:"description"`
	ParametersSchema column.Object `json:"parametersSchema"`
	PluginID         string        `json:"pluginId"`

	plugin   db.Plugin
	bareName string
}

// Tools is for anyone. An agent is shown none of a plugin that has shut its company out.
func Tools(ctx context.Context, tx *store.Tx, by actor.Actor) ([]Tool, error) {
	all, err := tx.ListPlugins(ctx)
	tools := []Tool{}
	for _, row := range all {
		config, configErr := store.Maybe(tx.GetPluginConfig(ctx, db.GetPluginConfigParams{PluginID: row.ID, CompanyID: by.CompanyID}))
		if err = cmp.Or(err, configErr); row.Status != Ready || optional.Value(config).ShutOut {
			continue
		}
		for _, declared := range manifest.Stored(row.ManifestJSON).Tools {
			// Models' providers insist on an object.
			schema := column.Object{"properties": column.Object{}}
			maps.Copy(schema, declared.ParametersSchema)
			schema["type"] = "object"
			tools = append(tools, Tool{
				Name: row.PluginKey + ":" + declared.Name, DisplayName: declared.DisplayName, Description: declared.Description,
				ParametersSchema: schema, PluginID: row.ID, plugin: row, bareName: declared.Name,
			})
		}
	}
	return tools, err
}

// RunContext names the run that a tool is called for.
type RunContext struct {
	AgentID   string `json:"agentId,omitempty"`
	RunID     string `json:"runId,omitempty"`
	CompanyID string `json:"companyId,omitempty"`
	ProjectID string `json:"projectId,omitempty"`
}

// ToolRequest is a call of a tool.
type ToolRequest struct {
	Tool       string        `json:"tool" minLength:"1"`
	Parameters column.Object `json:"parameters,omitempty"`
	RunContext RunContext    `json:"runContext,omitzero" required:"false" doc:"A run's own token needs none. Whatever is given must agree with the run."`
}

// ToolReply is a tool's result.
type ToolReply struct {
	PluginID string               `json:"pluginId"`
	ToolName string               `json:"toolName"`
	Result   pluginsdk.ToolResult `json:"result"`
}

// Execute is for a run, and for the board on a run's behalf. The plugin acts as that run's agent.
func (h *Host) Execute(ctx context.Context, by actor.Actor, request ToolRequest) (ToolReply, error) {
	var called Tool
	var run pluginsdk.RunContext
	err := h.Store.Read(ctx, func(tx *store.Tx) (err error) {
		if run, err = contextOf(ctx, tx, by, request.RunContext); err != nil {
			return err
		}
		by = actor.Actor{Type: actor.TypeAgent, UserID: by.UserID, AgentID: run.AgentID, CompanyID: run.CompanyID, RunID: run.RunID}
		tools, err := Tools(ctx, tx, by)
		at := slices.IndexFunc(tools, func(one Tool) bool { return one.Name == request.Tool })
		if err != nil || at < 0 {
			return cmp.Or(err, error(fault.New(fault.NotFound, "No running plugin has the tool %q.", text.Clip(request.Tool, 200))))
		}
		called = tools[at]
		return nil
	})
	if err != nil {
		return ToolReply{}, err
	}
	if request.Parameters == nil {
		request.Parameters = column.Object{}
	}
	if problems := manifest.Check(called.ParametersSchema, request.Parameters); len(problems) > 0 {
		return ToolReply{}, invalid("The tool's parameters are not valid", problems)
	}
	live, err := h.ready(ctx, called.plugin)
	if err != nil {
		return ToolReply{}, err
	}
	var answer json.RawMessage
	params := pluginsdk.ToolCall{Name: called.bareName, Parameters: pluginsdk.Object(request.Parameters), Run: run}
	if err := live.call(ctx, worker.Call{Method: "executeTool", Params: params, CompanyID: run.CompanyID, By: by}, &answer); err != nil {
		return ToolReply{}, err
	}
	// An agent must not learn the plugin's secrets from its answer.
	reply, shown := ToolReply{PluginID: called.PluginID, ToolName: called.bareName}, live.Redact(string(answer))
	if json.Unmarshal([]byte(shown), &reply.Result) != nil {
		reply.Result = pluginsdk.ToolResult{Content: shown}
	}
	return reply, nil
}

// contextOf works everything out from the run, and refuses whatever the caller says otherwise.
func contextOf(ctx context.Context, tx *store.Tx, by actor.Actor, given RunContext) (pluginsdk.RunContext, error) {
	mismatch := fault.New(fault.Forbidden, "The runContext does not describe one run of the caller's.")
	runID := cmp.Or(by.RunID, given.RunID)
	if runID == "" {
		return pluginsdk.RunContext{}, fault.New(fault.Invalid, "A tool is called in a run. Name one in runContext.runId.")
	}
	run, err := tx.GetRun(ctx, runID)
	if store.Missing(err) || (err == nil && by.IsAgent() && run.AgentID != by.AgentID) {
		return pluginsdk.RunContext{}, mismatch
	}
	issue, issueErr := store.Maybe(tx.GetIssue(ctx, optional.Value(run.IssueID)))
	project, projectErr := store.Maybe(tx.GetProject(ctx, given.ProjectID))
	if err := cmp.Or(err, issueErr, projectErr); err != nil {
		return pluginsdk.RunContext{}, err
	}
	actual := RunContext{AgentID: run.AgentID, RunID: run.ID, CompanyID: run.CompanyID, ProjectID: optional.Value(optional.Value(issue).ProjectID)}
	// Paperclip's clients always name a project, so any of the company's will do for a run that has none.
	if actual.ProjectID == "" && optional.Value(project).CompanyID == run.CompanyID {
		actual.ProjectID = given.ProjectID
	}
	claimed := RunContext{cmp.Or(given.AgentID, actual.AgentID), cmp.Or(given.RunID, actual.RunID), cmp.Or(given.CompanyID, actual.CompanyID), cmp.Or(given.ProjectID, actual.ProjectID)}
	if claimed != actual {
		return pluginsdk.RunContext{}, mismatch
	}
	return pluginsdk.RunContext(actual), nil
}

// NativeTools is a tool.Source. A plugin's tool may change anything, so none is offered while a task is only planned or asked about.
func (h *Host) NativeTools(ctx context.Context, tx *store.Tx, companyID string) ([]tool.Tool, error) {
	tools, err := Tools(ctx, tx, actor.Actor{CompanyID: companyID})
	native := make([]tool.Tool, len(tools))
	for at, one := range tools {
		native[at] = tool.Tool{Name: nativeName(one), Description: cmp.Or(one.Description, one.DisplayName), Modes: []string{"standard"}, Handler: tool.Handler{
			Schema: func() any { return one.ParametersSchema },
			Run: func(ctx context.Context, call *tool.Call, arguments json.RawMessage) (any, error) {
				request := ToolRequest{Tool: one.Name}
				if len(arguments) > 0 && json.Unmarshal(arguments, &request.Parameters) != nil {
					return nil, fault.New(fault.Invalid, "The arguments must be a JSON object.")
				}
				reply, err := h.Execute(ctx, call.By, request)
				if err == nil && reply.Result.Error != "" {
					return tool.Failure{Result: reply.Result}, nil
				}
				return reply.Result, asFault(err)
			},
		}}
	}
	return native, err
}

var unfitForNames = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// nativeName fits what models' providers allow, after the prefix that agent programs add. A name
// that had to be altered gets a digest, so that it stays distinct.
func nativeName(one Tool) string {
	const longest, digestLength = 48, 6
	plain := one.plugin.PluginKey + "__" + one.bareName
	name := unfitForNames.ReplaceAllString(plain, "_")
	if name == plain && len(name) <= longest {
		return name
	}
	digest := sha256.Sum256([]byte(one.Name))
	// The end says more than the start, which is the plugin's key.
	return name[max(len(name)-(longest-digestLength-1), 0):] + "_" + hex.EncodeToString(digest[:])[:digestLength]
}
