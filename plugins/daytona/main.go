// Command daytona is a plugin that leases Daytona's cloud sandboxes for runs. It keeps nothing
// between calls: each brings its config, and a sandbox is found again by its id or its name.
package main

import (
	"context"
	"net/http"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

func main() {
	d := driver{defaultURL: "https://app.daytona.io/api", pause: 250 * time.Millisecond, heartbeat: 20 * time.Second}
	pluginsdk.Main(d.plugin())
}

type driver struct {
	defaultURL string
	// pause is the first wait before a request is tried again, and the first between two reads of a state.
	pause time.Duration
	// heartbeat is how often an open terminal or channel tells Daytona that its sandbox is in use.
	heartbeat time.Duration
}

func (d driver) plugin() pluginsdk.Plugin {
	return pluginsdk.Plugin{MultiCompanyConfig: true, Driver: pluginsdk.Driver{
		ValidateConfig:   d.validate,
		Probe:            d.probe,
		AcquireLease:     d.acquire,
		ResumeLease:      d.resume,
		ReleaseLease:     d.release,
		DestroyLease:     d.destroy,
		RealizeWorkspace: d.realize,
		Execute:          d.execute,
		OpenTerminal:     d.openLogin,
		OpenChannel:      d.openChannel,
	}}
}

// A redirect is not followed, since the key would go with it.
var web = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// step runs do with a client for the config and within the config's time limit, and makes its error one for the host.
func step[Out any](ctx context.Context, d driver, raw pluginsdk.Object, do func(context.Context, client) (Out, error)) (result Out, err error) {
	settings, err := d.read(raw)
	if err != nil {
		return result, err
	}
	c := client{driver: d, config: settings, base: settings.APIURL}
	ctx, cancel := within(ctx, milliseconds(settings.TimeoutMs))
	defer cancel()
	result, err = do(ctx, c)
	return result, c.forHost(err)
}

func milliseconds(n int64) time.Duration { return time.Duration(n) * time.Millisecond }
