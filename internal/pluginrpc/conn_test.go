package pluginrpc

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/paperclip-desktop/paperclip-desktop/internal/lines"
)

const sentinel = `{"jsonrpc":"2.0","method":"sentinel"}`

// heard serves in, and returns what each handler was given, in order.
func heard(in io.Reader, limit int) (all []string, err error) {
	conn := NewConn(io.Discard)
	defer conn.Close()
	note := func(kind string) func(Message) error {
		return func(message Message) error {
			encoded, err := json.Marshal(message)
			all = append(all, kind+" "+string(encoded))
			return err
		}
	}
	err = conn.serve(lines.NewReader(in, limit), Handlers{
		Request: note("request"), Notification: note("notification"), Stray: note("stray"),
		Junk: func(line []byte) error { all = append(all, "junk "+string(line)); return nil },
	})
	return all, err
}

func FuzzFraming(f *testing.F) {
	for _, seed := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"a","params":{"é":"\ud83e"}}` + "\r\n\n" + `{"jsonrpc":"2.0","id":"1","result":null}`,
		"console.log\n\xff\x00\n[]\n" + `{"jsonrpc":"2.0","id":{},"method":"a"}`, `{"jsonrpc":"2.0","id":null,"error":{"code":"x"}}`,
		strings.Repeat("x", 200), strings.Repeat("x", 201),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		const limit = 200
		stream = append(stream[:len(stream):len(stream)], "\n"+sentinel...)
		whole, err := heard(bytes.NewReader(stream), limit)
		divided, dividedErr := heard(iotest.OneByteReader(bytes.NewReader(stream)), limit)
		if !reflect.DeepEqual(whole, divided) || !errors.Is(err, dividedErr) {
			t.Fatalf("whole, it gave %q and %v; byte by byte, %q and %v", whole, err, divided, dividedErr)
		}
		var filled int
		for line := range bytes.SplitSeq(stream, []byte("\n")) {
			if len(line) > limit {
				if !errors.Is(err, ErrLineTooLong) || len(whole) != filled {
					t.Fatalf("a long line after %d others gave %q and %v", filled, whole, err)
				}
				return
			}
			filled += min(len(bytes.TrimSpace(line)), 1)
		}
		if err != nil || len(whole) != filled || whole[filled-1] != "notification "+sentinel {
			t.Fatalf("%d lines gave %q and %v", filled, whole, err)
		}
	})
}

func TestNothingIsWrittenAsANullResult(t *testing.T) {
	t.Parallel()
	var out bytes.Buffer
	conn := NewConn(&out)
	defer conn.Close()
	request := Message{ID: json.RawMessage(`"a"`), Method: "m"}
	if err := errors.Join(conn.Reply(t.Context(), request, nil, nil), conn.Reply(t.Context(), request, func() {}, nil)); err != nil {
		t.Fatal(err)
	}
	if first, second, _ := strings.Cut(out.String(), "\n"); first != `{"jsonrpc":"2.0","id":"a","result":null}` || !strings.Contains(second, `"code":-32603`) {
		t.Errorf("got %s", out.String())
	}
}

func TestAPeerThatDoesNotReadHoldsUpNoCaller(t *testing.T) {
	t.Parallel()
	unread, out := io.Pipe()
	defer unread.Close()
	conn := NewConn(out)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- conn.Call(ctx, Message{Method: "first"}, nil) }()
	if _, err := unread.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	go func() { ended <- conn.Call(t.Context(), Message{Method: "second"}, nil) }()
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the first call gave %v", err)
	}
	conn.Close()
	if err := <-ended; !errors.Is(err, ErrClosed) {
		t.Errorf("the second call gave %v", err)
	}
}
