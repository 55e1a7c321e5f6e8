// Command paperclip-runnerd supervises one run for Paperclip Desktop, which starts it and
// talks to it over its standard input and output. On another computer it is the run's outpost.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/outpost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
)

func main() {
	confine := len(os.Args) == 2 && os.Args[1] == runnerd.ConfineFlag
	if len(os.Args) > 1 && !confine && (len(os.Args) != 4 || os.Args[1] != outpost.Flag) {
		fmt.Fprintln(os.Stderr, runnerd.Program, "takes no arguments. Paperclip Desktop starts it for each run.")
		os.Exit(2)
	}
	if err := serve(confine); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", runnerd.Program, err)
		os.Exit(1)
	}
}

func serve(confine bool) error {
	if confine {
		if err := runnerd.Confine(); err != nil {
			return err
		}
	}
	// A write to a dead app must not end the supervisor before its run. The signal is
	// caught, not ignored, because the program would inherit an ignored one.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer stop()
	link := runnerd.Link{ReadCloser: os.Stdin, WriteCloser: os.Stdout}
	if len(os.Args) == 1 || confine {
		return runnerd.Serve(ctx, link)
	}
	patience, err := time.ParseDuration(os.Args[3])
	if err != nil {
		return err
	}
	return outpost.Serve(ctx, link, os.Args[2], patience)
}
