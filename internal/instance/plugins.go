package instance

import (
	"net"
	"os"
	"path/filepath"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment/local"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/service"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
	"github.com/paperclip-desktop/paperclip-desktop/internal/tracing"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// openPlugins returns the host, not started yet, and the place where its workers run. They have one
// of their own, so that a running plugin is not taken for a running agent.
func (i *Instance) openPlugins(accounts *work.Accounts, listeners ...net.Listener) (*plugin.Host, *local.Environment, error) {
	workers, err := local.New(local.Config{Supervisor: i.config.Supervisor, StateDir: i.dir.PluginSupervision()})
	if err != nil {
		return nil, nil, err
	}
	i.onClose(workers.Close)
	transport := accounts.Providers.Transport()
	shared := service.Shared{Store: accounts.Store, Accounts: accounts, Proxied: transport, Tracing: &tracing.Tracing{Transport: transport, Version: i.config.Version}}
	i.onClose(shared.Tracing.Close)
	for _, listener := range listeners {
		if address, isTCP := listener.Addr().(*net.TCPAddr); isTCP {
			shared.OwnPorts = append(shared.OwnPorts, address.Port)
		}
	}
	policy := plugin.DefaultPolicy()
	if i.config.PluginPolicy != nil {
		policy = *i.config.PluginPolicy
	}
	host := plugin.New(plugin.Config{
		Shared: shared, Dir: i.dir, Environment: workers, Programs: accounts.Programs, Policy: policy, Version: i.config.Version,
		Examples: shippedPlugins(i.config.Supervisor), Getenv: os.Getenv,
	})
	i.onClose(host.Close)
	return host, workers, nil
}

// shippedPlugins returns the folder of the plugins that came with the app. It may not exist.
func shippedPlugins(supervisor string) string {
	folders := runnerd.Shipped(supervisor)
	for _, folder := range folders {
		if _, err := os.Stat(filepath.Join(folder, "plugins")); err == nil {
			return filepath.Join(folder, "plugins")
		}
	}
	return filepath.Join(folders[0], "plugins")
}
