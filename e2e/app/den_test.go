package app_test

import (
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/den/standin"
)

const (
	admin  = "admin@example.test"
	member = "member@example.test"
	acme   = "org_acme"
)

// den is a stand-in organisation server with one organisation, whose admin the test plays.
type den struct {
	client
	app *world
}

// atRoot returns a client whose routes are not under /api.
func (c client) atRoot() client {
	c.prefix = new("")
	return c
}

func (w *world) startDen() den {
	w.t.Helper()
	server := httptest.NewServer(standin.New())
	w.t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	d := den{client: client{t: w.t, origin: server.URL}.atRoot(), app: w}
	d.setOrganisation(acme, "Acme", nil, admin, member)
	d.client = d.as(d.post("/control/sign-in/"+admin, nil).Get("token").Str).with("X-Openwork-Org-Id", acme)
	return d
}

func (d den) setOrganisation(id, name string, teams object, members ...string) {
	d.t.Helper()
	d.expect(http.StatusOK, "PUT", "/control/orgs/"+id, object{"name": name, "members": members, "teams": teams})
}

// offer is the body that publishes the scripted model for everyone. Changes whose names begin with a
// dot are to its config.
func (d den) offer(name string, changes ...object) object {
	config := object{
		"id": "acme", "npm": "@ai-sdk/openai-compatible", "env": []string{"ACME_API_KEY"}, "api": d.app.modelURL + "/v1",
		"models": []object{{"id": "acme-large", "name": "Acme Large", "cost": object{"input": 0, "output": 100}}},
	}
	body := object{"name": name, "source": "custom", "apiKey": canary, "allMembers": true, "customConfig": config}
	for _, change := range changes {
		for field, value := range change {
			if inner, isConfig := strings.CutPrefix(field, "."); isConfig {
				config[inner] = value
			} else {
				body[field] = value
			}
		}
	}
	return body
}

func (d den) publish(name string, changes ...object) string {
	d.t.Helper()
	return d.create("/api/den/v1/llm-providers", d.offer(name, changes...)).Get("llmProvider.id").Str
}

func (d den) revise(id, name string, changes ...object) {
	d.t.Helper()
	d.patch("/api/den/v1/llm-providers/"+id, d.offer(name, changes...))
}

func (d den) session(orgID string) object {
	return object{"baseUrl": d.origin + "/api/den/", "token": d.post("/control/sign-in/"+member, nil).Get("token").Str, "orgId": orgID}
}

// join signs the member in through OpenWork's route, and waits for a pass.
func (d den) join() {
	d.t.Helper()
	d.app.atRoot().expect(http.StatusNoContent, "PUT", "/den-session", d.session(acme))
	d.app.sync()
}

func (d den) fault(target string, fault standin.Fault) (end func()) {
	d.expect(http.StatusOK, "PUT", "/control/faults/"+target, fault)
	return func() { d.expect(http.StatusOK, "DELETE", "/control/faults/"+target, nil) }
}

func (w *world) sync() string {
	w.t.Helper()
	return w.atRoot().post("/cloud-provider-sync/run", object{"reason": "test"}).Get("status").Str
}

func (w *world) syncStatus() gjson.Result {
	w.t.Helper()
	return w.atRoot().get("/cloud-provider-sync/status")
}
