package app_test

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

// nativePuppet is an ACP agent that the test plays. Its program is a real supervised process, which
// joins its standard input and output to a socket of the test's.
type nativePuppet struct {
	id   string
	runs chan *nativeRun
}

// nativePuppetScript sends the environment, and exits when the test hangs up.
const nativePuppetScript = `exec 3<>"/dev/tcp/127.0.0.1/$0" 4<&0; { env -0; printf '\0'; } >&3; cat <&4 >&3 & exec cat <&3`

// nativeRun is a turn that has been given its prompt.
type nativeRun struct {
	t               *testing.T
	env             map[string]string
	session, prompt string
	// resumed says that the app asked for an earlier session.
	resumed              bool
	toolsURL, toolsToken string

	conn    *net.TCPConn
	turn    json.RawMessage
	answers sync.Map
}

func (w *world) addNativePuppet(name string, config ...object) *nativePuppet {
	w.t.Helper()
	p := &nativePuppet{runs: make(chan *nativeRun, 100)}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(w.t, err)
	w.t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			go (&nativeRun{t: w.t, conn: conn, env: map[string]string{}}).serve(p.runs)
		}
	}()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	settings := object{"command": "bash", "args": []string{"-c", nativePuppetScript, port}, "graceSec": 0.2}
	for _, more := range config {
		maps.Copy(settings, more)
	}
	p.id = w.addAgent(name, "acp", settings)
	return p
}

// next waits for the puppet's next run, which must be for the given reason.
func (p *nativePuppet) next(t *testing.T, reason string) *nativeRun {
	t.Helper()
	started := receive(t, p.runs)
	equal(t, started.env["PAPERCLIP_WAKE_REASON"], reason)
	return started
}

func (r *nativeRun) serve(prompted chan<- *nativeRun) {
	defer r.conn.Close()
	from := bufio.NewReader(r.conn)
	for {
		entry, _ := from.ReadString(0)
		name, value, isVariable := strings.Cut(strings.TrimSuffix(entry, "\x00"), "=")
		if !isVariable {
			break
		}
		r.env[name] = value
	}
	for {
		line, err := from.ReadBytes('\n')
		if err != nil {
			return
		}
		message := gjson.ParseBytes(line)
		request, params := json.RawMessage(message.Get("id").Raw), message.Get("params")
		switch method := message.Get("method").Str; method {
		case "":
			waiting, _ := r.answers.Load(message.Get("id").String())
			if answer, asked := waiting.(chan gjson.Result); asked {
				answer <- message
			}
		case "initialize":
			r.send(object{"id": request, "result": object{
				"protocolVersion": 1, "agentCapabilities": object{"loadSession": true, "mcpCapabilities": object{"http": true}},
			}})
		case "session/new", "session/load":
			if r.session, r.resumed = params.Get("sessionId").Str, method == "session/load"; !r.resumed {
				r.session = rand.Text()
			}
			r.toolsURL = params.Get("mcpServers.0.url").Str
			r.toolsToken = strings.TrimPrefix(params.Get(`mcpServers.0.headers.#(name=="Authorization").value`).Str, "Bearer ")
			r.send(object{"id": request, "result": object{"sessionId": r.session}})
		case "session/prompt":
			for _, block := range params.Get("prompt.#.text").Array() {
				r.prompt += block.Str
			}
			r.turn = request
			prompted <- r
		case "session/cancel":
			r.endTurn("cancelled")
		default:
			r.send(object{"id": request, "error": object{"code": -32601, "message": "The puppet has no " + method}})
		}
	}
}

// send ignores a program that has gone, which the run's record shows.
func (r *nativeRun) send(message object) {
	message["jsonrpc"] = "2.0"
	_ = json.NewEncoder(r.conn).Encode(message)
}

// begin makes a request of the app. The whole reply arrives, with its result or its error.
func (r *nativeRun) begin(method string, params object) <-chan gjson.Result {
	request, answer := rand.Text(), make(chan gjson.Result, 1)
	r.answers.Store(request, answer)
	params["sessionId"] = r.session
	r.send(object{"id": request, "method": method, "params": params})
	return answer
}

func (r *nativeRun) update(update object) {
	r.send(object{"method": "session/update", "params": object{"sessionId": r.session, "update": update}})
}

func (r *nativeRun) say(words string) {
	r.update(object{"sessionUpdate": "agent_message_chunk", "content": object{"type": "text", "text": words}})
}

func (r *nativeRun) endTurn(reason string) {
	r.send(object{"id": r.turn, "result": object{"stopReason": reason}})
	_ = r.conn.CloseWrite()
}

func (r *nativeRun) end()          { r.endTurn("end_turn") }
func (r *nativeRun) crash()        { _ = r.conn.Close() }
func (r *nativeRun) issue() string { return "/issues/" + r.env["PAPERCLIP_TASK_ID"] }
func (r *nativeRun) route() string { return "/heartbeat-runs/" + r.env["PAPERCLIP_RUN_ID"] }

// mcp makes one request of the tools' endpoint.
func (r *nativeRun) mcp(method string, params object) (int, gjson.Result) {
	r.t.Helper()
	body, err := json.Marshal(object{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
	check(r.t, err)
	request, err := http.NewRequestWithContext(r.t.Context(), http.MethodPost, r.toolsURL, bytes.NewReader(body))
	check(r.t, err)
	request.Header = http.Header{
		"Authorization": {"Bearer " + r.toolsToken}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
	}
	response, err := http.DefaultClient.Do(request)
	check(r.t, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	check(r.t, err)
	return response.StatusCode, gjson.ParseBytes(reply)
}

func (r *nativeRun) toolNames() string {
	r.t.Helper()
	_, reply := r.mcp("tools/list", object{})
	return reply.Get("result.tools.#.name").Raw
}

func (r *nativeRun) callTool(name string, arguments object, wantFailure bool) string {
	r.t.Helper()
	_, reply := r.mcp("tools/call", object{"name": name, "arguments": arguments})
	if result := reply.Get("result"); !result.Exists() || result.Get("isError").Bool() != wantFailure {
		r.t.Fatalf("%s: want failure %t, got %s", name, wantFailure, reply.Raw)
	}
	return reply.Get("result.content.0.text").Str
}

func (r *nativeRun) tool(name string, arguments object) gjson.Result {
	r.t.Helper()
	return gjson.Parse(r.callTool(name, arguments, false))
}

// toolRefused expects a failure whose message holds words.
func (r *nativeRun) toolRefused(name string, arguments object, words string) {
	r.t.Helper()
	contains(r.t, r.callTool(name, arguments, true), words)
}

// claim returns a consistent claim against the contract in the prompt, with the given members on top.
func (r *nativeRun) claim(disposition string, more ...object) object {
	r.t.Helper()
	claim := scripted.Claim(r.prompt, disposition, "Summed up.")
	for _, members := range more {
		maps.Copy(claim, members)
	}
	return claim
}

func (r *nativeRun) finish() {
	r.t.Helper()
	r.tool("paperclip_finish", r.claim("done"))
	r.end()
}

func (r *nativeRun) yield(key string) {
	r.t.Helper()
	r.tool("paperclip_finish", r.claim("yielded", object{"continuation": object{"kind": "response_wake", "summary": "More to come.", "idempotencyKey": key}}))
	r.end()
}
