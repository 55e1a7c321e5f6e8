package app_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

// addOpenCodePuppet adds a native puppet in OpenCode's place, so that it is given a model and the gateway.
func (w *world) addOpenCodePuppet(model string) *nativePuppet {
	w.t.Helper()
	p := w.addNativePuppet("Otto")
	port := w.get("/agents/" + p.id).Get("adapterConfig.args.2").Str
	program := writeProgram(w.t, "#!/usr/bin/env bash\n"+strings.ReplaceAll(nativePuppetScript, "$0", port))
	w.patch("/agents/"+p.id, object{
		"adapterType": "paperclip_runner", "adapterConfig": object{"provider": "opencode", "command": program, "model": model, "graceSec": 0.2},
	})
	return p
}

// chat makes one chat completion as OpenCode's settings say, and returns its status.
func (r *nativeRun) chat(model string) int {
	r.t.Helper()
	base := gjson.Get(r.env["OPENCODE_CONFIG_CONTENT"], "provider.paperclip.options.baseURL").Str
	body := fmt.Sprintf(`{"model":%q,"stream":true,"messages":[{"role":"user","content":"script: say Hello."}]}`, model)
	request, err := http.NewRequestWithContext(r.t.Context(), http.MethodPost, base+"/chat/completions", strings.NewReader(body))
	check(r.t, err)
	request.Header.Set("Authorization", "Bearer "+r.env["PAPERCLIP_GATEWAY_TOKEN"])
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode
}

func (w *world) offered(query, id string) gjson.Result {
	w.t.Helper()
	return w.get("/models" + query).Get(`models.#(id=="` + id + `")`)
}

// listing serves pages of models in front of the scripted model, and counts the pages asked for.
func (w *world) listing(page func(*http.Request) any) *atomic.Int32 {
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		if request.URL.Path != "/v1/models" {
			w.model.ServeHTTP(reply, request)
			return
		}
		asked.Add(1)
		_ = json.NewEncoder(reply).Encode(page(request))
	}))
	w.t.Cleanup(server.Close)
	w.modelURL = server.URL
	return &asked
}

func TestAnAccountsModelsAreAskedForInPagesAndKept(t *testing.T) {
	t.Parallel()
	var asked *atomic.Int32
	var broken atomic.Bool
	w := startApp(t, func(w *world) {
		asked = w.listing(func(request *http.Request) any {
			if broken.Load() {
				return "gone"
			}
			last, _ := strconv.Atoi(strings.TrimPrefix(request.FormValue("after_id"), "claude-"))
			return object{"data": []object{{"id": fmt.Sprint("claude-", last+1), "display_name": fmt.Sprint("Claude ", last+1)}}, "has_more": last < 2}
		})
	})
	has(t, w.offered("", "claude-sonnet-5"), object{"provider": "anthropic", "source": "account", "selectable": false, "reason": "Connect an Anthropic account first."})
	equal(t, asked.Load(), 0)

	connected := w.connect(provider.Anthropic)
	asked.Store(0)
	listed := object{"models.#.name": `["Claude 1","Claude 2","Claude 3"]`, "models.#.selectable": "[true,true,true]", "models.0.reason": ""}
	has(t, w.until("/models?adapterType=claude_local", "models.#", "3"), listed)
	has(t, w.get("/models?adapterType=paperclip_runner&runner=acpx"), listed)
	equal(t, asked.Load(), 3)
	has(t, w.get("/models?adapterType=codex_local"), object{`models.#(provider!="openai")#|#`: 0, "models.0.selectable": false})
	has(t, w.get("/models?adapterType=process"), object{"models": "[]"})
	w.refused(http.StatusUnprocessableEntity, "no adapter", "GET", "/models?adapterType=typewriter", nil)

	broken.Store(true)
	w.post("/models/refresh", nil)
	has(t, w.get("/models?adapterType=claude_local"), listed)

	rival := w.keyOf(id(w.create(w.addCompany("Rival")+"/agents", object{"name": "Rival"})))
	has(t, rival.get("/models"), object{"models.#(selectable==true)#|#": 0})
	rival.expect(http.StatusForbidden, "GET", "/models?companyId="+path.Base(w.company), nil)

	w.remove(connected)
	has(t, w.get("/models"), object{"models.#(selectable==true)#|#": 0})
}

func TestOpenRouterIsMeteredAtItsOwnPricesAndHeldByBudgets(t *testing.T) {
	t.Parallel()
	w := startApp(t, func(w *world) {
		w.listing(func(request *http.Request) any {
			if request.FormValue("offset") == "" {
				return object{"links": object{"next": "/api/v1/models?offset=2"}, "data": []object{
					{"id": "acme/dear", "name": "Dear", "context_length": 80_000, "pricing": object{"prompt": "0", "completion": "0.003"}, "supported_parameters": []string{"tools"}},
					{"id": "acme/mute", "supported_parameters": []string{"temperature"}},
				}}
			}
			return object{"data": []object{{"id": "acme/gift:free", "pricing": object{"prompt": "0", "completion": "0"}}}}
		})
	})
	otto := w.addOpenCodePuppet("openrouter/acme/dear")
	w.setBudget("agent", otto.id, 50)
	issue := w.assign(otto.id, "")
	has(t, w.get(w.card(issue)+"/setup-options"), object{"service.name": "OpenRouter", "service.source": "openrouter"})
	w.connect(provider.OpenRouter)
	live := receive(t, otto.runs)
	w.until("/models", `models.#(provider=="openrouter")#|#`, "3")
	has(t, w.offered("", "acme/dear"), object{"source": "openrouter", "selectable": true, "free": false, "contextTokens": 80_000})
	has(t, w.offered("", "acme/gift:free"), object{"selectable": true, "free": true})
	has(t, w.offered("", "acme/mute"), object{"selectable": false, "reason": provider.NoTools})
	has(t, w.offered("?adapterType=codex_local", "acme/dear"), object{"id": ""})

	contains(t, live.env["OPENCODE_CONFIG_CONTENT"], `"limit":{"context":80000,"output":20000}`)
	for call := range 3 {
		equal(t, live.chat("acme/dear") == http.StatusOK, call < 2)
	}
	w.until(issue, "wait.kind", "budget")
	used := scripted.CallUsage()
	has(t, w.get(live.route()), object{
		"usageJson.costCents": 60, "usageJson.provider": "openrouter", "usageJson.unknownModel": false,
		"usageJson.inputTokens": 2 * used.Input, "usageJson.cachedInputTokens": 2 * used.CacheRead, "usageJson.outputTokens": 2 * used.Output,
	})
	equal(t, w.lastCall().Key, canary)
}

func TestAnEndpointWithNoKeyIsFreeUntilItIsGivenAPrice(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.model.SetKeys("")
	added := w.create("/model-providers", object{"name": "Ollama (été)", "baseUrl": w.modelURL + "/"})
	has(t, added, object{"id": "ollama-ete", "baseUrl": w.modelURL + "/v1", "free": true, "keyless": true, "modelIds": `["scripted"]`, "status": "connected"})
	has(t, w.offered("?adapterType=opencode_local", "scripted"), object{"provider": "ollama-ete", "providerName": "Ollama (été)", "source": "endpoint", "selectable": true, "free": true})
	has(t, w.get(w.company+"/ai-connections"), object{"connections": "[]", "available": "[]"})

	otto := w.addOpenCodePuppet("ollama-ete/scripted")
	work := func() gjson.Result {
		issue := w.assign(otto.id, "")
		live := otto.next(t, "issue_assigned")
		equal(t, live.chat("scripted"), http.StatusOK)
		live.finish()
		return w.settled(issue, 1)[0].Get("usageJson")
	}
	has(t, work(), object{"costUsd": 0, "outputTokens": scripted.CallUsage().Output, "unknownModel": false})
	equal(t, w.lastCall().Key, "")

	w.patch("/model-providers/ollama-ete", object{"free": false})
	guessed := work()
	has(t, guessed, object{"unknownModel": true})
	equal(t, guessed.Get("costUsd").Num > 0, true)
	w.expect(http.StatusOK, "PUT", "/instance/prices", object{"provider": "ollama-ete", "model": "scripted", "input": 0, "output": 100})
	has(t, work(), object{"costCents": 1, "unknownModel": false})
}

func TestCheckingAnEndpointReadsItsModelsAgain(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	var installed atomic.Pointer[string]
	installed.Store(new("first"))
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(reply, `{"data": [{"id": %q}]}`, *installed.Load())
	}))
	t.Cleanup(server.Close)
	w.create("/model-providers", object{"name": "Lab", "baseUrl": server.URL + "/v1"})

	installed.Store(new("second"))
	has(t, w.expect(http.StatusOK, "POST", "/model-providers/lab/check", nil), object{"modelIds.0": "second", "modelIds.#": 1})
}

func TestATaskFollowsItsEndpoint(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	endpoint := object{"name": "Lab", "baseUrl": w.modelURL + "/v1", "apiKey": canary}
	has(t, w.create("/model-providers", endpoint), object{"id": "lab", "free": false, "keyHint": canary[len(canary)-4:]})
	otto := w.addOpenCodePuppet("lab/scripted")
	issue := w.assign(otto.id, "")

	w.model.SetKeys("sk-rotated-0123456789")
	otto.next(t, "issue_assigned").chat("scripted")
	has(t, w.get(w.card(issue)+"/setup-options"), object{"service.name": "Lab", "service.source": "endpoint"})
	has(t, w.offered("", "scripted"), object{"selectable": false, "reason": "“Lab” no longer accepts its key."})
	w.refused(http.StatusUnprocessableEntity, "refused this key", "POST", "/model-providers/lab/check", nil)
	has(t, w.patch("/model-providers/lab", object{"apiKey": "sk-rotated-0123456789"}), object{"status": "connected", "keyHint": "6789"})
	equal(t, receive(t, otto.runs).chat("scripted"), http.StatusOK)

	w.expect(http.StatusOK, "DELETE", "/model-providers/lab", nil)
	w.card(issue)
	contains(t, w.get(issue).Get("wait.message").Str, "There is no provider “lab”")
	equal(t, w.query("SELECT count(*) FROM accounts")[0], "0")
	w.patch("/agents/"+otto.id, object{"title": "Still editable"})

	w.model.SetKeys(canary)
	w.create("/model-providers", endpoint)
	receive(t, otto.runs).finish()
	w.until(issue, "status", "done")
}

func TestChangingAWaitingAgentsProviderChangesItsCard(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	otto := w.addOpenCodePuppet("openrouter/acme/dear")
	issue := w.assign(otto.id, "")
	w.card(issue)
	w.patch("/agents/"+otto.id, object{"adapterConfig": object{"model": "openai/gpt-5.5"}})
	w.until(issue, "wait.provider", "openai")
	has(t, w.get(w.card(issue)+"/setup-options"), object{"service.slug": "openai"})
}

func TestABadEndpointIsExplainedAndNotStored(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	closed := httptest.NewServer(nil)
	closed.Close()
	for words, change := range map[string]object{
		"http or https URL":     {"baseUrl": "localhost:11434"},
		"user name":             {"baseUrl": "http://me:hunter2@localhost/v1"},
		"nothing is listening":  {"baseUrl": closed.URL},
		"name the models":       {"baseUrl": w.modelURL + "/elsewhere"},
		"refused this key":      {"apiKey": "sk-wrong-0123456789"},
		"asks for a key":        {"apiKey": ""},
		"not look like an API":  {"apiKey": "two words"},
		"without braces":        {"models": []string{"{file:/etc/passwd}"}},
		"a provider with the i": {"id": "openai"},
	} {
		endpoint := object{"name": "Lab", "baseUrl": w.modelURL + "/v1", "apiKey": canary}
		maps.Copy(endpoint, change)
		status, reply := w.try("POST", "/model-providers", endpoint)
		equal(t, status/100, 4)
		contains(t, reply.Get("error").Str, words)
		lacks(t, reply.Raw, "hunter2")
	}
	equal(t, w.get("/model-providers").Raw, "[]")

	unlisted := object{"name": "OpenAI", "baseUrl": w.modelURL + "/elsewhere", "apiKey": canary, "models": []string{"b", " a ", "b"}}
	has(t, w.create("/model-providers", unlisted), object{"id": "openai-2", "modelIds": `["a","b"]`, "listsModels": false})
	w.refused(http.StatusConflict, "already an endpoint", "POST", "/model-providers", unlisted)
	w.refused(http.StatusUnprocessableEntity, "not sent to another server", "PATCH", "/model-providers/openai-2", object{"baseUrl": closed.URL})
	has(t, w.patch("/model-providers/openai-2", object{"baseUrl": w.modelURL + "/v1/chat/completions", "models": []string{}}), object{"modelIds": `["scripted"]`})

	w.refused(http.StatusUnprocessableEntity, "anthropic, openai, openrouter, openai-2", "POST", w.company+"/agents",
		object{"name": "Otto", "adapterType": "opencode_local", "adapterConfig": object{"model": "antropic/claude-sonnet-5"}})
	agent := w.keyOf(w.addAgent("Mara", "process", nil))
	agent.expect(http.StatusForbidden, "POST", "/model-providers", object{"name": "Mine", "baseUrl": w.modelURL})
	agent.expect(http.StatusForbidden, "GET", "/model-providers", nil)
}
