//go:build desktop

package main

import (
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/linux"

	"github.com/paperclip-desktop/paperclip-desktop/internal/desktop"
	"github.com/paperclip-desktop/paperclip-desktop/internal/desktop/gtk"
)

type platform struct {
	*gtk.Window
	desktop.Notifier
	ended   chan struct{}
	address func() string
}

// configure returns what must be done once the event loop has ended.
func (w *window) configure(app *options.App, setup desktop.Setup) (finish func()) {
	w.ended, w.Clicked, w.address = make(chan struct{}), setup.Clicked, setup.Address
	app.Linux = &linux.Options{
		Icon:             icon,
		ProgramName:      "paperclip-desktop", // StartupWMClass in the desktop entry
		WebviewGpuPolicy: linux.WebviewGpuPolicyNever,
	}
	// An empty web view is white, even in dark mode. This lets the theme's colour through.
	app.BackgroundColour = &options.RGBA{}
	if setup.Minimised {
		app.WindowStartState = options.Minimised
	}
	return func() {
		close(w.ended)
		w.Notifier.Close()
	}
}

// open waits for the event loop, since GTK ignores a request to quit that comes before it.
func (w *window) open() {
	w.Window = gtk.Adopt(w.ended)
	if w.address != nil {
		go w.load()
	}
}

// load skips the first page. What that leads to would count as another site's link, and so come with no replies in it.
func (w *window) load() {
	if address := w.address(); address != "" {
		w.Load(address)
	}
}
