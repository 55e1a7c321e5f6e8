// Package cli holds the app's commands.
package cli

import (
	"context"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/paperclip-desktop/paperclip-desktop/internal/applog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/desktop"
	"github.com/paperclip-desktop/paperclip-desktop/internal/hostenv"
)

// Version is set when the app is built.
var Version = "dev"

// Window shows the interface in a window of its own.
type Window interface {
	// Available says why no window can be opened, or returns nil.
	Available() error
	desktop.Toolkit
	// RunGallery shows url until the user closes the window or ctx ends, and keeps nothing. It needs the main thread.
	RunGallery(ctx context.Context, url string) error
}

// Main runs the command that the process was started with, and returns its exit status.
// window is nil in the build that has none.
func Main(window Window) int {
	erased := hostenv.EraseProviderKeys()
	quitOn := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Under nohup, closing the terminal must leave the app running.
	if !signal.Ignored(syscall.SIGHUP) {
		quitOn = append(quitOn, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), quitOn...)
	defer stop()
	// A closed pipe on the output must not end the process before it has tidied up. The signal is
	// caught, not ignored, because programs would inherit an ignored one.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	root := rootCommand(window, erased)
	if err := root.ExecuteContext(ctx); err != nil {
		root.PrintErrln(root.Name()+":", err)
		return 1
	}
	return 0
}

func rootCommand(window Window, erased []string) *cobra.Command {
	options := &options{erased: erased, log: applog.New(os.Stderr)}
	options.log.Install()
	root := &cobra.Command{
		Use:           filepath.Base(os.Args[0]),
		Short:         "Run a company of AI agents on this computer",
		Version:       Version,
		Args:          cobra.NoArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return serve(cmd, options)
		},
	}
	if window != nil {
		openWindowBy(root, options, window)
	}
	root.CompletionOptions.DisableDefaultCmd = true
	root.SetOut(os.Stdout)
	options.declare(root)
	root.AddCommand(doctorCommand(options))
	root.AddCommand(&cobra.Command{
		Use:   "serve",
		Short: "Serve the app to a browser, with no window of its own",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return serve(cmd, options) },
	}, testDriveCommand(options), trialCommand(options), galleryCommand(options, window), &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run:   func(cmd *cobra.Command, _ []string) { cmd.Println("Paperclip Desktop", Version) },
	})
	root.AddCommand(backupCommand(options), restoreCommand(options))
	return root
}
