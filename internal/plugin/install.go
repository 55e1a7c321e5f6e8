package plugin

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/manifest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/source"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// CodeNewCapabilities marks the refusal of a plugin that asks for more than the user has agreed to.
const CodeNewCapabilities = "new_capabilities"

// Origin says where a plugin is to be had.
type Origin struct {
	PackageName string `json:"packageName" minLength:"1" maxLength:"4096" doc:"An npm package's name or, with isLocalPath, a folder."`
	Version     string `json:"version,omitempty" maxLength:"200"`
	IsLocalPath bool   `json:"isLocalPath,omitempty"`
}

// candidate is a plugin that has been read, and is not installed yet.
type candidate struct {
	origin   Origin
	place    source.Package
	manifest manifest.Manifest
	// folder is empty for a local or a shipped plugin.
	folder string
}

// obtain leaves nothing on disk if it fails. Otherwise the caller keeps or removes the folder.
func (h *Host) obtain(ctx context.Context, origin Origin) (c candidate, err error) {
	origin.PackageName, origin.Version = strings.TrimSpace(origin.PackageName), strings.TrimSpace(origin.Version)
	if origin.IsLocalPath {
		origin.PackageName, err = datadir.Expand(origin.PackageName)
	} else if at := strings.LastIndex(origin.PackageName, "@"); at > 0 && origin.Version == "" {
		origin.PackageName, origin.Version = origin.PackageName[:at], origin.PackageName[at+1:]
	}
	origin = h.byName(origin)
	switch place, isShipped := h.shipped(origin.PackageName); {
	case origin.IsLocalPath:
		c.place.Root = origin.PackageName
	case isShipped:
		// It has one version, which is the app's.
		c.place = place
	default:
		c.folder = store.NewID()
		c.place, err = h.reader.Fetch(ctx, filepath.Join(h.Dir.Plugins(), c.folder), origin.PackageName, origin.Version)
	}
	if c.origin = origin; err == nil {
		c.manifest, err = h.reader.Read(ctx, c.place)
	}
	if err != nil {
		h.removeFolder(c.folder)
	}
	return c, badRequest(err)
}

// badRequest gives a failure to install the one status that Paperclip's clients expect.
func badRequest(err error) error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Kind != fault.Internal {
		changed := *refusal
		changed.Kind = fault.Invalid
		return &changed
	}
	return err
}

func (c candidate) applyTo(row *db.Plugin) {
	row.PackageName, row.PackagePath, row.Folder, row.ManifestJSON = c.origin.PackageName, nil, c.folder, c.manifest.Whole
	if c.origin.IsLocalPath {
		row.PackageName, row.PackagePath = filepath.Base(c.place.Root), &c.place.Root
	}
}

// Preview is a plugin as it would be installed.
type Preview struct {
	Description
	PluginKey   string `json:"pluginKey"`
	PackageName string `json:"packageName"`
	// PackageVersion pins an install to what was seen. It is null for a folder.
	PackageVersion *string `json:"packageVersion"`
	InstalledID    *string `json:"installedId" doc:"The installed plugin with the same key, if any."`
	// Added are the capabilities beyond that plugin's.
	Added []manifest.Capability `json:"added"`
}

// Inspect is for the board. It installs nothing, and starts no worker.
func (h *Host) Inspect(ctx context.Context, by actor.Actor, origin Origin) (Preview, error) {
	if err := by.RequireBoard(); err != nil {
		return Preview{}, err
	}
	c, err := h.obtain(ctx, origin)
	if err != nil {
		return Preview{}, err
	}
	defer h.removeFolder(c.folder)
	preview := Preview{Description: describe(c.manifest), PluginKey: c.manifest.ID, PackageName: c.origin.PackageName, Added: []manifest.Capability{}}
	if !origin.IsLocalPath {
		preview.PackageVersion = optional.Of(c.place.Version())
	}
	row, err := store.Value(ctx, h.Store.Read, func(tx *store.Tx) (*db.Plugin, error) { return store.Maybe(tx.FindPlugin(ctx, c.manifest.ID)) })
	if row != nil && row.Status != Uninstalled {
		preview.InstalledID, preview.Added = &row.ID, manifest.Describe(c.manifest.Beyond(manifest.Stored(row.ManifestJSON).Capabilities))
	}
	return preview, err
}

// Consent is what the user has seen a plugin ask for.
type Consent struct {
	AcceptCapabilities *[]string `json:"acceptCapabilities,omitempty"`
}

// NewPlugin is a request to install.
type NewPlugin struct {
	Origin
	Consent
}

// Install is for the board. A plugin that then fails to start stays, with its error. One that was
// removed with its data kept gets that back.
func (h *Host) Install(ctx context.Context, by actor.Actor, input NewPlugin) (Plugin, error) {
	if err := by.RequireBoard(); err != nil {
		return Plugin{}, err
	}
	c, err := h.obtain(ctx, input.Origin)
	if err != nil {
		return Plugin{}, err
	}
	ctx = context.WithoutCancel(ctx)
	place := h.slot(c.manifest.ID)
	place.changing.Lock()
	defer place.changing.Unlock()
	row, err := store.Value(ctx, h.Store.Write, func(tx *store.Tx) (db.Plugin, error) {
		if input.AcceptCapabilities != nil {
			if err := requireConsent(c.manifest, *input.AcceptCapabilities); err != nil {
				return db.Plugin{}, err
			}
		}
		return register(ctx, tx, c)
	})
	if err != nil {
		h.removeFolder(c.folder)
		return Plugin{}, err
	}
	return h.activate(ctx, row)
}

func register(ctx context.Context, tx *store.Tx, c candidate) (db.Plugin, error) {
	all, err := tx.ListPlugins(ctx)
	row := db.Plugin{ID: store.NewID(), PluginKey: c.manifest.ID, InstallOrder: 1, InstalledAt: tx.Now}
	for _, other := range all {
		row.InstallOrder = other.InstallOrder + 1
	}
	if at := slices.IndexFunc(all, func(other db.Plugin) bool { return other.PluginKey == row.PluginKey || other.ID == row.PluginKey }); at >= 0 {
		if row = all[at]; row.Status != Uninstalled || row.PluginKey != c.manifest.ID {
			return row, fault.New(fault.Invalid, "%s is already installed. Upgrade it, or remove it first.", nameOf(row))
		}
	}
	c.applyTo(&row)
	row.Status, row.LastError = Installed, nil
	return row, cmp.Or(err, save(ctx, tx, &row))
}

func requireConsent(m manifest.Manifest, granted []string) error {
	added := manifest.Describe(m.Beyond(granted))
	if len(added) == 0 {
		return nil
	}
	names := make([]string, len(added))
	for at, capability := range added {
		names[at] = capability.Name
	}
	return fault.New(fault.Invalid, "%s asks for capabilities that you have not agreed to: %s. Review them first.", m.DisplayName, strings.Join(names, ", ")).
		WithCode(CodeNewCapabilities).With("added", added)
}
