package gateway

import (
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// Outcome is how a model call ended.
type Outcome string

// The outcomes of a call.
const (
	Completed    Outcome = "completed"
	CutOff       Outcome = "cut_off"       // the provider's reply ended early
	Abandoned    Outcome = "abandoned"     // the agent hung up, or its pass was revoked
	KeyRefused   Outcome = "key_refused"   // the key is wrong, revoked or disabled
	NoCredit     Outcome = "no_credit"     // the account's balance is empty
	RateLimited  Outcome = "rate_limited"  // the same call will pass later
	ProviderDown Outcome = "provider_down" // the provider failed, before or during its reply
	Unreachable  Outcome = "unreachable"   // no reply came
	Rejected     Outcome = "rejected"      // the request itself is at fault
)

var outcomes = map[provider.ProblemKind]Outcome{
	provider.Rejected:    Rejected,
	provider.KeyRefused:  KeyRefused,
	provider.NoCredit:    NoCredit,
	provider.RateLimited: RateLimited,
	provider.Down:        ProviderDown,
}

// Call is the record of one model call.
type Call struct {
	// Model is the one that answered or, failing that, the one asked for. Beyond the two vendors it
	// is the other way round, since routers answer under names that they do not list or price.
	Model string
	Usage provider.Usage
	// Estimated says that the reply gave no final count, so Usage is worked out from its size.
	Estimated bool
	Outcome   Outcome
	// Status is the HTTP status of the reply, or 0 if there was none.
	Status int
	// Message says what went wrong, in the provider's words if it gave any. It holds no key.
	Message string
	// RetryAt is when a rate limit lifts. It is zero if the provider did not say.
	RetryAt time.Time
	// LimitedAt is when the limit was met.
	LimitedAt time.Time
}
