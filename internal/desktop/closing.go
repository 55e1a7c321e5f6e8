package desktop

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// The answers to the question on closing.
const (
	KeepRunning = "Keep Running"
	StopAndQuit = "Stop and Quit"
	Cancel      = "Cancel"
)

// quitPatience is how long the toolkit gets to close the window.
const quitPatience = 5 * time.Second

// workQuery counts what would stop with the app: runs, and routines that have a time to fire.
const workQuery = `
SELECT
    (SELECT count(DISTINCT agent_id) FROM runs WHERE status = 'running'),
    (SELECT count(DISTINCT routine_id) FROM routine_triggers JOIN companies ON companies.id = routine_triggers.company_id
     WHERE next_run_at IS NOT NULL AND companies.status = 'active')`

// closeAsked quits, unless there is work that the user would rather keep going.
func (s *Shell) closeAsked(ctx context.Context) {
	question, needed := s.closingQuestion(ctx)
	if !needed {
		s.Quit()
		return
	}
	s.show("", "") // The request can come from a task bar, with the window out of sight.
	switch s.ask(question) {
	case StopAndQuit:
		s.Quit()
	case KeepRunning:
		s.rememberFrame()
		s.withWindow(Window.Hide)
		s.mu.Lock()
		s.inFront = false
		s.mu.Unlock()
		// macOS keeps the app in the Dock. Linux has no place that every desktop shows.
		if runtime.GOOS != "darwin" {
			s.notify(Notification{Title: Name + " is still running", Body: "Click here, or open the app again, to bring its window back."})
		}
	}
}

func (s *Shell) closingQuestion(ctx context.Context) (question Question, needed bool) {
	_, data := s.instance()
	if data == nil || ctx.Err() != nil {
		return question, false
	}
	ctx = context.WithoutCancel(ctx)
	var agents, routines int
	err := data.Read(ctx, func(tx *store.Tx) error { return tx.SQL.QueryRowContext(ctx, workQuery).Scan(&agents, &routines) })
	if err != nil {
		slog.Error("the work in progress could not be counted", "error", err)
	}
	const comeBack = "To bring the window back, open " + Name + " again."
	question.Buttons = []string{KeepRunning, StopAndQuit, Cancel}
	if agents > 0 {
		question.Heading = counted(agents, "An agent is", "agents are") + " still working"
		question.Detail = "The work can go on with the window closed. " + comeBack + "\n\nIf you quit, it stops now and resumes at the next start."
	} else {
		question.Heading = counted(routines, "A routine is", "routines are") + " scheduled"
		question.Detail = "Routines fire only while the app is running, which it can do with the window closed. " + comeBack
	}
	return question, agents+routines > 0
}

func counted(count int, one, several string) string {
	if count == 1 {
		return one
	}
	return fmt.Sprintf("%d %s", count, several)
}

// Quit closes the window without asking. The instance then stops its runs, which resume at the next start.
func (s *Shell) Quit() {
	window := s.current()
	if window == nil {
		return
	}
	s.quitting.Do(func() {
		close(s.leaving)
		go s.insist()
		s.rememberFrame()
		s.mu.Lock()
		s.window = nil
		s.mu.Unlock()
		window.Quit()
	})
}

// insist ends the process if the toolkit holds on to the main thread, as Cocoa does under an alert.
func (s *Shell) insist() {
	select {
	case <-s.ended:
	case <-time.After(quitPatience):
		if err := s.stopInstance(); err != nil {
			slog.Error("the app did not stop cleanly", "error", err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}
