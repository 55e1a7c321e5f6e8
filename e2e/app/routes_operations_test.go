package app_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// operation is a route, or a tool, with one well-formed request.
type operation struct {
	// name is "METHOD /path" without /api, or "TOOL name".
	name string
	// request has the members path, query, header and body. A tool's arguments are its body.
	request *shape
	// parameters are those of the path, in order.
	parameters []*shape
	// upload is the content type of a body that is not JSON.
	upload string
	atRoot bool
	// needs has placeholders for records that must exist, although the request does not name them.
	needs string
	// refusal, if set, has the words with which even the well-formed request ends.
	refusal string
}

func (o operation) method() string { return strings.Fields(o.name)[0] }
func (o operation) target() string { return strings.Fields(o.name)[1] }
func (o operation) isTool() bool   { return o.method() == "TOOL" }
func (o operation) reads() bool    { return o.method() == http.MethodGet }

var pathParameter = regexp.MustCompile(`([\w-]+)/\{(\w+)\}`)

// operations returns those of the OpenAPI document, those outside it, and the tools.
func (r *records) operations() (all []operation) {
	r.t.Helper()
	document := r.get("/openapi.json")
	schemas := shaper{t: r.t, document: document.Get("components.schemas")}
	described := map[string]gjson.Result{}
	for template, item := range document.Get("paths").Map() {
		for method, description := range item.Map() {
			described[strings.ToUpper(method)+" "+strings.TrimPrefix(template, "/api")] = description
		}
	}
	for name := range undocumented {
		described[name] = gjson.Result{}
	}
	r.of("native-runs")
	_, listed := r.native.mcp("tools/list", object{})
	for _, tool := range listed.Get("result.tools").Array() {
		described["TOOL "+tool.Get("name").Str] = tool
	}
	for name := range requestExamples {
		if _, exists := described[name]; !exists {
			r.t.Errorf("requestExamples has %s, which is gone", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(described)) {
		examples := gjson.Parse(cmp.Or(requestExamples[name], undocumented[name], "{}"))
		if !gjson.Valid(examples.Raw) {
			r.t.Fatalf("the example of %s is not JSON", name)
		}
		for _, example := range examples.Array() {
			all = append(all, schemas.operation(name, described[name], example))
		}
	}
	return all
}

func (s shaper) operation(name string, description, example gjson.Result) operation {
	s.t.Helper()
	made := operation{name: name, request: &shape{kind: "object"}, atRoot: example.Get("atRoot").Bool(), refusal: example.Get("refusal").Str, needs: example.Get("needs").Str}
	add := func(place string, members []*shape) {
		made.request.members = append(made.request.members, &shape{name: place, kind: "object", always: true, members: members})
	}
	for _, match := range pathParameter.FindAllStringSubmatch(name, -1) {
		value := gjson.Parse(cmp.Or(example.Get("path."+match[2]).Raw, `"<`+match[1]+`>"`))
		made.parameters = append(made.parameters, s.read("path."+match[2], match[2], gjson.Result{}, value))
	}
	add("path", made.parameters)
	for _, place := range []string{"query", "header"} {
		var members []*shape
		given := example.Get(place).Map()
		for _, parameter := range description.Get(`parameters.#(in=="` + place + `")#`).Array() {
			called := parameter.Get("name").Str
			member := s.read(place+"."+called, called, parameter.Get("schema"), given[called])
			member.always = member.always || parameter.Get("required").Bool()
			members = append(members, member)
			delete(given, called)
		}
		for _, called := range slices.Sorted(maps.Keys(given)) {
			members = append(members, s.read(place+"."+called, called, gjson.Result{}, given[called]))
		}
		add(place, members)
	}
	schema := description.Get("inputSchema")
	for contentType, content := range description.Get("requestBody.content").Map() {
		if schema = content.Get("schema"); contentType != "application/json" {
			made.upload = contentType
		}
	}
	if schema.Exists() || example.Get("body").Exists() {
		body := s.read("body", "body", schema, gjson.Parse(cmp.Or(example.Get("body").Raw, "{}")))
		made.request.members = append(made.request.members, body)
	}
	return made
}

// values returns every part of the request that can be changed.
func (o operation) values() []*shape {
	return slices.DeleteFunc(o.request.all(), func(value *shape) bool { return value.at == "" })
}

// answer is the reply to a generated request. A tool's failure counts as a 422.
type answer struct {
	request string
	status  int
	body    string
}

func (a answer) accepted() bool { return a.status < 300 }

func (a answer) String() string {
	return fmt.Sprintf("%s\n\tgave %d: %s", text.Clip(a.request, 500), a.status, text.Clip(strings.TrimSpace(a.body), 500))
}

// caller says who makes a request.
type caller struct {
	name string
	// origin and token may have placeholders. The board has neither.
	origin, token string
}

var (
	theBoard    = caller{name: "the board"}
	anAgentsKey = caller{name: "an agent's key", token: "<tokens>"}
	aRun        = caller{name: "a run", origin: "<run-origins>", token: "<run-tokens>"}
	aNativeRun  = caller{name: "a native run"}
)

func (o operation) callers() []caller {
	if o.isTool() {
		return []caller{aNativeRun}
	}
	return []caller{theBoard, anAgentsKey, aRun}
}

// send makes a request, which is an operation's with its placeholders filled.
func (r *records) send(by caller, o operation, filled string) answer {
	r.t.Helper()
	r.fill(o.needs)
	request := gjson.Parse(filled)
	described := o.name + " by " + by.name + ": " + filled
	if o.isTool() {
		return r.callTool(described, o.target(), request.Get("body").Raw)
	}
	target := pathParameter.ReplaceAllStringFunc(o.target(), func(match string) string {
		parts := pathParameter.FindStringSubmatch(match)
		return parts[1] + "/" + url.PathEscape(asParameter(request.Get("path."+parts[2])))
	})
	if !o.atRoot {
		target = "/api" + target
	}
	query, header := url.Values{}, http.Header{}
	for name, value := range request.Get("query").Map() {
		query.Set(name, asParameter(value))
	}
	for name, value := range request.Get("header").Map() {
		header.Set(name, url.PathEscape(asParameter(value)))
	}
	if by.token != "" {
		header.Set("Authorization", "Bearer "+r.fill(by.token))
	}
	if strings.HasSuffix(o.name, "/ws") {
		maps.Copy(header, http.Header{"Connection": {"Upgrade"}, "Upgrade": {"websocket"}, "Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="}})
	}
	body := r.encode(o, request.Get("body"), header)
	return r.exchange(described, o.method(), cmp.Or(r.fill(by.origin), r.origin)+target+"?"+query.Encode(), header, body)
}

// asParameter writes a value as an address holds it, where half of a surrogate pair is not UTF-8.
func asParameter(value gjson.Result) string {
	if !value.IsArray() {
		return strings.ReplaceAll(value.String(), "\uFFFD", "\xed\xa0\x80")
	}
	var items []string
	for _, item := range value.Array() {
		items = append(items, asParameter(item))
	}
	return strings.Join(items, ",")
}

func (r *records) encode(o operation, body gjson.Result, header http.Header) []byte {
	r.t.Helper()
	switch {
	case o.upload == "multipart/form-data":
		var encoded bytes.Buffer
		form := multipart.NewWriter(&encoded)
		for field, value := range body.Map() {
			file, err := form.CreateFormFile(field, asParameter(value))
			check(r.t, err)
			_, _ = io.WriteString(file, value.Raw)
		}
		check(r.t, form.Close())
		header.Set("Content-Type", form.FormDataContentType())
		return encoded.Bytes()
	case o.upload != "" && body.Str == "a package":
		return smallPackage(r.t)
	case o.upload != "" && body.Str == "a backup":
		return r.download(r.fill("/instance/backups/<backups>"))
	default:
		return []byte(body.Raw)
	}
}

func (r *records) callTool(described, name, arguments string) answer {
	r.t.Helper()
	r.of("native-runs")
	header := http.Header{"Authorization": {"Bearer " + r.native.toolsToken}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	message := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + name + `","arguments":` + cmp.Or(arguments, "null") + `}}`
	got := r.exchange(described, http.MethodPost, r.native.toolsURL, header, []byte(message))
	reply := gjson.Parse(got.body)
	said := cmp.Or(reply.Get("result.content.0.text").Str, reply.Get("error.message").Str, got.body)
	if got.body = said; got.accepted() && reply.Get("result.content").Exists() && !reply.Get("result.isError").Bool() {
		return got
	}
	refusal, _ := json.Marshal(object{"error": said}) // Text can be encoded.
	got.status, got.body = max(got.status, http.StatusUnprocessableEntity), string(refusal)
	return got
}

// exchange ends the test if the app hangs, or hangs up as it does after a panic.
func (r *records) exchange(described, method, address string, header http.Header, body []byte) answer {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	check(r.t, err)
	request.Header = header
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		r.t.Fatalf("%.500s\n\tgot no reply: %.500v", described, err)
	}
	defer response.Body.Close()
	got := answer{request: described, status: response.StatusCode}
	if got.status != http.StatusSwitchingProtocols {
		reply, err := io.ReadAll(response.Body)
		check(r.t, err)
		got.body = string(reply)
	}
	return got
}
