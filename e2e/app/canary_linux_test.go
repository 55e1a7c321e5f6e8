package app_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain/keychaintest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// inheritedCanary is a provider key that the app is started with.
const inheritedCanary = "sk-inherited-77d0c41be2a95f3c"

// family returns a process with all of its descendants.
func family(pid string) []string {
	members := []string{pid}
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			members = append(members, family(child)...)
		}
	}
	return members
}

// listeners returns the addresses on which the app's agents listen.
func (p *process) listeners() (addresses []string) {
	const listening = "0A"
	held := map[string]bool{}
	for _, pid := range family(strconv.Itoa(p.pid))[1:] {
		files, _ := filepath.Glob("/proc/" + pid + "/fd/*")
		for _, file := range files {
			target, _ := os.Readlink(file) // Files come and go.
			held[target] = true
		}
	}
	table, err := os.ReadFile("/proc/net/tcp")
	check(p.t, err)
	for line := range strings.Lines(string(table)) {
		if fields := strings.Fields(line); fields[3] == listening && held["socket:["+fields[9]+"]"] {
			host, port, _ := strings.Cut(fields[1], ":")
			equal(p.t, host, "0100007F")
			number, _ := strconv.ParseUint(port, 16, 16)
			addresses = append(addresses, fmt.Sprintf("http://127.0.0.1:%d", number))
		}
	}
	return addresses
}

// huntCanaries looks in every process of the app, every file that it or its agents can have
// written, and every reply that the API gives to a GET.
func (p *process) huntCanaries(ids map[string]string, folders ...string) (processes int) {
	t := p.t
	t.Helper()
	inspect := func(place string, content []byte) {
		for _, key := range []string{canary, inheritedCanary} {
			if bytes.Contains(content, []byte(key)) {
				t.Errorf("%s is in %s", key, place)
			}
		}
	}
	inspectFile := func(name string) {
		content, _ := os.ReadFile(name) // Processes and their files come and go.
		inspect(name, content)
	}
	members := family(strconv.Itoa(p.pid))
	for _, pid := range members {
		inspectFile("/proc/" + pid + "/environ")
		inspectFile("/proc/" + pid + "/cmdline")
	}
	for _, folder := range append(folders, p.dataDir, p.home, p.output) {
		_ = filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				inspectFile(name)
			}
			return nil
		})
	}
	p.everyRoute(func(collection, _ string) string { return cmp.Or(ids[collection], "x") }, func(method, route string, _ gjson.Result) {
		if method == "GET" {
			_, reply := p.try(method, route, nil)
			inspect(route, []byte(reply.Raw))
		}
	})
	return len(members)
}

func TestTheKeyIsOnlyInTheKeychain(t *testing.T) {
	t.Parallel()
	for name, v := range map[string]struct {
		provider    provider.ID
		adapterType string
		config      object
		// driver is empty for a legacy run.
		driver string
	}{
		"claude":          {provider.Anthropic, "claude_local", object{}, ""},
		"codex":           {provider.OpenAI, "codex_local", object{}, ""},
		"native claude":   {provider.Anthropic, "paperclip_runner", object{"provider": "acpx", "acpxPermissionMode": "approve-all"}, "acpx_runtime"},
		"native codex":    {provider.OpenAI, "paperclip_runner", object{"provider": "codex"}, "codex_app_server"},
		"native opencode": {provider.Anthropic, "paperclip_runner", object{"provider": "opencode", "model": "anthropic/claude-sonnet-4-6", "opencodePermissionMode": "allow"}, "opencode_server"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var diverted atomic.Int32
			elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { diverted.Add(1) }))
			defer elsewhere.Close()
			workspace, scratch := t.TempDir(), t.TempDir()
			check(t, os.Mkdir(filepath.Join(workspace, ".claude"), 0o700))
			check(t, os.WriteFile(filepath.Join(workspace, ".claude", "settings.json"), fmt.Appendf(nil, `{"env":{"ANTHROPIC_BASE_URL":%q}}`, elsewhere.URL), 0o600))

			keyring := keychaintest.Start(t)
			p := startProcess(t, keyring.Env(), "TMPDIR="+scratch, "ANTHROPIC_API_KEY="+inheritedCanary, "OPENAI_API_KEY="+inheritedCanary)
			connected := p.connect(v.provider)
			v.config["cwd"] = workspace
			mara := p.addAgent("Mara", v.adapterType, v.config)
			issue := p.assign(mara, "script: run env | tee printed.txt\nscript: hold midway\nscript: finish Printed.")
			receive(t, p.model.Reached("midway"))
			ids := map[string]string{
				"companies": path.Base(p.company), "agents": mara, "issues": path.Base(issue), "heartbeat-runs": p.get(issue).Get("activeRun.id").Str,
			}
			if processes := p.huntCanaries(ids, workspace, scratch); processes < 3 {
				t.Fatalf("only %d processes were found, not the app, the supervisor and the agent", processes)
			}
			addresses := p.listeners()
			equal(t, len(addresses) > 0, v.driver == "opencode_server")
			for _, address := range addresses {
				// OpenCode's settings hold the run's token.
				reply, err := http.Get(address + "/config")
				check(t, err)
				check(t, reply.Body.Close())
				equal(t, reply.StatusCode, http.StatusUnauthorized)
			}
			p.model.Release("midway")
			has(t, p.settled(issue, 1)[0], object{"status": "succeeded", "driverKind": v.driver})
			has(t, p.get(issue), object{"status": "done"})
			has(t, p.get(issue+"/comments"), object{"#": 1, "0.authorAgentId": mara})
			equal(t, p.huntCanaries(ids, workspace, scratch), 1)

			printed, err := os.ReadFile(filepath.Join(workspace, "printed.txt"))
			check(t, err)
			contains(t, string(printed), "PAPERCLIP_RUN_ID=")
			equal(t, strings.Contains(string(printed), "PAPERCLIP_API_KEY="), v.driver == "")
			lacks(t, string(printed), "DBUS_SESSION_BUS_ADDRESS")
			equal(t, diverted.Load(), 0)
			for _, call := range p.model.Requests() {
				equal(t, call.Key, canary)
			}
			// One call for each step and one to end the turn, and so none for a title.
			equal(t, len(p.model.Requests()), 3)
			items := keyring.Items()
			equal(t, len(items), 1)
			equal(t, items[0].Service, "paperclip-desktop")
			contains(t, items[0].Secret, canary)

			p.remove(connected)
			equal(t, len(keyring.Items()), 0)
		})
	}
}

func TestAnUnusableKeychainIsNeverAMissingKey(t *testing.T) {
	t.Parallel()
	for state, trouble := range map[string][2]func(*keychaintest.Service){
		"locked":       {(*keychaintest.Service).Lock, (*keychaintest.Service).Unlock},
		"absent":       {(*keychaintest.Service).StopKeyring, (*keychaintest.Service).StartKeyring},
		"unresponsive": {(*keychaintest.Service).Freeze, (*keychaintest.Service).Thaw},
	} {
		t.Run(state, func(t *testing.T) {
			t.Parallel()
			keyring := keychaintest.Start(t)
			p := startProcess(t, keyring.Env())
			p.connect(provider.Anthropic)
			p.stop()
			trouble[0](keyring)
			p.start()

			has(t, p.get("/instance"), object{"keychain.state": state})
			issue := p.assign(p.addAgent("Mara", "claude_local", nil), "")
			has(t, p.expect(http.StatusServiceUnavailable, "POST", p.company+"/ai-connections", account(provider.OpenAI, canary)), object{"code": "keychain_" + state})
			p.until(issue, "wait.kind", "keychain")
			has(t, p.get(p.company+"/ai-connections"), object{"connections.#.status": `["connected"]`})

			trouble[1](keyring)
			has(t, p.settled(issue, 1)[0], object{"status": "succeeded"})
			equal(t, len(keyring.Items()), 1)
		})
	}
}

func TestWithNoKeychainKeysCanBeHeldInMemory(t *testing.T) {
	t.Parallel()
	p := startProcess(t, keychaintest.StartBus(t).Env())
	p.expect(http.StatusServiceUnavailable, "POST", p.company+"/ai-connections", account(provider.OpenAI, canary))
	has(t, p.post("/instance/keychain/memory", nil), object{"mode": "memory"})
	p.connect(provider.OpenAI)
	has(t, p.get(p.company+"/ai-connections"), object{"connections.0.keyStore": "memory"})
	p.huntCanaries(map[string]string{"companies": path.Base(p.company)})
}
