package pluginsdk_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// wire is a host that a test plays line by line.
type wire struct {
	t     *testing.T
	out   io.WriteCloser
	lines chan gjson.Result
	// ended gets what Serve returns.
	ended chan error
}

func connect(t *testing.T, out io.WriteCloser, in io.Reader) *wire {
	t.Helper()
	w := &wire{t: t, out: out, lines: make(chan gjson.Result, 100), ended: make(chan error, 1)}
	t.Cleanup(func() { _ = out.Close() })
	go func() {
		for lines := bufio.NewReader(in); ; {
			line, err := lines.ReadString('\n')
			if err != nil {
				return
			}
			w.lines <- gjson.Parse(strings.TrimSuffix(line, "\n"))
		}
	}()
	return w
}

func serve(t *testing.T, plugin pluginsdk.Plugin) *wire {
	t.Helper()
	stdin, toWorker := io.Pipe()
	fromWorker, stdout := io.Pipe()
	t.Cleanup(func() { _ = stdout.Close() })
	w := connect(t, toWorker, fromWorker)
	go func() { w.ended <- pluginsdk.Serve(t.Context(), plugin, stdin, stdout) }()
	return w
}

func (w *wire) write(format string, args ...any) {
	w.t.Helper()
	if _, err := fmt.Fprintf(w.out, format+"\n", args...); err != nil {
		w.t.Fatal(err)
	}
}

// send makes a request. Each of extra is one more member of it.
func (w *wire) send(id, method, params string, extra ...string) {
	w.t.Helper()
	for _, member := range extra {
		params += "," + member
	}
	w.write(`{"jsonrpc":"2.0","id":%q,"method":%q,"params":%s}`, id, method, params)
}

func (w *wire) call(method, params string, extra ...string) gjson.Result {
	w.t.Helper()
	w.send("call", method, params, extra...)
	reply := w.next()
	has(w.t, reply, "id", "call")
	return reply
}

func (w *wire) answer(request gjson.Result, result any) {
	w.t.Helper()
	encoded, err := json.Marshal(result)
	if err != nil {
		w.t.Fatal(err)
	}
	w.write(`{"jsonrpc":"2.0","id":%s,"result":%s}`, request.Get("id").Raw, encoded)
}

func (w *wire) next() gjson.Result { w.t.Helper(); return receive(w.t, w.lines) }

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(time.Minute):
		t.Fatal("nothing arrived")
		panic("unreachable")
	}
}

func invocation(id, companyID, traceparent string) string {
	return fmt.Sprintf(`"paperclipInvocation":{"id":%q,"scope":{"companyId":%q},"traceparent":%q}`, id, companyID, traceparent)
}

// has takes pairs of a path and the text at it.
func has(t *testing.T, message gjson.Result, pairs ...any) {
	t.Helper()
	for at := 0; at < len(pairs); at += 2 {
		if got, want := message.Get(fmt.Sprint(pairs[at])).String(), fmt.Sprint(pairs[at+1]); got != want {
			t.Fatalf("%s is %q, want %q in %s", pairs[at], got, want, message.Raw)
		}
	}
}
