//go:build packages

package packages_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
)

const (
	taskTitle = "Chart the harbour"
	// agentScript closes its task with the name of the supervisor that started it, and its own user.
	agentScript = `curl -fsS -X PATCH -H "Authorization: Bearer $PAPERCLIP_API_KEY" -H 'Content-Type: application/json' \
		-d "{\"status\": \"done\", \"comment\": \"user $(id -u) under $(basename "$(readlink /proc/$PPID/exe)")\"}" \
		"$PAPERCLIP_API_URL/api/issues/$PAPERCLIP_TASK_ID"`
)

type object = map[string]any

// app is an installed app that a user has started.
type app struct {
	*user
	pid     int
	address string
}

// launch starts the app from the desktop entry under prefix, as a launcher does.
func (u *user) launch(prefix string) app {
	t := u.t
	t.Helper()
	contains(t, u.run("gio", "mime", "x-scheme-handler/paperclip-desktop"), "paperclip-desktop.desktop")

	output, err := os.Create(filepath.Join(t.TempDir(), "output"))
	check(t, err)
	t.Cleanup(func() {
		if said, _ := os.ReadFile(output.Name()); t.Failed() {
			t.Logf("the app said:\n%s", said)
		}
	})
	defer output.Close()
	launcher := u.command("gio", "launch", filepath.Join(prefix, entryFile))
	launcher.Stdout, launcher.Stderr = output, output
	u.start(launcher)

	// An entry takes no flags, so the port is the one that the app notes in its data folder.
	a := app{user: u}
	u.eventually("the app to start", func() bool {
		holder, _ := os.ReadFile(filepath.Join(u.dataDir(), "instance.lock"))
		a.pid, a.address = int(gjson.GetBytes(holder, "pid").Int()), gjson.GetBytes(holder, "url").Str
		return a.address != "" && a.running()
	})
	u.eventually("a window of the entry's StartupWMClass", func() bool {
		windows, _ := u.command("wmctrl", "-lx").Output()
		return strings.Contains(string(windows), " paperclip-desktop.")
	})
	if program := u.run("readlink", fmt.Sprintf("/proc/%d/exe", a.pid)); program != prefix+"/bin/paperclip-desktop" {
		t.Fatalf("the entry started %s", program)
	}
	return a
}

// finishTask has an agent finish a first task, and returns the task's identifier.
func (a app) finishTask() string {
	a.t.Helper()
	a.awaitOnScreen("Company name")
	company := "/companies/" + a.create("/companies", object{"name": "Lantern Maps"}).Get("id").Str
	agent := a.create(company+"/agents", object{
		"name": "Mara", "adapterType": "process", "adapterConfig": object{"command": "sh", "args": []string{"-c", agentScript}},
	})
	task := a.create(company+"/issues", object{"title": taskTitle, "assigneeAgentId": agent.Get("id").Str}).Get("identifier").Str
	a.eventually("the run to end", func() bool { return a.call("/issues/"+task+"/runs").Get("0.finishedAt").Str != "" })
	a.wantFinished(task)
	return task
}

func (a app) wantFinished(task string) {
	a.t.Helper()
	issue := "/issues/" + task
	if runs := a.call(issue + "/runs"); runs.Get("0.status").Str != "succeeded" || a.call(issue).Get("status").Str != "done" {
		a.t.Fatalf("the task was not finished: %s", runs.Raw)
	}
	contains(a.t, a.call(issue+"/comments").Raw, "user "+a.run("id", "-u")+" under paperclip-runnerd")
}

// followLink opens a link to the task as a browser would, through the system's choice of handler.
func (a app) followLink(task string) {
	a.t.Helper()
	a.start(a.command("gio", "open", "paperclip-desktop://task/"+task))
	a.awaitOnScreen("Edit the title")
	a.awaitOnScreen(taskTitle)
}

func (a app) close() {
	a.t.Helper()
	a.run("wmctrl", "-x", "-c", "paperclip-desktop")
	a.eventually("the app to quit", func() bool { return !a.running() })
}

func (a app) running() bool {
	process, found := proctree.Find(a.pid)
	return found && !process.Zombie
}

// call goes through curl, because the app answers only its own user.
func (a app) call(route string, options ...string) gjson.Result {
	a.t.Helper()
	return gjson.Parse(a.run("curl", append(options, "--silent", "--show-error", "--fail-with-body", a.address+"/api"+route)...))
}

func (a app) create(route string, fields object) gjson.Result {
	a.t.Helper()
	body, err := json.Marshal(fields)
	check(a.t, err)
	return a.call(route, "--header", "Content-Type: application/json", "--data", string(body))
}

const accessible = "org.a11y.atspi.Accessible"

// element is a part of the screen, as a screen reader knows it.
type element struct {
	Owner string
	Path  dbus.ObjectPath
}

var desktopElement = element{"org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"}

func (u *user) awaitOnScreen(text string) {
	u.t.Helper()
	u.eventually(fmt.Sprintf("the window to show %q", text), func() bool { return u.shows(desktopElement, text) })
}

// shows takes an element that does not answer for one that has just been removed.
func (u *user) shows(within element, text string) bool {
	const property = "org.freedesktop.DBus.Properties.Get"
	var name string
	if u.ask(within, property, accessible, "Name").Store(&name) == nil && strings.Contains(name, text) {
		return true
	}
	var count int32
	_ = u.ask(within, property, accessible, "ChildCount").Store(&count)
	for index := range count {
		var child element
		if u.ask(within, accessible+".GetChildAtIndex", index).Store(&child) == nil && u.shows(child, text) {
			return true
		}
	}
	return false
}

func (u *user) ask(of element, method string, args ...any) *dbus.Call {
	ctx, cancel := context.WithTimeout(u.t.Context(), 10*time.Second)
	defer cancel()
	return u.bus.Object(of.Owner, of.Path).CallWithContext(ctx, method, 0, args...)
}
