package cli

import (
	"errors"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paperclip-desktop/paperclip-desktop/internal/instance"
	"github.com/paperclip-desktop/paperclip-desktop/internal/opener"
)

// withInstance starts the instance, says where it is, and stops it when use returns.
func withInstance(cmd *cobra.Command, o *options, config instance.Config, use func(*instance.Instance) error) error {
	app, err := instance.Start(cmd.Context(), config)
	if err != nil {
		return withRestoreCommand(config.DataDir, err)
	}
	announce(cmd, o, app)
	err = use(app)
	return errors.Join(err, app.Close())
}

func announce(cmd *cobra.Command, o *options, app *instance.Instance) {
	if len(o.erased) > 0 {
		cmd.PrintErrf("Ignoring %s: agents use only the accounts that you connect in the app.\n", strings.Join(o.erased, ", "))
	}
	cmd.Println("Paperclip Desktop is at", app.URL)
}

func serve(cmd *cobra.Command, o *options) error {
	config, err := o.config(cmd)
	if err != nil {
		return err
	}
	return withInstance(cmd, o, config, func(app *instance.Instance) error { return browse(cmd, o, app.URL) })
}

// browse opens url in a browser if it should, and waits for a signal.
func browse(cmd *cobra.Command, o *options, url string) error {
	if !o.noBrowser && hasDisplay() {
		if err := opener.Open(cmd.Context(), url); err != nil {
			cmd.PrintErrln(err)
		}
	}
	<-cmd.Context().Done()
	return nil
}

// hasDisplay keeps xdg-open from starting a text browser in the terminal that serves.
func hasDisplay() bool {
	return runtime.GOOS == "darwin" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
