package pluginsdk_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// exchange plays the host: it sends each request, and prints the worker's next line.
func exchange(plugin pluginsdk.Plugin, requests ...string) {
	stdin, toWorker := io.Pipe()
	fromWorker, stdout := io.Pipe()
	defer toWorker.Close()
	go func() { _ = pluginsdk.Serve(context.Background(), plugin, stdin, stdout) }()
	lines := bufio.NewReader(fromWorker)
	for _, request := range requests {
		fmt.Fprintln(toWorker, request)
		line, _ := lines.ReadString('\n')
		fmt.Print(line)
	}
}

// A real worker ends with pluginsdk.Main(plugin). Here the host is played by hand.
func Example_tool() {
	plugin := pluginsdk.Plugin{
		Tools: map[string]func(context.Context, *pluginsdk.Host, pluginsdk.ToolCall) (pluginsdk.ToolResult, error){
			"count_words": func(_ context.Context, _ *pluginsdk.Host, call pluginsdk.ToolCall) (pluginsdk.ToolResult, error) {
				var in struct{ Text string }
				err := call.Parameters.Decode(&in)
				return pluginsdk.ToolResult{Content: fmt.Sprint(len(strings.Fields(in.Text)), " words")}, err
			},
		},
	}
	exchange(plugin, `{"jsonrpc":"2.0","id":1,"method":"executeTool","params":{"toolName":"count_words","parameters":{"text":"to the sea"}}}`)
	// Output:
	// {"jsonrpc":"2.0","id":1,"result":{"content":"3 words"}}
}

// The context carries the invocation, so the comment is made in the event's company and no other.
func Example_event() {
	plugin := pluginsdk.Plugin{Events: []pluginsdk.Subscription{{
		Pattern: "issue.created",
		Handle: func(ctx context.Context, host *pluginsdk.Host, event pluginsdk.Event) error {
			_, err := host.AddComment(ctx, event.CompanyID, event.EntityID, "Noted.")
			return err
		},
	}}}
	exchange(plugin,
		`{"jsonrpc":"2.0","id":7,"method":"onEvent","params":{"event":{"eventType":"issue.created","companyId":"A","entityId":"T"}},"paperclipInvocation":{"id":"i1","scope":{"companyId":"A"}}}`,
		`{"jsonrpc":"2.0","id":1,"result":{"id":"C"}}`)
	// Output:
	// {"jsonrpc":"2.0","id":1,"method":"issues.createComment","params":{"body":"Noted.","companyId":"A","issueId":"T"},"paperclipInvocationId":"i1"}
	// {"jsonrpc":"2.0","id":7,"result":null}
}

// A plugin that keeps one config is protected from being given a second company's.
func Example_config() {
	plugin := pluginsdk.Plugin{ConfigChanged: func(_ context.Context, _ *pluginsdk.Host, change pluginsdk.ConfigChange) error {
		fmt.Println("posting to", change.Config["channel"])
		return nil
	}}
	exchange(plugin,
		`{"jsonrpc":"2.0","id":1,"method":"configChanged","params":{"companyId":"A","config":{"channel":"#maps"}}}`,
		`{"jsonrpc":"2.0","id":2,"method":"configChanged","params":{"companyId":"B","config":{"channel":"#rivals"}}}`)
	// Output:
	// posting to #maps
	// {"jsonrpc":"2.0","id":1,"result":null}
	// {"jsonrpc":"2.0","id":2,"error":{"code":-32006,"message":"This worker serves the company A, and cannot also take a different config for B."}}
}
