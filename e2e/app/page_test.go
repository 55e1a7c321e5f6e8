package app_test

import (
	"context"
	"io"
	"maps"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"
)

func (c client) pageOf(screen string) string {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), http.MethodGet, c.origin+screen, nil)
	check(c.t, err)
	maps.Copy(request.Header, c.header)
	response, err := http.DefaultClient.Do(request)
	check(c.t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	check(c.t, err)
	equal(c.t, response.StatusCode, http.StatusOK)
	equal(c.t, response.Header.Get("Cache-Control") == "no-store", strings.Contains(string(page), "first-reads"))
	return string(page)
}

// firstReads returns what the page of a screen carries, which is nothing for a caller whom the API refuses.
func (c client) firstReads(screen string) gjson.Result {
	c.t.Helper()
	_, reads, _ := strings.Cut(c.pageOf(screen), `id="first-reads">`)
	reads, _, _ = strings.Cut(reads, "</script>")
	return gjson.Parse(reads)
}

func TestAScreensPageCarriesWhatItsCallerMayRead(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	const title = "Explain </script> and <!-- to Noor"
	w.addIssue(object{"title": title})

	replies := w.firstReads("/lan/issues/LAN-1").Get("replies").Map()
	equal(t, len(replies), 5)
	equal(t, replies["/issues/LAN-1"].Get("title").Str, title)
	for address, reply := range replies {
		if !reflect.DeepEqual(reply.Value(), w.get(address).Value()) {
			t.Errorf("the page has %s as %s", address, reply.Raw)
		}
	}
	for screen, count := range map[string]int{"/": 1, "/NONE/issues": 1, "/LAN/issues/LAN-9": 3, "/LAN/issues/LAN-1/thread": 3, "/LAN/issues": 6} {
		equal(t, len(w.firstReads(screen).Get("replies").Map()), count)
	}

	for _, refused := range []client{w.with("Sec-Fetch-Site", "cross-site"), w.with("Sec-Fetch-Site", "same-site"), w.as("wrong")} {
		equal(t, refused.firstReads("/LAN/issues/LAN-1").Raw, "")
	}
	outsider := w.create(w.addCompany("Other")+"/agents", object{"name": "Ivo", "adapterType": "process", "adapterConfig": object{"command": "true"}})
	lacks(t, w.keyOf(id(outsider)).firstReads("/LAN/issues/LAN-1").Raw, "Noor")
}

func TestAScreensPageFetchesItsScriptAtOnce(t *testing.T) {
	t.Parallel()
	w := startApp(t)

	for screen, preloaded := range map[string]string{"/LAN/issues": "/assets/list-a.js", "/LAN/issues/LAN-1": "/assets/task-b.js", "/LAN/agents": ""} {
		_, link, _ := strings.Cut(w.pageOf(screen), `<link rel="modulepreload" crossorigin href="`)
		link, _, _ = strings.Cut(link, `"`)
		equal(t, link, preloaded)
	}
}

func TestASocketIsToldIfItHasMissedAnEvent(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	after := "?after=" + w.firstReads("/LAN").Get("lastEvent").Raw
	w.addIssue(object{"title": "Written meanwhile"})
	has(t, nextEvent(t, w.listen(w.company, after)), object{"type": "events.missed"})
}

func TestABriefSocketOutlastsAFloodOfOutput(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	conn := w.listen(w.company, "?output=brief")
	live.exit <- "seq 3000; exec sleep 600"

	var end gjson.Result
	for end.Get("@reverse.0.text").Str != "3000" {
		happened := nextEvent(t, conn)
		if happened.Get("type").Str == "heartbeat.run.output" {
			end = w.get("/heartbeat-runs/" + happened.Get("payload.runId").Str + "/transcript/end")
		}
		lacks(t, "heartbeat.run.log heartbeat.run.transcript", happened.Get("type").Str)
	}
	has(t, end, object{"#": 1000, "0.text": "2001"})
}

func nextEvent(t *testing.T, conn *websocket.Conn) gjson.Result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	_, frame, err := conn.Read(ctx)
	check(t, err)
	return gjson.ParseBytes(frame)
}
