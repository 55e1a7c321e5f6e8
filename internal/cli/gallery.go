package cli

import (
	"context"
	"errors"
	"net"
	"net/http"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/paperclip-desktop/paperclip-desktop/frontend"
	"github.com/paperclip-desktop/paperclip-desktop/internal/api"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/review"
)

func galleryCommand(o *options, window Window) *cobra.Command {
	var compare string
	cmd := &cobra.Command{
		Use:   "gallery",
		Short: "Show every state of the interface, with no data and no account",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("compare") {
				if compare == "" {
					return errors.New("--compare needs the folder that `make fixtures` wrote")
				}
				if _, err := review.Folder(compare).Report(); err != nil {
					return err
				}
			}
			return showGallery(cmd, o, window, review.Folder(compare))
		},
	}
	cmd.Flags().StringVar(&compare, "compare", "", "review the comparison that \"make fixtures\" wrote to this `folder`")
	return cmd
}

func showGallery(cmd *cobra.Command, o *options, window Window, comparison review.Folder) error {
	address := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)} // Any free port, so that the app's stays free for it.
	if cmd.Flags().Changed("port") {
		address.Port = int(o.port)
	}
	listener, err := net.ListenTCP("tcp4", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return fault.New(fault.Conflict, "Port %d is in use. Leave out --port, and the gallery takes a free one.", o.port)
	}
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	cmd.SetContext(ctx)
	server, served := api.Gallery(frontend.Files(), comparison), make(chan error, 1)
	go func() {
		defer stop()
		served <- server.Serve(listener)
	}()

	what, url := "gallery", "http://"+listener.Addr().String()+api.GalleryPath
	if comparison != "" {
		what, url = "review", "http://"+listener.Addr().String()+api.ComparePage
	}
	cmd.Println("The", what, "is at", url)
	if window != nil && !o.noBrowser && window.Available() == nil {
		err = window.RunGallery(ctx, url)
	} else {
		err = browse(cmd, o, url)
	}
	// A verdict is acknowledged only once it is on disk, so no request needs waiting for.
	err = errors.Join(err, server.Close())
	if ended := <-served; !errors.Is(ended, http.ErrServerClosed) {
		err = errors.Join(err, ended)
	}
	return err
}
