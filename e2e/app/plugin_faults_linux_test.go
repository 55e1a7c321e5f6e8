package app_test

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
)

func TestAnOrdinaryUsersWorkerHasNoKeyIsNotTheBoardAndDiesWithTheApp(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	s.env = append(s.env, "ANTHROPIC_API_KEY="+inheritedCanary, "OPENAI_API_KEY="+inheritedCanary, "TZ=Europe/Paris")
	folder := rawFiles("lamp", nil).writeTo(t, filepath.Join(s.home, "lamp"))
	alive := filepath.Join(folder, "alive")
	check(t, syscall.Mkfifo(alive, 0o600))
	s.asOrdinaryUser()

	app := s.command("serve")
	origin := startAndLocate(t, app)
	post := func(route, body string) gjson.Result {
		t.Helper()
		curl := exec.Command("curl", "-sS", "-d", body, origin+"/api"+route)
		curl.SysProcAttr = app.SysProcAttr
		reply, err := curl.Output()
		check(t, err)
		return gjson.ParseBytes(reply)
	}
	run := func(script string) gjson.Result {
		t.Helper()
		tree{"act.sh": script}.writeTo(t, folder)
		return post("/plugins/lamp/actions/act", "{}").Get("data")
	}
	installed := post("/plugins/install", fmt.Sprintf(`{"packageName":%q,"isLocalPath":true}`, folder))
	has(t, installed, object{"status": "ready"})

	variables, err := os.ReadFile("/proc/" + installed.Get("worker.pid").Raw + "/environ")
	check(t, err)
	contains(t, string(variables), "TZ=Europe/Paris")
	lacks(t, string(variables), inheritedCanary)
	for _, prefix := range []string{"", setsid + " env -i "} {
		contains(t, run("result=$("+prefix+"curl -sS "+origin+"/api/companies)").Get("error").Str, "comes from a plugin")
	}

	// The pipe ends once neither the worker nor its stubborn child holds it.
	equal(t, run(`exec 5<>alive; trap "" TERM HUP INT; `+setsid+` sleep 600 & result=1`).Raw, "1")
	held, err := os.Open(alive)
	check(t, err)
	defer held.Close()
	gone := make(chan error, 1)
	go func() { _, err := io.Copy(io.Discard, held); gone <- err }()
	check(t, app.Process.Kill())
	check(t, receive(t, gone))
	_ = app.Wait() // It was killed.

	file := filepath.Join(s.home, "bundle.zip")
	found(t, s.doctor("--bundle", file), "data_folder", "ok", "can be written to")
	bundle, err := os.ReadFile(file)
	check(t, err)
	_, all := unzip(t, bundle)
	lacks(t, all, inheritedCanary)
	lacks(t, all, filepath.Base(s.home))
}

// startAndLocate starts the app, and returns its address.
func startAndLocate(t *testing.T, app *exec.Cmd) string {
	t.Helper()
	stdout, err := app.StdoutPipe()
	check(t, cmp.Or(err, app.Start()))
	t.Cleanup(func() { _ = app.Process.Kill(); _ = app.Wait() })
	line, err := bufio.NewReader(stdout).ReadString('\n')
	check(t, err)
	return regexp.MustCompile(`http://\S+`).FindString(line)
}
