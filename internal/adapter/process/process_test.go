package process_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/process"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

func TestACommandIsNeededAndTakenAsWritten(t *testing.T) {
	t.Parallel()
	_, err := process.Adapter{}.Launch(adapter.Request{Config: adapter.Config{Command: " "}})
	if fault.KindOf(err) != fault.Refused || !strings.Contains(err.Error(), "command") {
		t.Errorf("got %v", err)
	}
	got, err := process.Adapter{}.Launch(adapter.Request{Config: adapter.Config{Command: "echo $HOME", Args: []string{"a b"}, ExtraArgs: []string{"*"}}})
	if err != nil || got.Command != "echo $HOME" || !slices.Equal(got.Args, []string{"a b", "*"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestOutputIsTheTranscript(t *testing.T) {
	t.Parallel()
	result, transcript := adaptertest.Replay(t, process.Adapter{}, "{\"type\":\"result\"}\nbad \xff byte\n\n")
	if want := []string{`{"type":"result"}`, "bad \uFFFD byte", ""}; !slices.Equal(transcript.Texts(adapter.KindOutput), want) {
		t.Errorf("got\n%s", transcript)
	}
	if got := (process.Adapter{}).Conclude(result, 0, "a warning"); got.Failure != "" || got.Summary != "bad \uFFFD byte" {
		t.Errorf("got %+v", got)
	}
}
