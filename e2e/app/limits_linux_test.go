package app_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"path"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
)

const megabyte = 1 << 20

// startCapped runs the binary with at most so many megabytes of writable memory. When the test
// ends, the app must have stayed within them, and must still take a write.
func startCapped(t *testing.T, megabytes int) *process {
	t.Helper()
	p := startShutIn(t)
	p.limitMemory(megabytes)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the app said: %.300s", readFile(t, p.output))
		}
	})
	return p
}

func (p *process) limitMemory(megabytes int) {
	p.t.Helper()
	check(p.t, unix.Prlimit(p.pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: uint64(megabytes) * megabyte, Max: uint64(megabytes) * megabyte}, nil))
}

// memory returns a line of the process's status, in megabytes.
func (p *process) memory(field string) int {
	p.t.Helper()
	line := regexp.MustCompile(field + `:\s*(\d+) kB`).FindSubmatch(readFile(p.t, fmt.Sprintf("/proc/%d/status", p.pid)))
	if line == nil {
		p.t.Fatal("the app has died")
	}
	kilobytes, _ := strconv.Atoi(string(line[1]))
	return kilobytes >> 10
}

// underCap runs a case against an app of its own, so that the peak is the case's.
func underCap(t *testing.T, name string, megabytes int, try func(*process)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		p := startCapped(t, megabytes)
		try(p)
		has(t, p.get("/health"), object{"status": "ok"})
		p.addIssue(nil)
		// The kernel lets the last mapping overshoot the cap.
		peak := p.memory("VmHWM")
		if t.Logf("a peak of %d MB under a cap of %d MB", peak, megabytes); peak > megabytes {
			t.Error("that is too much")
		}
	})
}

// attempt asks for something of a size, and returns the refusal, or nothing if it worked.
type attempt func(size int) (refusal string)

// bothSides tries one past a limit, which must change nothing, and then the limit itself.
func (p *process) bothSides(limit int, words string, try attempt) {
	p.t.Helper()
	p.refusedUnchanged(words, func() string { return try(limit + 1) })
	equal(p.t, try(limit), "")
}

func (p *process) refusedUnchanged(words string, try func() string) {
	p.t.Helper()
	before, began := p.contents(), time.Now()
	contains(p.t, try(), words)
	p.t.Logf("past %q: refused in %v, at a peak of %d MB", words, time.Since(began).Round(time.Millisecond), p.memory("VmHWM"))
	equal(p.t, p.contents(), before)
}

// contents counts each table's rows, and lists the files that a request could leave.
func (w *world) contents() string {
	w.t.Helper()
	counts := w.query(`SELECT '(SELECT count(*) FROM "' || name || '")' FROM pragma_table_list WHERE schema = 'main' AND type = 'table'`)
	return w.query("SELECT " + strings.Join(counts, " || ' ' || "))[0] + "\n" + w.storedFiles()
}

// refusal returns the reply to a request that is refused. The server may answer before it has read a large body.
func (c client) refusal(method, route string, body any) string {
	c.t.Helper()
	status, reply := c.with("Expect", "100-continue").try(method, route, body)
	if status < 300 {
		return ""
	}
	if status/100 != 4 {
		c.t.Fatalf("%s %s: got %d: %.500s", method, route, status, reply.Raw)
	}
	return reply.Raw
}

type zeros struct{}

func (zeros) Read(buffer []byte) (int, error) { clear(buffer); return len(buffer), nil }

// padded returns exactly size bytes: a head, words, and a tail.
func padded(head string, size int, tail string) string {
	return head + strings.Repeat("ink and paper ", size/14+1)[:size-len(head)-len(tail)-1] + "x" + tail
}

func listOf(count int, item string) string {
	return "[" + item + strings.Repeat(","+item, count-1) + "]"
}

func numbered[T any](count int, item func(name string) T) []T {
	items := make([]T, count)
	for n := range items {
		items[n] = item(fmt.Sprint("n", n))
	}
	return items
}

// packageOf returns a package with its settings, and pages whose paths are patterns for a name.
func packageOf(settings, pattern string, pages int) pack.Files {
	files := pack.Files{pack.CompanyFile: []byte("---\nname: Large\n---\n"), pack.SettingsFile: []byte(settings)}
	for n := range pages {
		files[fmt.Sprintf(pattern, n)] = fmt.Appendf(nil, "---\nname: Number %d\n---\nCut above a bud.\n", n)
	}
	return files
}

// withMetadata has five values besides those in the list.
func withMetadata(list string) io.Reader {
	return strings.NewReader(`{"name":"Mara","adapterType":"process","metadata":{"list":` + list + `}}`)
}

func TestTheMemoryCapBites(t *testing.T) {
	t.Parallel()
	p := startShutIn(t)
	p.limitMemory(p.memory("VmData") + 8)
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.origin+"/api"+p.company+"/issues", strings.NewReader(padded(`{"title":"x","description":"`, 10*megabyte, `"}`)))
	check(t, err)
	if response, err := http.DefaultClient.Do(request); err == nil {
		check(t, response.Body.Close())
		t.Fatalf("the app answered %d", response.StatusCode)
	}
	p.kill()
	equal(t, regexp.MustCompile(`out of memory|cannot allocate memory|pthread_create failed`).Match(readFile(t, p.output)), true)
}

func TestLimitsOfABody(t *testing.T) {
	t.Parallel()
	underCap(t, "10 MB of text", 512, func(p *process) {
		task := func(size int) io.Reader { return strings.NewReader(padded(`{"title":"x","description":"`, size, `"}`)) }
		p.refusedUnchanged("10 MB", func() string { return p.refusal("POST", p.company+"/issues", io.MultiReader(task(10*megabyte+1))) })
		p.bothSides(10*megabyte, "10 MB", func(size int) string { return p.refusal("POST", p.company+"/issues", task(size)) })
	})
	underCap(t, "tiny values", 256, func(p *process) {
		hire := func(list string) string { return p.refusal("POST", p.company+"/agents", withMetadata(list)) }
		p.refusedUnchanged("50,000 values", func() string { return hire(listOf(5*megabyte-100, "0")) })
		p.refusedUnchanged("at most 64 deep", func() string { return hire(strings.Repeat("[", 63) + strings.Repeat("]", 63)) })
		equal(p.t, hire(strings.Repeat("[", 62)+strings.Repeat("]", 62)), "")
		p.bothSides(50_000, "50,000 values", func(count int) string { return hire(listOf(count-5, "{ }")) })
		mistyped := p.refusal("POST", p.company+"/issues", strings.NewReader(`{"title":"x","labelIds":`+listOf(49_000, "0")+`}`))
		contains(p.t, mistyped, "labelIds")
		equal(p.t, len(mistyped) < 10_000, true)
	})
	underCap(t, "an attachment", 256, func(p *process) {
		issue := p.addIssue(nil)
		p.bothSides(100*megabyte, "100 MB", func(size int) string {
			status := map[bool]int{true: http.StatusRequestEntityTooLarge, false: http.StatusCreated}[size > 100*megabyte]
			return p.upload(issue, "big", io.LimitReader(zeros{}, int64(size)), status).Get("error").Str
		})
	})
}

func TestSmallLimits(t *testing.T) {
	t.Parallel()
	underCap(t, "records", 256, func(p *process) {
		p.bothSides(48, "48", func(size int) string {
			return p.refusal("POST", p.company+"/labels", object{"name": strings.Repeat("é", size), "color": "#3d5ce0"})
		})
		p.bothSides(32<<10, "32 kB", func(size int) string {
			return p.refusal("POST", p.company+"/secrets", object{"name": "Long", "value": strings.Repeat("x", size)})
		})
		p.bothSides(100_000, "100 kB", func(size int) string {
			return p.refusal("POST", p.company+"/approvals", strings.NewReader(`{"type":"request_board_approval","payload":`+padded(`{"notes":"`, size, `"}`)+`}`))
		})
		p.bothSides(2000, "2000", func(count int) string {
			return p.refusal("POST", "/model-providers", object{"name": "Lab", "baseUrl": p.modelURL + "/v1", "apiKey": canary, "models": numbered(count, strings.Clone)})
		})
		p.bothSides(100, "100", func(count int) string {
			root := p.t.TempDir()
			folders := numbered(count, func(name string) string { return tree{"map": ""}.writeTo(p.t, path.Join(root, name)) })
			return p.refusal("POST", p.company+"/environments", named("Sandbox", sandboxed(folders, nil)))
		})

		issue := p.addIssue(nil)
		ask := func(questions, choices int) string {
			return p.refusal("POST", issue+"/interactions", object{"kind": "ask_user_questions", "payload": object{"questions": numbered(questions, func(name string) object {
				return object{"id": name, "prompt": name, "options": options(numbered(choices, strings.Clone)...)}
			})}})
		}
		p.bothSides(20, "20", func(count int) string { return ask(count, 2) })
		p.bothSides(200, "200", func(count int) string { return ask(1, count) })

		p.adopt(inline(packageOf("", "tasks/%d/TASK.md", 501), nil))
		ids := p.query("SELECT id FROM issues WHERE company_id = ?", path.Base(p.company))
		p.bothSides(500, "500", func(count int) string {
			return p.refusal("PATCH", p.company+"/issues", object{"issueIds": ids[:count], "priority": "low"})
		})
	})
	underCap(t, "routines and webhooks", 256, func(p *process) {
		p.bothSides(20, "20", func(count int) string {
			return p.refusal("POST", p.company+"/routines", object{"title": "Often", "triggers": numbered(count, func(name string) object { return object{"kind": "api", "label": name} })})
		})
		full := "/routines/" + id(p.get(p.company+"/routines").Get("0"))
		p.refusedUnchanged("20", func() string { return p.refusal("POST", full+"/triggers", object{"kind": "api"}) })

		p.patch("/instance", object{"paused": true})
		hook := p.addWebhook(p.addRoutine(p.addAgent("Mara", "process", object{"command": "true"}), nil), "bearer")
		notes := func(size int) io.Reader { return strings.NewReader(padded(`{"notes":"`, size, `"}`)) }
		plugin := p.installPlugin(goProbe, nil, nil)
		p.bothSides(1_000_000, "1 MB", func(size int) string { return p.refusal("POST", plugin.route+"/webhooks/run", notes(size)) })
		p.bothSides(megabyte, "1 MB", func(size int) string { return p.as(hook.secret).refusal("POST", hook.route, notes(size)) })
	})
	underCap(t, "an import's records", 256, func(p *process) {
		preview := func(files pack.Files) string {
			return p.refusal("POST", "/companies/import/preview", inline(files, nil))
		}
		listed := func(section, entry string) attempt {
			return func(count int) string {
				return preview(packageOf(section+":\n"+strings.Join(numbered(count, func(name string) string { return strings.ReplaceAll(entry, "?", name) }), ""), "", 0))
			}
		}
		p.bothSides(1000, "1,000 labels", listed("labels", "  - name: ?\n"))
		p.bothSides(1000, "1,000 goals", listed("goals", "  - slug: ?\n    title: ?\n"))
		p.refusedUnchanged("1,000 agents", func() string { return preview(packageOf("", "agents/%d/AGENTS.md", 1001)) })
		p.bothSides(pack.MaxBytes, "256 MB", func(size int) string {
			return p.refusal("POST", "/companies/import/transfers", object{"totalBytes": size, "partSizeBytes": size})
		})
	})
}

// rawRefusal is for replies that are not the API's.
func rawRefusal(t *testing.T, address, token, body string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address, strings.NewReader(body))
	check(t, err)
	request.Header = http.Header{
		"Authorization": {"Bearer " + token}, "Expect": {"100-continue"}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
	}
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	check(t, err)
	if response.StatusCode == http.StatusOK && !bytes.Contains(reply, []byte(`"isError":true`)) {
		return ""
	}
	return cmp.Or(string(reply), response.Status)
}

func TestAnEndlessLineEndsItsWorker(t *testing.T) {
	t.Parallel()
	underCap(t, "a plugin's", 512, func(p *process) {
		lamp := p.addRawPlugin("lamp", nil)
		_, reply := lamp.try("cat /dev/zero")
		has(p.t, reply, object{"code": "WORKER_UNAVAILABLE"})
		contains(p.t, lamp.awaitWorker("running", "1").Get("worker.lastCrash").Str, "longer than the limit of 64 MB")
	})
}
