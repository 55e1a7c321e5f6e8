package window_test

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

const (
	binary = "../../build/bin/paperclip-desktop"
	title  = "Paperclip Desktop"
)

func TestFirstRun(t *testing.T) {
	t.Parallel()
	screen := startDesktop(t)
	page := screen.startReader()
	app := screen.startApp()

	field := page.await(roleEntry, "Company name")
	screen.run("wmctrl", "-F", "-a", title)
	page.typeInto(field, "Acme Robotics")
	page.press(page.await(roleButton, "Continue"))
	screen.eventually("the API to list the company", func() bool {
		return slices.Equal(app.companies(), []company{{Name: "Acme Robotics"}})
	})

	screen.run("wmctrl", "-F", "-c", title)
	app.wantCleanExit()
}

func TestSignalWhileTheWindowOpens(t *testing.T) {
	t.Parallel()
	screen := startDesktop(t)
	app := screen.startApp()
	screen.eventually("the API to answer", func() bool { return app.companies() != nil })
	screen.must(app.cmd.Process.Signal(syscall.SIGTERM))
	app.wantCleanExit()
}

func TestMissingDisplayIsExplained(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	cmd := exec.CommandContext(t.Context(), builtApp(t), "--data-dir", filepath.Join(home, "data"), "--keychain", "memory")
	cmd.Env = []string{"HOME=" + home}
	output, err := cmd.CombinedOutput()
	if err == nil || !strings.Contains(string(output), "no display") || !strings.Contains(string(output), "serve") {
		t.Errorf("with no display the app ended with %v, and said:\n%s", err, output)
	}
}

type runningApp struct {
	*desktop
	cmd     *exec.Cmd
	address string
	dataDir string
	exited  <-chan struct{}
}

func (d *desktop) startApp(args ...string) runningApp {
	d.t.Helper()
	return d.planApp().again(args...)
}

// planApp chooses a data folder and a port, and starts nothing.
func (d *desktop) planApp() runningApp {
	d.t.Helper()
	spare, err := net.Listen("tcp", "127.0.0.1:0")
	d.must(err)
	d.must(spare.Close())
	_, port, err := net.SplitHostPort(spare.Addr().String())
	d.must(err)

	return runningApp{desktop: d, address: "http://127.0.0.1:" + port, dataDir: filepath.Join(d.t.TempDir(), "my data")}
}

// again launches the app on the same data folder and port.
func (a runningApp) again(args ...string) runningApp {
	a.t.Helper()
	port := a.address[strings.LastIndex(a.address, ":")+1:]
	next := a.launch(append(args, "--data-dir", a.dataDir, "--port", port)...)
	next.address, next.dataDir = a.address, a.dataDir
	return next
}

// call waits for the API, and expects success.
func (a runningApp) call(method, route, body string, header ...string) gjson.Result {
	a.t.Helper()
	a.eventually("the API to answer", func() bool { return a.companies() != nil })
	request, err := http.NewRequestWithContext(a.t.Context(), method, a.address+"/api"+route, strings.NewReader(body))
	a.must(err)
	for pair := range slices.Chunk(header, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	reply, err := http.DefaultClient.Do(request)
	a.must(err)
	defer reply.Body.Close()
	said, err := io.ReadAll(reply.Body)
	if err != nil || reply.StatusCode >= http.StatusMultipleChoices {
		a.t.Fatalf("%s %s gave %s, %v: %s", method, route, reply.Status, err, said)
	}
	return gjson.ParseBytes(said)
}

// addCompany returns the path of the routes of a company whose prefix is LAN.
func (a runningApp) addCompany() string {
	a.t.Helper()
	return "/companies/" + a.call("POST", "/companies", `{"name": "Lantern Maps"}`).Get("id").Str
}

func (d *desktop) launch(args ...string) runningApp {
	d.t.Helper()
	cmd := d.command(builtApp(d.t), args...)
	cmd.Stdout = d.t.Output()
	cmd.Stderr = cmd.Stdout
	cmd.WaitDelay = 5 * time.Second // WebKit's processes share the output, and end a moment later.
	return runningApp{desktop: d, cmd: cmd, exited: d.start(cmd)}
}

// builtApp looks at the binary, which also tells Go's test cache that the result depends on it.
func builtApp(t *testing.T) string {
	t.Helper()
	if _, err := os.Stat(binary); err != nil {
		t.Fatalf("%v; `make test` builds it", err)
	}
	return binary
}

type company struct {
	Name string `json:"name"`
}

// companies returns nil while the API does not answer.
func (a runningApp) companies() (listed []company) {
	a.t.Helper()
	reply, err := http.Get(a.address + "/api/companies")
	if err != nil {
		return nil
	}
	defer reply.Body.Close()
	a.must(json.NewDecoder(reply.Body).Decode(&listed))
	return listed
}

func (a runningApp) wantCleanExit() {
	a.t.Helper()
	select {
	case <-a.exited:
	case <-time.After(patience):
		a.t.Fatal("the app is still running")
	}
	if !a.cmd.ProcessState.Success() {
		a.t.Errorf("the app ended with %v", a.cmd.ProcessState)
	}
}
