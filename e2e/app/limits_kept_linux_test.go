//go:build slow

package app_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
)

// startFrom starts an app that has ended, from the programs in a folder. The cap holds from its first instruction.
func (p *process) startFrom(folder string, megabytes int) {
	p.t.Helper()
	command := serverCommand(p.t, p.home, "serve", "--data-dir", p.dataDir, "--port", "0", "--no-browser", "--keychain", "memory")
	command.Args = append([]string{"sh", "-c", fmt.Sprintf(`ulimit -d %d; exec "$0" "$@"`, megabytes<<10), filepath.Join(folder, "paperclip-server")}, command.Args[1:]...)
	command.Path = "/bin/sh"
	p.launch(command)
}

// asking returns shell code that sends a request count times without waiting, and counts the answers that are results.
func asking(count int, method, params string) string {
	return fmt.Sprintf(`cat >request <<'END'
{"jsonrpc":"2.0","id":"own","method":%q,"params":%s}
END
yes request | head -n %d | xargs cat & result=$(head -n %[3]d | cut -c -50 | grep -c '"result"')`, method, params, count)
}

func TestLimitsOfAPluginsRates(t *testing.T) {
	underCap(t, "lines", 256, func(p *process) {
		// Each counts as one line, and has as many values as fit in that.
		logging := func(count int) string {
			line := `{"jsonrpc":"2.0","method":"log","params":{"message":"line &","meta":{"a":` + listOf(570, `{"":0}`) + `}}}`
			return fmt.Sprintf(`seq %d | sed 's/.*/%s/'`, count, line)
		}
		lamp := p.addRawPlugin("lamp", nil)
		lamp.run(logging(2000) + "; sleep 1; " + logging(100))
		has(p.t, p.get(lamp.route+"/logs?limit=1001"), object{"#": 1000, "0.message": "line 100", "999.message": "line 1101", "0.meta.a.#": 570})
		has(p.t, p.get(lamp.route), object{"worker.totalCrashes": 0})

		loud := p.addRawPlugin("loud", nil)
		loud.try("seq 2100 >&2")
		contains(p.t, loud.awaitWorker("running", "1").Get("worker.lastCrash").Str, "limit of 2000 lines")
	})
	underCap(t, "requests", 256, func(p *process) {
		lamp, began := p.addRawPlugin("lamp", nil), time.Now()
		equal(p.t, lamp.run(asking(3000, "config.get", "{}")).Int(), 3000)
		equal(p.t, time.Since(began) >= 2*time.Second, true)

		lamp = p.addRawPlugin("restless", tree{"act.sh": `yes '{"jsonrpc":"2.0","id":1,"method":"config.get"}' & cat >/dev/null`})
		began = time.Now()
		p.post(lamp.route+"/jobs/act/trigger", nil)
		contains(p.t, lamp.awaitWorker("running", "1").Get("worker.lastCrash").Str, "limit of 1000 a second")
		equal(p.t, time.Since(began) >= 30*time.Second, true)
	})
	underCap(t, "large requests at once", 768, func(p *process) {
		lamp := p.addRawPlugin("lamp", nil)
		const key = `{"scopeKind":"instance","stateKey":"large"`
		equal(p.t, lamp.run(asking(24, "state.set", key+`,"value":`+padded(`"`, 10*megabyte, `"`)+`}`)).Int(), 24)
		equal(p.t, lamp.run(asking(24, "state.get", key+`}`)).Int(), 24)
	})
	underCap(t, "large fetches at once", 1024, func(p *process) {
		page := padded("", 32*megabyte, "")
		server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(reply, page) }))
		defer server.Close()
		lamp := p.installRaw(rawFiles("lamp", object{"capabilities": []string{"http.outbound", "jobs.schedule"}}).writeTo(p.t, p.t.TempDir()))
		lamp.configure(p.company, object{"server": server.URL})
		equal(p.t, lamp.run(asking(16, "http.fetch", `{"url":"`+server.URL+`"}`)).Int(), 16)
	})
	underCap(t, "secrets", 256, func(p *process) {
		const token = "pasted-7c41e09b55d2"
		plugin := p.installPlugin(goProbe, nil, nil)
		plugin.configure(object{"token": token})
		resolve := probeStep("secrets.resolve", object{"companyId": plugin.companyID, "secretRef": plugin.call("config.get", nil).Get("token").Value()})
		outcomes := plugin.act(slices.Repeat([]object{resolve}, 31)...)
		has(p.t, outcomes, object{"#.result|#": 30, "29.result": token})
		contains(p.t, outcomes.Get("30.message").Str, "30 times a minute")
	})
	underCap(t, "a job's runs", 256, func(p *process) {
		lamp := p.addRawPlugin("lamp", nil)
		runs := numbered(101, func(string) string {
			run := p.post(lamp.route+"/jobs/act/trigger", nil).Get("runId").Str
			p.until(lamp.route+"/jobs", "0.lastRun.[id,status]", `["`+run+`","succeeded"]`)
			return run
		})
		has(p.t, p.get(lamp.route+"/jobs/act/runs?limit=101"), object{"#": 100, "0.id": runs[100], "99.id": runs[1]})
	})
}

// pages reads a transcript from its start, and returns how many entries it has and the last one's number.
func (w *world) pages(run string) (entries int, last int64) {
	w.t.Helper()
	for {
		numbers := w.get(fmt.Sprint(run, "/transcript?afterSeq=", last)).Get("#.seq").Array()
		if len(numbers) == 0 {
			return entries, last
		}
		entries, last = entries+len(numbers), numbers[len(numbers)-1].Int()
	}
}

func TestLimitsOfATranscript(t *testing.T) {
	// printingSteps has a live run print so many lines, and returns its route once they are all in its transcript.
	printingSteps := func(p *process, count, size int) string {
		mara := p.addPuppet("Mara")
		p.assign(mara.id, "")
		live := mara.next(p.t, "issue_assigned")
		live.exit <- fmt.Sprintf(`head -c %d /dev/zero | tr '\0' x | fold -w %d; echo; echo last; exec sleep 600`, (count-1)*size, size)
		// Only what is printed last is read, since this asks after each line.
		p.atLength(fmt.Sprint(live.route(), "/transcript/end?afterSeq=", count-1), `#(text%"last*")`)
		return live.route()
	}
	underCap(t, "its end", 256, func(p *process) {
		run := printingSteps(p, 1001, 10)
		end := p.get(run + "/transcript/end")
		has(p.t, end, object{"#": 1000})
		has(p.t, p.get(run+"/transcript/end?beforeSeq="+end.Get("0.seq").Raw), object{"#": end.Get("0.seq").Int() - 1, "0.seq": 1})
	})
	underCap(t, "256 MB, read whole", 512, func(p *process) {
		run := printingSteps(p, 1100, 250<<10)
		end := p.get(run + "/transcript/end")
		equal(p.t, len(end.Raw) >= megabyte && len(end.Raw) < megabyte+256<<10, true)
		entries, last := p.pages(run)
		equal(p.t, last, end.Get("@reverse.0.seq").Int())
		equal(p.t, entries > 1000 && entries < 1100, true)
	})
	underCap(t, "256 MB, after a crash", 512, func(p *process) {
		run := printingSteps(p, 1100, 250<<10)
		p.kill()
		p.startFrom(binDir, 256)
		has(p.t, p.get(run), object{"status": "interrupted", "errorCode": "process_lost"})
	})
	underCap(t, "a client that does not read", 512, func(p *process) {
		deaf, brief, began := p.listen(p.company, ""), p.listen(p.company, "?output=brief"), time.Now()
		printingSteps(p, 1100, 250<<10)
		title := p.get(p.addIssue(nil)).Get("identifier").Str
		var notices int64
		for heard := ""; !strings.Contains(heard, title); {
			_, frame, err := brief.Read(p.t.Context())
			check(p.t, err)
			if heard = string(frame); gjson.Get(heard, "type").Str == "heartbeat.run.output" {
				notices++
			}
		}
		equal(p.t, notices > 0 && notices <= 1+time.Since(began).Milliseconds()/100, true)
		for _, frame, err := deaf.Read(p.t.Context()); err == nil; _, frame, err = deaf.Read(p.t.Context()) {
			lacks(p.t, string(frame), title)
		}
	})
	underCap(t, "a file of short lines", 768, func(p *process) {
		mara := p.addNativePuppet("Mara", object{"acpxPermissionMode": "approve-all"})
		issue := p.assign(mara.id, "")
		live := mara.next(p.t, "issue_assigned")
		for _, lines := range []int{500_000, 500_001, 20 * megabyte} {
			name := fmt.Sprint(live.env["PAPERCLIP_WORKSPACE_CWD"], "/", lines)
			equal(p.t, receive(p.t, live.begin("fs/write_text_file", object{"path": name, "content": strings.Repeat("\n", lines)})).Get("error").Raw, "")
		}
		live.finish()
		steps := p.get("/heartbeat-runs/" + p.settled(issue, 1)[0].Get("runId").Str + "/transcript").Get("@reverse.#.tool.diffs|@flatten")
		patch := func(name string) string { return steps.Get(`#(path%"*/` + name + `").patch`).Str }
		contains(p.t, patch("500000"), "+\n+\n")
		contains(p.t, patch("500001"), "500,000 lines")
	})
	underCap(t, "a call", 256, func(p *process) {
		_, live, issue := p.startNative("")
		call := func(name string, members object) {
			members["sessionUpdate"], members["toolCallId"], members["title"], members["status"] = "tool_call", name, name, "completed"
			live.update(members)
		}
		edits := func(files, lines int) object {
			return object{"content": numbered(files, func(name string) object {
				return object{"type": "diff", "path": name, "oldText": "", "newText": strings.Repeat("ink and paper\n", lines)}
			})}
		}
		for _, size := range []int{64 << 10, 64<<10 + 1} {
			call(fmt.Sprint("output", size), object{"content": []object{{"type": "content", "content": object{"type": "text", "text": padded("", size, "")}}}})
		}
		call("200", edits(200, 1))
		call("201", edits(201, 1))
		call("long", edits(20, 5000))
		live.finish()
		steps := p.get("/heartbeat-runs/" + p.settled(issue, 1)[0].Get("runId").Str + "/transcript")
		kept := func(name string) gjson.Result { return steps.Get(`@reverse.#(tool.id=="` + name + `").tool`) }
		equal(p.t, kept("output65536").Get("output").Str, padded("", 64<<10, ""))
		contains(p.t, kept("output65537").Get("output").Str, "1 bytes left out")
		has(p.t, kept("200"), object{"diffs.#": 200})
		lacks(p.t, kept("200").Raw, "left out")
		contains(p.t, kept("201").Get("diffs.199.patch").Str, "Files left out after this one: 1")
		var patches int
		for _, patch := range kept("long").Get("diffs.#.patch").Array() {
			hunks, _, cut := strings.Cut(patch.Str, `\ `)
			equal(p.t, cut && len(hunks) <= 64<<10, true)
			patches += len(hunks)
		}
		equal(p.t, patches > 255<<10 && patches <= 256<<10, true)
	})
}

func TestLimitsOfHistories(t *testing.T) {
	quietRoutine := func(p *process) string {
		p.patch("/instance", object{"paused": true})
		return p.addRoutine(p.addAgent("Mara", "process", object{"command": "true"}), object{"concurrencyPolicy": "skip_if_active"})
	}
	underCap(t, "a routine's firings", 256, func(p *process) {
		routine := quietRoutine(p)
		for range 1001 {
			p.fire(routine+"/run", nil)
		}
		has(p.t, p.get(routine+"/runs?offset=1000"), object{"#": 1})
		// No two are left in one millisecond, which would keep both.
		p.query("UPDATE routine_runs SET created_at = created_at - ?1, triggered_at = triggered_at - ?1 + rowid", (49 * time.Hour).Milliseconds())
		p.fire(routine+"/run", nil)
		has(p.t, p.get(routine+"/runs?offset=999"), object{"#": 1})
	})
	for name, data := range map[string]string{
		"1 MB":               padded(`{"notes":"`, megabyte, `"}`),
		"32 kB":              padded(`{"notes":"`, 32<<10, `"}`),
		"32 kB, tiny values": `{"notes":` + listOf(4600, `{"":0}`) + `}`,
	} {
		underCap(t, "a page of firings with "+name, 256, func(p *process) {
			routine := quietRoutine(p)
			hook := p.addWebhook(routine, "bearer")
			for range 201 {
				p.as(hook.secret).fire(hook.route, strings.NewReader(data))
			}
			page := p.get(routine + "/runs?limit=201")
			has(p.t, page.Get("[#]"), object{"0": 200})
			if name == "32 kB" {
				equal(p.t, page.Get("0.triggerPayload").Raw, data)
			} else {
				contains(p.t, page.Get("0.triggerPayload.text").Str, data[:1000])
			}
		})
	}
	underCap(t, "a run's changes", 512, func(p *process) {
		_, live, _ := p.startNative("")
		// Each reply is nearly as long as a receipt keeps.
		change := func(n int) string {
			return rawRefusal(p.t, live.toolsURL, live.toolsToken, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"call_api","arguments":`+asJSON(p.t, object{
				"operationId": "POST /api/companies/{companyId}/goals", "idempotencyKey": strconv.Itoa(n), "body": object{"title": strconv.Itoa(n), "description": padded("", 3500, "")},
			})+`}}`)
		}
		for n := range 512 {
			equal(p.t, change(n), "")
		}
		p.refusedUnchanged("512 changes", func() string { return change(512) })
	})
	underCap(t, "backups", 256, func(p *process) {
		taken := numbered(6, func(string) string { return p.backUp() })
		for n, name := range taken {
			_, err := os.Stat(name)
			equal(p.t, err == nil, n > 0)
		}
	})
	underCap(t, "the days of run logs", 256, func(p *process) {
		p.bothSides(3650, "3650", func(days int) string { return p.refusal("PATCH", "/instance/storage", object{"runLogDays": days}) })
		aged := func(age time.Duration) string {
			run := id(p.runOf("process", "echo printed"))
			p.query("UPDATE runs SET created_at = created_at - ?1, started_at = started_at - ?1, finished_at = finished_at - ?1 WHERE id = ?2", age.Milliseconds(), run)
			return "/heartbeat-runs/" + run + "/log"
		}
		const kept = 90 * 24 * time.Hour
		young, old := aged(kept-time.Hour), aged(kept+time.Hour)
		p.patch("/instance/storage", object{"runLogDays": 90})
		contains(p.t, p.get(young).Raw, "printed")
		p.refused(http.StatusNotFound, "pruned", "GET", old, nil)
	})
	underCap(t, "the app's log", 256, func(p *process) {
		logs := datadir.Dir(p.dataDir).Logs()
		full := strings.Repeat("\n", megabyte)
		p.stop()
		tree{"app.log": full, "app.1.log": full, "app.2.log": full, "app.3.log": full, "app.4.log": "oldest\n", "crash.log": full + "\n"}.writeTo(p.t, logs)
		p.startFrom(binDir, 256)
		p.query("CREATE TRIGGER broken BEFORE INSERT ON goals BEGIN SELECT json_extract('{}', NEW.description); END")
		fail := func(details string) {
			p.expect(http.StatusInternalServerError, "POST", p.company+"/goals", object{"title": "Light", "description": details})
		}
		for range 4 {
			fail("the same")
		}
		for n := range 28 {
			fail(padded(fmt.Sprint(n, " "), megabyte, ""))
		}
		p.t.Logf("a peak of %d MB before the app quits, which is when it counts the repeats", p.memory("VmHWM"))
		p.stop()
		written := string(readFile(p.t, path.Join(logs, "app.log")))
		equal(p.t, strings.Count(written, "the same"), 3)
		equal(p.t, strings.Count(written, `"msg":"a request failed"`), 30)
		contains(p.t, written, `"times":2`)
		equal(p.t, len(written) > 27*4<<10 && len(written) < 30*4<<10, true)
		for name, size := range map[string]int{"app.4.log": megabyte, "crash.log": 0} {
			equal(p.t, len(readFile(p.t, path.Join(logs, name))), size)
		}
		files, err := os.ReadDir(logs)
		check(p.t, err)
		equal(p.t, len(files), 6)
		p.startFrom(binDir, 256)
	})
}
