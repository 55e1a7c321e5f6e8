package plugin

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/manifest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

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

// checkSuccessor refuses a manifest that cannot take an installed one's place.
func checkSuccessor(row db.Plugin, next manifest.Manifest, accepted []string) error {
	if next.ID != row.PluginKey {
		return fault.New(fault.Invalid, "Its manifest now has the id %q, not %q. Remove the plugin and install it again.", next.ID, row.PluginKey)
	}
	return requireConsent(next, slices.Concat(manifest.Stored(row.ManifestJSON).Capabilities, accepted))
}
