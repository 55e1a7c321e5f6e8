package desktop

import "net/http"

// Name is the app's name as people see it.
const Name = "Paperclip Desktop"

// programName names the desktop entry, the icon and the scheme of links.
const programName = "paperclip-desktop"

// Toolkit makes the process's one window.
type Toolkit interface {
	// Open returns when the window has been told to Quit. It needs the main thread.
	Open(Setup) error
}

// Setup describes a window before it exists. Its functions may block, and may be called at once.
type Setup struct {
	Title         string
	Width, Height int
	Minimised     bool
	Menus         []Menu
	// Pages serves the window's first page, at "/", on an origin that only the window can reach.
	Pages http.Handler
	// Address, if set, says where that page leads, or "" for nowhere. A toolkit that can go there itself saves a step.
	Address func() string

	// Opened is called once the window answers.
	Opened func(Window)
	// CloseAsked is called in place of closing the window.
	CloseAsked func()
	// LinkOpened is given a link that the system delivers to the running process.
	LinkOpened func(link string)
	// Clicked is given the Page of a notification, and the token with which to Raise the window.
	Clicked func(page, token string)
}

// Window is an open window. Its methods are safe for concurrent use.
type Window interface {
	SetTitle(string)
	// Eval runs a script in whichever page is shown.
	Eval(script string)
	// Raise shows the window and puts it in front. token is the launcher's leave to take the focus, or empty.
	Raise(token string)
	Hide()
	Quit()

	// Frame returns where the window is. Hidden, minimised or full screen, it has no place worth keeping.
	Frame() (frame Frame, worthKeeping bool)
	// Screens returns the usable part of each screen, the main one first, in the coordinates of Frame.
	Screens() []Rect
	Place(Frame)
	ToggleFullScreen()
	// Edit and Zoom serve menus that only Linux has. Edit takes the name of a WebKit editing command.
	Edit(command string)
	Zoom(factor float64)

	// Ask returns the button that was pressed, or "" if the question was dismissed.
	Ask(Question) string
	// ChooseFolder and ChooseSaveFile start in a folder that exists, and return "" if the user cancels.
	ChooseFolder(start string) (string, error)
	ChooseSaveFile(start, name string) (string, error)
	Notify(Notification) error
}

// Question is a native dialog. Its first button is the default.
type Question struct {
	Heading, Detail string
	Buttons         []string
}

// Notification is plain text that leads to a page of the app.
type Notification struct {
	Title, Body string
	// Page is a path, or empty to stay on the page that is shown.
	Page string
}
