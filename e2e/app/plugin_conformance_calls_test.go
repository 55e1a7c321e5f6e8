package app_test

import (
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func (c conformance) dataAndActions() {
	forged := object{"companyId": c.otherID, "actorContext": object{"type": "agent", "agentId": "x"}, "steps": []object{probeStep("companies.list", nil)}}
	body := object{"key": "run", "companyId": c.companyID, "params": forged, "renderEnvironment": object{"bounds": "wide"}}
	for _, route := range []string{"/data/run", "/bridge/data", "/actions/run", "/bridge/action"} {
		has(c.t, c.post(c.route+route, body).Get("data"), object{
			"params.companyId": c.companyID, "params.renderEnvironment.bounds": "wide", "outcomes.0.result.#.name": `["Lantern Maps"]`,
		})
	}
	actor := func(caller client, body object) gjson.Result {
		return caller.post(c.route+"/actions/run", body).Get("data.actor")
	}
	has(c.t, actor(c.client, body), object{"type": "user", "userId": "local-board", "agentId": "", "companyId": c.companyID})
	has(c.t, actor(c.client, object{"params": forged}), object{"type": "user", "[agentId,runId,companyId]": "[null,null,null]"})
	agent := c.keyOf(c.watchedID)
	has(c.t, actor(agent, object{"params": forged}), object{"type": "agent", "userId": "", "agentId": c.watchedID, "companyId": c.companyID})
	agent.expect(http.StatusForbidden, "POST", c.route+"/data/run", object{"companyId": c.otherID})
	c.expect(http.StatusNotFound, "POST", c.route+"/data/run", object{"companyId": "nobody"})

	fails := func(route string, body object, code, words string) {
		has(c.t, c.refused(http.StatusBadGateway, words, "POST", route, body), object{"code": code})
	}
	fails(c.route+"/data/missing", object{}, "WORKER_ERROR", "missing")
	fails(c.route+"/actions/run", c.script(fatalStep("probe.fail", object{"message": "Out of ink"})), "WORKER_ERROR", "Out of ink")
	fails(c.route+"/actions/run", c.script(fatalStep("companies.get", object{"companyId": c.otherID})), "INVOCATION_SCOPE_DENIED", "is not allowed")
	fails(c.bare.route+"/actions/run", c.script(fatalStep("companies.list", nil)), "CAPABILITY_DENIED", "companies.read")
}

func (c conformance) events() {
	first := id(c.create(c.company+"/goals", object{"title": "Chart the coast"}))
	has(c.t, c.notes("goal.created", 1).Get("0"), object{
		"event.entityType": "goal", "event.entityId": first, "event.companyId": c.companyID, "event.actorType": "user",
		"event.payload.name": "Chart the coast", "outcomes.1.result.#.name": `["Lantern Maps"]`,
	})
	c.create("/companies/"+c.otherID+"/goals", object{"title": "Sell globes"})
	has(c.t, c.notes("goal.created", 2), object{"1.outcomes.1.result.#.name": `["Rival"]`})
	c.patch("/goals/"+first, object{"title": "Chart the bay"})
	c.patch("/agents/"+c.addAgent("Unwatched", "process", nil), object{"title": "Clerk"})
	c.patch("/agents/"+c.watchedID, object{"title": "Pilot"})
	c.call("events.emit", object{"name": "rang", "payload": object{"times": 3}})
	has(c.t, c.exactly("plugin.probe.*", 1).Get("0.event"), object{
		"eventType": "plugin.probe.rang", "actorType": "plugin", "companyId": c.companyID, "payload.times": 3,
	})
	has(c.t, c.exactly("goal.*", 3), object{"#.event.eventType": `["goal.created","goal.created","goal.updated"]`})
	c.exactly("goal.created", 2)
	has(c.t, c.exactly("agent.updated", 1), object{"0.event.entityId": c.watchedID})

	c.quiet()
	has(c.t, c.notes("agent.run.finished", 1), object{"0.event.entityType": "heartbeat_run", "0.event.payload.status": "succeeded"})
}

func TestAPluginThatWatchesAProjectHearsOfItsTasksAndTheirRuns(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, atlas := w.addPuppet("Mara"), id(w.create(w.company+"/projects", object{"name": "Atlas"}))
	inAtlas := object{"projectId": atlas}
	p := w.installPlugin(goProbe, nil, object{"subscriptions": []object{
		{"pattern": "issue.created", "filter": inAtlas}, {"pattern": "agent.run.finished", "filter": inAtlas},
	}})
	w.addIssue(object{"title": "Elsewhere"})
	w.addIssue(object{"title": "Bind it", "projectId": atlas, "assigneeAgentId": mara.id})
	mara.next(t, "issue_assigned").finish()
	has(t, p.notes("agent.run.finished", 1), object{"0.event.payload.projectId": atlas})
	has(t, p.exactly("issue.created", 1), object{"0.event.payload.title": "Bind it"})
}

func (c conformance) inboxEvents() {
	agent := c.keyOf(c.watchedID)
	agent.create(c.company+"/approvals", purchase("Paper"))
	has(c.t, c.notes("inbox.item.created", 1).Get("0.event"), object{"companyId": c.companyID, "payload.kind": "approval", "payload.title": "Paper"})
	agent.create(c.company+"/approvals", purchase("Ink"))
	has(c.t, c.exactly("inbox.item.created", 2), object{"#.event.payload.title": `["Paper","Ink"]`})
}

func (c conformance) jobs() {
	has(c.t, c.get(c.route+"/jobs"), object{"#.jobKey": `["held","broken","yearly"]`, "0.nextRunAt": "", "2.lastRun": ""})
	held := c.route + "/jobs/held"
	first := c.post(held+"/trigger", nil).Get("runId").Str
	has(c.t, c.notes("job:held", 1).Get("0"), object{"runId": first, "trigger": "manual"})
	has(c.t, c.get(held+"/runs"), object{"#.status": `["running"]`})
	c.refused(http.StatusConflict, "already running", "POST", held+"/trigger", nil)

	c.post(c.route+"/jobs/broken/trigger", nil)
	has(c.t, c.until(c.route+"/jobs/broken/runs", "0.status", "failed"), object{"0.error": "the job broke"})

	c.act(noteStep(first))
	c.until(held+"/runs", "0.status", "succeeded")
	second := c.post(held+"/trigger", nil).Get("runId").Str
	c.act(noteStep(second))
	has(c.t, c.until(held+"/runs", "#.status", `["succeeded","succeeded"]`), object{"0.id": second, "1.id": first})
	c.exactly("job:held", 2)
	c.expect(http.StatusNotFound, "POST", c.route+"/jobs/missing/trigger", nil)
	c.keyOf(c.watchedID).expect(http.StatusForbidden, "POST", held+"/trigger", nil)
}

// missedAt is several of the yearly job's times ago.
var missedAt = time.Date(2021, time.January, 1, 0, 0, 0, 0, time.UTC)

func (c conformance) missedJob() {
	has(c.t, c.until(c.route+"/jobs/yearly/runs", "0.status", "succeeded"), object{"#.trigger": `["schedule"]`})
	job := c.exactly("job:yearly", 1).Get("0")
	has(c.t, job, object{"trigger": "schedule"})
	equal(c.t, job.Get("scheduledAt").Time().Equal(missedAt), true)
	equal(c.t, c.get(c.route+"/jobs").Get("2.nextRunAt").Time().After(time.Now()), true)
	has(c.t, c.get(c.route+"/jobs/held/runs"), object{"#": 2})
}

func (c conformance) webhooks() {
	hook, stranger := c.route+"/webhooks/run", c.as("a-token-of-the-senders").with("X-Signature", "sha256=00")
	for parsed, body := range map[string]string{"港": " {\"port\":  \"港\"}\n", "": "not=json"} {
		reply := stranger.post(hook, strings.NewReader(body))
		has(c.t, reply, object{"status": "success"})
		has(c.t, c.exactly(reply.Get("deliveryId").Str, 1).Get("0.delivery"), object{
			"endpointKey": "run", "rawBody": body, "parsedBody.port": parsed, "headers.x-signature": "sha256=00",
		})
	}
	failing := object{"steps": []object{fatalStep("probe.fail", object{"message": "Bad signature"})}}
	has(c.t, stranger.refused(http.StatusBadGateway, "Bad signature", "POST", hook, failing), object{"status": "failed"})
	stranger.refused(http.StatusNotFound, "no webhook", "POST", c.route+"/webhooks/missing", nil)
}

func (c conformance) routes() {
	api, agent, stranger := c.route+"/api", c.keyOf(c.watchedID), c.as("a-token-of-the-senders")
	here := "?companyId=" + c.companyID
	has(c.t, c.with("Cookie", "a=b").with("X-Private", "x").with("X-Request-Id", "7").get(api+"/board/a%2Fb"+here+"&tag=1&tag=2").Get("request"), object{
		"routeKey": "board", "params.name": "a/b", "query.tag": `["1","2"]`, "companyId": c.companyID, "actor.actorType": "user",
		"headers.x-request-id": "7", "headers.cookie": "", "headers.x-private": "",
	})
	has(c.t, agent.post(api+"/agent", object{"companyId": c.otherID}).Get("request"), object{
		"companyId": c.companyID, "actor.agentId": c.watchedID, "headers.authorization": "",
	})
	has(c.t, stranger.post(api+"/open"+here, nil).Get("request"), object{"actor.actorType": "system", "companyId": c.companyID})
	has(c.t, c.post(api+"/either", object{"companyId": c.otherID, "steps": []object{probeStep("config.get", nil)}}), object{"outcomes.0.result.greeting": "Hej"})

	agent.expect(http.StatusForbidden, "GET", api+"/board/x"+here, nil)
	agent.expect(http.StatusForbidden, "POST", api+"/either", object{"companyId": c.otherID})
	stranger.expect(http.StatusUnauthorized, "GET", api+"/board/x"+here, nil)
	c.refused(http.StatusForbidden, "Only an agent", "POST", api+"/agent", nil)
	c.refused(http.StatusBadRequest, "which company", "POST", api+"/either", object{})
	c.refused(http.StatusNotFound, "no route GET /either", "GET", api+"/either", nil)
	c.expect(http.StatusBadRequest, "POST", api+"/either", strings.NewReader("{"))
	c.with("Expect", "100-continue").refused(http.StatusRequestEntityTooLarge, "1 MB", "POST", api+"/either", object{"x": strings.Repeat("x", 1_000_000)})

	c.expect(http.StatusTeapot, "POST", api+"/open"+here, object{"status": http.StatusTeapot})
	c.refused(http.StatusBadGateway, "status 99", "POST", api+"/open"+here, object{"status": 99})
	for status, step := range map[int]object{
		http.StatusForbidden:      fatalStep("companies.get", object{"companyId": c.otherID}),
		http.StatusNotImplemented: fatalStep("db.query", nil),
		http.StatusBadGateway:     fatalStep("probe.fail", object{"message": "Out of ink"}),
	} {
		c.expect(status, "POST", api+"/open"+here, object{"steps": []object{step}})
	}

	mara := c.addPuppet("Mara of the routes")
	working, idle := path.Base(c.assign(mara.id, "")), path.Base(c.addIssue(nil))
	live, outsideRun := mara.next(c.t, "issue_assigned"), c.keyOf(mara.id)
	has(c.t, live.post(api+"/always/"+working, nil).Get("request"), object{"companyId": c.companyID, "actor.runId": path.Base(live.route())})
	live.post(api+"/working/"+working, nil)
	live.post(api+"/working/"+idle, nil)
	c.post(api+"/always/"+working, nil)
	live.refused(http.StatusConflict, "checked out", "POST", api+"/always/"+idle, nil)
	outsideRun.refused(http.StatusConflict, "checked out", "POST", api+"/working/"+working, nil)
	foreign := id(c.create("/companies/"+c.otherID+"/issues", object{"title": "Theirs"}))
	has(c.t, c.post(api+"/working/"+foreign, nil), object{"request.companyId": c.otherID})
	live.expect(http.StatusNotFound, "POST", api+"/working/"+foreign, nil)
	live.finish()
	c.settled(live.issue(), 1)
}

func (c conformance) legacyTools() {
	const execute = "/plugins/tools/execute"
	mara, project := c.addPuppet("Mara of the tools"), id(c.create(c.company+"/projects", object{"name": "Tools"}))
	issue := c.addIssue(object{"assigneeAgentId": mara.id, "projectId": project})
	live := mara.next(c.t, "issue_assigned")
	runID := path.Base(live.route())
	has(c.t, live.get("/plugins/tools"), object{"#.name": `["probe:echo"]`, "0.parametersSchema.required": `["word"]`})

	echo := func(parameters, runContext object) object {
		request := object{"tool": "probe:echo", "parameters": parameters}
		if runContext != nil {
			request["runContext"] = runContext
		}
		return request
	}
	comment := probeStep("issues.createComment", object{"companyId": c.companyID, "issueId": path.Base(issue), "body": "By a tool", "authorAgentId": c.watchedID})
	has(c.t, live.post(execute, echo(object{"word": "港", "steps": []object{comment}}, nil)).Get("result"), object{
		"content": "港", "data.run.agentId": mara.id, "data.run.runId": runID, "data.run.companyId": c.companyID, "data.run.projectId": project,
		"data.outcomes.0.result.authorAgentId": mara.id,
	})
	word := object{"word": "x"}
	has(c.t, c.post(execute, echo(word, object{"runId": runID})), object{"result.data.run.agentId": mara.id})
	has(c.t, live.post(execute, echo(object{"word": "rude"}, nil)), object{"result.error": "That is rude."})

	live.refused(http.StatusBadRequest, "word is required", "POST", execute, echo(object{}, nil))
	live.refused(http.StatusBadRequest, "word must be of the type string", "POST", execute, echo(object{"word": 1}, nil))
	live.refused(http.StatusNotFound, "probe:missing", "POST", execute, object{"tool": "probe:missing"})
	for field, forged := range (object{"agentId": c.watchedID, "companyId": c.otherID, "runId": "another", "projectId": "another"}) {
		live.refused(http.StatusForbidden, "runContext", "POST", execute, echo(word, object{field: forged}))
	}
	c.keyOf(c.watchedID).refused(http.StatusForbidden, "runContext", "POST", execute, echo(word, object{"runId": runID}))
	live.finish()
	c.settled(issue, 1)
}

func (c conformance) nativeTools() {
	_, live, issue := c.startNative("")
	contains(c.t, live.toolNames(), `"probe__echo"`)
	has(c.t, live.tool("probe__echo", object{"word": "港"}), object{"content": "港", "data.run.runId": path.Base(live.route()), "data.run.companyId": c.companyID})
	live.toolRefused("probe__echo", object{}, "word is required")
	live.toolRefused("probe__echo", object{"word": "rude"}, "That is rude.")
	live.toolRefused("probe__echo", object{"word": "x", "steps": []object{fatalStep("probe.fail", object{"message": "Out of ink"})}}, "Out of ink")
	live.finish()
	c.settled(issue, 1)
}
