package desktop

import (
	"context"
	"math"
	"runtime"
)

// Menu is one entry of the menu bar: its items, or else a standard menu of macOS.
type Menu struct {
	Title    string
	Items    []Item
	Standard Standard
}

// Standard names a menu that macOS fills in.
type Standard int

// The standard menus.
const (
	AppMenu Standard = iota + 1
	EditMenu
	WindowMenu
)

// Item is a separator if it has no label.
type Item struct {
	Label string
	// Shortcut is a key after its modifiers, such as "CmdOrCtrl+Shift+z", or empty.
	Shortcut string
	Do       func()
}

// galleryPath is where the instance serves the fixture gallery.
const galleryPath = "/gallery/"

func (s *Shell) menus(ctx context.Context) []Menu {
	script := func(source string) func() { return func() { s.eval("%s", source) } }
	screen := func(name string) func() { return func() { s.navigate(s.screenOfCompany(ctx, name)) } }
	back, forward := "OptionOrAlt+left", "OptionOrAlt+right"
	if runtime.GOOS == "darwin" {
		back, forward = "CmdOrCtrl+[", "CmdOrCtrl+]"
	}
	file := Menu{Title: "File", Items: []Item{
		{"New Task", "CmdOrCtrl+n", script(command("press", "c"))},
		{},
		{"Settings", "CmdOrCtrl+,", screen("settings")},
		{},
		{"Close Window", "CmdOrCtrl+w", func() { s.closeAsked(ctx) }},
	}}
	view := Menu{Title: "View", Items: []Item{{"Reload", "CmdOrCtrl+r", script("location.reload()")}}}
	places := Menu{Title: "Go", Items: []Item{
		{"Search", "CmdOrCtrl+k", script(command("press", "mod+k"))},
		{},
		{"Back", back, script("history.back()")},
		{"Forward", forward, script("history.forward()")},
		{},
		{"Inbox", "CmdOrCtrl+1", screen("inbox")},
		{"Tasks", "CmdOrCtrl+2", screen("issues")},
		{"Projects", "CmdOrCtrl+3", screen("projects")},
		{"Agents", "CmdOrCtrl+4", screen("agents")},
		{"Routines", "CmdOrCtrl+5", screen("routines")},
	}}
	help := Menu{Title: "Help", Items: []Item{
		{"Fixture Gallery", "", func() { s.leaveFor(ctx, true) }},
		{"Back to " + Name, "", func() { s.leaveFor(ctx, false) }},
	}}
	if runtime.GOOS == "darwin" {
		return []Menu{{Standard: AppMenu}, file, {Standard: EditMenu}, view, places, {Standard: WindowMenu}, help}
	}

	file.Items = append(file.Items, Item{"Quit", "CmdOrCtrl+q", s.Quit})
	view.Items = append(view.Items, []Item{
		{},
		{"Zoom In", "CmdOrCtrl+=", func() { s.zoom(func(now float64) float64 { return now + 0.1 }) }},
		{"Zoom Out", "CmdOrCtrl+-", func() { s.zoom(func(now float64) float64 { return now - 0.1 }) }},
		{"Actual Size", "CmdOrCtrl+0", func() { s.zoom(func(float64) float64 { return 1 }) }},
		{},
		{"Full Screen", "f11", func() { s.withWindow(Window.ToggleFullScreen) }},
	}...)
	help.Items = append(help.Items, Item{}, Item{"About " + Name, "", func() {
		s.ask(Question{Heading: Name, Detail: "Version " + s.config.Version, Buttons: []string{"Close"}})
	}})
	return []Menu{file, s.editMenu(), view, places, help}
}

func (s *Shell) editMenu() Menu {
	edit := func(command string) func() {
		return func() { s.withWindow(func(window Window) { window.Edit(command) }) }
	}
	return Menu{Title: "Edit", Items: []Item{
		{"Undo", "CmdOrCtrl+z", edit("Undo")},
		{"Redo", "CmdOrCtrl+Shift+z", edit("Redo")},
		{},
		{"Cut", "CmdOrCtrl+x", edit("Cut")},
		{"Copy", "CmdOrCtrl+c", edit("Copy")},
		{"Paste", "CmdOrCtrl+v", edit("Paste")},
		{"Select All", "CmdOrCtrl+a", edit("SelectAll")},
	}}
}

// screenOfCompany returns a screen of the company that is shown, or the first screen if none is.
func (s *Shell) screenOfCompany(ctx context.Context, name string) string {
	if prefix := s.lastCompany(ctx); prefix != "" {
		return "/" + prefix + "/" + name
	}
	return "/"
}

// leaveFor goes to the gallery or back. It does nothing where it would only load the same page again.
func (s *Shell) leaveFor(ctx context.Context, gallery bool) {
	origin, _ := s.instance()
	if origin == "" {
		return
	}
	there, elsewhere := origin+galleryPath, "!inGallery"
	if !gallery {
		there, elsewhere = s.firstAddress(ctx), "inGallery || location.origin !== "+quote(origin)
	}
	s.eval("{ const inGallery = (location.pathname + '/').startsWith(%s); if (%s) location.assign(%s) }", quote(galleryPath), elsewhere, quote(there))
}

func (s *Shell) zoom(next func(now float64) float64) {
	s.remember(func(kept *remembered) { kept.Zoom = boundZoom(math.Round(next(kept.Zoom)*10) / 10) })
	s.withWindow(func(window Window) { window.Zoom(s.memory.get().Zoom) })
}
