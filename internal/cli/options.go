package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paperclip-desktop/paperclip-desktop/frontend"
	"github.com/paperclip-desktop/paperclip-desktop/internal/applog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/environment/local"
	"github.com/paperclip-desktop/paperclip-desktop/internal/instance"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/run"
)

const defaultPort = 3100

// options holds the flags that every command shares.
type options struct {
	dataDir      string
	port         uint16
	noBrowser    bool
	keychain     string
	providerURLs []string
	// erased names the provider keys that the process inherited.
	erased []string
	log    *applog.Log
}

func (o *options) declare(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&o.dataDir, "data-dir", "", "`folder` for the app's data (default: the platform's place for it)")
	flags.Uint16Var(&o.port, "port", defaultPort, "`port` on 127.0.0.1, or 0 for any; unless it is given, the next free one is taken")
	flags.BoolVar(&o.noBrowser, "no-browser", false, "do not open a browser")
	flags.StringVar(&o.keychain, "keychain", "os", "where keys are kept: `os|memory`")
	flags.StringArrayVar(&o.providerURLs, "provider-url", nil, "`provider=URL`, such as anthropic=http://host or openai=http://host/v1")
}

func (o *options) config(cmd *cobra.Command) (config instance.Config, err error) {
	if o.keychain != string(keychain.ModeOS) && o.keychain != string(keychain.ModeMemory) {
		return config, fmt.Errorf("--keychain must be os or memory, not %q", o.keychain)
	}
	config = instance.Config{
		DataDir: o.dataDir, Port: int(o.port), NextFreePort: !cmd.Flags().Changed("port"),
		MemoryKeychain: o.keychain == string(keychain.ModeMemory), ProviderURLs: map[provider.ID]string{},
		Policy: run.DefaultPolicy(), Interface: frontend.Files(), Version: Version, Log: o.log,
	}
	for _, given := range o.providerURLs {
		name, address, found := strings.Cut(given, "=")
		if !found {
			return config, fmt.Errorf("--provider-url takes provider=URL, such as anthropic=http://host, not %q", given)
		}
		config.ProviderURLs[provider.ID(name)] = address
	}
	if config.DataDir == "" {
		if config.DataDir, err = datadir.Default(); err != nil {
			return config, err
		}
	}
	config.Supervisor, err = local.FindSupervisor()
	return config, err
}

// sideConfig is config for an instance beside the real one, whose port it leaves free.
func (o *options) sideConfig(cmd *cobra.Command) (instance.Config, error) {
	config, err := o.config(cmd)
	if config.NextFreePort {
		config.Port, config.NextFreePort = 0, false
	}
	return config, err
}
