package plugin

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/manifest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/source"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// Description is what a manifest says, in the form that the screens show.
type Description struct {
	DisplayName  string                `json:"displayName"`
	Description  string                `json:"description"`
	Author       string                `json:"author"`
	Version      string                `json:"version" doc:"The manifest's, which often lags the package's."`
	APIVersion   int                   `json:"apiVersion"`
	Categories   []string              `json:"categories"`
	Runtime      string                `json:"runtime" enum:"node,executable"`
	Capabilities []manifest.Capability `json:"capabilities"`
	// UnsupportedCapabilities names those that will not work here.
	UnsupportedCapabilities []string                       `json:"unsupportedCapabilities"`
	ConfigSchema            column.Object                  `json:"configSchema" nullable:"true"`
	Tools                   []pluginsdk.ToolDeclaration    `json:"tools"`
	Webhooks                []pluginsdk.WebhookDeclaration `json:"webhooks"`
	Drivers                 []pluginsdk.DriverDeclaration  `json:"drivers"`
}

func describe(m manifest.Manifest) Description {
	described := Description{
		DisplayName: m.DisplayName, Description: m.Description, Author: m.Author, Version: m.Version, APIVersion: m.APIVersion, Categories: m.Categories,
		Runtime: "executable", Capabilities: manifest.Describe(m.Capabilities), UnsupportedCapabilities: []string{}, ConfigSchema: column.Object(m.InstanceConfigSchema),
		Tools: append([]pluginsdk.ToolDeclaration{}, m.Tools...), Webhooks: append([]pluginsdk.WebhookDeclaration{}, m.Webhooks...),
		Drivers: append([]pluginsdk.DriverDeclaration{}, m.EnvironmentDrivers...),
	}
	if m.NeedsNode() {
		described.Runtime = "node"
	}
	for _, capability := range described.Capabilities {
		if !capability.Works {
			described.UnsupportedCapabilities = append(described.UnsupportedCapabilities, capability.Name)
		}
	}
	return described
}

// Plugin is an installed plugin as the API shows it.
type Plugin struct {
	db.Plugin
	Description
	SupportsConfigTest bool        `json:"supportsConfigTest"`
	Worker             WorkerState `json:"worker"`
}

func (h *Host) show(row db.Plugin) Plugin {
	r := h.runnerOf(row.PluginKey)
	shown := Plugin{Plugin: row, Description: describe(manifest.Stored(row.ManifestJSON)), Worker: r.state()}
	if r != nil {
		live := r.current.Load()
		shown.SupportsConfigTest = live != nil && live.worker.Supports("validateConfig")
	}
	return shown
}

// lookUp takes a plugin's id or its key.
func lookUp(ctx context.Context, tx *store.Tx, reference string) (db.Plugin, error) {
	row, err := tx.FindPlugin(ctx, reference)
	return row, store.NotFound(err, true, "Plugin")
}

// find is for the board. It finds a plugin that was removed with its data kept, too.
func (h *Host) find(ctx context.Context, by actor.Actor, reference string) (db.Plugin, error) {
	if err := by.RequireBoard(); err != nil {
		return db.Plugin{}, err
	}
	return store.Value(ctx, h.Store.Read, func(tx *store.Tx) (db.Plugin, error) { return lookUp(ctx, tx, reference) })
}

// Get is for the board.
func (h *Host) Get(ctx context.Context, by actor.Actor, reference string) (Plugin, error) {
	row, err := h.find(ctx, by, reference)
	if err != nil {
		return Plugin{}, err
	}
	return h.show(row), nil
}

// List is for the board. It leaves out those that were removed, unless status asks for them.
func (h *Host) List(ctx context.Context, by actor.Actor, status string) ([]Plugin, error) {
	if err := by.RequireBoard(); err != nil {
		return nil, err
	}
	all, err := store.Value(ctx, h.Store.Read, func(tx *store.Tx) ([]db.Plugin, error) { return tx.ListPlugins(ctx) })
	shown := []Plugin{}
	for _, row := range all {
		if row.Status == status || (status == "" && row.Status != Uninstalled) {
			shown = append(shown, h.show(row))
		}
	}
	return shown, err
}

// Example is a plugin that came with the app. It is installed by its path.
type Example struct {
	PluginKey   string `json:"pluginKey"`
	DisplayName string `json:"displayName"`
	Description string `json:"description"`
	LocalPath   string `json:"localPath"`
}

// ListExamples is for the board.
func (h *Host) ListExamples(ctx context.Context, by actor.Actor) ([]Example, error) {
	if err := by.RequireBoard(); err != nil {
		return nil, err
	}
	examples := []Example{}
	folders, _ := os.ReadDir(h.Examples) // Not every way of installing the app brings any.
	for _, folder := range folders {
		root := filepath.Join(h.Examples, folder.Name())
		if m, err := h.reader.Read(ctx, source.Package{Root: root}); err == nil {
			examples = append(examples, Example{PluginKey: m.ID, DisplayName: m.DisplayName, Description: m.Description, LocalPath: root})
		}
	}
	return examples, nil
}

// LogFilter narrows a plugin's log.
type LogFilter struct {
	Level string `query:"level"`
	Limit int    `query:"limit" minimum:"1" default:"200"`
}

// Logs is for the board. It returns the latest lines since the app started, newest first.
func (h *Host) Logs(ctx context.Context, by actor.Actor, reference string, filter LogFilter) ([]LogLine, error) {
	row, err := h.find(ctx, by, reference)
	if err != nil {
		return nil, err
	}
	return h.slot(row.PluginKey).log.latest(filter.Level, filter.Limit), nil
}

// Check is one part of a plugin's health.
type Check struct {
	Name    string `json:"name"`
	Passed  bool   `json:"passed"`
	Message string `json:"message"`
}

// Health is a plugin's.
type Health struct {
	PluginID  string  `json:"pluginId"`
	Status    string  `json:"status"`
	Healthy   bool    `json:"healthy"`
	Checks    []Check `json:"checks"`
	LastError *string `json:"lastError"`
}

func (health *Health) add(name string, passed bool, message string) {
	health.Checks = append(health.Checks, Check{Name: name, Passed: passed, Message: message})
	health.Healthy = !slices.ContainsFunc(health.Checks, func(check Check) bool { return !check.Passed })
}

// Health is for the board. It asks a running worker too.
func (h *Host) Health(ctx context.Context, by actor.Actor, reference string) (Health, error) {
	row, err := h.find(ctx, by, reference)
	if err != nil {
		return Health{}, err
	}
	live, unavailable := h.ready(ctx, row)
	health := Health{PluginID: row.ID, Status: row.Status, LastError: row.LastError}
	if unavailable != nil {
		health.add("worker", false, unavailable.Error())
		return health, nil
	}
	health.add("worker", true, "Its worker is running.")
	passed, message := live.askHealth(ctx)
	health.add("plugin", passed, message)
	err = h.Store.Read(ctx, func(tx *store.Tx) error {
		configs, err := tx.ListPluginConfigs(ctx, row.ID)
		for _, config := range configs {
			if company, _ := store.Maybe(tx.GetCompany(ctx, config.CompanyID)); config.Refusal != nil {
				health.add("config", false, optional.Value(company).Name+": "+*config.Refusal)
			}
		}
		return err
	})
	return health, err
}

// Dashboard is a plugin's health with its latest work.
type Dashboard struct {
	PluginID      string            `json:"pluginId"`
	Worker        WorkerState       `json:"worker"`
	Health        Health            `json:"health"`
	RecentJobRuns []db.PluginJobRun `json:"recentJobRuns"`
}

// Dashboard is for the board.
func (h *Host) Dashboard(ctx context.Context, by actor.Actor, reference string) (Dashboard, error) {
	health, err := h.Health(ctx, by, reference)
	if err != nil {
		return Dashboard{}, err
	}
	shown, err := h.Get(ctx, by, reference)
	if err != nil {
		return Dashboard{}, err
	}
	jobs, err := h.Jobs(ctx, by, reference)
	dashboard := Dashboard{PluginID: shown.ID, Worker: shown.Worker, Health: health, RecentJobRuns: []db.PluginJobRun{}}
	for _, job := range jobs {
		if job.LastRun != nil {
			dashboard.RecentJobRuns = append(dashboard.RecentJobRuns, *job.LastRun)
		}
	}
	return dashboard, err
}
