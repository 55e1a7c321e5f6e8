//go:build desktop

package main

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	wailsruntime "github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/paperclip-desktop/paperclip-desktop/internal/cli"
	"github.com/paperclip-desktop/paperclip-desktop/internal/desktop"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

const serveHint = "Run `paperclip-desktop serve` and use a browser instead."

//go:embed build/icons/256.png
var icon []byte

// Cocoa works only on the thread that the process started on.
func init() { runtime.LockOSThread() }

// toolkit is Wails. What differs between systems is in app_linux.go and app_darwin.go.
type toolkit struct{}

func newWindow() cli.Window { return toolkit{} }

// Available says why no window can be opened, or returns nil.
func (toolkit) Available() error {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return fault.New(fault.Unavailable,
			"There is no display to open a window on: neither DISPLAY nor WAYLAND_DISPLAY is set. %s", serveHint)
	}
	return nil
}

// RunGallery shows url until the user closes the window or ctx ends.
func (t toolkit) RunGallery(ctx context.Context, url string) error {
	// WebKitGTK would make the app's data folder for its storage, or share it with the running app.
	storage, err := os.MkdirTemp("", "paperclip-gallery-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(storage)
	if err := errors.Join(os.Setenv("XDG_DATA_HOME", storage), os.Setenv("XDG_CACHE_HOME", storage)); err != nil {
		return err
	}
	ctx, closeWindow := context.WithCancel(ctx)
	defer closeWindow()
	return t.Open(desktop.Setup{
		Title: "Fixture Gallery", Width: desktop.DefaultWidth, Height: desktop.DefaultHeight, Pages: desktop.Hop(url),
		Opened:     func(window desktop.Window) { context.AfterFunc(ctx, window.Quit) },
		CloseAsked: closeWindow,
	})
}

// Open is desktop.Toolkit's.
func (toolkit) Open(setup desktop.Setup) (err error) {
	defer func() {
		// This panic is how Wails reports a display that is named but cannot be reached.
		cause := recover()
		if failure, ok := cause.(error); ok && failure.Error() == "failed to init GTK" {
			err = fault.New(fault.Unavailable, "The display named by DISPLAY or WAYLAND_DISPLAY cannot be reached. %s", serveHint)
		} else if cause != nil {
			panic(cause)
		}
	}()

	app := &options.App{
		Title: setup.Title, Width: setup.Width, Height: setup.Height, MinWidth: desktop.MinWidth, MinHeight: desktop.MinHeight,
		Menu: menuOf(setup.Menus), AssetServer: &assetserver.Options{Handler: setup.Pages}, EnableDefaultContextMenu: true,
	}
	w := &window{}
	defer w.configure(app, setup)()
	opened := make(chan struct{})
	app.OnStartup = func(ctx context.Context) {
		w.ctx = ctx
		w.open()
		close(opened)
		setup.Opened(w)
	}
	// The close button, a signal and our own Quit all arrive here. GTK complains of a second request to quit.
	var granted sync.Once
	app.OnBeforeClose = func(context.Context) (refused bool) {
		<-opened
		refused = true
		if w.quitting.Load() {
			granted.Do(func() { refused = false })
		} else {
			setup.CloseAsked()
		}
		return refused
	}
	return wails.Run(app)
}

func menuOf(menus []desktop.Menu) *menu.Menu {
	if menus == nil {
		return nil
	}
	standard := map[desktop.Standard]func() *menu.MenuItem{
		desktop.AppMenu: menu.AppMenu, desktop.EditMenu: menu.EditMenu, desktop.WindowMenu: menu.WindowMenu,
	}
	bar := menu.NewMenu()
	for _, one := range menus {
		if build, isStandard := standard[one.Standard]; isStandard {
			bar.Append(build())
			continue
		}
		items := bar.AddSubmenu(one.Title)
		for _, item := range one.Items {
			if item.Label == "" {
				items.AddSeparator()
				continue
			}
			items.AddText(item.Label, acceleratorOf(item.Shortcut), func(*menu.CallbackData) { go item.Do() })
		}
	}
	return bar
}

func acceleratorOf(shortcut string) *keys.Accelerator {
	if shortcut == "" {
		return nil
	}
	parts := strings.Split(strings.ToLower(shortcut), "+")
	accelerator := keys.Key(parts[len(parts)-1])
	for _, modifier := range parts[:len(parts)-1] {
		accelerator.Modifiers = append(accelerator.Modifiers, keys.Modifier(modifier))
	}
	return accelerator
}

// window is a desktop.Window.
type window struct {
	platform
	// ctx is what Wails' runtime takes.
	ctx      context.Context
	quitting atomic.Bool
}

func (w *window) SetTitle(title string) { wailsruntime.WindowSetTitle(w.ctx, title) }

func (w *window) Eval(script string) { wailsruntime.WindowExecJS(w.ctx, script) }

func (w *window) Quit() {
	w.quitting.Store(true)
	w.DismissDialogs()
	wailsruntime.Quit(w.ctx)
}

func (w *window) ToggleFullScreen() {
	if wailsruntime.WindowIsFullscreen(w.ctx) {
		wailsruntime.WindowUnfullscreen(w.ctx)
	} else {
		wailsruntime.WindowFullscreen(w.ctx)
	}
}

func (w *window) ChooseFolder(start string) (string, error) {
	return wailsruntime.OpenDirectoryDialog(w.ctx, wailsruntime.OpenDialogOptions{
		Title: "Choose a Folder", DefaultDirectory: start, CanCreateDirectories: true, ResolvesAliases: true,
	})
}

func (w *window) ChooseSaveFile(start, name string) (string, error) {
	return wailsruntime.SaveFileDialog(w.ctx, wailsruntime.SaveDialogOptions{
		Title: "Save File", DefaultDirectory: start, DefaultFilename: name, CanCreateDirectories: true,
	})
}
