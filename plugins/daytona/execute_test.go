package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

func shell(id, script string) object {
	return object{"lease": object{"providerLeaseId": id}, "command": "sh", "args": []string{"-c", script}}
}

func lives(pid string) bool {
	number, err := strconv.Atoi(strings.TrimSpace(pid))
	if err != nil {
		panic(err)
	}
	process, found := proctree.Find(number)
	return found && !process.Zombie
}

func TestACommandGetsItsWordsAsTheyAreAndRunsOnce(t *testing.T) {
	h := newHost(t, nil)
	id := h.acquire()
	const odd = "it's \"$HOME\" `x` \\ 港\n\x01\x01\x01,end"
	request := shell(id, "")
	request["args"] = []string{"-c", `echo >>"$HOME/runs"; printf '%s|%s|%s|' "$1" "$ODD" "$PWD"; cat; printf complaint >&2; exit 3`, "sh", odd}
	request["env"], request["stdin"], request["cwd"] = object{"ODD": odd}, odd, "/"
	h.fake.Inject(fault{Route: "POST /files/bulk-upload", Status: http.StatusTooManyRequests})
	h.fake.Inject(fault{Route: "POST /process/execute", Status: http.StatusBadGateway, Served: true, Times: 2})
	result := h.call("environmentExecute", request)
	equal(t, "stdout", result.Get("stdout").Str, odd+"|"+odd+"|/|"+odd)
	equal(t, "the rest", result.Get("[stderr,exitCode,timedOut]").Raw, `["complaint",3,false]`)
	runs, _ := os.ReadFile(filepath.Join(h.only().Home, "runs"))
	equal(t, "its runs", string(runs), "\n")
	left, _ := filepath.Glob(filepath.Join(h.only().Home, ".paperclip-runtime", "commands", "*"))
	equal(t, "the folders left", len(left), 0)

	request["env"] = object{"A;B": ""}
	h.fails("environmentExecute", request, pluginsdk.CodeWorkerError, "cannot be the name of a variable")
	equal(t, "a missing program", h.call("environmentExecute", object{"lease": request["lease"], "command": "no-such"}).Get("exitCode").Int(), 127)
}

func TestLongInputAndOutputArriveWhole(t *testing.T) {
	h := newHost(t, nil)
	request, long := shell(h.acquire(), "cat"), strings.Repeat("港", pollBytes/3+10)
	request["stdin"] = long
	equal(t, "stdout", h.call("environmentExecute", request).Get("stdout").Str, long)
	equal(t, "the log", h.heard("execute.log", "chunk"), long)
}

func TestOutputIsShownWhileACommandRuns(t *testing.T) {
	h := newHost(t, nil)
	id, ended := h.acquire(), make(chan error)
	go func() {
		_, err := h.try("environmentExecute", shell(id, "printf early >&2; sleep 600"))
		ended <- err
	}()
	until(t, "it is shown", func() bool { return h.heard("execute.log", "[stream,chunk]") == `["stderr","early"]` })
	arrived, hold := make(chan struct{}), make(chan struct{})
	h.fake.Inject(fault{Route: "POST /process/execute", Arrived: arrived, Hold: hold})
	<-arrived
	h.fake.SetState(id, "stopped")
	close(hold)
	equal(t, "the code once its sandbox stops", pluginsdk.CodeOf(<-ended), pluginsdk.CodeUnreachable)
}

func TestACommandThatIsLateIsKilledWithItsChildren(t *testing.T) {
	h := newHost(t, nil)
	id := h.acquire()
	request := shell(id, "sleep 600 & echo $!; wait")
	request["timeoutMs"] = 1
	// On a busy computer the limit can pass before the child has started.
	var pid string
	until(t, "a child has started", func() bool {
		result := h.call("environmentExecute", request)
		equal(t, "its end", result.Get("[exitCode,timedOut]").Raw, `[null,true]`)
		pid = result.Get("stdout").Str
		return pid != ""
	})
	until(t, "the child has ended", func() bool { return !lives(pid) })
	equal(t, "the end of one that is killed there", h.call("environmentExecute", shell(id, "kill -9 0")).Get("[exitCode,signal,timedOut]").Raw, `[null,"SIGKILL",false]`)
}
