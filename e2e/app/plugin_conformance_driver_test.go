package app_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/tidwall/gjson"
)

func (c conformance) spans() {
	exported := make(chan gjson.Result, 100)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		if request.URL.Path == "/v1/traces" {
			for _, span := range gjson.GetBytes(body, "resourceSpans.0.scopeSpans.0.spans").Array() {
				exported <- span
			}
		}
	}))
	defer collector.Close()
	record := func(p probe, name string) {
		p.call("span.record", object{"name": name, "attributes": object{"files": 3, "cached": true, "region": "north", "apiKey": "not-for-export"}})
	}
	exportTo := func(endpoint string) {
		c.expect(http.StatusOK, "PUT", "/instance/tracing", object{"endpoint": endpoint})
	}

	has(c.t, c.get("/instance/tracing"), object{"endpoint": ""})
	record(c.probe, "before")
	exportTo(collector.URL)
	record(c.bare, "without the capability")
	record(c.probe, "sync")
	var span, parent gjson.Result
	for !span.Exists() || !parent.Exists() {
		switch next := receive(c.t, exported); next.Get("name").Str {
		case "sync":
			span = next
		case "plugin.performAction":
			if strings.Contains(next.Get("attributes").Raw, `"probe"`) {
				parent = next
			}
		case "before", "without the capability":
			c.t.Fatalf("this was exported: %s", next.Raw)
		}
	}
	has(c.t, span, object{
		"traceId": parent.Get("traceId").Str, "parentSpanId": parent.Get("spanId").Str, "attributes.#.key": `["cached","files","region","plugin.key"]`,
		"attributes.0.value.boolValue": true, "attributes.1.value.intValue": 3, "attributes.2.value.stringValue": "north",
	})
	start, end := span.Get("startTimeUnixNano").Int(), span.Get("endTimeUnixNano").Int()
	equal(c.t, 0 < start && start <= end, true)

	// Each change of endpoint first sends all that is waiting.
	exportTo("")
	record(c.probe, "after")
	exportTo(collector.URL)
	exportTo("")
	for len(exported) > 0 {
		equal(c.t, strings.HasPrefix((<-exported).Get("name").Str, "plugin."), true)
	}
}

func (c conformance) commands() {
	printing := func(stream, chunk string) object {
		return probeStep("probe.print", object{"stream": stream, "chunk": chunk})
	}
	companies := []string{c.companyID, c.companyID, c.otherID}
	var replies []<-chan string
	for at, companyID := range companies {
		name := fmt.Sprint("command ", at)
		replies = append(replies, c.meanwhile(c.route+"/drivers/box/execute", object{
			"companyId": companyID, "lease": object{"providerLeaseId": "machine"}, "command": name, "stdin": asJSON(c.t, object{"steps": []object{
				noteStep("command:in"), awaitStep("command:in", len(companies)),
				printing("stdout", name+" 港"), printing("stdout", ""), printing("stdlog", "unknown stream"), printing("stderr", name),
				noteStep("command:out"), awaitStep("command:out", len(companies)+1),
			}}),
		}))
	}
	c.act(awaitStep("command:out", len(companies)), printing("stdout", "from an action"))
	c.unscoped(printing("stdout", "from a webhook"), noteStep("command:out"))
	for at, reply := range replies {
		name := fmt.Sprint("command ", at)
		lines := strings.Split(strings.TrimSpace(receive(c.t, reply)), "\n")
		has(c.t, gjson.Parse("["+strings.Join(lines, ",")+"]"), object{
			"#": 3, "#.stream": `["stdout","stderr"]`, "0.chunk": name + " 港", "1.chunk": name, "2.result.stdout": name, "2.result.exitCode": 0,
		})
	}
	command := object{"companyId": c.companyID, "command": "x"}
	c.refused(http.StatusNotFound, "no driver", "POST", c.route+"/drivers/missing/execute", command)
	c.keyOf(c.watchedID).expect(http.StatusForbidden, "POST", c.route+"/drivers/box/execute", command)
}

// loginTerminal is the window's end of one.
type loginTerminal struct {
	t    *testing.T
	conn *websocket.Conn
}

func (p probe) openTerminal(program string) loginTerminal {
	p.t.Helper()
	address := p.origin + "/api" + p.route + "/drivers/box/login/ws?providerLeaseId=machine&companyId=" + p.companyID + "&program=" + program
	conn, _, err := websocket.Dial(p.t.Context(), address, nil) //nolint:bodyclose // Dial owns the body.
	check(p.t, err)
	p.t.Cleanup(func() { _ = conn.CloseNow() })
	return loginTerminal{p.t, conn}
}

func (l loginTerminal) send(message object) {
	l.t.Helper()
	check(l.t, wsjson.Write(l.t.Context(), l.conn, message))
}

func (l loginTerminal) next() gjson.Result {
	l.t.Helper()
	arrived := make(chan json.RawMessage, 1)
	go func() {
		var message json.RawMessage
		_ = wsjson.Read(l.t.Context(), l.conn, &message) // An empty message matches nothing.
		arrived <- message
	}()
	return gjson.ParseBytes(receive(l.t, arrived))
}

// signIn ends a terminal in each way, and returns the request that opened the first.
func (p probe) signIn() gjson.Result {
	p.t.Helper()
	for at, end := range []func(loginTerminal){
		func(l loginTerminal) {
			l.send(object{"input": "exit"})
			has(p.t, l.next(), object{"exited": true, "exitCode": 0})
		},
		func(l loginTerminal) {
			l.send(object{"stop": true})
			has(p.t, l.next(), object{"exited": true, "exitCode": ""})
		},
		func(loginTerminal) {},
	} {
		terminal := p.openTerminal("claude")
		has(p.t, terminal.next(), object{"output": "Enter the code"})
		terminal.send(object{"input": "code-5e1d77b0"})
		has(p.t, terminal.next(), object{"output": "CODE-5E1D77B0"})
		end(terminal)
		_ = terminal.conn.CloseNow()
		p.exactly("terminal:closed", at+1)
	}
	p.nowhereKept("Enter the code", "code-5e1d77b0", "CODE-5E1D77B0")
	request := p.exactly("terminal:opened", 3).Get("0")
	has(p.t, request, object{"driverKey": "box", "companyId": p.companyID, "providerLeaseId": "machine"})
	return request
}

func (c conformance) terminal() {
	request := c.signIn()
	has(c.t, request, object{"loginCommandKey": "claude", "command": ""})
	contains(c.t, request.Get("sessionHome").Str, "/tmp/paperclip-adapter-login/")
	contains(c.t, c.openTerminal("sh").next().Get("error").Str, "claude, codex or grok")
}

// The published SDK no longer has this form, so only the Go worker can show it.
func TestPluginConformanceOfTheOlderTerminal(t *testing.T) {
	t.Parallel()
	driver := object{"driverKey": "box", "displayName": "Box", "configSchema": object{}, "supportsSetupTokenLogin": true}
	p := startApp(t).installPlugin(goProbe, object{"environmentDrivers": []object{driver}}, object{"olderTerminal": true})
	has(t, p.signIn(), object{"command": "claude setup-token", "loginCommandKey": "", "sessionHome": ""})
	contains(t, p.openTerminal("codex").next().Get("error").Str, "Claude only")
}
