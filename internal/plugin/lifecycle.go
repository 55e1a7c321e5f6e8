package plugin

import (
	"context"
	"errors"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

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

// activate starts a plugin and waits to see that it does. The caller holds its slot's changing.
func (h *Host) activate(ctx context.Context, row db.Plugin) (Plugin, error) {
	r := h.launch(row, false)
	<-r.settled
	if refusal, ok := errors.AsType[*fault.Error](r.failure); ok {
		return Plugin{}, refusal.With("pluginId", row.ID)
	}
	return h.Get(ctx, actor.System(), row.ID)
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
