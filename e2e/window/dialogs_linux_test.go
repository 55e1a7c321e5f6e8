package window_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestFilesFoldersAndLinksGoThroughTheSystem(t *testing.T) {
	t.Parallel()
	screen := startDesktop(t)
	page := screen.startReader()
	screen.must(os.MkdirAll(filepath.Join(screen.home, "Downloads", "maps"), 0o700))
	app := screen.startApp("paperclip-desktop://projects")
	page.awaitWords("names no task")
	page.press(page.await(roleButton, "OK"))

	company := app.addCompany()
	const survey = "http://localhost:9/survey?a=(1)&b=~2"
	task := app.call("POST", company+"/issues", `{"title": "Chart the coast", "description": "See [the survey](<`+survey+`>)."}`)
	app.call("POST", company+"/issues/"+task.Get("id").Str+"/attachments",
		"--part\r\nContent-Disposition: form-data; name=\"file\"; filename=\"Küste 100%.txt\"\r\n\r\nSoundings\r\n--part--\r\n",
		"Content-Type", "multipart/form-data; boundary=part")
	app.call("POST", "/desktop/show", `{"link": "paperclip-desktop://task/LAN-1"}`)

	page.press(page.await(roleLink, "the survey"))
	screen.awaitFile("browsed", survey)

	page.press(page.await(roleLink, "Küste 100%.txt 9 B"))
	screen.awaitFront("Save File")
	page.press(page.await(roleButton, "Save"))
	screen.awaitFile("Downloads/Küste 100%.txt", "Soundings")

	screen.awaitFront(title)
	screen.run("xdotool", "key", "ctrl+3")
	page.press(page.await(roleButton, "New project"))
	folder := page.await(roleEntry, "Folder")
	page.typeInto(folder, "~/Downloads/maps/not yet")
	page.press(page.await(roleButton, "Choose…"))
	screen.awaitFront("Choose a Folder")
	page.press(page.await(roleButton, "Open"))
	page.awaitText(folder, filepath.Join(screen.home, "Downloads", "maps"))

	// A dialog has an event loop of its own, which must not keep the app from a signal.
	page.press(page.await(roleButton, "Choose…"))
	screen.awaitFront("Choose a Folder")
	screen.must(app.cmd.Process.Signal(syscall.SIGTERM))
	app.wantCleanExit()
}
