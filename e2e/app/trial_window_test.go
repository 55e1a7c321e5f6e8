package app_test

import (
	"net/http"
	"sync"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

// startTrial clicks twice, follows the trial's company, and returns the route of its progress.
func (p *process) startTrial(manager provider.ID) string {
	p.t.Helper()
	var companies [2]string
	var clicks sync.WaitGroup
	for i := range companies {
		clicks.Go(func() {
			_, progress := p.try(http.MethodPost, "/trials", object{"manager": manager})
			companies[i] = progress.Get("companyId").Str
		})
	}
	clicks.Wait()
	equal(p.t, companies[0], companies[1])
	p.company = "/companies/" + companies[0]
	p.arrive(p.origin)
	return "/trials/" + companies[0]
}

func TestTheWindowsTrialWaitsAtTheCardForTheUser(t *testing.T) {
	t.Parallel()
	p := startProcess(t)
	progress := p.startTrial(provider.OpenAI)
	waiting := p.until(progress, "state", "needs_you")
	has(t, waiting, object{"steps.#.state": `["passed","passed","passed","passed","needs_you"]`})
	issue := "/issues/" + waiting.Get("steps.4.issueIdentifier").Str

	// Putting the card away and asking for it again is no failure.
	p.post("/connection-intents/"+p.get(issue+"/interactions").Get("0.id").Str+"/decline", nil)
	p.post(issue+"/retry", nil)
	card := p.until(issue+"/interactions", `#(status=="pending")#|#`, "1").Get(`#(status=="pending").id`).Str
	connection := account(provider.Anthropic, trial.SampleKey)
	connection["interactionId"] = card
	p.create(p.company+"/ai-connections", connection)
	p.until(progress, "state", "passed")

	other := p.assign(p.get(issue).Get("assigneeAgentId").Str, "Build me a website.")
	p.settled(other, 1)
	has(t, p.get(other), object{"status": "done"})
	contains(t, p.get(other+"/comments").Get("0.body").Str, "scripted model")
	equal(t, len(p.model.Requests()), 0)
	p.stop()
}

func TestTheWindowsTrialAsksForAMissingProgramAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	p := startProcess(t, "PATH=/nowhere")
	p.expect(http.StatusNotFound, http.MethodDelete, "/trials/"+id(p.get(p.company)), nil)
	progress := p.startTrial(provider.Anthropic)
	has(t, p.until(progress, "state", "needs_you"), object{"steps.1.detail": "Waiting for Claude Code to be installed.", "steps.1.issueIdentifier": "CLA-1"})
	has(t, p.expect(http.StatusOK, http.MethodDelete, progress, nil), object{"state": "cancelled"})
	has(t, p.get("/issues/CLA-1"), object{"status": "cancelled"})
	equal(t, p.get(p.company+"/live-runs").Raw, "[]")

	again := p.startTrial(provider.Anthropic)
	p.until(again, "state", "needs_you")
	p.patch(p.company, object{"status": "archived"})
	p.until(again, "state", "cancelled")

	left := p.startTrial(provider.Anthropic)
	issue := "/issues/" + p.until(left, "state", "needs_you").Get("steps.1.issueIdentifier").Str
	p.stop()
	p.start()
	p.expect(http.StatusNotFound, http.MethodGet, left, nil)
	has(t, p.get(issue), object{"wait.kind": "program"})
}
