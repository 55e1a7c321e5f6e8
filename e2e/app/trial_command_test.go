package app_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

// console is a command of the real binary, with a home, a current folder and a temporary
// folder of its own.
type console struct {
	t          *testing.T
	command    *exec.Cmd
	home, temp string
	keyboard   *os.File
	exited     chan struct{}

	mu      sync.Mutex
	printed bytes.Buffer
	grew    chan struct{}
}

func newConsole(t *testing.T, args ...string) *console {
	t.Helper()
	c := &console{t: t, home: t.TempDir(), temp: t.TempDir(), exited: make(chan struct{}), grew: make(chan struct{}, 1)}
	c.command = serverCommand(t, c.home, args...)
	c.command.Dir = t.TempDir()
	return c.with("TMPDIR=" + c.temp)
}

func (c *console) with(env ...string) *console {
	c.command.Env = append(c.command.Env, env...)
	return c
}

func (c *console) Write(output []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	select {
	case c.grew <- struct{}{}:
	default:
	}
	return c.printed.Write(output)
}

func (c *console) output() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.printed.String()
}

func (c *console) start() *console {
	c.t.Helper()
	c.command.Stdout, c.command.Stderr = c, c
	check(c.t, c.command.Start())
	return c.follow(func() {})
}

func (c *console) startInTerminal() *console {
	c.t.Helper()
	var err error
	c.keyboard, err = pty.Start(c.command)
	check(c.t, err)
	c.t.Cleanup(func() { _ = c.keyboard.Close() })
	return c.follow(func() { _, _ = io.Copy(c, c.keyboard) })
}

func (c *console) follow(drain func()) *console {
	go func() {
		defer close(c.exited)
		drain()
		_ = c.command.Wait()
	}()
	c.t.Cleanup(func() { _ = c.command.Process.Signal(syscall.SIGTERM); <-c.exited })
	return c
}

// await returns the first match of pattern in the output.
func (c *console) await(pattern string) string {
	c.t.Helper()
	wanted, deadline := regexp.MustCompile(pattern), time.After(patience)
	for ended := false; ; {
		if match := wanted.FindString(c.output()); match != "" {
			return match
		}
		if ended {
			c.t.Fatalf("%q was never printed:\n%s", pattern, c.output())
		}
		select {
		case <-c.grew:
		case <-c.exited:
			ended = true
		case <-deadline:
			ended = true
		}
	}
}

func (c *console) answer(question, keys string) {
	c.t.Helper()
	c.await(question)
	_, err := c.keyboard.WriteString(keys)
	check(c.t, err)
}

func (c *console) signal(which os.Signal) *console {
	c.t.Helper()
	check(c.t, c.command.Process.Signal(which))
	return c
}

// ends returns the output, once the command has exited with status and left no temporary file.
func (c *console) ends(status int) string {
	c.t.Helper()
	select {
	case <-c.exited:
	case <-time.After(3 * patience):
		c.t.Fatalf("the command did not end:\n%s", c.output())
	}
	if got := c.command.ProcessState.ExitCode(); got != status {
		c.t.Fatalf("the exit status is %d, want %d:\n%s", got, status, c.output())
	}
	equal(c.t, listing(c.t, c.temp), "")
	return c.output()
}

// evidence reads the files that the command says it wrote. No key or token is in them or in its output.
func (c *console) evidence() (gjson.Result, string) {
	c.t.Helper()
	path := strings.TrimPrefix(c.await(`evidence is in .*\.html`), "evidence is in ")
	page, err := os.ReadFile(path)
	check(c.t, err)
	record, err := os.ReadFile(filepath.Join(filepath.Dir(path), "evidence.json"))
	check(c.t, err)
	for _, forbidden := range []string{canary, "pcr_", "pcgw_"} {
		lacks(c.t, string(page)+string(record)+c.output(), forbidden)
	}
	return gjson.ParseBytes(record), string(page)
}

// listing describes everything under root, so that any change shows.
func listing(t *testing.T, root string) string {
	t.Helper()
	var lines strings.Builder
	check(t, filepath.Walk(root, func(path string, info os.FileInfo, err error) error {
		if err == nil && path != root {
			lines.WriteString(path + " " + info.Mode().String() + " " + info.ModTime().String() + "\n")
		}
		return err
	}))
	return lines.String()
}

// serveModel stands in for both providers, and returns its address.
func serveModel(t *testing.T, model http.Handler) string {
	t.Helper()
	server := httptest.NewServer(model)
	t.Cleanup(server.Close)
	return server.URL
}

// liveTrial is a live trial on a disposable instance, whose providers are the model at modelURL.
func liveTrial(t *testing.T, modelURL string, args ...string) *console {
	t.Helper()
	return newConsole(t, append([]string{"trial", "--live", "--provider-url", "anthropic=" + modelURL, "--provider-url", "openai=" + modelURL + "/v1"}, args...)...)
}

// startProcessOn is startProcess with providers that follow script.
func startProcessOn(t *testing.T, script scripted.Script, env ...string) *process {
	t.Helper()
	p := startProcess(t, env...)
	p.stop()
	p.model = scripted.New(script, canary)
	p.modelURL = serveModel(t, p.model)
	p.start()
	return p
}
