package window_test

import (
	"bytes"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// geometry returns the app's window's place and size, or "" while it has none on the screen.
func (d *desktop) geometry() string {
	for line := range strings.Lines(d.output("wmctrl", "-lG")) {
		if strings.HasSuffix(strings.TrimSpace(line), title) {
			return strings.Join(strings.Fields(line)[2:6], " ")
		}
	}
	return ""
}

func TestASecondLaunchRaisesTheWindowWhichIsRemembered(t *testing.T) {
	t.Parallel()
	screen := startDesktop(t)
	page := screen.startReader()
	// The accessibility tree has its own variable, so the app is left with no session bus.
	screen.env = append(screen.env, "DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(screen.home, "no-bus"))
	app := screen.startApp()
	page.await(roleEntry, "Company name")
	app.call("POST", app.addCompany()+"/issues", `{"title": "Chart the coast"}`)

	screen.run("wmctrl", "-F", "-r", title, "-e", "0,130,70,1100,700")
	screen.eventually("the window to shrink", func() bool { return strings.HasSuffix(screen.geometry(), " 1100 700") })
	moved := screen.geometry()
	screen.run("xdotool", "getactivewindow", "windowminimize", "--sync")
	app.again("paperclip-desktop://task/lan-1").wantCleanExit()
	screen.awaitFront(title)

	page.click(page.await(roleButton, "Copy link"))
	page.await(roleButton, "Dismiss")
	comment := page.await(roleEntry, "Comment")
	page.typeInto(comment, "See ")
	screen.run("xdotool", "key", "ctrl+v")
	page.awaitText(comment, "See paperclip-desktop://task/LAN-1")
	screen.run("xdotool", "key", "ctrl+z")
	page.awaitText(comment, "See ")

	screen.run("xdotool", "key", "ctrl+n")
	page.await(roleButton, "Create Task")
	screen.run("xdotool", "key", "Escape", "ctrl+5")
	page.await(roleLink, "Start it at login")
	screen.run("xdotool", "key", "ctrl+q")
	app.wantCleanExit()

	app = app.again()
	page.press(page.await(roleLink, "Start it at login"))
	screen.eventually("the window to be where it was", func() bool { return screen.geometry() == moved })
	page.press(page.await(roleToggle, "Start at login"))
	screen.awaitFile(".config/autostart/paperclip-desktop.desktop", `"--minimised" "--data-dir=`+app.dataDir+`"`)
	page.press(page.await(roleButton, "Quit"))
	app.wantCleanExit()
}

func TestALaunchBesideServeOpensTheBrowser(t *testing.T) {
	t.Parallel()
	screen := startDesktop(t)
	server := screen.startApp("serve", "--no-browser")
	server.addCompany()
	server.again("paperclip-desktop://task/LAN-7").wantCleanExit()
	screen.awaitFile("browsed", server.address+"/LAN/issues/LAN-7")
}

func TestAFailedStartIsExplainedAndMended(t *testing.T) {
	t.Parallel()
	screen := startDesktop(t)
	page := screen.startReader()
	app := screen.planApp()
	squatter, err := net.Listen("tcp", strings.TrimPrefix(app.address, "http://"))
	screen.must(err)
	defer squatter.Close()

	app = app.again()
	retry := page.await(roleButton, "Try again")
	page.awaitWords("is in use by another program")
	page.press(retry)
	page.awaitWords("without success")
	screen.must(squatter.Close())
	page.press(page.await(roleButton, "Try again"))
	page.await(roleEntry, "Company name")
	app.addCompany()
	app.call("POST", "/instance/backups", "")
	screen.run("wmctrl", "-F", "-c", title)
	app.wantCleanExit()

	screen.must(os.WriteFile(filepath.Join(app.dataDir, "paperclip.db"), bytes.Repeat([]byte("damage"), 4096), 0o600))
	app = app.again()
	restore := page.await(roleButton, "Restore the backup")
	page.awaitWords("Later changes will be missing")
	page.press(restore)
	page.awaitWords("Connect an account")
	if restored := app.companies(); !slices.Equal(restored, []company{{Name: "Lantern Maps"}}) {
		t.Errorf("the restored companies are %v", restored)
	}
}
