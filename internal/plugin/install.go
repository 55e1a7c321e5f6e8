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
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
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

// activate starts a plugin and waits to see that it does. The caller holds its slot's changing.
func (h *Host) activate(ctx context.Context, row db.Plugin) (Plugin, error) {
	r := h.launch(row, false)
	<-r.settled
	if refusal, ok := errors.AsType[*fault.Error](r.failure); ok {
		return Plugin{}, refusal.With("pluginId", row.ID)
	}
	return h.Get(ctx, actor.System(), row.ID)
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

// checkSuccessor refuses a manifest that cannot take an installed one's place.
func checkSuccessor(row db.Plugin, next manifest.Manifest, accepted []string) error {
	if next.ID != row.PluginKey {
		return fault.New(fault.Invalid, "Its manifest now has the id %q, not %q. Remove the plugin and install it again.", next.ID, row.PluginKey)
	}
	return requireConsent(next, slices.Concat(manifest.Stored(row.ManifestJSON).Capabilities, accepted))
}

// changing runs change on an installed plugin, alone and to its end.
func changing[T any](ctx context.Context, h *Host, by actor.Actor, reference string, change func(context.Context, db.Plugin) (T, error)) (nothing T, err error) {
	row, err := h.find(ctx, by, reference)
	if err != nil {
		return nothing, err
	}
	place := h.slot(row.PluginKey)
	place.changing.Lock()
	defer place.changing.Unlock()
	ctx = context.WithoutCancel(ctx)
	if row, err = h.find(ctx, by, row.ID); err != nil {
		return nothing, err
	}
	return change(ctx, row)
}

func requireInstalled(row db.Plugin) error {
	if row.Status == Uninstalled {
		return fault.New(fault.Invalid, "%s was removed. Install it again first.", nameOf(row))
	}
	return nil
}

// Enable is for the board. It also restarts a plugin that is running.
func (h *Host) Enable(ctx context.Context, by actor.Actor, reference string) (Plugin, error) {
	return changing(ctx, h, by, reference, func(ctx context.Context, row db.Plugin) (Plugin, error) {
		if err := requireInstalled(row); err != nil {
			return Plugin{}, err
		}
		h.halt(row.PluginKey)
		return h.activate(ctx, row)
	})
}

// Disabling says why a plugin is turned off.
type Disabling struct {
	Reason string `json:"reason,omitempty" maxLength:"2000"`
}

// Disable is for the board.
func (h *Host) Disable(ctx context.Context, by actor.Actor, reference string, input Disabling) (Plugin, error) {
	return changing(ctx, h, by, reference, func(ctx context.Context, row db.Plugin) (Plugin, error) {
		if err := requireInstalled(row); err != nil {
			return Plugin{}, err
		}
		h.halt(row.PluginKey)
		row, err := h.amend(ctx, row.ID, func(row *db.Plugin) {
			row.Status, row.LastError = Disabled, optional.Of(strings.TrimSpace(input.Reason))
		})
		return h.show(row), err
	})
}

// Upgrade is a request for another version. A local plugin is read again.
type Upgrade struct {
	Version string `json:"version,omitempty" maxLength:"200"`
	Consent
}

// Upgrade is for the board. If the new version is refused or does not start, one from npm goes on as it was.
func (h *Host) Upgrade(ctx context.Context, by actor.Actor, reference string, input Upgrade) (Plugin, error) {
	return changing(ctx, h, by, reference, func(ctx context.Context, before db.Plugin) (Plugin, error) {
		if err := requireInstalled(before); err != nil {
			return Plugin{}, err
		}
		c, err := h.obtain(h.life, Origin{PackageName: *cmp.Or(before.PackagePath, &before.PackageName), Version: input.Version, IsLocalPath: before.PackagePath != nil})
		if err != nil {
			return Plugin{}, err
		}
		unused := c.folder
		defer func() { h.removeFolder(unused) }()
		if err := checkSuccessor(before, c.manifest, optional.Value(input.AcceptCapabilities)); err != nil {
			return Plugin{}, err
		}
		h.halt(before.PluginKey)
		after, err := h.amend(ctx, before.ID, c.applyTo)
		shown := h.show(after)
		if err == nil && before.Status != Disabled {
			shown, err = h.activate(ctx, after)
		}
		if err == nil || c.folder == "" {
			unused = before.Folder
			return shown, err
		}
		return Plugin{}, h.rollBack(ctx, before, err, &unused)
	})
}

// rollBack puts back the version that worked. If even that fails, it spares the new folder, which the record may name.
func (h *Host) rollBack(ctx context.Context, before db.Plugin, cause error, unused *string) error {
	h.halt(before.PluginKey)
	if _, err := h.amend(ctx, before.ID, func(row *db.Plugin) { *row = before }); err != nil {
		*unused = ""
		return errors.Join(cause, err)
	}
	if before.Status == Ready {
		<-h.launch(before, true).settled
	}
	return fault.New(fault.Invalid, "The new version did not start, so the old one stays. %s", text.Sentence(cause.Error()))
}

// Remove is for the board. Unless it purges, the plugin's settings and data wait for it to be installed again.
func (h *Host) Remove(ctx context.Context, by actor.Actor, reference string, purge bool) (Plugin, error) {
	return changing(ctx, h, by, reference, func(ctx context.Context, row db.Plugin) (Plugin, error) {
		h.halt(row.PluginKey)
		folder := row.Folder
		row.Status, row.LastError, row.Folder = Uninstalled, nil, ""
		err := h.Store.Write(ctx, func(tx *store.Tx) error {
			if err := save(ctx, tx, &row); err != nil || !purge {
				return err
			}
			return tx.DeletePlugin(ctx, row.ID)
		})
		if err == nil {
			h.removeFolder(folder)
			h.slot(row.PluginKey).log.clear()
		}
		return h.show(row), err
	})
}
