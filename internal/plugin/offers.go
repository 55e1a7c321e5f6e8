package plugin

import (
	"context"
	"maps"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/manifest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// Offer is an environment driver of a plugin that is installed, or that came with the app.
type Offer struct {
	pluginsdk.DriverDeclaration
	PluginKey string
	// Obstacle says why agents cannot run on it now. It is nil for a plugin that is installed on first use.
	Obstacle error

	// row has no id unless the plugin is installed.
	row db.Plugin
}

// Offers lists them in the order of their installing, and waits for no worker.
func (h *Host) Offers(ctx context.Context) ([]Offer, error) {
	rows, err := store.Value(ctx, h.Store.Read, func(tx *store.Tx) ([]db.Plugin, error) { return tx.ListPlugins(ctx) })
	rows = slices.DeleteFunc(rows, func(row db.Plugin) bool { return row.Status == Uninstalled })
	for _, name := range slices.Sorted(maps.Keys(shippedPackages)) {
		place, _ := h.shipped(name)
		m, missing := h.reader.Read(ctx, place)
		if missing == nil && !slices.ContainsFunc(rows, func(row db.Plugin) bool { return row.PluginKey == m.ID }) {
			rows = append(rows, db.Plugin{PluginKey: m.ID, PackageName: name, ManifestJSON: m.Whole, Status: Ready})
		}
	}
	var offers []Offer
	for _, row := range rows {
		for _, declared := range manifest.Stored(row.ManifestJSON).EnvironmentDrivers {
			offers = append(offers, Offer{DriverDeclaration: declared, PluginKey: row.PluginKey, Obstacle: h.obstacle(row), row: row})
		}
	}
	return offers, err
}

func (h *Host) obstacle(row db.Plugin) error {
	if err := requireReady(row); err != nil {
		return fault.New(fault.Refused, "The plugin %s Start it in Plugins.", text.Sentence(err.Error()))
	}
	if r := h.runnerOf(row.PluginKey); r != nil {
		if live := r.current.Load(); live != nil {
			return live.requireChannel()
		}
	}
	return nil
}

func (s *session) requireChannel() error {
	if s.worker.Supports("duplexChannelOpen") {
		return nil
	}
	return fault.New(fault.Refused, "Agents cannot run on the machines of %s, because the plugin has no two-way channel to them (duplexChannelOpen).", nameOf(s.row))
}

// offerFor finds the driver that an environment names. Of two with one key, a sandbox gets the older.
func (h *Host) offerFor(ctx context.Context, place db.Environment) (Offer, error) {
	offers, err := h.Offers(ctx)
	if err != nil {
		return Offer{}, err
	}
	key := site.ProviderOf(place)
	pluginKey, _ := place.Config["pluginKey"].(string)
	for _, offer := range offers {
		if offer.DriverKey == key && (place.Driver == site.Sandbox || offer.PluginKey == pluginKey) {
			return offer, nil
		}
	}
	if place.Driver == site.Plugin {
		return Offer{}, fault.New(fault.Refused, "No plugin %q with the driver %q is installed. Install it in Plugins.", text.Clip(pluginKey, 100), text.Clip(key, 100))
	}
	return Offer{}, fault.New(fault.Refused, "No installed plugin has the provider %q. Install one in Plugins.", text.Clip(key, 100))
}

// ProvideDriver is for the board. It installs an environment's driver if that came with the app.
func (h *Host) ProvideDriver(ctx context.Context, by actor.Actor, place db.Environment) error {
	offer, err := h.offerFor(ctx, place)
	if err != nil || offer.row.ID != "" {
		return err
	}
	_, err = h.Install(ctx, by, NewPlugin{Origin: Origin{PackageName: offer.row.PackageName}})
	// Another request may have installed it meanwhile. If it did not start, using it says why.
	if offer, _ = h.offerFor(ctx, place); offer.row.ID != "" {
		return nil
	}
	return err
}

// driverConfig returns a deep copy of the part of an environment's config that is its driver's.
func driverConfig(place db.Environment) (column.Object, error) {
	config, err := column.ObjectOf(place.Config)
	if place.Driver == site.Plugin {
		config, _ = config["driverConfig"].(map[string]any)
	} else {
		delete(config, "provider")
	}
	if config == nil {
		config = column.Object{}
	}
	return config, err
}

// withDriverConfig is the reverse of driverConfig.
func withDriverConfig(place db.Environment, config column.Object) column.Object {
	whole := maps.Clone(place.Config)
	if place.Driver == site.Plugin {
		whole["driverConfig"] = map[string]any(config)
		return whole
	}
	maps.DeleteFunc(whole, func(name string, _ any) bool { return name != "provider" && name != "reuseLease" })
	for name, value := range config {
		if _, own := whole[name]; !own && value != nil {
			whole[name] = value
		}
	}
	return whole
}
