package app_test

import (
	"net/http"
	"path"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/den/standin"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain/keychaintest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

func TestRealOpenCodeWorksOnAManagedModelWhoseKeyIsOnlyInTheKeychain(t *testing.T) {
	t.Parallel()
	keyring, scratch := keychaintest.Start(t), t.TempDir()
	p := startProcess(t, keyring.Env(), "TMPDIR="+scratch)
	d := p.startDen()
	published := d.publish("Acme AI")
	d.join()
	equal(t, len(keyring.Items()), 2)

	// The next start syncs by itself, finds the server down, and works with what it has.
	p.stop()
	d.fault("list", standin.Fault{Status: http.StatusBadGateway})
	p.start()
	p.until("/organisation", "lastRun.status", "failed")

	otto := p.addAgent("Otto", "paperclip_runner", object{"provider": "opencode", "model": published + "/acme-large", "opencodePermissionMode": "allow"})
	issue := p.assign(otto, "script: run env\nscript: hold midway\nscript: finish Printed.")
	receive(t, p.model.Reached("midway"))
	ids := map[string]string{"companies": path.Base(p.company), "issues": path.Base(issue), "heartbeat-runs": p.get(issue).Get("activeRun.id").Str}
	p.huntCanaries(ids, scratch)
	p.model.Release("midway")
	run := p.settled(issue, 1)[0]
	calls := int64(len(p.model.Requests()))
	has(t, run, object{"status": "succeeded", "usageJson.costCents": calls, "usageJson.outputTokens": calls * scripted.CallUsage().Output})
	has(t, p.get(issue), object{"status": "done"})
	equal(t, p.lastCall().Key+" "+p.lastCall().Model, canary+" acme-large")
	p.huntCanaries(ids, scratch)

	p.atRoot().expect(http.StatusNoContent, "DELETE", "/den-session", nil)
	equal(t, len(keyring.Items()), 0)
}
