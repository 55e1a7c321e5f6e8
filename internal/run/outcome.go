package run

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/gateway"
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
	// resumeOthers drops what the run was stopped for, and resumes any other task that it held.
	resumeOthers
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
	// learntAt, if set, is what the clock said when notBefore was worked out from it.
	learntAt time.Time
	// problem, with needAccount, is what is wrong with the account that the run used.
	problem connection.Problem
	// usesAttempt, with resume, counts the run as a failed one.
	usesAttempt bool
}

// codeProcessLost marks a run that was live when the app died.
const codeProcessLost = "process_lost"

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

func delayedUntil(due time.Time, code, kind, message string) outcome {
	ended := delayed(code, kind, message)
	ended.notBefore = due
	return ended
}

// accountFailure is for a run that shows its account to need attention.
func accountFailure(code, problem, format string, args ...any) outcome {
	ended := failure(code, fmt.Sprintf(format, args...), needAccount)
	ended.problem = connection.Problem{Code: problem, Message: ended.message}
	return ended
}

func signedOut(account string) outcome {
	return accountFailure("subscription_signed_out", connection.SignedOut, "“%s” is signed out. Sign in again.", account)
}

// unknownPlanReset is how long to leave a subscription that is at its limit and has not said until when.
const unknownPlanReset = 15 * time.Minute

// subscriptionFailure reads a run's trouble from its program, since no gateway saw its calls.
func subscriptionFailure(used connection.Choice, result adapter.Result) (outcome, bool) {
	account := used.Account.Name
	switch {
	case result.SignedOut:
		return signedOut(account), true
	case result.LimitReached:
		return delayedUntil(cmp.Or(result.ResetAt, time.Now().Add(unknownPlanReset)), "provider_rate_limited", wait.RateLimit,
			fmt.Sprintf("“%s” has reached its usage limit. The task goes on when that resets.", account)), true
	default:
		return offline(used.Name), result.Offline
	}
}

func offline(provider string) outcome {
	return delayed("provider_unreachable", wait.Offline, provider+" cannot be reached. The task goes on when the connection is back.")
}

func interruption(code, message string) outcome {
	return outcome{status: Interrupted, code: code, message: message, sequel: resume}
}

func stopped(reason wake.StopReason) outcome {
	switch reason {
	case wake.StopCancelled:
		return outcome{status: Cancelled, code: "cancelled", message: "Stopped by you.", sequel: awaitUser}
	case wake.StopSuperseded:
		return outcome{status: Cancelled, code: "cancelled", message: "Stopped, because the task or its agent changed.", sequel: resumeOthers}
	case wake.StopMessage:
		return interruption(string(reason), "Interrupted by your message.")
	case wake.StopBudget:
		return overBudget()
	case wake.StopPaused:
		return interruption(string(reason), "Paused.")
	default:
		return interruption(string(reason), "Stopped, because its account was removed.")
	}
}

// providerFailure returns the outcome of a run that a failed model call ended.
func providerFailure(used connection.Choice, call gateway.Call) outcome {
	name, said := used.Name, text.Sentence(call.Message)
	switch call.Outcome {
	case gateway.KeyRefused:
		return accountFailure("provider_key_refused", connection.KeyRefused, "%s", keyRefusal(used))
	case gateway.NoCredit:
		return accountFailure("provider_no_credit", connection.NoCredit, "The balance of “%s” is empty. %s", used.Account.Name, creditRemedy(used))
	case gateway.RateLimited:
		limited := delayedUntil(call.RetryAt, "provider_rate_limited", wait.RateLimit, name+"'s rate limit was reached. The task goes on when it resets.")
		limited.learntAt = call.LimitedAt
		return limited
	case gateway.Unreachable:
		return offline(name)
	case gateway.Rejected:
		return failure("provider_rejected", name+" rejected the request. "+said, giveUp)
	default:
		return failure("provider_failed", name+" failed to answer. "+said, retry)
	}
}

func keyRefusal(used connection.Choice) string {
	switch {
	case used.Provider.BuiltIn():
		return fmt.Sprintf("%s no longer accepts the key of “%s”.", used.Name, used.Account.Name)
	case used.Provider.Managed():
		return fmt.Sprintf("“%s” does not accept your organisation's key. Ask an admin to replace it.", used.Name)
	case used.Account.Method == connection.Keyless:
		return fmt.Sprintf("“%s” asks for a key.", used.Name)
	default:
		return fmt.Sprintf("“%s” no longer accepts its key.", used.Name)
	}
}

func creditRemedy(used connection.Choice) string {
	switch {
	case used.Provider.BuiltIn():
		return fmt.Sprintf("Add credit at %s, or use another account.", used.Name)
	case used.Provider.Managed():
		return "Ask your organisation's admin to add credit."
	default:
		return "Add credit, or choose another model."
	}
}
