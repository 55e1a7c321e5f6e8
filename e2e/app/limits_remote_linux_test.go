//go:build slow

package app_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/mirror"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
	"github.com/paperclip-desktop/paperclip-desktop/internal/sshlink/sshtest"
	"github.com/paperclip-desktop/paperclip-desktop/plugins/daytona/daytonatest"
)

// atLength returns the value at path once there is one. It is until for what can take minutes on a busy computer.
func (w *world) atLength(route, path string) gjson.Result {
	w.t.Helper()
	for deadline := time.After(10 * patience); ; {
		if found := w.get(route).Get(path); found.Exists() {
			return found
		}
		select {
		case <-w.changed:
		case <-deadline:
			w.t.Fatalf("%s never had %s", route, path)
		}
	}
}

// onCappedHost returns a function that runs a script in a copy of folder, on a host whose programs have a cap too.
func (p *process) onCappedHost(megabytes int, folder string) func(script string) (run gjson.Result, issue string) {
	shell := tree{"sh": fmt.Sprintf("#!/bin/sh\nulimit -d %d\nexec /bin/sh \"$@\"\n", megabytes<<10)}.writeTo(p.t, filepath.Join(filepath.Dir(binDir), rand.Text()))
	host := p.addHost(sshtest.Start(p.t, shell+"/sh"))
	return func(script string) (gjson.Result, string) {
		const done = `curl -sSf -X PATCH -H "Authorization: Bearer $PAPERCLIP_API_KEY" -d '{"status":"done"}' "$PAPERCLIP_API_URL/api/issues/$PAPERCLIP_TASK_ID"`
		agent := p.addAgent("Mara", "process", object{"command": "sh", "args": []string{"-ec", script + "; " + done}, "cwd": folder})
		p.patch("/agents/"+agent, object{"defaultEnvironmentId": host})
		issue := p.assign(agent, "")
		return p.get("/heartbeat-runs/" + p.atLength(issue+"/runs", `#(finishedAt%"2*").runId`).Str), issue
	}
}

func TestLargeWorkspace(t *testing.T) {
	underCap(t, "500,000 entries", 1024, func(p *process) {
		folder := p.t.TempDir()
		for n := range mirror.MaxEntries {
			parent := filepath.Join(folder, fmt.Sprint("a-package-with-a-name-of-a-usual-length-", n/1000))
			if n%1000 == 0 {
				check(p.t, os.Mkdir(parent, 0o755))
			} else {
				check(p.t, os.WriteFile(filepath.Join(parent, fmt.Sprint("a-source-file-with-a-name-of-a-usual-length-", n)), nil, 0o644))
			}
		}
		run := p.onCappedHost(1024, folder)
		tree{"extra": ""}.writeTo(p.t, folder)
		refused, _ := run("true")
		contains(p.t, refused.Get("error").Str, "500,000 entries")
		check(p.t, os.Remove(filepath.Join(folder, "extra")))

		full, _ := run(`test "$(find . -mindepth 1 | wc -l)" = 500000; echo drawn >"$(echo *-0/*-1)"`)
		has(p.t, full, object{"status": "succeeded"})
		changed, _ := filepath.Glob(folder + "/*-0/*-1")
		equal(p.t, string(readFile(p.t, changed[0])), "drawn\n")
	})
	underCap(t, "one too many that are made there", 256, func(p *process) {
		folder := p.t.TempDir()
		_, issue := p.onCappedHost(512, folder)("seq 500001 | xargs touch")
		contains(p.t, p.commentsOn(issue), "500,000 entries")
		contains(p.t, p.commentsOn(issue), ".paperclip-desktop/work/")
		arrived, err := os.ReadDir(folder)
		check(p.t, err)
		equal(p.t, len(arrived), 0)
	})
	underCap(t, "128 MB of names", 1536, func(p *process) {
		const nameBytes, entryBytes = 8, 2048
		folder, target := p.t.TempDir(), strings.Repeat("far/", (entryBytes-nameBytes)/4)
		for n := range 128 * megabyte / entryBytes {
			check(p.t, os.Symlink(target, fmt.Sprintf("%s/%0*d", folder, nameBytes, n)))
		}
		run := p.onCappedHost(1536, folder)
		full, _ := run("mv 00000000 returned")
		has(p.t, full, object{"status": "succeeded"})
		_, err := os.Readlink(folder + "/returned")
		check(p.t, err)
		tree{"x": ""}.writeTo(p.t, folder)
		refused, _ := run("true")
		contains(p.t, refused.Get("error").Str, "128 MB")
	})
}

// uploadBytes is the length of a program as the text that a driver is given.
func uploadBytes(t *testing.T, program []byte) int {
	t.Helper()
	var packed bytes.Buffer
	compressor, err := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	check(t, err)
	_, err = compressor.Write(program)
	check(t, err)
	check(t, compressor.Close())
	return base64.StdEncoding.EncodedLen(packed.Len()) + 1
}

// restartUploading starts the app again, beside a supervisor that is padded until its upload is within 16 kB of size.
func (p *process) restartUploading(size, megabytes int) {
	t := p.t
	t.Helper()
	folder := filepath.Join(filepath.Dir(binDir), rand.Text())
	t.Cleanup(func() { check(t, os.RemoveAll(folder)) })
	program := readFile(t, filepath.Join(binDir, runnerd.Program))
	equal(t, uploadBytes(t, program) < size, true)
	for missing := size - uploadBytes(t, program); missing > 16<<10; missing = size - uploadBytes(t, program) {
		noise := make([]byte, missing*74/100)
		_, _ = rand.Read(noise)
		program = append(program, noise...)
	}
	tree{runnerd.Program: string(program)}.writeTo(t, folder)
	check(t, os.Link(filepath.Join(binDir, "paperclip-server"), filepath.Join(folder, "paperclip-server")))
	p.stop()
	p.startFrom(folder, megabytes)
}

// streamed is the reply to a driver's command.
type streamed struct {
	stdoutBytes int
	stderr      string
	last        gjson.Result
}

func (w *world) execute(route string, request object) (all streamed) {
	w.t.Helper()
	posted, err := http.NewRequestWithContext(w.t.Context(), http.MethodPost, w.origin+"/api"+route, strings.NewReader(asJSON(w.t, request)))
	check(w.t, err)
	response, err := http.DefaultClient.Do(posted)
	check(w.t, err)
	defer response.Body.Close()
	for lines := bufio.NewReader(response.Body); ; {
		line, err := lines.ReadString('\n')
		if err == io.EOF {
			return all
		}
		check(w.t, err)
		switch all.last = gjson.Parse(line); all.last.Get("stream").Str {
		case "stdout":
			all.stdoutBytes += len(all.last.Get("chunk").Str)
		case "stderr":
			all.stderr += all.last.Get("chunk").Str
		}
	}
}

// daytonaShell returns the route and the request that run a script on a live run's machine.
func (p *process) daytonaShell() (route string, shell func(script string) object) {
	p.t.Helper()
	place := p.addDaytona(daytonatest.Start(p.t), nil)
	mara := p.addPuppetIn(place)
	p.assign(mara.id, "")
	machine := p.get(p.leaseOf(mara.next(p.t, "issue_assigned"))).Get("providerLeaseId").Str
	return daytonaPlugin + "/drivers/daytona/execute", func(script string) object {
		return object{
			"companyId": path.Base(p.company), "environmentId": place, "lease": object{"providerLeaseId": machine}, "command": "sh", "args": []string{"-c", script},
		}
	}
}

func TestLargeCommands(t *testing.T) {
	check(t, shipDaytona())
	underCap(t, "input", 512, func(p *process) {
		p.restartUploading(16*megabyte, 512)
		route, shell := p.daytonaShell()
		request := shell("wc -c")
		request["stdin"] = ""
		room := 10*megabyte - len(asJSON(p.t, request))
		request["stdin"] = padded("", room+1, "")
		contains(p.t, p.refusal("POST", route, request), "10 MB")
		request["stdin"] = padded("", room, "")
		has(p.t, p.execute(route, request).last, object{"result.stdout": fmt.Sprintln(room)})
	})
	underCap(t, "what the result keeps", 512, func(p *process) {
		route, shell := p.daytonaShell()
		// JSON takes six bytes for each of these.
		for _, size := range []int{4 * megabyte, 4*megabyte + 1} {
			result := p.execute(route, shell(fmt.Sprintf(`say() { printf A; head -c %d /dev/zero; printf Z; }; say; say >&2`, size-2))).last.Get("result")
			for _, stream := range []string{"stdout", "stderr"} {
				kept := result.Get(stream).Str
				equal(p.t, len(kept), 4*megabyte)
				equal(p.t, kept[0] == 'A', size == 4*megabyte)
				equal(p.t, kept[len(kept)-1], 'Z')
			}
		}
	})
	underCap(t, "what is streamed", 256, func(p *process) {
		route, shell := p.daytonaShell()
		for _, size := range []int{128 * megabyte, 144 * megabyte} {
			all := p.execute(route, shell(fmt.Sprintf(`head -c %d /dev/zero | tr '\0' x; printf Z`, size-1)))
			equal(p.t, all.last.Get("error").Str, "")
			equal(p.t, strings.HasSuffix(all.last.Get("result.stdout").Str, "xZ"), true)
			equal(p.t, all.stdoutBytes > 127*megabyte && all.stdoutBytes <= 128*megabyte, true)
			equal(p.t, strings.Count(all.stderr, "limit of 128 MB") == 1, size > 128*megabyte)
		}
		has(p.t, p.get(daytonaPlugin), object{"worker.totalCrashes": 0})
	})
	underCap(t, "a driver's complaint", 768, func(p *process) {
		files := rawFiles("nimbus", object{
			"capabilities": []string{"environment.drivers.register"}, "jobs": []object{},
			"environmentDrivers": []object{{"driverKey": "nimbus", "kind": "sandbox_provider", "displayName": "Nimbus", "configSchema": object{
				"type": "object", "properties": object{"key": object{"type": "string", "format": "secret-ref"}},
			}}},
		})
		complaint := printing(`"summary":"`, "… ", 63*megabyte, `"}}`)
		files["worker.sh"] = strings.NewReplacer(`"configChanged"]`, `"duplexChannelOpen"]`, "  esac", `  *environmentValidateConfig*) result='{"ok":true}' ;;
  *environmentProbe*) printf '{"jsonrpc":"2.0","id":%s,"result":{"ok":false,' "${id%%,*}"; `+complaint+`; continue ;;
  esac`).Replace(rawWorker)
		p.installRaw(files.writeTo(p.t, p.t.TempDir()))
		probe := p.post(p.company+"/environments/probe-config", object{"driver": "sandbox", "config": object{"provider": "nimbus", "key": "pasted-7c41e09b55d2"}})
		contains(p.t, probe.Get("summary").Str, "… … …")
		equal(p.t, len(probe.Raw) < 10_000, true)
	})
}
