package window_test

import (
	"bufio"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/review"
	"github.com/paperclip-desktop/paperclip-desktop/internal/review/reviewtest"
)

const (
	galleryTitle  = "Fixture Gallery"
	gallerySearch = "Search stories"
)

func TestHelpMenuLeadsToTheGalleryAndBack(t *testing.T) {
	t.Parallel()
	screen := startDesktop(t)
	page := screen.startReader()
	app := screen.startApp()

	page.await(roleEntry, "Company name")
	page.press(page.await(roleMenuItem, galleryTitle))
	page.await(roleEntry, gallerySearch)
	page.press(page.await(roleMenuItem, "Back to "+title))
	page.await(roleEntry, "Company name")

	// The gallery's own window opens and closes beside the app's.
	gallery := screen.launch("gallery")
	page.await(roleEntry, gallerySearch)
	screen.run("wmctrl", "-F", "-c", galleryTitle)
	gallery.wantCleanExit()
	if app.companies() == nil {
		t.Error("the app no longer answers")
	}
}

func TestReviewInItsOwnWindowNeedsNoDataFolder(t *testing.T) {
	t.Parallel()
	screen := startDesktop(t)
	page := screen.startReader()
	folder := review.Folder(t.TempDir())
	reviewtest.Write(t, folder, map[string]string{"card--empty": "pixels"})
	gallery := screen.launch("gallery", "--compare", string(folder))

	note := page.await(roleEntry, "Note")
	screen.run("wmctrl", "-F", "-a", galleryTitle)
	page.typeInto(note, "Much clearer")
	screen.run("xdotool", "key", "Escape", "a")
	screen.eventually("the verdict to be saved", func() bool {
		report, err := folder.Report()
		screen.must(err)
		verdict := report.Changes[0].Verdict
		return verdict != nil && verdict.Decision == review.Accepted && verdict.Note == "Much clearer"
	})
	screen.run("wmctrl", "-F", "-c", galleryTitle)
	gallery.wantCleanExit()

	screen.must(filepath.WalkDir(screen.home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && strings.Contains(entry.Name(), "paperclip") {
			t.Errorf("the gallery left %s", path)
		}
		return err
	}))
}

func TestGalleryWithNoDisplayPrintsItsAddress(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	shell := &desktop{t: t, env: []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}}
	cmd := shell.command(builtApp(t), "gallery")
	output, err := cmd.StdoutPipe()
	shell.must(err)
	gallery := runningApp{desktop: shell, cmd: cmd, exited: shell.start(cmd)}
	line, err := bufio.NewReader(output).ReadString('\n')
	shell.must(err)
	address, err := url.Parse(strings.TrimSpace(strings.TrimPrefix(line, "The gallery is at ")))
	shell.must(err)

	reply, err := http.Get(address.String() + "index.json")
	shell.must(err)
	shell.must(reply.Body.Close())
	if reply.StatusCode != http.StatusOK {
		t.Errorf("the index gave %s", reply.Status)
	}

	// Only root can ask as somebody else. Anyone else is the gallery's own user, and is answered.
	want := "200 OK"
	other := shell.command("bash", "-c",
		`exec 3<>"/dev/tcp/127.0.0.1/$1"; printf 'GET /gallery/ HTTP/1.0\r\nHost: 127.0.0.1:%s\r\n\r\n' "$1" >&3; cat <&3`, "-", address.Port())
	if os.Geteuid() == 0 {
		want, other.Dir = "another user of this computer", "/"
		other.SysProcAttr.Credential = &syscall.Credential{Uid: 65534, Gid: 65534}
	}
	if said, err := other.CombinedOutput(); !strings.Contains(string(said), want) {
		t.Errorf("want %q, got %v:\n%s", want, err, said)
	}

	for want, args := range map[string][]string{
		"is in use":             {"--port", address.Port()},
		"cannot be opened":      {"--compare", filepath.Join(home, "gone")},
		"it has no report.json": {"--compare", home},
		"needs the folder":      {"--compare", ""},
	} {
		refused := exec.CommandContext(t.Context(), builtApp(t), append([]string{"gallery"}, args...)...)
		refused.Env = shell.env
		if said, err := refused.CombinedOutput(); err == nil || !strings.Contains(string(said), want) {
			t.Errorf("%q ended with %v, and said:\n%s", args, err, said)
		}
	}

	shell.must(cmd.Process.Signal(syscall.SIGINT))
	gallery.wantCleanExit()
	if left, err := os.ReadDir(home); err != nil || len(left) > 0 {
		t.Errorf("the home folder holds %v, %v", left, err)
	}
}
