package run

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/gateway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// sequel is what a run's end calls for.
type sequel int

const (
	// checkFinished follows up a task that a successful run left open.
	checkFinished sequel = iota
	// resume starts again as soon as nothing holds it up.
	resume
	// delay starts again later, and uses up no retry.
	delay
	// retry starts again later, a bounded number of times.
	retry
	giveUp
	needAccount
	awaitUser
	nothing
)

// outcome is how a run ended.
type outcome struct {
	status, code string
	// message is a sentence for the user, and is empty on success.
	message string
	sequel  sequel
	// waitKind and notBefore go with delay.
	waitKind  string
	notBefore time.Time
	// accountTrouble, with needAccount, is what is wrong with the account that the run used.
	accountTrouble string
}

var (
	errStopRequested = errors.New("the run was told to stop")
	errTimedOut      = errors.New("the run took too long")
	errProvider      = errors.New("the provider cannot serve the run")
)

func succeeded() outcome { return outcome{status: Succeeded} }

func failure(code, message string, next sequel) outcome {
	return outcome{status: Failed, code: code, message: text.Sentence(message), sequel: next}
}

// misconfigured is for an error before the agent started. A fault needs the user; anything else may pass.
func misconfigured(err error) outcome {
	if fault.KindOf(err) == fault.Internal {
		return failure("adapter_failed", "The run could not start: "+err.Error(), retry)
	}
	return failure("configuration_incomplete", err.Error(), giveUp)
}

func delayed(code, kind, message string) outcome {
	return outcome{status: Failed, code: code, message: message, sequel: delay, waitKind: kind}
}

func offline(id provider.ID) outcome {
	return delayed("provider_unreachable", wait.Offline, id.Name()+" cannot be reached. The task goes on when the connection is back.")
}

func interruption(code, message string) outcome {
	return outcome{status: Interrupted, code: code, message: message, sequel: resume}
}

func stopped(reason wake.StopReason) outcome {
	switch reason {
	case wake.StopCancelled:
		return outcome{status: Cancelled, code: "cancelled", message: "Stopped by you.", sequel: awaitUser}
	case wake.StopSuperseded:
		return outcome{status: Cancelled, code: "cancelled", message: "Stopped, because the task or its agent changed.", sequel: nothing}
	case wake.StopMessage:
		return interruption(string(reason), "Interrupted by your message.")
	case wake.StopPaused:
		return interruption(string(reason), "Paused.")
	default:
		return interruption(string(reason), "Stopped, because its account was removed.")
	}
}

// providerFailure returns the outcome of a run that a failed model call ended.
func providerFailure(id provider.ID, account string, call gateway.Call) outcome {
	said := text.Sentence(call.Message)
	switch call.Outcome {
	case gateway.KeyRefused:
		ended := failure("provider_key_refused", fmt.Sprintf("%s no longer accepts the key of “%s”.", id.Name(), account), needAccount)
		ended.accountTrouble = ended.message
		return ended
	case gateway.NoCredit:
		ended := failure("provider_no_credit", fmt.Sprintf("The balance of “%s” is empty. Add credit at %s, or use another account.", account, id.Name()), needAccount)
		ended.accountTrouble = ended.message
		return ended
	case gateway.RateLimited:
		ended := delayed("provider_rate_limited", wait.RateLimit, id.Name()+"'s rate limit was reached. The task goes on when it resets.")
		ended.notBefore = call.RetryAt
		return ended
	case gateway.Unreachable:
		return offline(id)
	case gateway.Rejected:
		return failure("provider_rejected", id.Name()+" rejected the request. "+said, giveUp)
	default:
		return failure("provider_failed", id.Name()+" failed to answer. "+said, retry)
	}
}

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

// sleepThreshold is how far the wall clock must outrun the monotonic one to count as sleep.
const sleepThreshold = 30 * time.Second

// sleptSince relies on the monotonic clock standing still while the computer sleeps.
func sleptSince(start time.Time) time.Duration {
	now := time.Now()
	return now.Round(0).Sub(start.Round(0)) - now.Sub(start)
}

// excuseSleep keeps a fault that came with the computer's sleep from using up a retry.
func excuseSleep(ended outcome, slept time.Duration) outcome {
	if ended.sequel != retry || slept < sleepThreshold {
		return ended
	}
	return delayed("computer_slept", wait.Offline, "The computer went to sleep during the run. The task goes on in a moment.")
}
