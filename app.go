//go:build desktop

package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	wailsruntime "github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/paperclip-desktop/paperclip-desktop/internal/api"
	"github.com/paperclip-desktop/paperclip-desktop/internal/cli"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

const (
	title        = "Paperclip Desktop"
	galleryTitle = "Fixture Gallery"
	serveHint    = "Run `paperclip-desktop serve` and use a browser instead."
	// longestHidden is how long a window waits for its page before it is shown anyway.
	longestHidden = 2 * time.Second
)

//go:embed build/appicon.png
var icon []byte

// hop is all that Wails serves. It has no start-URL option, and its own scheme carries
// neither WebSockets nor uploads, so the window moves on to the instance's address.
var hop = template.Must(template.New("hop").Parse(`<!doctype html>
<meta name="color-scheme" content="light dark">
<style>html { background: #f5f5f6 } @media (prefers-color-scheme: dark) { html { background: #0e0f11 } }</style>
<script>location.replace({{.}})</script>`))

// Cocoa works only on the thread that the process started on.
func init() { runtime.LockOSThread() }

type window struct{}

func newWindow() cli.Window { return window{} }

// Available says why no window can be opened, or returns nil.
func (window) Available() error {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return fault.New(fault.Unavailable,
			"There is no display to open a window on: neither DISPLAY nor WAYLAND_DISPLAY is set. %s", serveHint)
	}
	return nil
}

// Run shows url until the user closes the window or ctx ends. It must be called on the main goroutine.
func (window) Run(ctx context.Context, url string) error {
	app := appearance(title)
	if app.Menu == nil {
		app.Menu = menu.NewMenu()
	}
	help := app.Menu.AddSubmenu("Help")
	var shell atomic.Pointer[context.Context]
	// An item does nothing where it would only load the same page again, and lose the user's place.
	link := func(label, address string, fromGallery bool) {
		script := fmt.Sprintf("if ((location.pathname + '/').startsWith(%q) === %t) location.assign(%q)",
			api.GalleryPath, fromGallery, address)
		help.AddText(label, nil, func(*menu.CallbackData) {
			if opened := shell.Load(); opened != nil {
				wailsruntime.WindowExecJS(*opened, script)
			}
		})
	}
	link(galleryTitle, api.GalleryPath, false)
	link("Back to "+title, url, true)
	return show(ctx, app, url, func(opened context.Context) { shell.Store(&opened) })
}

// RunGallery is Run for the gallery alone.
func (window) RunGallery(ctx context.Context, url string) error {
	// WebKitGTK would make the app's data folder for its storage, or share it with the running app.
	storage, err := os.MkdirTemp("", "paperclip-gallery-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(storage)
	if err := errors.Join(os.Setenv("XDG_DATA_HOME", storage), os.Setenv("XDG_CACHE_HOME", storage)); err != nil {
		return err
	}
	return show(ctx, appearance(galleryTitle), url, func(context.Context) {})
}

// show gives onOpen the context that Wails' runtime takes.
func show(ctx context.Context, app *options.App, url string, onOpen func(shell context.Context)) (err error) {
	defer func() {
		// This panic is how Wails reports a display that is named but cannot be reached.
		cause := recover()
		if failure, ok := cause.(error); ok && failure.Error() == "failed to init GTK" {
			err = fault.New(fault.Unavailable, "The display named by DISPLAY or WAYLAND_DISPLAY cannot be reached. %s", serveHint)
		} else if cause != nil {
			panic(cause)
		}
	}()

	app.AssetServer = &assetserver.Options{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_ = hop.Execute(w, url) // It fails only if the window has gone.
	})}

	var (
		looping = make(chan struct{})
		closing atomic.Bool
		shown   sync.Once
	)
	app.OnDomReady = func(shell context.Context) {
		if app.StartHidden {
			shown.Do(func() { wailsruntime.WindowShow(shell) })
		}
	}
	app.OnStartup = func(shell context.Context) {
		wailsruntime.WindowGetSize(shell) // GTK answers from its event loop, so that is now running.
		close(looping)
		onOpen(shell)
		time.AfterFunc(longestHidden, func() { app.OnDomReady(shell) })
		context.AfterFunc(ctx, func() { wailsruntime.Quit(shell) })
	}
	// GTK ignores a request to quit that comes before its loop, and complains of a
	// second one, which a signal causes. So the first waits, and is always granted.
	app.OnBeforeClose = func(context.Context) (alreadyClosing bool) {
		<-looping
		return closing.Swap(true)
	}
	return wails.Run(app)
}

func appearance(windowTitle string) *options.App {
	app := &options.App{
		Title:                    windowTitle,
		Width:                    1280,
		Height:                   820,
		MinWidth:                 400,
		MinHeight:                480,
		EnableDefaultContextMenu: true,
		Linux: &linux.Options{
			Icon:             icon,
			ProgramName:      "paperclip-desktop", // StartupWMClass in the desktop entry
			WebviewGpuPolicy: linux.WebviewGpuPolicyNever,
		},
		Mac: &mac.Options{About: &mac.AboutInfo{Title: title, Message: "Version " + cli.Version, Icon: icon}},
	}
	// An empty web view is white, even in dark mode. macOS keeps it hidden until it has
	// a page. GTK cannot without a flicker, and lets its theme's colour through instead.
	if runtime.GOOS == "darwin" {
		app.StartHidden = true
		app.Menu = menu.NewMenuFromItems(menu.AppMenu(), menu.EditMenu(), menu.WindowMenu())
	} else {
		app.BackgroundColour = &options.RGBA{}
	}
	return app
}
