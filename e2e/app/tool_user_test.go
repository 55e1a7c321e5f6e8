package app_test

import (
	"maps"
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// toolUser is a native run with the SDK's own client on the tools' endpoint.
type toolUser struct {
	*nativeRun
	client *mcp.ClientSession
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

func useTools(t *testing.T, run *nativeRun) toolUser {
	t.Helper()
	transport := &mcp.StreamableClientTransport{Endpoint: run.toolsURL, HTTPClient: &http.Client{Transport: bearer(run.toolsToken)}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	check(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return toolUser{run, session}
}

// startWithTools returns the first run of an agent named Mara, on a task with the given fields.
func startWithTools(t *testing.T, fields object) (*world, *nativePuppet, toolUser) {
	t.Helper()
	w := startApp(t)
	mara := w.addNativePuppet("Mara", object{"env": object{"TEAM_TOKEN": "private-to-mara"}})
	issue := object{"title": "Chart the Öresund", "assigneeAgentId": mara.id}
	maps.Copy(issue, fields)
	w.addIssue(issue)
	return w, mara, useTools(t, mara.next(t, "issue_assigned"))
}

func (u toolUser) offered() []string {
	u.t.Helper()
	listed, err := u.client.ListTools(u.t.Context(), nil)
	check(u.t, err)
	var names []string
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
	}
	return names
}

func (u toolUser) send(params *mcp.CallToolParams, wantFailure bool) string {
	u.t.Helper()
	result, err := u.client.CallTool(u.t.Context(), params)
	check(u.t, err)
	shown, _ := result.Content[0].(*mcp.TextContent)
	if result.IsError != wantFailure {
		u.t.Fatalf("%s %v: want failure %t, got %s", params.Name, params.Arguments, wantFailure, shown.Text)
	}
	return shown.Text
}

func (u toolUser) use(name string, arguments object) gjson.Result {
	u.t.Helper()
	return gjson.Parse(u.send(&mcp.CallToolParams{Name: name, Arguments: arguments}, false))
}

func (u toolUser) refused(name string, arguments object, words string) gjson.Result {
	u.t.Helper()
	shown := u.send(&mcp.CallToolParams{Name: name, Arguments: arguments}, true)
	contains(u.t, shown, words)
	return gjson.Parse(shown)
}

func (u toolUser) folder(w *world) string { return w.get(u.route()).Get("folder").Str }
