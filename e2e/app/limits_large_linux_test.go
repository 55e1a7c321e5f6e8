//go:build slow

package app_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/git/gittest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// atOnce expects every call to work.
func atOnce(t *testing.T, count int, try func(n int) string) {
	t.Helper()
	var calls sync.WaitGroup
	for n := range count {
		calls.Go(func() {
			if refusal := try(n); refusal != "" {
				t.Errorf("call %d: %s", n, refusal)
			}
		})
	}
	calls.Wait()
}

func TestLargeBodies(t *testing.T) {
	underCap(t, "eight of 10 MB at once", 768, func(p *process) {
		atOnce(p.t, 8, func(n int) string {
			return p.refusal("POST", p.company+"/issues", strings.NewReader(padded(fmt.Sprintf(`{"title":"%d","description":"`, n), 10*megabyte, `"}`)))
		})
	})
	underCap(t, "eight of 50,000 values at once", 512, func(p *process) {
		atOnce(p.t, 8, func(int) string {
			return p.refusal("POST", p.company+"/agents", withMetadata(listOf(24_990, `{"":0}`)))
		})
	})
	underCap(t, "a call to a model", 512, func(p *process) {
		p.connect(provider.OpenAI)
		mara := p.addCallingPuppet("Mara")
		p.assign(mara.id, "")
		live := mara.next(p.t, "issue_assigned")
		call := func(size int) string {
			return rawRefusal(p.t, live.origin+"/gateway/openai/v1/responses", live.env["PAPERCLIP_GATEWAY_TOKEN"],
				padded(`{"model":"priced","stream":true,"input":[{"type":"message","role":"user","content":[{"type":"input_text","text":"Hello"}]}],"instructions":"`, size, `"}`))
		}
		equal(p.t, call(64*megabyte), "")
		contains(p.t, call(64*megabyte+1), "64 MB")
	})
}

func writeZip(t *testing.T, write func(*zip.Writer)) object {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "company.zip"))
	check(t, err)
	defer file.Close()
	archive := zip.NewWriter(file)
	write(archive)
	check(t, archive.Close())
	return object{"source": object{"type": "path", "path": file.Name()}}
}

// zipped returns the request that imports files from a zip archive.
func zipped(t *testing.T, files pack.Files) object {
	t.Helper()
	var archive bytes.Buffer
	check(t, files.WriteZip(&archive, "company"))
	return object{"source": object{"type": "path", "path": tree{"company.zip": archive.String()}.writeTo(t, t.TempDir()) + "/company.zip"}}
}

// ofAttachments returns a package of exactly size bytes, nearly all of them zeros in three attachments.
func ofAttachments(size int) pack.Files {
	files, settings := packageOf("", "tasks/%d/TASK.md", 1), "tasks:\n  \"0\":\n    attachments:\n"
	for n := range 3 {
		content := make([]byte, size/3-1000-n)
		hash := fmt.Sprintf("%x", sha256.Sum256(content))
		files["blobs/"+hash] = content
		settings += fmt.Sprintf("      - sha256: %q\n        originalFilename: part%d\n", hash, n)
	}
	files[pack.SettingsFile] = []byte(settings)
	for _, content := range files {
		size -= len(content)
	}
	files["README.md"] = make([]byte, size)
	return files
}

func (p *process) importing(request object) string {
	p.t.Helper()
	return p.refusal("POST", "/companies/import", request)
}

func TestLargePackages(t *testing.T) {
	underCap(t, "256 MB, in and out", 1024, func(p *process) {
		bomb, full := zipped(p.t, ofAttachments(pack.MaxBytes+1)), zipped(p.t, ofAttachments(pack.MaxBytes))
		p.refusedUnchanged("256 MB", func() string { return p.importing(bomb) })
		atOnce(p.t, 4, func(int) string { return p.refusal("POST", "/companies/import/preview", full) })
		p.adopt(full)
		has(p.t, p.get(p.company+"/export/summary"), object{"counts.attachments": 3})
		p.download(p.company + "/export/zip")
		p.upload(p.addIssue(nil), "more", io.LimitReader(zeros{}, megabyte), http.StatusCreated)
		p.refusedUnchanged("256 MB", func() string { return p.refusal("GET", p.company+"/export/zip", nil) })
	})
	underCap(t, "64 MB inside JSON", 1024, func(p *process) {
		p.bothSides(64*megabyte, "64 MB", func(size int) string {
			return p.refusal("POST", "/companies/import", strings.NewReader(padded(`{"source":{"type":"inline","files":{"COMPANY.md":"Large","README.md":"`, size, `"}}}`)))
		})
	})
	underCap(t, "a zip that understates its size", 256, func(p *process) {
		honest := zipped(p.t, pack.Files{pack.CompanyFile: make([]byte, 300*megabyte)})
		source, err := zip.OpenReader(gjson.Get(asJSON(p.t, honest), "source.path").Str)
		check(p.t, err)
		defer source.Close()
		lying := writeZip(p.t, func(archive *zip.Writer) {
			source.File[0].UncompressedSize64 = 100
			check(p.t, archive.Copy(source.File[0]))
		})
		p.refusedUnchanged("cannot be read", func() string { return p.importing(lying) })
	})
	underCap(t, "a zip of two million entries", 512, func(p *process) {
		crowded := writeZip(p.t, func(archive *zip.Writer) {
			for n := range 2_000_000 {
				_, err := archive.CreateRaw(&zip.FileHeader{Name: strconv.FormatInt(int64(n), 36)})
				check(p.t, err)
			}
		})
		p.refusedUnchanged("50,000 files", func() string { return p.importing(crowded) })
	})
	underCap(t, "one text", 1024, func(p *process) {
		task := func(size int) string {
			files := packageOf("", "", 0)
			files["tasks/long/TASK.md"] = []byte(padded("", size, ""))
			return p.importing(zipped(p.t, files))
		}
		p.refusedUnchanged("32 MB", func() string { return task(pack.MaxBytes - 100) })
		p.bothSides(32*megabyte, "32 MB", task)
	})
	underCap(t, "YAML of tiny values", 2048, func(p *process) {
		// COMPANY.md counts for two values, and the list itself for one.
		values := func(count int) string {
			return p.importing(zipped(p.t, packageOf("list: "+listOf(count-3, "0"), "", 0)))
		}
		p.refusedUnchanged("3,000,000 values", func() string { return values(100_000_000) })
		p.bothSides(3_000_000, "3,000,000 values", values)
	})
	underCap(t, "1,000 agents", 256, func(p *process) {
		p.bothSides(1000, "1,000 agents", func(count int) string { return p.importing(inline(packageOf("", "agents/%d/AGENTS.md", count), nil)) })
	})
	underCap(t, "50,000 files", 1024, func(p *process) {
		p.bothSides(pack.MaxFiles, "50,000 files", func(count int) string { return p.importing(zipped(p.t, packageOf("", "tasks/%d/TASK.md", count-2))) })
	})
}

// printing returns shell code that prints a line of size bytes, filled with a repeated text.
func printing(head, filler string, size int, tail string) string {
	room := size - len(head) - len(tail)
	return fmt.Sprintf(`printf '%%s' '%s'; yes '%s' | tr -d '\n' | head -c %d; printf '%%%ds%%s\n' '' '%s'`, head, filler, room-room%len(filler), room%len(filler), tail)
}

// runOf returns the ended run of an agent whose program is a shell script.
func (p *process) runOf(adapterType, script string) gjson.Result {
	p.t.Helper()
	agent := p.addAgent("Printer", adapterType, object{"command": writeProgram(p.t, "#!/bin/sh\n"+script)})
	started := p.expect(http.StatusAccepted, "POST", "/agents/"+agent+"/wakeup", nil)
	return p.until("/heartbeat-runs/"+id(started), `[finishedAt].#(%"2*")#|#`, "1")
}

func TestLargeOutput(t *testing.T) {
	const line = 64 * megabyte
	underCap(t, "an agent's line", 1536, func(p *process) {
		contains(p.t, p.runOf("process", printing("", "x", line+1, "")).Get("error").Str, "limit of 64 MB")
		has(p.t, p.runOf("process", printing("", "x", line, "")), object{"status": "succeeded"})
	})
	underCap(t, "a line of 600 MB, and its log", 512, func(p *process) {
		run := p.runOf("process", "echo first; "+printing("", "x", 600*megabyte, "")+"; echo last")
		contains(p.t, run.Get("error").Str, "limit of 64 MB")
		var kept int64
		check(p.t, fs.WalkDir(os.DirFS(p.dataDir), ".", func(name string, entry fs.DirEntry, _ error) error {
			if info, err := entry.Info(); err == nil && strings.HasPrefix(path.Base(name), "log-") {
				kept += info.Size()
			}
			return nil
		}))
		equal(p.t, kept > 250*megabyte && kept <= 256*megabyte, true)
		page := func(offset int64) string {
			return p.get(fmt.Sprint("/heartbeat-runs/", id(run), "/log?offset=", offset)).Raw
		}
		contains(p.t, page(0), "first")
		contains(p.t, page(200*megabyte), "were dropped here")
		contains(p.t, page(run.Get("logBytes").Int()-100_000), "last")
	})
	for _, shape := range []struct{ name, head, filler, tail, notice string }{
		{"text", `"`, "x", `"`, "bytes left out"}, {"tiny values", `[`, `{"":0},`, `0]`, "250,000 values"},
	} {
		read := func(p *process, run gjson.Result) {
			has(p.t, run, object{"status": "succeeded"})
			contains(p.t, p.get("/heartbeat-runs/"+id(run)+"/transcript").Raw, shape.notice)
		}
		underCap(t, "Claude Code's line of "+shape.name, 1536, func(p *process) {
			p.connect(provider.Anthropic)
			call := printing(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":`+shape.head, shape.filler, line, shape.tail+`}}]}}`)
			read(p, p.runOf("claude_local", call+`; echo '{"type":"result","subtype":"success","result":"Done."}'`))
		})
		underCap(t, "Codex's line of "+shape.name, 1536, func(p *process) {
			p.connect(provider.OpenAI)
			call := printing(`{"type":"item.completed","item":{"id":"a","type":"mcp_tool_call","tool":"x","arguments":{"a":`+shape.head, shape.filler, line, shape.tail+`}}}`)
			read(p, p.runOf("codex_local", call+`; echo '{"type":"turn.completed"}'`))
		})
		underCap(t, "an ACP line of "+shape.name, 1536, func(p *process) {
			_, live, issue := p.startNative("")
			head := `{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"` + live.session + `","update":{"sessionUpdate":"tool_call","toolCallId":"a","title":"Large","rawInput":` + shape.head
			// The protocol's own library stops at the first of these sizes.
			for _, size := range []int{10*megabyte + 100, line} {
				_, err := io.WriteString(live.conn, head+strings.Repeat(shape.filler, (size-len(head)-10)/len(shape.filler))+shape.tail+"}}}\n")
				check(p.t, err)
			}
			live.finish()
			read(p, p.settled(issue, 1)[0])
		})
		underCap(t, "a plugin's line of "+shape.name, 1536, func(p *process) {
			lamp := p.addRawPlugin("lamp", nil)
			logging := func(size int) string {
				return printing(`{"jsonrpc":"2.0","method":"log","params":{"level":"info","message":"large","meta":{"a":`+shape.head, shape.filler, size, shape.tail+`}}}`)
			}
			lamp.run(logging(line))
			lamp.try(logging(line + 1))
			contains(p.t, lamp.awaitWorker("running", "1").Get("worker.lastCrash").Str, "limit of 64 MB")
		})
	}
}

func TestLargeCalls(t *testing.T) {
	underCap(t, "a plugin's value and fetch", 768, func(p *process) {
		lamp := p.addRawPlugin("lamp", nil)
		p.bothSides(10*megabyte, "10 MB", func(size int) string {
			return lamp.run(`ask state.set '{"scopeKind":"instance","stateKey":"large","value":` + padded(`"`, size, `"`) + `}'`).Get("error.message").Str
		})
		server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
			size, _ := strconv.Atoi(path.Base(request.URL.Path))
			_, _ = io.WriteString(reply, padded("", size, ""))
		}))
		defer server.Close()
		plugin := p.installPlugin(goProbe, nil, nil)
		plugin.configure(object{"server": server.URL})
		p.bothSides(32*megabyte, "32 MB", func(size int) string {
			return plugin.outcome("http.fetch", object{"url": fmt.Sprint(server.URL, "/", size)}).Get("message").Str
		})
	})
	underCap(t, "a native run's files and calls", 768, func(p *process) {
		_, live, _ := p.startNative("")
		folder := live.env["PAPERCLIP_WORKSPACE_CWD"]
		call := func(name, arguments string) string {
			return rawRefusal(p.t, live.toolsURL, live.toolsToken, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"`+name+`","arguments":`+arguments+`}}`)
		}
		p.bothSides(32*megabyte, "32 MB", func(size int) string {
			name := tree{"large": padded("", size, "")}.writeTo(p.t, folder) + "/large"
			return receive(p.t, live.begin("fs/read_text_file", object{"path": name})).Get("error").Raw
		})
		p.bothSides(100*megabyte, "100 MB", func(size int) string {
			content := make([]byte, size)
			check(p.t, os.WriteFile(filepath.Join(folder, "large"), content, 0o600))
			return call("register_deliverable", asJSON(p.t, object{
				"idempotencyKey": "large", "contentRef": "large", "filename": "large", "title": "Large", "contentType": "application/zip",
				"byteSize": size, "sha256": fmt.Sprintf("%x", sha256.Sum256(content)),
			}))
		})
		p.bothSides(240, "240", func(size int) string {
			return call("report_progress", `{"body":"Under way","idempotencyKey":"`+strings.Repeat("k", size)+`"}`)
		})
		labelled := func(body string) string {
			return call("call_api", `{"operationId":"POST /api/companies/{companyId}/labels","body":`+body+`}`)
		}
		p.refusedUnchanged("50,000 values", func() string { return labelled(`{"a":` + listOf(5*megabyte-100, "0") + `}`) })
		p.bothSides(10*megabyte, "10 MiB", func(size int) string {
			return labelled(padded(`{"color":"#3d5ce0","name":"Large","unread":"`, size, `"}`))
		})
	})
	underCap(t, "a task's changes", 256, func(p *process) {
		user := gittest.New(p.t, "map", "one\n")
		project := p.create(p.company+"/projects", object{"name": "Maps", "useWorktrees": true, "workspace": object{"cwd": user.Path}})
		files := []string{"a-full", strings.Repeat("x\n", megabyte), "a-over", strings.Repeat("x\n", megabyte) + "x"}
		for n := range 999 {
			files = append(files, fmt.Sprint("b", n), "x\n")
		}
		issue := gitProject{world: p.world, user: user, mara: p.addPuppet("Mara"), route: "/projects/" + id(project)}.complete("Large", files...)
		changes := p.get(issue + "/changes")
		has(p.t, changes, object{"fileCount": 1001, "files.#": 1000})
		has(p.t, p.get(issue+"/changes/patch?newBlob="+changes.Get("files.0.newBlob").Str), object{"truncated": true, "hunks.0.lines.#": 3000})
		p.refusedUnchanged("2 MB", func() string {
			return p.refusal("GET", issue+"/changes/patch?newBlob="+changes.Get("files.1.newBlob").Str, nil)
		})
	})
}
