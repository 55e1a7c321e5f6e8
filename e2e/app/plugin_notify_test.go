package app_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

func TestTheExamplePluginPostsWhenATaskNeedsTheUser(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	build := exec.Command("go", "build", "-o", filepath.Join(folder, "notify"), "../../plugins/notify")
	build.Env = buildEnv
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	manifest, err := os.ReadFile(filepath.Join("../../plugins/notify", pluginsdk.ManifestFile))
	check(t, err)
	check(t, os.WriteFile(filepath.Join(folder, pluginsdk.ManifestFile), manifest, 0o600))

	var down atomic.Bool
	posts := make(chan gjson.Result, 10)
	hook := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		if down.Load() {
			reply.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		body, _ := io.ReadAll(request.Body)
		posts <- gjson.ParseBytes(body)
		reply.WriteHeader(http.StatusNoContent)
	}))
	defer hook.Close()

	w := startApp(t)
	quiet := w.addCompany("Quiet")
	plugin := "/plugins/" + id(w.post("/plugins/install", object{"packageName": folder, "isLocalPath": true}))
	w.post(plugin+"/config", object{"companyId": path.Base(w.company), "configJson": object{"webhookUrl": hook.URL + "/T0/private-path", "format": "JSON"}})

	w.create(quiet+"/issues", object{"title": "Not for this webhook", "status": "blocked"})
	w.addIssue(object{"title": "Needs nobody"})
	w.card(w.addIssue(object{"title": "Draw the coast", "assigneeAgentId": w.addAgent("Mara", "claude_local", nil)}))
	has(t, receive(t, posts), object{
		"company": "Lantern Maps", "title": "Draw the coast", "summary": "Waiting for an Anthropic account.", "link": "paperclip-desktop://task/LAN-2",
	})

	down.Store(true)
	w.addIssue(object{"title": "Review the legend", "status": "in_review"})
	contains(t, w.until(plugin+"/logs?level=error", "#", "1").Get("0.message").Str, "status 503")
	down.Store(false)
	w.post(plugin+"/jobs/retry/trigger", nil)
	has(t, receive(t, posts), object{"title": "Review the legend"})
	w.until(plugin+"/jobs/retry/runs", `#(trigger=="manual").status`, "succeeded")
	equal(t, len(posts), 0)
	lacks(t, w.get(plugin+"/logs").Raw+w.get(plugin+"/config?companyId="+path.Base(w.company)).Raw, "private-path")
}
