package adapter_test

import (
	"context"
	"flag"
	"maps"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
)

// The same cases run each time, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

// agent tells an adapter of tool calls, in some protocol.
type agent interface {
	start(id string)
	// stream and ask do nothing in a protocol that lacks them.
	stream(id, output string)
	ask(id string) (asked bool)
	end(id string, succeeded bool, output string)
	// complain reports an error that names no call.
	complain(message string)
	// leave ends the turn, and returns once the adapter has.
	leave(how ending)
}

type ending string

const (
	completed ending = "completed"
	failed    ending = "failed"
	cancelled ending = "cancelled"
	crashed   ending = "crashed"
)

// standing is what the rules fix about a call.
type standing struct {
	State      adapter.ToolState
	Output     string
	Permission adapter.Consent
	CutOff     bool
}

// observer is the app's side of a conversation, and the user's.
type observer struct {
	mu         sync.Mutex
	transcript adaptertest.Transcript
	answers    map[string]chan bool
}

func (o *observer) emit(event adapter.Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.transcript.Add(event)
}

func (o *observer) permit(ctx context.Context, request adapter.Permission) bool {
	select {
	case allowed := <-o.answers[request.CallID]:
		return allowed
	case <-ctx.Done():
		return false
	}
}

func (o *observer) expect(t *rapid.T, want map[string]standing) {
	synctest.Wait()
	o.mu.Lock()
	defer o.mu.Unlock()
	got := map[string]standing{}
	for _, event := range o.transcript {
		if call := event.Tool; call != nil && call.State == adapter.ToolRunning {
			got[call.ID] = standing{State: call.State, Permission: call.Permission}
		} else if call != nil {
			got[call.ID] = standing{call.State, call.Output, call.Permission, call.CutOff}
		}
	}
	if !maps.Equal(got, want) {
		t.Fatalf("got  %+v\nwant %+v\nfrom\n%s", got, want, o.transcript)
	}
}

var (
	callIDs = []string{"a", "b", "call_3", "é 4"}
	outputs = rapid.OneOf(rapid.SampledFrom([]string{"", "  exact café 🧷\n", "a\r\nb", `{"error":"no"}`}), rapid.String())
)

type step struct {
	Verb, ID, Text string
	Yes            bool
}

var steps = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) step {
	return step{
		Verb: rapid.SampledFrom([]string{"start", "ask", "answer", "end", "stream", "complain"}).Draw(t, "verb"),
		ID:   rapid.SampledFrom(callIDs).Draw(t, "id"), Text: outputs.Draw(t, "text"), Yes: rapid.Bool().Draw(t, "yes"),
	}
}), 8, 40)

// play takes one step, and changes want as the rules say. Only the named call can change.
func (s step) play(speaker agent, user *observer, want map[string]standing) {
	call, known := want[s.ID]
	open, waiting := call.State == adapter.ToolRunning, call.Permission == adapter.ConsentWaiting
	switch {
	case s.Verb == "complain":
		speaker.complain(s.Text)
	case s.Verb == "start":
		if speaker.start(s.ID); !known {
			want[s.ID] = standing{State: adapter.ToolRunning}
		}
	case s.Verb == "ask" && !waiting:
		if speaker.ask(s.ID) && (open || !known) {
			want[s.ID] = standing{State: adapter.ToolRunning, Permission: adapter.ConsentWaiting}
		}
	case s.Verb == "answer" && waiting:
		user.answers[s.ID] <- s.Yes
		call.Permission = choose(s.Yes, adapter.ConsentAllowed, adapter.ConsentDenied)
		want[s.ID] = call
	case s.Verb == "stream" && known:
		speaker.stream(s.ID, s.Text)
	case s.Verb == "end" && known:
		if speaker.end(s.ID, s.Yes, s.Text); open {
			want[s.ID] = standing{State: choose(s.Yes, adapter.ToolSucceeded, adapter.ToolFailed), Output: s.Text, Permission: call.answer()}
		}
	}
}

func (s standing) answer() adapter.Consent {
	return choose(s.Permission == adapter.ConsentWaiting, "", s.Permission)
}

func choose[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func TestToolCallsKeepTheRulesInAnyOrder(t *testing.T) {
	t.Parallel()
	for name, connect := range agents {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			plan := steps.Draw(t, "steps")
			how := rapid.SampledFrom([]ending{completed, failed, cancelled, crashed}).Draw(t, "ending")
			rapid.SyncTest(t, func(t *rapid.T) { playOut(t, connect, plan, how) })
		}))
	}
}

func playOut(t *rapid.T, connect func(context.Context, *observer) agent, plan []step, how ending) {
	user := &observer{answers: map[string]chan bool{}}
	for _, id := range callIDs {
		user.answers[id] = make(chan bool, 1)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	speaker := connect(ctx, user)
	leave := sync.OnceFunc(func() { speaker.leave(how) })
	defer leave()

	want := map[string]standing{}
	for _, step := range plan {
		step.play(speaker, user, want)
		user.expect(t, want)
	}
	if how == cancelled {
		cancel()
		synctest.Wait()
	}
	for _, id := range slices.Sorted(maps.Keys(want)) {
		if call := want[id]; call.State == adapter.ToolRunning {
			want[id] = standing{State: adapter.ToolFailed, Permission: call.answer(), CutOff: true}
			if how == cancelled {
				speaker.end(id, false, "Interrupted by the user.")
			}
		}
	}
	leave()
	user.expect(t, want)
	user.transcript.CheckTools(t)
}
