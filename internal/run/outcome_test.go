package run

import (
	"math"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/gateway"
)

func TestSleepExcusesOnlyAFaultThatWouldUseARetry(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		ended outcome
		slept time.Duration
		want  sequel
	}{
		{failure("", "cut off", retry), time.Hour, delay},
		{failure("", "cut off", retry), time.Second, retry},
		{failure("", "no such model", giveUp), time.Hour, giveUp},
		{succeeded(), time.Hour, checkFinished},
	} {
		if got := excuseSleep(tc.ended, tc.slept).sequel; got != tc.want {
			t.Errorf("%q after sleeping %s leads to %d, want %d", tc.ended.message, tc.slept, got, tc.want)
		}
	}
}

func TestWhichFailedCallsEndARun(t *testing.T) {
	t.Parallel()
	const ok, down, gone = gateway.Completed, gateway.ProviderDown, gateway.Unreachable
	for name, tc := range map[string]struct {
		calls           []gateway.Outcome
		stopped, blamed bool
	}{
		"no call":                      {},
		"the program gets past faults": {calls: []gateway.Outcome{down, down, down, ok, gone, ok}},
		"a last side call fails":       {calls: []gateway.Outcome{ok, gateway.Rejected}},
		"only errors":                  {calls: []gateway.Outcome{gateway.Rejected, gateway.Abandoned}, blamed: true},
		"the provider stays down":      {calls: []gateway.Outcome{ok, down, gateway.CutOff, down, down}, stopped: true, blamed: true},
		"offline":                      {calls: []gateway.Outcome{ok, gone, gone}, stopped: true, blamed: true},
		"a call ends after the stop":   {calls: []gateway.Outcome{gateway.KeyRefused, ok}, stopped: true, blamed: true},
	} {
		var watch callWatch
		var stopped bool
		for _, call := range tc.calls {
			stopped = watch.observe(gateway.Call{Outcome: call})
		}
		if _, blamed := watch.blame(false); stopped != tc.stopped || blamed != tc.blamed {
			t.Errorf("%s: stopped %t, blamed %t", name, stopped, blamed)
		}
	}
}

func TestBackOffDoublesUpToItsLimit(t *testing.T) {
	t.Parallel()
	for delays, want := range map[int64]time.Duration{0: 2 * time.Second, 2: 8 * time.Second, 4: 30 * time.Second, math.MaxInt64: 30 * time.Second} {
		if got := DefaultPolicy().backOff(delays); got != want {
			t.Errorf("after %d delays: %s, want %s", delays, got, want)
		}
	}
}
