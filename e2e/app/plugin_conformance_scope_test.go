package app_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// meanwhile posts from another goroutine. What arrives is the reply's text, or why there is none.
func (c client) meanwhile(route string, body any) <-chan string {
	request, err := http.NewRequestWithContext(c.t.Context(), http.MethodPost, c.origin+"/api"+route, strings.NewReader(asJSON(c.t, body)))
	check(c.t, err)
	replied := make(chan string, 1)
	go func() {
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			replied <- err.Error()
			return
		}
		defer response.Body.Close()
		reply, _ := io.ReadAll(response.Body)
		replied <- string(reply)
	}()
	return replied
}

func (c conformance) noInvocation() {
	ask := func() gjson.Result {
		return c.unscoped(probeStep("config.get", nil), probeStep("companies.list", nil), probeStep("agents.list", nil),
			probeStep("config.get", object{"companyId": c.companyID}), probeStep("config.get", object{"companyId": c.otherID}))
	}
	const required = "company context is required"
	has(c.t, c.exactly("setup", 1), object{"0.result": "{}"})
	none := ask()
	has(c.t, none, object{"0.result": "{}", "1.result": "[]"})
	for _, outcome := range none.Array()[2:] {
		outOfScope(c.t, outcome, required)
	}

	// The later company saves first, so that the order of saving is not also that of the ids.
	c.in(c.otherID).configure(object{"greeting": "Hej"})
	one := ask()
	has(c.t, one, object{"0.result.greeting": "Hej", "1.result.#.name": `["Rival"]`, "2.result": "[]", "4.result.greeting": "Hej"})
	outOfScope(c.t, one.Get("3"), required)

	c.configure(object{"greeting": "Ahoy"})
	two := ask()
	has(c.t, two, object{"1.result.#": 2, "3.result.greeting": "Ahoy", "4.result.greeting": "Hej"})
	outOfScope(c.t, two.Get("0"), required)
	outOfScope(c.t, two.Get("2"), required)

	c.configure(object{"greeting": "Ahoy", "count": 2})
	has(c.t, c.exactly("config", 3), object{"#.config.greeting": `["Hej","Ahoy","Ahoy"]`, "0.companyId": c.otherID, "2.companyId": c.companyID})
}

func (c conformance) overlapping() {
	companies := []string{c.companyID, c.otherID}
	var replies []<-chan string
	for at, companyID := range companies {
		replies = append(replies, c.meanwhile(c.route+"/actions/run", c.in(companyID).script(
			noteStep("overlap:in"), awaitStep("overlap:in", 2),
			probeStep("config.get", nil), probeStep("companies.list", nil), probeStep("companies.get", object{"companyId": companies[1-at]}),
			noteStep("overlap:out"), awaitStep("overlap:out", 2),
		)))
	}
	for at, greeting := range []string{"Ahoy", "Hej"} {
		outcomes := gjson.Get(receive(c.t, replies[at]), "data.outcomes")
		has(c.t, outcomes, object{"2.result.greeting": greeting, "3.result.#": 1, "3.result.0.id": companies[at]})
		outOfScope(c.t, outcomes.Get("4"), fmt.Sprintf(
			`Plugin "probe" is not allowed to perform "companies.get": requested company %q but the current invocation is scoped to company %q`, companies[1-at], companies[at]))
	}
}

func (c conformance) stale() {
	c.act(probeStep("probe.later", object{"kind": "stale:done", "steps": []object{
		awaitStep("stale:go", 1), probeStep("companies.get", object{"companyId": c.companyID}), probeStep("config.get", nil),
		probeStep("state.set", object{"scopeKind": "instance", "stateKey": "late", "value": 1}),
	}}))
	c.act(noteStep("stale:go"))
	outcomes := c.notes("stale:done", 1).Get("0")
	outOfScope(c.t, outcomes.Get("1"), "missing, expired, or unknown invocation scope")
	outOfScope(c.t, outcomes.Get("2"), "missing, expired, or unknown invocation scope")
	equal(c.t, outcomes.Get("3").Raw, `{"result":null}`)
}
