// Package desktop is all that the app's window does, apart from drawing itself: starting the
// instance, menus, links, dialogs, notifications and closing. It knows the toolkit only as an
// interface, so it builds, and is tested, without one.
package desktop

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// Config says what a window shows.
type Config struct {
	DataDir string
	// Link is a paperclip-desktop link to open, or empty.
	Link      string
	Minimised bool
	Version   string
	// Command is the program and arguments that start the app at login.
	Command []string
	// Start starts an instance that calls Attach. It is called again after a failure.
	Start func(context.Context, *Shell) (stop func() error, err error)
	// Explain words an error of Start, or of a Trouble's Restore.
	Explain func(error) Trouble
	// Pace is DefaultPace unless set.
	Pace Pace
}

// Shell joins a window to an instance. Either can be absent: the instance may be there first, and
// the window stays to say why it did not start.
type Shell struct {
	config   Config
	memory   *memory
	quitting sync.Once
	// leaving is closed when the app begins to quit, and ended when the toolkit has returned.
	leaving, ended chan struct{}
	// dialog is held while a native dialog is open.
	dialog sync.Mutex

	// starting is held while the instance starts or stops, and guards stop.
	starting sync.Mutex
	stop     func() error

	mu      sync.Mutex
	window  Window
	origin  string
	data    *store.Store
	failure error
	title   string
	inFront bool
	// wanted is a page to show as soon as there is a page to tell.
	wanted string
	// listening says that the app's page has loaded.
	listening bool
}

// Run shows the app until the user quits or ctx ends. If another process has the data folder,
// that one is shown in its place. The error is that of a start that never succeeded, or of stopping.
func Run(ctx context.Context, toolkit Toolkit, config Config) error {
	s := &Shell{
		config: config, memory: recall(config.DataDir), title: Name, inFront: !config.Minimised,
		leaving: make(chan struct{}), ended: make(chan struct{}),
	}
	wanted, badLink := pageOfLink(config.Link)
	s.wanted = wanted
	// The instance starts while the window opens, unless the outcome decides whether, or how, it opens.
	abandoned := sync.OnceValue(func() bool { return s.start(ctx) || ctx.Err() != nil })
	if _, held := datadir.Dir(config.DataDir).Holder(); (held || config.Minimised) && abandoned() {
		return s.stopInstance()
	}
	go abandoned()
	frame, pages := s.memory.get().Frame, s.pages(ctx)
	err := toolkit.Open(Setup{
		Title: Name, Width: frame.Width, Height: frame.Height, Minimised: config.Minimised && s.failed() == nil,
		Menus: s.menus(ctx),
		Pages: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !abandoned() {
				pages.ServeHTTP(w, r)
			}
		}),
		Address: func() string {
			if abandoned() {
				return ""
			}
			return s.firstAddress(ctx)
		},
		Opened: func(window Window) {
			s.adopt(window)
			context.AfterFunc(ctx, s.Quit)
			if abandoned() {
				s.Quit()
				return
			}
			s.explain(badLink)
		},
		CloseAsked: func() { s.closeAsked(ctx) },
		LinkOpened: func(link string) { s.OpenLink(link, "") },
		Clicked:    s.show,
	})
	close(s.ended)
	begun := !abandoned()
	if stopErr := s.stopInstance(); err == nil {
		err = stopErr
	}
	if failure := s.failed(); failure != nil && begun {
		return failure
	}
	return err
}

// adopt puts a new window where the last one was.
func (s *Shell) adopt(window Window) {
	kept := s.memory.get()
	window.Place(kept.Frame.fit(window.Screens(), kept.Placed))
	if kept.Zoom != 1 {
		window.Zoom(kept.Zoom)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.window = window
	window.SetTitle(s.title)
}

// Attach gives the window an instance to show and to watch, until detach has returned. After a
// restore it is called again, with the same origin.
func (s *Shell) Attach(ctx context.Context, origin string, data *store.Store) (detach func()) {
	s.mu.Lock()
	s.origin, s.data = origin, data
	s.mu.Unlock()
	stopWatching := watch(ctx, data, s, s.config.Pace)
	return func() {
		stopWatching()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.data = nil
	}
}

// current returns nil before the window has opened, and once it is going.
func (s *Shell) current() Window {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.window
}

func (s *Shell) withWindow(do func(Window)) {
	if window := s.current(); window != nil {
		do(window)
	}
}

func (s *Shell) instance() (origin string, data *store.Store) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.origin, s.data
}

// Report is what the window's page says of itself whenever either field changes.
type Report struct {
	Page    string `json:"page" pattern:"^/" maxLength:"4000" doc:"The path and query of the screen that is shown."`
	Focused bool   `json:"focused"`
}

// Observe takes in a report.
func (s *Shell) Observe(report Report) {
	s.mu.Lock()
	wanted := s.wanted
	s.inFront, s.listening, s.wanted = report.Focused, true, ""
	s.mu.Unlock()
	if wanted != "" && wanted != report.Page {
		s.navigate(wanted)
	}
	s.remember(func(kept *remembered) { kept.Page = report.Page })
}

// remember saves a change, along with where the window is now.
func (s *Shell) remember(change func(*remembered)) {
	var frame Frame
	var worthKeeping bool
	s.withWindow(func(window Window) { frame, worthKeeping = window.Frame() })
	// Until an instance has started, the data folder may be another process's.
	_, data := s.instance()
	s.memory.update(data != nil, func(kept *remembered) {
		if worthKeeping {
			kept.place(frame)
		}
		change(kept)
	})
}

func (s *Shell) rememberFrame() { s.remember(func(*remembered) {}) }

// modal gives open the window for one native dialog. The toolkit would mix up the answers of two.
func (s *Shell) modal(open func(Window) (string, error)) (string, error) {
	if !s.dialog.TryLock() {
		return "", fault.New(fault.Conflict, "Another dialog is open. Finish with that one first.")
	}
	defer s.dialog.Unlock()
	window := s.current()
	if window == nil {
		return "", ErrNoWindow
	}
	return open(window)
}

// ask returns "" if the question was dismissed, or could not be put.
func (s *Shell) ask(question Question) string {
	answer, _ := s.modal(func(window Window) (string, error) { return window.Ask(question), nil })
	return answer
}

// ErrNoWindow refuses what only a window can do.
var ErrNoWindow = fault.New(fault.Conflict, "This needs the app's own window, and the app is running without one.").WithCode("no_window")

func (s *Shell) showCount(waiting int64) {
	title := Name
	if waiting > 0 {
		title = fmt.Sprintf("(%d) %s", waiting, Name)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.window != nil && title != s.title {
		s.window.SetTitle(title)
	}
	s.title = title
}

func (s *Shell) isInFront() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.inFront
}

func (s *Shell) notify(notification Notification) {
	s.withWindow(func(window Window) {
		if err := window.Notify(notification); err != nil {
			slog.Warn("a notification could not be shown", "error", err)
		}
	})
}
