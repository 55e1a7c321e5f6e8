package app_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

func TestAKeyIsCheckedBeforeItIsStored(t *testing.T) {
	t.Parallel()
	gone := httptest.NewServer(nil)
	gone.Close()
	w, cutOff := startApp(t), startApp(t, func(w *world) { w.modelURL = gone.URL })
	for _, id := range provider.All() {
		refused := w.expect(http.StatusUnprocessableEntity, "POST", w.company+"/ai-connections", account(id, "sk-wrong-0123456789"))
		unreachable := cutOff.expect(http.StatusUnprocessableEntity, "POST", cutOff.company+"/ai-connections", account(id, canary))
		has(t, refused, object{"code": "key_refused"})
		has(t, unreachable, object{"code": "provider_unreachable"})
		lacks(t, refused.Raw, "0123456789")
	}
	w.refused(http.StatusUnprocessableEntity, "one line", "POST", w.company+"/ai-connections", account(provider.OpenAI, "two\r\nX-Header: lines"))
	w.refused(http.StatusBadRequest, "Paste", "POST", w.company+"/ai-connections", account(provider.OpenAI, " \n"))
	has(t, w.get(w.company+"/ai-connections"), object{"connections": "[]"})
	has(t, cutOff.get(cutOff.company+"/ai-connections"), object{"connections": "[]"})

	w.create(w.company+"/ai-connections", account(provider.OpenAI, " \t\u200b"+canary+"\u00a0\r\n"))
	has(t, w.get(w.company+"/ai-connections"), object{
		"currentUserId": "local-board", "connections.#": 1, "connections.0.isDefault": true, "connections.0.status": "connected", "connections.0.keyHint": "88aa",
	})
}

func TestAKeyHeldInMemoryIsAskedForAgainAfterARestart(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	connected := w.connect(provider.Anthropic)
	w.stop()
	w.start()
	issue := w.assign(w.addReal(claudeCode), "")
	contains(t, w.until(issue, "wait.kind", "account").Get("wait.message").Str, "held in memory")

	again := account(provider.Anthropic, canary)
	again["connectionId"] = connected.Get("connectionId").Str
	equal(t, w.create(w.company+"/ai-connections", again).Raw, connected.Raw)
	w.until(issue, "status", "done")
}
