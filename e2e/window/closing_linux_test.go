package window_test

import (
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"
)

const (
	notifications     = "org.freedesktop.Notifications"
	notificationsPath = "/org/freedesktop/Notifications"
)

type notification struct {
	id          uint32
	title, body string
}

// notificationServer stands in for the desktop's, and takes markup.
type notificationServer struct {
	*desktop
	conn   *dbus.Conn
	lastID atomic.Uint32
	shown  chan notification
}

func (d *desktop) startNotificationServer() *notificationServer {
	d.t.Helper()
	conn, err := dbus.Connect(d.bus)
	d.must(err)
	d.t.Cleanup(func() { _ = conn.Close() })
	server := &notificationServer{desktop: d, conn: conn, shown: make(chan notification, 100)}
	d.must(conn.ExportMethodTable(map[string]any{
		"GetCapabilities": func() ([]string, *dbus.Error) { return []string{"actions", "body", "body-markup"}, nil },
		"Notify": func(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
			id := server.lastID.Add(1)
			server.shown <- notification{id, title, body}
			return id, nil
		},
	}, notificationsPath, notifications))
	_, err = conn.RequestName(notifications, dbus.NameFlagDoNotQueue)
	d.must(err)
	return server
}

func (s *notificationServer) next() notification {
	s.t.Helper()
	s.eventually("a notification", func() bool { return len(s.shown) > 0 })
	return <-s.shown
}

func TestWorkGoesOnBehindAClosedWindow(t *testing.T) {
	t.Parallel()
	screen := startDesktop(t)
	page := screen.startReader()
	notices := screen.startNotificationServer()
	app := screen.startApp()
	company := app.addCompany()
	agent := app.call("POST", company+"/agents", `{"name": "Mara", "adapterType": "process", "adapterConfig": {
		"command": "/bin/sh", "args": ["-c", "printf started, >> \"$HOME/runs\"; exec sleep 600"]}}`)
	app.call("POST", company+"/issues", `{"title": "Chart the coast", "assigneeAgentId": `+agent.Get("id").Raw+`}`)
	screen.awaitFile("runs", "started,")
	app.call("POST", "/desktop/show", `{"link": "paperclip-desktop://task/LAN-1"}`)
	page.await(roleButton, "Copy link")
	before := screen.geometry()

	screen.run("xdotool", "getactivewindow", "windowminimize", "--sync")
	task := app.call("POST", company+"/issues", `{"title": "Order <i>ink</i>", "description": "Sepia, two bottles."}`)
	app.call("POST", company+"/approvals", `{"type": "request_board_approval",
		"payload": {"title": "<b>Ink</b> & paper"}, "issueIds": [`+task.Get("id").Raw+`]}`)
	told := notices.next()
	if told.title != "LAN-2 Order <i>ink</i>" || told.body != "Approve “&lt;b&gt;Ink&lt;/b&gt; &amp; paper”?" {
		t.Errorf("of the approval, the user was told %+v", told)
	}
	screen.must(notices.conn.Emit(notificationsPath, notifications+".ActionInvoked", told.id, "default"))
	screen.awaitFront("(1) " + title)
	page.awaitWords("Sepia, two bottles.")

	screen.run("wmctrl", "-F", "-c", "(1) "+title)
	page.awaitWords("An agent is still working")
	page.press(page.await(roleButton, "Keep Running"))
	if told := notices.next(); told.title != title+" is still running" {
		t.Errorf("on closing, the user was told %+v", told)
	}
	screen.eventually("the window to go", func() bool { return screen.geometry() == "" })
	app.again().wantCleanExit()
	screen.awaitFront("(1) " + title)
	screen.eventually("the window to be back where it was", func() bool { return screen.geometry() == before })

	screen.run("xdotool", "key", "ctrl+w")
	page.press(page.await(roleButton, "Stop and Quit"))
	app.wantCleanExit()

	// The run resumes, what was already waiting is not news, and a signal is obeyed even under the question.
	app = app.again("--minimised")
	screen.awaitFile("runs", "started,started,")
	screen.eventually("the count in the title", func() bool { return screen.command("wmctrl", "-F", "-c", "(1) "+title).Run() == nil })
	page.await(roleButton, "Keep Running")
	screen.must(app.cmd.Process.Signal(syscall.SIGTERM))
	app.wantCleanExit()
	if len(notices.shown) > 0 {
		t.Errorf("the user was also told %+v", notices.next())
	}
}
