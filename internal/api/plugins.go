package api

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

type pluginCompany struct {
	ByID
	CompanyID string `query:"companyId" required:"true"`
}

// PluginJobPath names a job by its id or key.
type PluginJobPath struct {
	ByID
	JobID string `path:"jobId"`
}

type pluginKeyed struct {
	ByID
	Key  string `path:"key"`
	Body plugin.BridgeRequest
}

// ofPlugin and ofPluginWith fit a method of the host's to a route that names a plugin by its id or key.
func ofPlugin[Out any](act func(*plugin.Host, context.Context, actor.Actor, string) (Out, error), s *Server) func(context.Context, actor.Actor, *ByID) (Out, error) {
	return func(ctx context.Context, by actor.Actor, in *ByID) (Out, error) {
		return act(s.Plugins, ctx, by, in.ID)
	}
}

func ofPluginWith[Body, Out any](act func(*plugin.Host, context.Context, actor.Actor, string, Body) (Out, error), s *Server) func(context.Context, actor.Actor, *idBody[Body]) (Out, error) {
	return func(ctx context.Context, by actor.Actor, in *idBody[Body]) (Out, error) {
		return act(s.Plugins, ctx, by, in.ID, in.Body)
	}
}

func ofHostWith[Body, Out any](act func(*plugin.Host, context.Context, actor.Actor, Body) (Out, error), s *Server) func(context.Context, actor.Actor, *struct{ Body Body }) (Out, error) {
	return func(ctx context.Context, by actor.Actor, in *struct{ Body Body }) (Out, error) {
		return act(s.Plugins, ctx, by, in.Body)
	}
}

func (s *Server) pluginRoutes() {
	call(s, on("GET /plugins", "listPlugins", "List the plugins"), func(ctx context.Context, by actor.Actor, in *struct {
		Status string `query:"status" enum:"installed,ready,disabled,error,upgrade_pending,uninstalled"`
	},
	) ([]plugin.Plugin, error) {
		return s.Plugins.List(ctx, by, in.Status)
	})
	call(s, on("GET /plugins/examples", "listPluginExamples", "List the plugins that came with the app"),
		func(ctx context.Context, by actor.Actor, _ *struct{}) ([]plugin.Example, error) {
			return s.Plugins.ListExamples(ctx, by)
		})
	call(s, on("GET /plugins/ui-contributions", "listPluginScreens", "List plugins' own screens, of which the app shows none"),
		boardOnly(func(context.Context, *struct{}) ([]struct{}, error) { return []struct{}{}, nil }))
	call(s, on("POST /plugins/inspect", "inspectPlugin", "Read what a plugin asks for, without installing it"), ofHostWith((*plugin.Host).Inspect, s))
	call(s, on("POST /plugins/install", "installPlugin", "Install a plugin and start it"), ofHostWith((*plugin.Host).Install, s))
	call(s, on("GET /plugins/{id}", "getPlugin", "Read a plugin"), ofPlugin((*plugin.Host).Get, s))
	call(s, on("POST /plugins/{id}/enable", "enablePlugin", "Start or restart a plugin"), ofPlugin((*plugin.Host).Enable, s))
	call(s, on("POST /plugins/{id}/disable", "disablePlugin", "Turn a plugin off"), ofPluginWith((*plugin.Host).Disable, s))
	call(s, on("POST /plugins/{id}/upgrade", "upgradePlugin", "Move a plugin to another version"), ofPluginWith((*plugin.Host).Upgrade, s))
	call(s, on("DELETE /plugins/{id}", "removePlugin", "Remove a plugin"), func(ctx context.Context, by actor.Actor, in *struct {
		ByID
		Purge bool `query:"purge" doc:"Deletes its settings and data too."`
	},
	) (plugin.Plugin, error) {
		return s.Plugins.Remove(ctx, by, in.ID, in.Purge)
	})

	call(s, on("GET /plugins/{id}/config", "getPluginConfig", "Read a company's settings for a plugin, or null"),
		func(ctx context.Context, by actor.Actor, in *pluginCompany) (*db.PluginConfig, error) {
			return s.Plugins.GetConfig(ctx, by, in.ID, in.CompanyID)
		})
	call(s, on("POST /plugins/{id}/config", "savePluginConfig", "Save a company's settings for a plugin"), ofPluginWith((*plugin.Host).SaveConfig, s))
	call(s, on("POST /plugins/{id}/config/test", "testPluginConfig", "Have a plugin try settings"), ofPluginWith((*plugin.Host).TestConfig, s))
	call(s, on("DELETE /plugins/{id}/config", "deletePluginConfig", "Remove a company's settings for a plugin"),
		func(ctx context.Context, by actor.Actor, in *pluginCompany) (acknowledged, error) {
			return acknowledge(s.Plugins.DeleteConfig(ctx, by, in.ID, in.CompanyID))
		})

	s.pluginWatchingRoutes()
	s.pluginCallingRoutes()
}

func (s *Server) pluginWatchingRoutes() {
	call(s, on("GET /plugins/{id}/health", "getPluginHealth", "Check a plugin"), ofPlugin((*plugin.Host).Health, s))
	call(s, on("GET /plugins/{id}/dashboard", "getPluginDashboard", "Read a plugin's health and latest work"), ofPlugin((*plugin.Host).Dashboard, s))
	call(s, on("GET /plugins/{id}/logs", "listPluginLogs", "Read a plugin's latest log lines, newest first"), func(ctx context.Context, by actor.Actor, in *struct {
		ByID
		plugin.LogFilter
	},
	) ([]plugin.LogLine, error) {
		return s.Plugins.Logs(ctx, by, in.ID, in.LogFilter)
	})
	call(s, on("GET /plugins/{id}/jobs", "listPluginJobs", "List a plugin's jobs"), ofPlugin((*plugin.Host).Jobs, s))
	call(s, on("GET /plugins/{id}/jobs/{jobId}/runs", "listPluginJobRuns", "List a job's runs, newest first"), func(ctx context.Context, by actor.Actor, in *struct {
		PluginJobPath
		Limit int64 `query:"limit" minimum:"1" default:"25"`
	},
	) ([]db.PluginJobRun, error) {
		return s.Plugins.JobRuns(ctx, by, in.ID, in.JobID, in.Limit)
	})
	call(s, on("POST /plugins/{id}/jobs/{jobId}/trigger", "triggerPluginJob", "Run a job now"),
		func(ctx context.Context, by actor.Actor, in *PluginJobPath) (plugin.Triggered, error) {
			return s.Plugins.TriggerJob(ctx, by, in.ID, in.JobID)
		})
	call(s, on("GET /instance/tracing", "getTracing", "Read where plugins' spans are sent"),
		func(ctx context.Context, by actor.Actor, _ *struct{}) (plugin.TraceState, error) {
			return s.Plugins.TraceState(ctx, by)
		})
	call(s, on("PUT /instance/tracing", "setTracing", "Choose where plugins' spans are sent"), ofHostWith((*plugin.Host).SetTracing, s))
}

func (s *Server) pluginCallingRoutes() {
	inTx(s, on("GET /plugins/tools", "listPluginTools", "List the tools that plugins give agents"), withNothing(plugin.Tools))
	call(s, on("POST /plugins/tools/execute", "executePluginTool", "Call a plugin's tool in a run"), ofHostWith((*plugin.Host).Execute, s))
	for _, kind := range []struct{ method, keyed, bridged, id, summary string }{
		{plugin.GetData, "data", "data", "PluginData", "Ask a plugin for data"},
		{plugin.PerformAction, "actions", "action", "PluginAction", "Have a plugin perform an action"},
	} {
		call(s, on("POST /plugins/{id}/"+kind.keyed+"/{key}", "call"+kind.id, kind.summary), func(ctx context.Context, by actor.Actor, in *pluginKeyed) (plugin.BridgeReply, error) {
			in.Body.Key = in.Key
			return s.Plugins.Bridge(ctx, by, in.ID, kind.method, in.Body)
		})
		call(s, on("POST /plugins/{id}/bridge/"+kind.bridged, "bridge"+kind.id, kind.summary+", with the key in the body"),
			func(ctx context.Context, by actor.Actor, in *idBody[plugin.BridgeRequest]) (plugin.BridgeReply, error) {
				return s.Plugins.Bridge(ctx, by, in.ID, kind.method, in.Body)
			})
	}
	s.mux.HandleFunc("POST /api/plugins/{id}/drivers/{driverKey}/execute", s.serveCommand)
	s.mux.HandleFunc("GET /api/plugins/{id}/drivers/{driverKey}/login/ws", s.serveTerminal)
}
