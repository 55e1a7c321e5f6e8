package app_test

import (
	"net/http"
	"os"
	"path"
	"path/filepath"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/signin/signintest"
)

// startWithFakePrograms runs the app with stand-ins for the vendors' programs first on its PATH.
func startWithFakePrograms(t *testing.T) *process {
	t.Helper()
	fakes := t.TempDir()
	signintest.Install(t, fakes)
	return startProcess(t, "PATH="+fakes+":/usr/bin:/bin")
}

// signIn starts a sign-in, and returns the path of its routes once it shows its link.
func (p *process) signIn(request object) string {
	p.t.Helper()
	attempts := p.company + "/ai-connections/local/attempts"
	attempt := attempts + "/" + p.create(attempts, request).Get("sessionId").Str
	contains(p.t, p.until(attempt, "phase", "waiting").Get("url").Str, "https://")
	return attempt
}

// enterCode waits for the program's prompt, which follows the address.
func (p *process) enterCode(attempt, code string) {
	p.t.Helper()
	p.until(attempt, "needsCode", "true")
	p.post(attempt+"/code", object{"code": code})
}

func (p *process) signedInHere(folder string) {
	p.t.Helper()
	check(p.t, os.MkdirAll(filepath.Join(p.home, folder), 0o700))
	check(p.t, os.WriteFile(filepath.Join(p.home, folder, "fake-login"), nil, 0o600))
}

func (p *process) loginFolders() int {
	folders, _ := os.ReadDir(filepath.Join(p.dataDir, "accounts"))
	return len(folders)
}

func TestSigningInFromTheCardResumesTheTask(t *testing.T) {
	t.Parallel()
	p := startWithFakePrograms(t)
	mara := p.addAgent("Mara", "claude_local", nil)
	issue := p.assign(mara, "")
	request := object{"provider": "anthropic", "interactionId": path.Base(p.card(issue))}
	has(t, p.expect(http.StatusOK, "DELETE", p.signIn(request), nil), object{"phase": "failed"})
	equal(t, p.loginFolders(), 0)
	p.signIn(request)
	p.kill()
	p.start()
	equal(t, p.loginFolders(), 0)

	attempt := p.signIn(request)
	equal(t, p.signIn(request), attempt)
	p.enterCode(attempt, " good-code\n")
	accountID := p.until(attempt, "phase", "done").Get("connectionId").Str
	has(t, p.settled(issue, 2)[0], object{
		"status": "succeeded", "contextSnapshot.aiConnection.method": "subscription", "contextSnapshot.aiConnection.connectionId": accountID,
		"usageJson.billingType": "subscription_included", "usageJson.outputTokens": 50, "usageJson.costUsd": 0,
	})
	has(t, p.get(p.company+"/costs/by-agent"), object{"0.subscriptionRunCount": 1, "0.costCents": 0})
	listed := p.get(p.company + "/ai-connections").Get("connections.0")
	has(t, listed, object{"maxLeases": 3, "signIn": "app", "isDefault": true})
	equal(t, len(p.model.Requests()), 0)

	check(t, os.Remove(filepath.Join(p.dataDir, "accounts", accountID, "fake-login")))
	expired := p.assign(mara, "")
	has(t, p.get(p.card(expired)+"/setup-options"), object{"aiRepair.connection.problem": "signed_out"})
	p.enterCode(p.signIn(object{"provider": "anthropic", "connectionId": accountID}), "good-code")
	p.until(expired, "status", "done")

	p.expect(http.StatusOK, "DELETE", "/tool-connections/"+accountID+"/grants/"+listed.Get("grantId").Str, nil)
	equal(t, p.loginFolders(), 0)
}

func TestTheSignInOnThisComputerIsUsedAndNeverEnded(t *testing.T) {
	t.Parallel()
	p := startWithFakePrograms(t)
	local, request := p.company+"/ai-connections/local", object{"provider": "anthropic"}
	has(t, p.post(local+"/check", request), object{"installed": true, "signedIn": false})
	p.refused(http.StatusUnprocessableEntity, "Sign in first", "POST", local, request)
	p.signedInHere(".claude")
	has(t, p.post(local+"/check", request), object{"signedIn": true})
	connected := p.create(local, request)
	elsewhere := p.create(p.addCompany("Other")+"/ai-connections/local", request)
	has(t, elsewhere, object{"connectionId": connected.Get("connectionId").Str})

	p.refused(http.StatusConflict, "own sign-in", "POST", local+"/attempts", object{"provider": "anthropic", "connectionId": connected.Get("connectionId").Str})

	mara := p.addAgent("Mara", "claude_local", nil)
	p.until(p.assign(mara, ""), "status", "done")
	limited := p.until(p.assign(mara, "script: fail 429"), "wait.kind", "rate_limit")
	contains(t, limited.Get("wait.message").Str, "usage limit")

	p.remove(connected)
	p.remove(elsewhere)
	has(t, p.post(local+"/check", request), object{"signedIn": true})
}

func TestARunWaitsForALeaseEvenFromItsParentAndAfterACrash(t *testing.T) {
	t.Parallel()
	p := startWithFakePrograms(t)
	p.signedInHere(".codex")
	accountRoute := p.company + "/ai-connections/" + p.create(p.company+"/ai-connections/local", object{"provider": "openai"}).Get("connectionId").Str
	manager := p.addAgent("Mara", "codex_local", nil)
	p.patch("/agents/"+manager, object{"runtimeConfig": object{"aiConnection": object{"provider": "openai", "method": "subscription", "mode": "responsible_user"}}})
	hired := p.keyOf(manager).create(p.company+"/agent-hires", object{"name": "Ivo", "adapterType": "codex_local"}).Get("agent")
	has(t, hired, object{"runtimeConfig.aiConnection.method": "subscription"})

	// In a comment, because a subtask's prompt quotes its parent's description.
	parent := p.addIssue(object{"assigneeAgentId": manager, "status": "done"})
	p.create(parent+"/comments", object{"body": "script: run sleep 600"})
	p.until(parent, "activeRun.status", "running")
	child := p.addIssue(object{"parentId": path.Base(parent), "assigneeAgentId": id(hired), "description": "script: finish Part done."})
	p.until(child, "wait.message", "Waiting for its turn on “ChatGPT subscription”, which runs 1 at a time.")
	has(t, p.get(p.company+"/ai-connections"), object{"connections.0.maxLeases": 1, "connections.0.leasesInUse": 1})
	p.kill()
	p.start()
	has(t, p.settled(child, 1)[0], object{"status": "succeeded", "scheduledRetryAttempt": 0})

	holder := p.until(parent, "activeRun.status", "running").Get("activeRun.id").Str
	second := p.assign(id(hired), "")
	p.until(second, "wait.kind", "lease")
	p.patch(accountRoute, object{"maxLeases": 2})
	p.settled(second, 1)

	p.patch(accountRoute, object{"maxLeases": 1})
	third := p.assign(id(hired), "")
	p.until(third, "wait.kind", "lease")
	p.post("/heartbeat-runs/"+holder+"/cancel", nil)
	has(t, p.settled(third, 1)[0], object{"status": "succeeded"})
}
