package run

import (
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/gateway"
)

// callWatch follows a run's model calls. The agent programs retry for minutes and word their
// errors differently, so the cause of a failure is taken from here, not from their output.
type callWatch struct {
	mu        sync.Mutex
	completed int
	// streak counts the failures since the last completed call, and latest is the last of them.
	streak int
	latest gateway.Call
}

// How many failures in a row a program may try to get past by itself.
const (
	unreachableTolerance = 2
	failureTolerance     = 4
)

// observe reports whether the run should be stopped now.
func (w *callWatch) observe(call gateway.Call) (hopeless bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.hopeless() || call.Outcome == gateway.Abandoned {
		return w.hopeless()
	}
	if call.Outcome == gateway.Completed {
		w.completed, w.streak = w.completed+1, 0
		return false
	}
	w.streak, w.latest = w.streak+1, call
	return w.hopeless()
}

func (w *callWatch) hopeless() bool {
	switch w.latest.Outcome {
	case gateway.KeyRefused, gateway.NoCredit, gateway.RateLimited:
		return true
	case gateway.Unreachable:
		return w.streak >= unreachableTolerance
	case gateway.Rejected:
		// A program can recover from these by itself, as by shortening its conversation.
		return false
	default:
		return w.streak >= failureTolerance
	}
}

// blame returns the call that explains a run's failure, if one does. A run whose every call
// failed has failed, whatever its program says.
func (w *callWatch) blame(programFailed bool) (gateway.Call, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.latest, w.streak > 0 && (programFailed || w.completed == 0 || w.hopeless())
}

func (w *callWatch) anyCompleted() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.completed > 0
}
