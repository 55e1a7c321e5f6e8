package app_test

import (
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
)

const localEnvironment = "/environments/" + site.LocalID

// addUnreached adds an SSH environment that no test connects to, and returns its id.
func (w *world) addUnreached(name string) string {
	w.t.Helper()
	return id(w.create(w.company+"/environments", object{
		"name": name, "driver": "ssh", "config": object{"host": "127.0.0.1", "port": 1, "username": "private-user"},
		"envVars": object{"INK": "private-blue"}, "metadata": object{"rack": "private-rack"},
	}))
}

func TestThereIsAlwaysOneLocalEnvironment(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	all := w.company + "/environments"
	has(t, w.get(all), object{"#": 1, "0.id": site.LocalID, "0.driver": "local", "0.isDefault": true, "0.status": "active"})
	has(t, w.post(localEnvironment+"/probe", nil), object{"ok": true, "driver": "local"})
	w.refused(http.StatusConflict, "only one", "POST", all, object{"name": "Another", "driver": "local"})
	w.refused(http.StatusConflict, "cannot be archived", "PATCH", localEnvironment, object{"status": "archived"})
	w.refused(http.StatusBadRequest, "takes no config", "PATCH", localEnvironment, object{"config": object{"host": "x"}})
	has(t, w.refused(http.StatusConflict, "always there", "DELETE", localEnvironment, nil), object{"code": "managed_local"})
	w.patch(localEnvironment, object{"name": "Laptop", "description": nil})
	has(t, w.get(w.addCompany("Other")+"/environments"), object{"#.name": `["Laptop"]`, "0.description": ""})
}

func TestABadEnvironmentIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	all, box := w.company+"/environments", "/environments/"+w.addUnreached("Box")
	before := w.get(all).Raw
	for _, bad := range []object{{"driver": "ssh"}, {"name": "x"}, {"name": "x", "driver": "docker"}, {"name": strings.Repeat("x", 201), "driver": "ssh"}} {
		w.refused(http.StatusBadRequest, "Validation error", "POST", all, bad)
	}
	w.refused(http.StatusBadRequest, "cannot be empty", "PATCH", box, object{"name": " "})
	w.refused(http.StatusConflict, "already an environment called “Local”", "PATCH", box, object{"name": "LOCAL"})
	for words, variables := range map[string]object{
		"looks like a secret": {"SHOP_TOKEN": "x"}, "A=B": {"A=B": "x"}, "OPENAI_API_KEY": {"OPENAI_API_KEY": "x"},
	} {
		status, reply := w.try("PATCH", box, object{"envVars": variables})
		equal(t, status/100, 4)
		contains(t, reply.Raw, words)
	}
	status, _ := w.try("PATCH", box, object{"envVars": object{"SIZE": []int{1}}})
	equal(t, status/100, 4)
	w.refused(http.StatusNotFound, "not found", "POST", "/companies/nobody/environments", object{"name": "x", "driver": "ssh"})
	equal(t, w.get(all).Raw, before)

	w.refused(http.StatusUnprocessableEntity, "no environment with this id", "POST", w.company+"/agents", object{"name": "Mara", "defaultEnvironmentId": "x"})
	w.patch(box, object{"status": "archived"})
	w.refused(http.StatusUnprocessableEntity, "archived", "POST", w.company+"/agents", object{"name": "Mara", "defaultEnvironmentId": path.Base(box)})
	w.refused(http.StatusUnprocessableEntity, "archived", "POST", box+"/default", nil)
}

func TestAnEnvironmentThatIsInUseIsNotDeleted(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	box := "/environments/" + w.addUnreached("Box")
	has(t, w.get(box+"/delete-blast-radius"), object{"canDelete": true, "deleteBlockedReasons": "[]"})
	w.post(box+"/default", nil)
	has(t, w.get(w.company+"/environments"), object{"#(isDefault==true)#.name": `["Box"]`})
	w.refused(http.StatusConflict, "cannot be archived", "PATCH", box, object{"status": "archived"})
	other := w.addCompany("Other")
	w.create(other+"/agents", object{"name": "Ivo", "defaultEnvironmentId": path.Base(box)})
	has(t, w.get(box+"/delete-blast-radius"), object{
		"canDelete": false, "deleteBlockedReasons": `["instance_default","agent_default"]`, "staticReferences.agentDefaultCount": 1,
	})
	w.refused(http.StatusConflict, "It is the default", "DELETE", box, nil)
	w.post(localEnvironment+"/default", nil)
	w.refused(http.StatusConflict, "another environment first: Ivo", "DELETE", box+"?destroyReusableSandboxLeases=true", nil)
	w.refused(http.StatusConflict, "Archive the company", "DELETE", box+other, nil)

	w.expect(http.StatusOK, "DELETE", other, nil)
	w.expect(http.StatusOK, "DELETE", box, nil)
	w.expect(http.StatusNotFound, "GET", box, nil)
}

func TestARunHoldsALeaseWhichGoesWithItsCompany(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.patch(localEnvironment, object{"envVars": object{"INK": "blue", "PAPER": "A4"}})
	mara := w.addPuppet("Mara", object{"env": object{"PAPER": "A3"}})
	issue := w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	equal(t, live.env["INK"]+" "+live.env["PAPER"], "blue A3")
	place := w.get(live.route()).Get("contextSnapshot.paperclipEnvironment")
	has(t, place, object{"id": site.LocalID, "name": "Local", "driver": "local"})
	lease := "/environment-leases/" + place.Get("leaseId").Str
	has(t, w.get(lease), object{
		"status": "active", "leasePolicy": "ephemeral", "provider": "local", "releasedAt": "",
		"heartbeatRunId": path.Base(live.route()), "issueId": path.Base(issue), "companyId": path.Base(w.company),
	})
	has(t, w.get(localEnvironment+"/delete-blast-radius"), object{"activeRuntimeUse.activeLeaseCount": 1})
	live.finish()
	w.settled(issue, 1)
	has(t, w.get(localEnvironment+"/leases"), object{"#": 1, "0.status": "released", `#(releasedAt%"2*")#|#`: 1})
	lacks(t, w.get(w.company+"/activity").Raw, "environment.lease")

	w.assign(mara.id, "")
	mara.next(t, "issue_assigned")
	w.expect(http.StatusOK, "DELETE", w.company, nil)
	equal(t, w.get(localEnvironment+"/leases").Raw, "[]")
}

func TestAnAgentSeesOnlyWhatItNeedsToNameAnEnvironment(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	box := w.addUnreached("Box")
	mara := w.keyOf(w.addAgent("Mara", "process", nil))
	seen := mara.get(w.company + "/environments")
	has(t, seen, object{"#.name": `["Local","Box"]`, "1.id": box})
	lacks(t, seen.Raw, "private-")
	for _, route := range []string{"/environments/" + box, "/environments/" + box + "/leases"} {
		mara.expect(http.StatusForbidden, "GET", route, nil)
	}
	for _, route := range []string{w.company + "/environments", w.company + "/environments/probe-config"} {
		mara.expect(http.StatusForbidden, "POST", route, object{"name": "Mine", "driver": "local"})
	}
}

func TestAHireInheritsItsManagersEnvironmentAndOnlyTheBoardMovesAnAgent(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	box := w.addUnreached("Box")
	maraID := id(w.create(w.company+"/agents", object{"name": "Mara", "role": "ceo", "defaultEnvironmentId": box}))
	mara, hires := w.keyOf(maraID), w.company+"/agent-hires"
	var ivo string
	for _, hire := range []object{{"name": "A"}, {"name": "B", "defaultEnvironmentId": nil}, {"name": "C", "defaultEnvironmentId": box}} {
		hired := mara.create(hires, hire)
		has(t, hired, object{"agent.defaultEnvironmentId": box, "agent.status": "idle", "approval": ""})
		ivo = hired.Get("agent.id").Str
	}
	has(t, mara.create(w.company+"/agents", object{"name": "D", "defaultEnvironmentId": site.LocalID}), object{"status": "pending_approval"})
	has(t, mara.create(hires, object{"name": "E", "defaultEnvironmentId": site.LocalID}), object{
		"agent.status": "pending_approval", "approval.payload.reasons": `["runs in another environment"]`,
	})

	var asked string
	for _, moved := range []string{maraID, ivo} {
		for _, to := range []any{site.LocalID, nil} {
			_, reply := mara.try("PATCH", "/agents/"+moved, object{"defaultEnvironmentId": to})
			has(t, reply, object{"approval.status": "pending"})
			has(t, w.get("/agents/"+moved), object{"defaultEnvironmentId": box})
			asked = reply.Get("approval.id").Str
		}
	}
	w.post("/approvals/"+asked+"/approve", nil)
	has(t, w.get("/agents/"+ivo), object{"defaultEnvironmentId": ""})

	// A manager that is there only because it is the default cannot leave it either.
	w.post("/environments/"+box+"/default", nil)
	w.patch("/agents/"+maraID, object{"defaultEnvironmentId": nil})
	has(t, mara.create(hires, object{"name": "F", "defaultEnvironmentId": site.LocalID}), object{"agent.status": "pending_approval"})
}

func TestAnExportSaysThatItLeavesAnAgentsEnvironmentOut(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	box := w.addUnreached("Box")
	w.create(w.company+"/agents", object{"name": "Mara", "defaultEnvironmentId": box})
	exported := w.post(w.company+"/export", nil)
	contains(t, exported.Get("warnings").Raw, "its environment is left out")
	lacks(t, exported.Raw, box)
	lacks(t, exported.Raw, "private-")
	w.adopt(inline(w.exported(), nil))
	has(t, w.get(w.company+"/agents"), object{"#.name": `["Mara"]`, "0.defaultEnvironmentId": ""})
}
