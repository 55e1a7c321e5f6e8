package desktop

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/inbox"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

func TestALinkOnlyEverChoosesATask(t *testing.T) {
	t.Parallel()
	for link, want := range map[string]string{
		"paperclip-desktop://task/ACM-12":         "/ACM/issues/ACM-12",
		"Paperclip-Desktop://TASK/acm-12/":        "/ACM/issues/ACM-12",
		"paperclip-desktop:task/A1-2?from=mail#x": "/A1/issues/A1-2",
		"paperclip-desktop://":                    "",
	} {
		if page, err := pageOfLink(link); page != want || err != nil {
			t.Errorf("%s leads to %q, %v", link, page, err)
		}
	}
	for _, rest := range []string{"task/", "task/ACM", "task/../api/x-1", "task/ACM-1/../../settings", "task/ACM-1\n", `task/A"-1`, "settings"} {
		if page, err := pageOfLink("paperclip-desktop://" + rest); err == nil {
			t.Errorf("%q leads to %q", rest, page)
		}
	}
}

func TestAWindowIsAlwaysWhollyOnOneScreen(t *testing.T) {
	t.Parallel()
	screens := []Rect{{0, 30, 1920, 1050}, {-1280, 200, 1280, 720}}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		before := Frame{Rect: Rect{random.IntN(8000) - 4000, random.IntN(4000) - 2000, MinWidth + random.IntN(2500), MinHeight + random.IntN(1000)}}
		after := before.fit(screens, true)
		fits := func(frame Frame) bool {
			return slices.ContainsFunc(screens, func(screen Rect) bool { return frame.overlap(screen) == frame.Width*frame.Height })
		}
		if !fits(after) || (fits(before) && after != before) {
			t.Fatalf("%v became %v", before, after)
		}
	}
	if unplugged := (Frame{Rect: Rect{-1200, 300, 920, 650}}).fit(screens[:1], true); unplugged.Rect != (Rect{500, 230, 920, 650}) {
		t.Errorf("a window from an unplugged screen went to %v", unplugged)
	}
}

func TestADamagedMemoryGivesAUsableWindow(t *testing.T) {
	t.Parallel()
	for _, content := range []string{"", "{", "null", "[]", `{"frame": {"width": -5, "height": 99999999999}, "zoom": 0}`} {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, memoryFile), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if kept := recall(folder).get(); kept.Frame.Width < MinWidth || kept.Frame.Height > largestSide || kept.Zoom < 0.5 {
			t.Errorf("%q gave %+v", content, kept)
		}
	}
}

func item(kind string, number int) inbox.Notice {
	identifier := fmt.Sprint("ACM-", number)
	return inbox.Notice{
		Headline: inbox.Headline{Key: kind + ":" + identifier, Kind: kind, Identifier: identifier, Title: "Task", Since: column.Time(number)},
		Company:  db.Company{IssuePrefix: "ACM"},
	}
}

func TestOnlyWhatIsNewIsNews(t *testing.T) {
	t.Parallel()
	var heard news
	expect := func(want string, count int64, finished []tiding, items ...inbox.Notice) {
		t.Helper()
		heard.absorb(inbox.Summary{Count: count, Newest: items}, finished)
		var told string
		if tidings := heard.take(); len(tidings) > 0 {
			notification := notificationOf(tidings)
			told = notification.Title + " at " + notification.Page
		}
		if told != want {
			t.Errorf("told %q, want %q", told, want)
		}
	}
	done := func(identifier string) []tiding {
		return []tiding{{prefix: "ACM", identifier: identifier, title: "Task"}}
	}

	expect("", 3, nil, item("review", 3), item("review", 2))
	// The first moves up into the part that is read.
	expect("", 2, nil, item("review", 3), item("review", 1))
	// A task finishes, and its changes reach the inbox a moment later.
	expect("ACM-4 Task at /ACM/issues/ACM-4", 0, done("ACM-4"))
	expect("", 1, nil, item("changes", 4))
	expect("2 things need you, and 1 task is done at /ACM/inbox", 2, done("ACM-5"), item("card", 7), item("wait", 6))

	// What is dealt with before it can be told is not told.
	heard.absorb(inbox.Summary{Count: 1, Newest: []inbox.Notice{item("card", 8)}}, nil)
	expect("", 0, nil)
}

var awkwardCommand = []string{`/opt/Ann's "apps"/paperclip-desktop`, "--data-dir=/srv/100% $HOME `x` \\ <&>\nHidden=true"}

func TestLoginItemsKeepArgumentsAsText(t *testing.T) {
	t.Parallel()
	want := `Exec="/opt/Ann's \\"apps\\"/paperclip-desktop" "--data-dir=/srv/100%% \\$HOME ` + "\\\\`x\\\\`" + ` \\\\ <&>\nHidden=true"` + "\n"
	if entry := autostartEntry("/config", awkwardCommand); !strings.Contains(entry.content, want) {
		t.Errorf("the autostart entry is:\n%s", entry.content)
	}

	var plist struct {
		Arguments []string `xml:"dict>array>string"`
	}
	if err := xml.Unmarshal([]byte(launchAgent("/Users/ann", awkwardCommand).content), &plist); err != nil || !slices.Equal(plist.Arguments, awkwardCommand) {
		t.Errorf("the launch agent runs %q, %v", plist.Arguments, err)
	}
	if _, err := loginItemFor("darwin", []string{"/private/var/folders/x/AppTranslocation/1/d/Paperclip Desktop.app"}); err == nil {
		t.Error("a copy that macOS will remove may start at login")
	}
}

func TestStartingAtLoginFollowsItsFile(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	shell := &Shell{config: Config{Command: []string{"/usr/bin/paperclip-desktop"}}}
	for _, wanted := range []bool{false, true, true, false, true} {
		if err := shell.SetStartsAtLogin(wanted); err != nil || shell.StartsAtLogin() != wanted {
			t.Fatalf("setting it to %t: %v", wanted, err)
		}
	}
	if moved := (&Shell{config: Config{Command: []string{"/opt/paperclip-desktop"}}}); moved.StartsAtLogin() {
		t.Error("another copy's item is taken for this one's")
	}
	item, err := loginItemFor(runtime.GOOS, shell.config.Command)
	if err == nil {
		err = os.WriteFile(item.path, []byte(item.content+"Hidden=true\n"), 0o600)
	}
	if err != nil || shell.StartsAtLogin() {
		t.Errorf("an item that the desktop turned off is taken for on: %v", err)
	}
}
