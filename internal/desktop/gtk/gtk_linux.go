//go:build desktop

// Package gtk does to the window what Wails cannot on Linux: place it on any of several screens,
// take the focus, ask with buttons of our own, edit and zoom.
package gtk

/*
#cgo pkg-config: gtk+-3.0 webkit2gtk-4.1
#cgo LDFLAGS: -ldl
#include <stdlib.h>
#include "window.h"
*/
import "C"

import (
	"runtime/cgo"
	"slices"
	"unsafe"

	"github.com/paperclip-desktop/paperclip-desktop/internal/desktop"
)

// Go keeps its own copy of the environment, so no program that it starts inherits what this sets.
func init() { C.avoid_gl() }

// Window is the process's one window. Its methods may be called from any goroutine but GTK's,
// and do nothing once its event loop has ended.
type Window struct {
	ended  <-chan struct{}
	window *C.GtkWindow
	view   *C.WebKitWebView
}

// Adopt waits for the event loop, and finds the window. ended must be closed when the loop has returned.
func Adopt(ended <-chan struct{}) *Window {
	w := &Window{ended: ended}
	w.do(func() {
		w.view = C.adopt_view()
		w.window = C.window_of(w.view)
	})
	return w
}

// onLoop returns what do returned on GTK's thread, or the zero value if that has ended.
func onLoop[T any](w *Window, do func() T) (result T) {
	done := make(chan T, 1)
	C.call_on_loop(C.uintptr_t(cgo.NewHandle(func() { done <- do() })))
	select {
	case result = <-done:
	case <-w.ended:
	}
	return result
}

func (w *Window) do(action func()) {
	onLoop(w, func() bool {
		action()
		return true
	})
}

//export calledOnLoop
func calledOnLoop(handle C.uintptr_t) {
	defer cgo.Handle(handle).Delete()
	cgo.Handle(handle).Value().(func())()
}

func withText(text string, use func(*C.char)) {
	converted := C.CString(text)
	defer C.free(unsafe.Pointer(converted))
	use(converted)
}

// Raise is desktop.Window's.
func (w *Window) Raise(token string) {
	w.do(func() { withText(token, func(token *C.char) { C.raise_window(w.window, token) }) })
}

// Load goes to an address, in place of any page that is still on its way.
func (w *Window) Load(address string) {
	w.do(func() { withText(address, func(address *C.char) { C.webkit_web_view_load_uri(w.view, address) }) })
}

// Hide is desktop.Window's.
func (w *Window) Hide() { w.do(func() { C.hide_window(w.window) }) }

// Frame is desktop.Window's. Under Wayland every window is at 0, 0.
func (w *Window) Frame() (frame desktop.Frame, worthKeeping bool) {
	frame = onLoop(w, func() desktop.Frame {
		var place C.GdkRectangle
		if C.get_place(w.window, &place) == 0 {
			return desktop.Frame{}
		}
		return desktop.Frame{Rect: rectOf(place), Maximised: C.gtk_window_is_maximized(w.window) != 0}
	})
	return frame, frame.Width > 0
}

// Screens is desktop.Window's.
func (w *Window) Screens() []desktop.Rect {
	return onLoop(w, func() (screens []desktop.Rect) {
		display := C.gdk_display_get_default()
		for index := range C.gdk_display_get_n_monitors(display) {
			monitor, position := C.gdk_display_get_monitor(display, index), len(screens)
			if C.gdk_monitor_is_primary(monitor) != 0 {
				position = 0
			}
			var area C.GdkRectangle
			C.gdk_monitor_get_workarea(monitor, &area)
			screens = slices.Insert(screens, position, rectOf(area))
		}
		return screens
	})
}

func rectOf(area C.GdkRectangle) desktop.Rect {
	return desktop.Rect{X: int(area.x), Y: int(area.y), Width: int(area.width), Height: int(area.height)}
}

// Place is desktop.Window's.
func (w *Window) Place(frame desktop.Frame) {
	w.do(func() {
		C.gtk_window_resize(w.window, C.gint(frame.Width), C.gint(frame.Height))
		C.gtk_window_move(w.window, C.gint(frame.X), C.gint(frame.Y))
		if frame.Maximised {
			C.gtk_window_maximize(w.window)
		}
	})
}

// Edit is desktop.Window's.
func (w *Window) Edit(command string) {
	w.do(func() {
		withText(command, func(command *C.char) { C.webkit_web_view_execute_editing_command(w.view, command) })
	})
}

// Zoom is desktop.Window's.
func (w *Window) Zoom(factor float64) {
	w.do(func() { C.webkit_web_view_set_zoom_level(w.view, C.gdouble(factor)) })
}

// Ask is desktop.Window's.
func (w *Window) Ask(question desktop.Question) string {
	return onLoop(w, func() string {
		var dialog *C.GtkDialog
		withText(question.Heading, func(heading *C.char) {
			withText(question.Detail, func(detail *C.char) { dialog = C.new_question(w.window, heading, detail) })
		})
		// GTK has the default button last.
		for index, label := range slices.Backward(question.Buttons) {
			withText(label, func(label *C.char) { C.gtk_dialog_add_button(dialog, label, C.gint(index)) })
		}
		if pressed := C.run_question(dialog); pressed >= 0 {
			return question.Buttons[pressed]
		}
		return ""
	})
}

// DismissDialogs cancels those that are open. Each has an event loop of its own, which would outlast the window's.
func (w *Window) DismissDialogs() { w.do(func() { C.dismiss_dialogs() }) }
