package soak_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/e2e/soak/journal"
	"github.com/paperclip-desktop/paperclip-desktop/e2e/soak/rest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/sshlink/sshtest"
)

// openTasks is how many the board keeps the company busy with.
const openTasks = 8

// secretPrefix begins the value of each secret, and its name follows.
const secretPrefix = "soak-secret-"

// board is the user. It writes on while the faults come, and notes what the app acknowledges.
type board struct {
	*soak
	random *rand.Rand
	// company is the path of the company's routes.
	company string
	agents  []string
	writes  int
}

// foundCompany hires a legacy and a native agent for each kind of place, and starts a routine.
func foundCompany(s *soak, seed uint64) *board {
	b := &board{soak: s, random: rand.New(rand.NewPCG(seed, 1))}
	b.company = "/companies/" + b.create("/companies", rest.Object{"name": "Lantern Maps"})
	b.create(b.company+"/ai-connections", rest.Object{
		"provider": "anthropic", "method": "api_key", "name": "Anthropic", "ownership": "personal", "apiKey": providerKey, "agentIds": []string{},
	})
	sandbox := b.create(b.company+"/environments", rest.Object{"name": "Sandbox", "driver": "sandbox", "config": rest.Object{
		"provider": "local", "writableFolders": []string{string(s.journal)},
	}})
	host := b.create(b.company+"/environments", rest.Object{"name": "Host", "driver": "ssh", "config": rest.Object{
		"host": "127.0.0.1", "port": s.host.Port, "username": sshtest.User, "privateKey": s.host.PrivateKey, "knownHosts": s.host.KnownHosts,
	}})
	b.hirePair("here", nil, 0.2)
	b.hirePair("in the sandbox", &sandbox, 0.2)
	// What a lost link leaves there then lasts long enough for the next run to meet it.
	b.hirePair("on the host", &host, 1)
	b.create(b.company+"/routines", rest.Object{
		"title": "Round of {{timestamp}}", "description": "work", "assigneeAgentId": b.agents[0],
		"triggers": []rest.Object{{"kind": "schedule", "cronExpression": "* * * * *", "timezone": "UTC"}},
	})
	return b
}

func (b *board) hirePair(where string, environmentID *string, grace float64) {
	hire := func(name, adapterType string, config rest.Object) {
		config["command"], config["graceSec"] = b.path("bin", "agent"), grace
		config["env"] = rest.Object{"SOAK_JOURNAL": b.journal, "SOAK_AGENT": name}
		b.agents = append(b.agents, b.create(b.company+"/agents", rest.Object{
			"name": name, "adapterType": adapterType, "adapterConfig": config, "defaultEnvironmentId": environmentID,
		}))
	}
	hire("Legacy "+where, "claude_local", rest.Object{})
	hire("Native "+where, "acp", rest.Object{"args": []string{"acp"}, "provider": "anthropic", "urlVariable": "MODEL_URL", "passVariable": "MODEL_PASS"})
}

// create is for when no fault is at work.
func (b *board) create(route string, body rest.Object) string {
	b.t.Helper()
	api, _ := b.app.api()
	made, err := api.Call(http.MethodPost, route, body)
	check(b.t, err)
	return made.Get("id").Str
}

// try puts up with an app that is down or says no, but not with one that fails.
func (b *board) try(method, route string, body rest.Object) (gjson.Result, bool) {
	api, up := b.app.api()
	if !up {
		return gjson.Result{}, false
	}
	reply, err := api.Call(method, route, body)
	if status := rest.Status(err); status == http.StatusInternalServerError || status == http.StatusBadRequest {
		b.journal.Add(journal.Entry{Kind: journal.Violation, Text: err.Error()})
	}
	return reply, err == nil
}

func (b *board) write(method, route string, body rest.Object, proof journal.Entry) {
	if _, acknowledged := b.try(method, route, body); acknowledged {
		b.journal.Add(proof)
	}
}

func (b *board) keepWorking() (stop func()) {
	ctx, cancel := context.WithCancel(b.t.Context())
	var working sync.WaitGroup
	working.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(75 * time.Millisecond) {
			if open, up := b.tend(); up {
				b.act(open)
			}
		}
	})
	b.t.Cleanup(working.Wait)
	return func() { cancel(); working.Wait() }
}

// tend returns the open tasks. It does what their waits ask of the user, and no more.
func (b *board) tend() (open []gjson.Result, up bool) {
	listed, up := b.try(http.MethodGet, b.company+"/issues?status=todo,in_progress,in_review,blocked", nil)
	for _, task := range listed.Array() {
		switch task.Get("wait.kind").Str {
		case "failed", "stopped":
			b.try(http.MethodPost, "/issues/"+task.Get("id").Str+"/retry", nil)
		case "agent_paused":
			b.resumeAll()
		}
	}
	return listed.Array(), up
}

func (b *board) resumeAll() {
	for _, id := range b.agents {
		b.try(http.MethodPost, "/agents/"+id+"/resume", nil)
	}
}

func (b *board) act(open []gjson.Result) {
	b.writes++
	words := fmt.Sprintf("word-%d", b.writes)
	if len(open) < openTasks {
		script := fmt.Sprintln(pick(b.random, []string{"delegate", "depend"}), pick(b.random, b.agents), pick(b.random, b.agents))
		task := rest.Object{"title": words, "description": pick(b.random, []string{"work", script}), "assigneeAgentId": b.agents[b.writes%len(b.agents)]}
		if made, acknowledged := b.try(http.MethodPost, b.company+"/issues", task); acknowledged {
			b.journal.Add(journal.Entry{Kind: journal.Task, Text: made.Get("id").Str})
		}
		return
	}
	task := pick(b.random, open)
	id := task.Get("id").Str
	switch roll := b.random.IntN(30); {
	case roll == 0:
		b.write(http.MethodPost, b.company+"/secrets", rest.Object{"name": words, "value": secretPrefix + words}, journal.Entry{Kind: journal.Secret, Text: words})
	case roll == 1 && task.Get("activeRun.id").Exists():
		b.try(http.MethodPost, "/heartbeat-runs/"+task.Get("activeRun.id").Str+"/cancel", nil)
	case roll == 2:
		b.try(http.MethodPost, "/agents/"+pick(b.random, b.agents)+"/pause", nil)
	case roll == 3 && task.Get("parentId").Str != "":
		b.try(http.MethodPatch, "/issues/"+id, rest.Object{"assigneeAgentId": pick(b.random, b.agents)})
	case roll == 4:
		words += " [@Colleague](agent://" + pick(b.random, b.agents) + ")"
		fallthrough
	case roll < 8:
		b.write(http.MethodPost, "/issues/"+id+"/comments", rest.Object{"body": words}, journal.Entry{Kind: journal.Comment, Task: id, Text: words})
	default:
		b.write(http.MethodPut, "/issues/"+id+"/documents/"+words, rest.Object{"format": "markdown", "body": words}, journal.Entry{Kind: journal.Document, Task: id, Text: words})
	}
}

// assignToEach shows, once the work has drained, that no agent was left unable to work.
func (b *board) assignToEach() {
	for _, id := range b.agents {
		b.create(b.company+"/issues", rest.Object{"title": "Last task of " + id, "description": "work", "assigneeAgentId": id})
	}
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// drain returns once every task is done and no run is left. The board only tends them.
func (s *soak) drain() {
	s.t.Helper()
	s.board.resumeAll()
	s.await("the work to drain", func() (left string) {
		open, _ := s.board.tend()
		for _, task := range open {
			left += fmt.Sprintln(task.Get("identifier"), task.Get("status"), task.Get("wait"))
		}
		return left + s.lines(`SELECT 'wake ' || id FROM wakes WHERE status = 'pending' UNION ALL SELECT 'run ' || id FROM runs WHERE status IN ('queued', 'running')`)
	})
}
