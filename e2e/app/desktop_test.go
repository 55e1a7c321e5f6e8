package app_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/desktop"
	"github.com/paperclip-desktop/paperclip-desktop/internal/instance"
)

// pane is a window that draws nothing. e2e/window tests the real one.
type pane struct {
	desktop.Window // A call that no test expects is a panic.

	setup    desktop.Setup
	opened   chan struct{}
	closed   chan struct{}
	titles   chan string
	notified chan desktop.Notification
	// asked gets each dialog's heading or suggested name, and answers gives its outcome.
	asked, answers chan string
}

func (p *pane) Open(setup desktop.Setup) error {
	p.setup = setup
	setup.Opened(p)
	close(p.opened)
	<-p.closed
	return nil
}

func (p *pane) Quit()                                         { close(p.closed) }
func (p *pane) SetTitle(title string)                         { p.titles <- title }
func (p *pane) Ask(question desktop.Question) string          { return p.answer(question.Heading) }
func (p *pane) ChooseSaveFile(_, name string) (string, error) { return p.answer(name), nil }
func (*pane) Frame() (desktop.Frame, bool)                    { return desktop.Frame{}, false }
func (*pane) Screens() []desktop.Rect                         { return nil }
func (*pane) Place(desktop.Frame)                             {}
func (*pane) Raise(string)                                    {}

func (p *pane) Notify(notification desktop.Notification) error {
	p.notified <- notification
	return nil
}

func (p *pane) answer(asked string) string {
	p.asked <- asked
	return <-p.answers
}

func (p *pane) awaitTitle(t *testing.T, want string) {
	t.Helper()
	for title := ""; title != want; {
		title = receive(t, p.titles)
	}
}

// firstPage returns the source of the page that a new window would load.
func (p *pane) firstPage() string {
	page := httptest.NewRecorder()
	p.setup.Pages.ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/", nil))
	return page.Body.String()
}

// openPane starts the app as its window does, out of the user's sight.
func (w *world) openPane(quiet time.Duration) *pane {
	w.t.Helper()
	p := &pane{
		opened: make(chan struct{}), closed: make(chan struct{}), titles: make(chan string, 1000),
		notified: make(chan desktop.Notification, 1000), asked: make(chan string, 10), answers: make(chan string, 10),
	}
	config, origin, ended := w.config(), make(chan string, 1), make(chan error, 1)
	ctx, quit := context.WithCancel(w.t.Context())
	go func() {
		ended <- desktop.Run(ctx, p, desktop.Config{
			DataDir: w.dataDir, Minimised: true, Pace: desktop.Pace{Gather: time.Millisecond, Quiet: quiet},
			Start: func(ctx context.Context, shell *desktop.Shell) (func() error, error) {
				config.Desktop = shell
				app, err := instance.Start(ctx, config)
				if err != nil {
					return nil, err
				}
				origin <- app.URL
				return app.Close, nil
			},
		})
	}()
	w.stop = sync.OnceFunc(func() {
		quit()
		check(w.t, <-ended)
	})
	w.t.Cleanup(w.stop)
	receive(w.t, p.opened)
	w.arrive(receive(w.t, origin))
	return p
}

func (w *world) show(page string, focused bool) {
	w.t.Helper()
	w.expect(http.StatusOK, "PUT", "/desktop/page", object{"page": page, "focused": focused})
}

func TestTheUserHearsOnceOfWhatHappensOutOfSight(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	window := w.openPane(0)
	mara := w.addPuppet("Mara")
	needsMe := func(title string) string { return w.addIssue(object{"title": title, "status": "in_review"}) }

	w.addIssue(object{"title": "Chart\nthe coast", "assigneeAgentId": mara.id})
	working := mara.next(t, "issue_assigned")
	// Neither an agent's own task nor one that the user closes is news.
	working.patch("/issues/"+id(working.create(w.company+"/issues", object{"title": "Scratch"})), object{"status": "done"})
	w.patch(w.addIssue(object{"title": "Mine"}), object{"status": "done"})
	working.finish()
	equal(t, receive(t, window.notified), desktop.Notification{Title: "LAN-1 Chart the coast", Body: "Done.", Page: "/LAN/issues/LAN-1"})

	needsMe("Proofs")
	equal(t, receive(t, window.notified), desktop.Notification{Title: "LAN-4 Proofs", Body: "Ready for your review.", Page: "/LAN/issues/LAN-4"})

	w.show("/LAN/inbox", true)
	seen := needsMe("Seen at once")
	window.awaitTitle(t, "(2) Paperclip Desktop")
	w.patch(seen, object{"status": "done"})
	window.awaitTitle(t, "(1) Paperclip Desktop")
	w.stop()
	equal(t, len(window.notified), 0)

	// What waited before a start is counted, and not told again. Other companies count too.
	window = w.openPane(0)
	window.awaitTitle(t, "(1) Paperclip Desktop")
	w.create(w.addCompany("Rival")+"/approvals", purchase("Buy paper"))
	equal(t, receive(t, window.notified).Page, "/RIV/inbox")
	window.awaitTitle(t, "(2) Paperclip Desktop")
}

func TestABurstIsNotAStormOfNotifications(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	window := w.openPane(time.Hour)
	for i := range 20 {
		w.addIssue(object{"title": fmt.Sprint("Proof ", i), "status": "in_review"})
	}
	window.awaitTitle(t, "(20) Paperclip Desktop")
	receive(t, window.notified)
	w.stop()
	equal(t, len(window.notified), 0)
}

func TestAFileIsSavedWhereTheUserChooses(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	window := w.openPane(0)
	folder := t.TempDir()
	download := object{"source": w.upload(w.addIssue(nil), ".profile", strings.NewReader("Soundings"), http.StatusCreated).Get("contentPath").Str}
	target := filepath.Join(folder, "kept.txt")
	check(t, os.WriteFile(target, []byte("An older and longer file"), 0o600))

	window.answers <- target
	has(t, w.post("/desktop/save", download), object{"path": target})
	equal(t, receive(t, window.asked), "profile")
	window.answers <- ""
	equal(t, w.post("/desktop/save", download).Raw, `{"path":null}`)
	for chosen, words := range map[string]string{folder: "not an ordinary file", filepath.Join(folder, "gone", "x"): "no such file"} {
		window.answers <- chosen
		w.refused(http.StatusUnprocessableEntity, words, "POST", "/desktop/save", download)
	}
	w.refused(http.StatusUnprocessableEntity, "no route GET /api/nowhere", "POST", "/desktop/save", object{"source": "/api/nowhere"})
	w.refused(http.StatusBadRequest, "under /api/", "POST", "/desktop/save", object{"source": "/api/../index.html"})

	saved, err := os.ReadFile(target)
	check(t, err)
	equal(t, string(saved), "Soundings")
	left, err := os.ReadDir(folder)
	check(t, err)
	equal(t, len(left), 1)
}

func TestTheDesktopIsTheBoardsAndNeedsAWindow(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	agent := w.keyOf(w.addAgent("Mara", "process", nil))
	body := object{"source": "/api/health", "page": "/", "focused": true, "startsAtLogin": false}
	for _, route := range []string{"PATCH /desktop", "POST /desktop/show", "PUT /desktop/page", "POST /desktop/folder", "POST /desktop/save", "POST /desktop/quit"} {
		method, route, _ := strings.Cut(route, " ")
		agent.expect(http.StatusForbidden, method, route, body)
		w.refused(http.StatusConflict, "own window", method, route, body)
	}
	has(t, w.get("/desktop"), object{"window": false, "startsAtLogin": false})
}

func TestClosingAsksOnlyWhileThereIsWork(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	window := w.openPane(0)
	routine := w.addRoutine(w.addAgent("Mara", "process", nil), nil)
	w.create(routine+"/triggers", object{"kind": "schedule", "cronExpression": "0 9 1 1 *", "timezone": "UTC"})
	window.answers <- desktop.Cancel
	window.setup.CloseAsked()
	equal(t, receive(t, window.asked), "A routine is scheduled")

	w.patch(routine, object{"status": "paused"})
	window.setup.CloseAsked()
	receive(t, window.closed)
	equal(t, len(window.asked), 0)
}

func TestTheLastPageIsShownAgainUnlessItsCompanyIsGone(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.openPane(0)
	w.show("/LAN/issues?view=board", true)
	w.stop()

	window := w.openPane(0)
	contains(t, window.firstPage(), w.origin+`/LAN/issues?shell=window\u0026view=board"`)
	w.show("/GONE/issues", true)
	contains(t, window.firstPage(), w.origin+`/?shell=window"`)
}
