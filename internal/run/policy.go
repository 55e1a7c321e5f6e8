package run

import "time"

// Policy says how long to wait before trying again.
type Policy struct {
	// Retries holds the delay before each retry of a passing fault. After the last, the task is blocked.
	Retries []time.Duration
	// FirstDelay starts the back-off for trouble that is nobody's fault and uses up no retry:
	// being offline, a locked keychain, a missing program. It doubles up to LongestDelay.
	FirstDelay, LongestDelay time.Duration
}

// DefaultPolicy is the app's policy.
func DefaultPolicy() Policy {
	return Policy{Retries: []time.Duration{5 * time.Second, 30 * time.Second}, FirstDelay: 2 * time.Second, LongestDelay: 30 * time.Second}
}

func (p Policy) backOff(delays int64) time.Duration {
	delay := p.FirstDelay
	for ; delays > 0 && delay < p.LongestDelay; delays-- {
		delay *= 2
	}
	return min(delay, p.LongestDelay)
}
