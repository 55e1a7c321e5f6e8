package cli

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/paperclip-desktop/paperclip-desktop/internal/desktop"
	"github.com/paperclip-desktop/paperclip-desktop/internal/instance"
)

const minimisedFlag = "minimised"

// openWindowBy makes opening the window what root does.
func openWindowBy(root *cobra.Command, o *options, window Window) {
	minimised := root.Flags().Bool(minimisedFlag, false, "open the window out of the way, as at login")
	root.Use += " [link]"
	root.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 && desktop.IsLink(args[0]) {
			return nil
		}
		return cobra.NoArgs(cmd, args)
	}
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if err := window.Available(); err != nil {
			return err
		}
		config := windowConfig(cmd, o)
		config.Minimised = *minimised
		if len(args) == 1 {
			config.Link = args[0]
		}
		return desktop.Run(cmd.Context(), window, config)
	}
}

func windowConfig(cmd *cobra.Command, o *options) desktop.Config {
	// Each start looks again, and shows the error in the window, since a launcher has no terminal.
	first, _ := o.config(cmd)
	return desktop.Config{
		DataDir: first.DataDir, Version: Version, Command: loginCommand(cmd, o),
		Start: func(ctx context.Context, shell *desktop.Shell) (func() error, error) {
			config, err := o.config(cmd)
			if err != nil {
				return nil, err
			}
			config.Desktop = shell
			app, err := instance.Start(ctx, config)
			if err != nil {
				return nil, err
			}
			announce(cmd, o, app)
			return app.Close, nil
		},
		Explain: func(err error) desktop.Trouble {
			failure := instance.Explain(cmd.Context(), first.DataDir, err)
			trouble := desktop.Trouble{Cause: failure.Cause, Step: failure.Step}
			if failure.Backup != nil {
				trouble.Restore = func(ctx context.Context) error {
					_, err := instance.Restore(ctx, first, failure.Backup.Path)
					return err
				}
			}
			return trouble
		},
	}
}

// loginCommand starts this program as it was started now, from any folder. It is nil if it cannot be told.
func loginCommand(cmd *cobra.Command, o *options) []string {
	program, err := os.Executable()
	dataDir, dirErr := filepath.Abs(o.dataDir)
	if err != nil || dirErr != nil {
		return nil
	}
	command := []string{program, "--" + minimisedFlag}
	if o.dataDir != "" {
		command = append(command, "--data-dir="+dataDir)
	}
	for _, name := range []string{"port", "keychain"} {
		if flag := cmd.Flag(name); flag.Changed {
			command = append(command, "--"+name+"="+flag.Value.String())
		}
	}
	for _, address := range o.providerURLs {
		command = append(command, "--provider-url="+address)
	}
	return command
}
