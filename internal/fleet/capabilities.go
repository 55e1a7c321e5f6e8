package fleet

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

// Capabilities lists the kinds of environment that can be added.
type Capabilities struct {
	Drivers          []string          `json:"drivers"`
	SandboxProviders []SandboxProvider `json:"sandboxProviders"`
}

// SandboxProvider is one value of a sandbox's provider setting.
type SandboxProvider struct {
	Provider    string `json:"provider"`
	DisplayName string `json:"displayName"`
	Description string `json:"description"`
	Available   bool   `json:"available"`
	// Reason says why it is not available.
	Reason *string `json:"reason"`
	// ConfigSchema describes a plugin's own settings, which stand beside provider and reuseLease.
	ConfigSchema           column.Object `json:"configSchema" nullable:"true"`
	SupportsReusableLeases bool          `json:"supportsReusableLeases"`
}

// Capabilities is for the board.
func (f *Fleet) Capabilities(ctx context.Context, by actor.Actor, companyID string) (Capabilities, error) {
	if err := f.requireCompany(ctx, by, companyID); err != nil {
		return Capabilities{}, err
	}
	plugged, err := f.pluggedProviders(ctx)
	providers := append([]SandboxProvider{sandboxKind{f}.describe(ctx)}, plugged...)
	return Capabilities{Drivers: []string{site.Local, site.SSH, site.Sandbox, site.Plugin}, SandboxProviders: providers}, err
}
