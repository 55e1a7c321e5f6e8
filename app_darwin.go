//go:build desktop

package main

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"time"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	wailsruntime "github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/paperclip-desktop/paperclip-desktop/internal/cli"
	"github.com/paperclip-desktop/paperclip-desktop/internal/desktop"
)

// longestHidden is how long a window waits for its page before it is shown anyway.
const longestHidden = 2 * time.Second

type platform struct {
	setup desktop.Setup
	shown sync.Once
	// noNotifications says why there can be none, as outside an app bundle.
	noNotifications error
}

// configure returns what must be done once the event loop has ended.
func (w *window) configure(app *options.App, setup desktop.Setup) (finish func()) {
	w.setup = setup
	app.Mac = &mac.Options{
		About:     &mac.AboutInfo{Title: desktop.Name, Message: "Version " + cli.Version, Icon: icon},
		OnUrlOpen: setup.LinkOpened,
	}
	if app.Menu == nil {
		app.Menu = menu.NewMenuFromItems(menu.AppMenu(), menu.EditMenu(), menu.WindowMenu())
	}
	// An empty web view is white, even in dark mode, so it stays hidden until it has a page.
	app.StartHidden = true
	app.OnDomReady = w.reveal
	return func() {}
}

func (w *window) reveal(ctx context.Context) {
	w.shown.Do(func() {
		wailsruntime.WindowShow(ctx)
		if w.setup.Minimised {
			wailsruntime.Hide(ctx)
		}
	})
}

func (w *window) open() {
	time.AfterFunc(longestHidden, func() { w.reveal(w.ctx) })
	if w.setup.Clicked == nil {
		return
	}
	w.noNotifications = wailsruntime.InitializeNotifications(w.ctx)
	wailsruntime.OnNotificationResponse(w.ctx, func(result wailsruntime.NotificationResult) {
		if page, ours := result.Response.UserInfo["page"].(string); ours {
			w.setup.Clicked(page, "")
		}
	})
}

// Notify does not wait, since the first time macOS asks the user for leave.
func (w *window) Notify(notification desktop.Notification) error {
	if w.noNotifications != nil {
		return w.noNotifications
	}
	go func() {
		allowed, err := wailsruntime.RequestNotificationAuthorization(w.ctx)
		if allowed && !w.quitting.Load() {
			err = wailsruntime.SendNotification(w.ctx, wailsruntime.NotificationOptions{
				ID: rand.Text(), Title: notification.Title, Body: notification.Body, Data: map[string]any{"page": notification.Page},
			})
		}
		if err != nil {
			slog.Warn("a notification could not be shown", "error", err)
		}
	}()
	return nil
}

func (w *window) Raise(string) {
	wailsruntime.Show(w.ctx)
	wailsruntime.WindowUnminimise(w.ctx)
	wailsruntime.WindowShow(w.ctx)
}

// Hide hides the app, not its window, so that a click in the Dock brings it back.
func (w *window) Hide() { wailsruntime.Hide(w.ctx) }

func (w *window) Frame() (frame desktop.Frame, worthKeeping bool) {
	frame.X, frame.Y = wailsruntime.WindowGetPosition(w.ctx)
	frame.Width, frame.Height = wailsruntime.WindowGetSize(w.ctx)
	frame.Maximised = wailsruntime.WindowIsMaximised(w.ctx)
	return frame, !wailsruntime.WindowIsMinimised(w.ctx) && !wailsruntime.WindowIsFullscreen(w.ctx)
}

// Screens returns only the screen that the window is on, since Wails measures from its corner.
func (w *window) Screens() []desktop.Rect {
	screens, _ := wailsruntime.ScreenGetAll(w.ctx) // With none, Cocoa keeps the title bar in reach.
	for _, screen := range screens {
		if screen.IsCurrent {
			return []desktop.Rect{{Width: screen.Size.Width, Height: screen.Size.Height}}
		}
	}
	return nil
}

func (w *window) Place(frame desktop.Frame) {
	wailsruntime.WindowSetSize(w.ctx, frame.Width, frame.Height)
	wailsruntime.WindowSetPosition(w.ctx, frame.X, frame.Y)
	if frame.Maximised {
		wailsruntime.WindowMaximise(w.ctx)
	}
}

func (w *window) Ask(question desktop.Question) string {
	pressed, _ := wailsruntime.MessageDialog(w.ctx, wailsruntime.MessageDialogOptions{ // It fails only with over four buttons.
		Type: wailsruntime.InfoDialog, Title: question.Heading, Message: question.Detail,
		Buttons: question.Buttons, DefaultButton: question.Buttons[0], CancelButton: desktop.Cancel,
	})
	return pressed
}

// Edit and Zoom have no menu items here: macOS has its own Edit menu, and Wails does not reach the page's zoom.
func (*window) Edit(string)  {}
func (*window) Zoom(float64) {}

// DismissDialogs cannot be done through Wails. The shell ends the process if an alert holds it up.
func (*window) DismissDialogs() {}
