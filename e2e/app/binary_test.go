package app_test

import (
	"bufio"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
)

// binDir holds the app, built once from this source tree.
var binDir string

var buildApp = sync.OnceValue(func() error {
	for _, program := range [][2]string{{"paperclip-server", "../.."}, {"paperclip-runnerd", "../../cmd/paperclip-runnerd"}} {
		build := exec.Command("go", "build", "-o", filepath.Join(binDir, program[0]), program[1])
		build.Env = buildEnv
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, output)
		}
	}
	return nil
})

var buildEnv []string

// TestMain gives the agents a home of their own, and keeps Go's caches where they are.
func TestMain(m *testing.M) {
	buildEnv = os.Environ()
	code, err := runIsolated(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func runIsolated(m *testing.M) (int, error) {
	home, err := os.MkdirTemp("", "app-test-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(home)
	binDir = filepath.Join(home, "mes applis")
	settings, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPATH", "GOENV").Output()
	if err != nil {
		return 0, err
	}
	err = errors.Join(os.Chmod(home, 0o755), os.Setenv("HOME", home), os.Setenv("SHELL", "/bin/sh"))
	for name, value := range gjson.ParseBytes(settings).Map() {
		err = errors.Join(err, os.Setenv(name, value.Str))
	}
	if err != nil {
		return 0, err
	}
	return m.Run(), nil
}

// process is a world whose app is the real binary.
type process struct {
	*world
	home   string
	pid    int
	output string
	// kill ends the app with SIGKILL.
	kill func()
}

func serverCommand(t *testing.T, home string, args ...string) *exec.Cmd {
	t.Helper()
	check(t, buildApp())
	node, err := exec.LookPath("node")
	check(t, err)
	command := exec.Command(filepath.Join(binDir, "paperclip-server"), args...)
	command.Env = []string{"HOME=" + home, "SHELL=/bin/sh", "PATH=" + adaptertest.BinDir(t) + ":" + filepath.Dir(node) + ":/usr/bin:/bin"}
	return command
}

// startProcess runs `serve` with a clean environment, to which env is added.
func startProcess(t *testing.T, env ...string) *process {
	t.Helper()
	p := &process{world: newWorld(t), home: t.TempDir(), output: filepath.Join(t.TempDir(), "stderr")}
	p.start = func() {
		command := serverCommand(t, p.home, "serve", "--data-dir", p.dataDir, "--port", "0", "--no-browser",
			"--provider-url", "anthropic="+p.modelURL, "--provider-url", "openai="+p.modelURL+"/v1")
		command.Env = append(command.Env, env...)
		p.launch(command)
	}
	p.start()
	return p
}

func (p *process) launch(command *exec.Cmd) {
	t := p.t
	t.Helper()
	stderr, err := os.OpenFile(p.output, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	check(t, err)
	defer stderr.Close()
	command.Stderr = stderr
	stdout, err := command.StdoutPipe()
	check(t, err)
	check(t, command.Start())
	exited := sync.OnceValue(command.Wait)
	p.pid = command.Process.Pid
	p.stop = func() { _ = command.Process.Signal(syscall.SIGTERM); check(t, exited()) }
	p.kill = func() { _ = command.Process.Kill(); _ = exited() }
	t.Cleanup(func() { _ = command.Process.Signal(syscall.SIGTERM); _ = exited() })
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		complaint, _ := os.ReadFile(p.output)
		t.Fatalf("the app did not start: %s", complaint)
	}
	p.arrive(regexp.MustCompile(`http://\S+`).FindString(line))
}

func TestKillingTheAppLeavesNoProcessAndWorkResumesAtOnce(t *testing.T) {
	t.Parallel()
	p := startProcess(t)
	mara := p.addPuppet("Mara")
	issue := p.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	live.create(issue+"/comments", object{"body": "Acknowledged before the kill"})
	gone := live.stubborn()
	p.kill()
	receive(t, gone)

	p.start()
	resumed := mara.next(t, "interrupted_run_resumed")
	has(t, p.get(issue), object{"checkoutRunId": resumed.env["PAPERCLIP_RUN_ID"]})
	has(t, p.get(live.route()), object{"status": "interrupted", "errorCode": "process_lost"})
	has(t, p.get(issue+"/comments"), object{"0.body": "Acknowledged before the kill"})
	if _, err := os.Stat(live.env["TMPDIR"]); err == nil {
		t.Fatal("the lost run's temporary folder is still there")
	}
}

func TestTheAppWorksForAnOrdinaryUserAndRefusesOthers(t *testing.T) {
	t.Parallel()
	home, err := os.MkdirTemp("", "ordinary-") //nolint:usetesting // The other user must be able to reach it.
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	const nobody = 65534
	asNobody := &syscall.SysProcAttr{}
	if os.Geteuid() == 0 {
		asNobody.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		check(t, os.Chown(home, nobody, nobody))
	}
	command := serverCommand(t, home, "serve", "--port", "0", "--no-browser")
	command.SysProcAttr, command.Dir = asNobody, home
	stdout, err := command.StdoutPipe()
	check(t, err)
	check(t, command.Start())
	defer func() { _ = command.Process.Signal(syscall.SIGTERM); check(t, command.Wait()) }()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	check(t, err)
	origin := regexp.MustCompile(`http://\S+`).FindString(line)

	own := exec.Command("curl", "-sS", "-d", `{"name":"Mine"}`, origin+"/api/companies")
	own.SysProcAttr = asNobody
	reply, err := own.Output()
	check(t, err)
	has(t, gjson.ParseBytes(reply), object{"issuePrefix": "MIN"})
	_, err = os.Stat(filepath.Join(defaultDataDir(home), "paperclip.db"))
	check(t, err)
	status, _ := client{t: t, origin: origin}.try("GET", "/companies", nil)
	equal(t, status == http.StatusForbidden, asNobody.Credential != nil)
}

func TestBadFlagsNameTheirCause(t *testing.T) {
	t.Parallel()
	for flag, words := range map[string]string{
		"--keychain=file": "os or memory", "--port=70000": "--port", "--provider-url=openai": "provider=URL",
		"--provider-url=acme=http://127.0.0.1:1": "acme", "--data-dir=/dev/null/x": "data folder",
	} {
		output, err := serverCommand(t, t.TempDir(), "serve", flag).CombinedOutput()
		equal(t, err != nil, true)
		contains(t, string(output), words)
	}
}
