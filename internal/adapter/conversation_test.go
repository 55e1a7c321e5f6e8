package adapter_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// exchange returns the length of each line that a program which never reads its prompt printed.
func exchange(stdout io.Reader) (lengths []int, failure string, transcript adaptertest.Transcript) {
	unread, stdin := io.Pipe()
	defer unread.Close()
	failure = adapter.Exchange("prompt", stdin, stdout, transcript.Add, func(line []byte) { lengths = append(lengths, len(line)) })
	return lengths, failure, transcript
}

func TestExchangeSplitsLines(t *testing.T) {
	t.Parallel()
	lengths, failure, _ := exchange(iotest.OneByteReader(strings.NewReader("one\r\n\nthree")))
	if !slices.Equal(lengths, []int{3, 0, 5}) || failure != "" {
		t.Errorf("got %v and %q", lengths, failure)
	}
}

func TestExchangeNamesTheLineLimitAndReadsOn(t *testing.T) {
	t.Parallel()
	longest := strings.Repeat("x", adapter.MaxLineBytes)
	lengths, failure, transcript := exchange(io.MultiReader(
		strings.NewReader(longest), strings.NewReader("\nx"), strings.NewReader(longest), strings.NewReader("\nend\n")))
	if !slices.Equal(lengths, []int{adapter.MaxLineBytes, 3}) || !strings.Contains(failure, "64 MB") ||
		!slices.Equal(transcript.Texts(adapter.KindNotice), []string{failure}) {
		t.Errorf("got %v, %q and %s", lengths, failure, transcript)
	}
}

func TestExchangeReportsABrokenStream(t *testing.T) {
	t.Parallel()
	lengths, failure, _ := exchange(io.MultiReader(strings.NewReader("half"), iotest.ErrReader(errors.New("link lost"))))
	if !slices.Equal(lengths, []int{4}) || !strings.Contains(failure, "link lost") {
		t.Errorf("got %v and %q", lengths, failure)
	}
}

func TestConclude(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		result       adapter.Result
		code         int
		stderr, want string
	}{
		{adapter.Result{Closed: true}, 0, "a warning", ""},
		{adapter.Result{Closed: true, Failure: "Its own."}, 0, "", "Its own."},
		{adapter.Result{Failure: "Its own."}, 1, "noise", "Its own."},
		{adapter.Result{Closed: true}, 2, "1\n2\n3\n4\n5\n6\n", "It exited with code 2. It said: 2\n3\n4\n5\n6"},
		{adapter.Result{}, -1, " \n", "It was ended by a signal."},
		{adapter.Result{}, 0, "\xff", "It stopped before it had finished. It said: \uFFFD"},
	} {
		if got := adapter.Conclude("It", test.result, test.code, test.stderr); got.Failure != test.want {
			t.Errorf("%+v: got %q", test, got.Failure)
		}
	}
}

func TestValidateProgramNamesTheSetting(t *testing.T) {
	t.Parallel()
	for setting, config := range map[string]adapter.Config{
		"model":          {Model: "a\x00"},
		"command":        {Command: "\x00"},
		"args":           {Args: []string{"a", "\x00"}},
		"extraArgs":      {ExtraArgs: []string{"\x00"}},
		"maxTurnsPerRun": {MaxTurns: -1},
	} {
		if err := config.ValidateProgram(); fault.KindOf(err) != fault.Refused || !strings.Contains(err.Error(), setting) {
			t.Errorf("%s: got %v", setting, err)
		}
	}
}

func FuzzReadLines(f *testing.F) {
	f.Add("one\r\n\ntwo\xff")
	f.Fuzz(func(t *testing.T, stdout string) {
		var got, want []string
		failure := adapter.ReadLines(iotest.HalfReader(strings.NewReader(stdout)), nil, func(line []byte) { got = append(got, string(line)) })
		for line := range strings.Lines(stdout) {
			want = append(want, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
		}
		if failure != "" || !slices.Equal(got, want) {
			t.Errorf("got %q and %q", got, failure)
		}
	})
}
