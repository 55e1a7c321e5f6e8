package fleet

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// pluggedKind has a plugin's driver make a machine for each lease.
type pluggedKind struct{ *Fleet }

func (k pluggedKind) prepare(ctx context.Context, by actor.Actor, t *target, keep bool) error {
	if err := checkPluggedShape(*t); err != nil {
		return err
	}
	if err := k.Plugins.ProvideDriver(ctx, by, t.Environment); err != nil {
		return err
	}
	driver, err := k.Plugins.Driver(ctx, t.Environment, t.companyID)
	if err != nil {
		return err
	}
	if t.Config["reuseLease"] == true && !driver.SupportsReusableLeases {
		return fault.New(fault.Invalid, "%s cannot keep a machine between runs. Turn reuseLease off.", driver.DisplayName)
	}
	if t.Config, err = driver.Check(ctx); err == nil && keep {
		t.Config, err = driver.KeepSecrets(ctx, by, t.Config)
	}
	return err
}

// checkPluggedShape checks the part of a config that is the app's own.
func checkPluggedShape(t target) error {
	if _, isFlag := t.Config["reuseLease"].(bool); !isFlag && t.Config["reuseLease"] != nil {
		return fault.New(fault.Invalid, "reuseLease must be true or false.")
	}
	needed := []string{"provider"}
	if t.Driver == site.Plugin {
		needed = []string{"pluginKey", "driverKey"}
		for _, name := range slices.Sorted(maps.Keys(t.Config)) {
			if !slices.Contains(needed, name) && name != "driverConfig" && name != "reuseLease" {
				return fault.New(fault.Invalid, "There is no setting %q. A driver's own settings go in driverConfig.", text.Clip(name, 100))
			}
		}
		if _, isObject := t.Config["driverConfig"].(map[string]any); !isObject && t.Config["driverConfig"] != nil {
			return fault.New(fault.Invalid, "driverConfig must be an object.")
		}
	}
	for _, name := range needed {
		if value, _ := t.Config[name].(string); value == "" {
			return fault.New(fault.Invalid, "The config needs a %s.", name)
		}
	}
	return nil
}

func (k pluggedKind) probe(ctx context.Context, t target) (Probe, error) {
	driver, err := k.Plugins.Driver(ctx, t.Environment, t.companyID)
	if err != nil {
		return Probe{}, err
	}
	found, err := driver.Probe(ctx)
	usual := driver.DisplayName + " says that it does not work."
	if found.OK {
		usual = "It works."
	}
	return Probe{OK: found.OK, Summary: cmp.Or(found.Summary, usual)}, err
}

// pluggedProviders lists each driver that a sandbox can name.
func (f *Fleet) pluggedProviders(ctx context.Context) (providers []SandboxProvider, err error) {
	offers, err := f.Plugins.Offers(ctx)
	taken := map[string]bool{site.ThisComputer: true}
	for _, offer := range offers {
		if taken[offer.DriverKey] {
			continue
		}
		taken[offer.DriverKey] = true
		provider := SandboxProvider{
			Provider: offer.DriverKey, DisplayName: offer.DisplayName, Description: offer.Description, Available: offer.Obstacle == nil,
			ConfigSchema: column.Object(offer.ConfigSchema), SupportsReusableLeases: offer.SupportsReusableLeases,
		}
		if offer.Obstacle != nil {
			provider.Reason = optional.Of(offer.Obstacle.Error())
		}
		providers = append(providers, provider)
	}
	return providers, err
}
