package applog

import (
	"time"
)

// In one window, a record passes only while it is within all three bounds. The middle one leaves
// room for other messages when one keeps coming with new details.
const (
	window         = 10 * time.Minute
	mostIdentical  = 3
	mostPerMessage = 30
	mostInAll      = 300
)

// otherMessages stands for those that came after there was no room to count each by itself.
const otherMessages = "other messages"

// throttle holds back records that repeat. Its memory is bounded too.
type throttle struct {
	since           time.Time
	passed          int
	lines, messages map[string]int
	held            map[string]int
}

func (t *throttle) admit(now time.Time, message, line string) bool {
	if now.Sub(t.since) >= window {
		t.since, t.passed, t.lines, t.messages = now, 0, map[string]int{}, map[string]int{}
	}
	if t.passed < mostInAll && t.messages[message] < mostPerMessage && t.lines[line] < mostIdentical {
		t.passed++
		t.messages[message]++
		t.lines[line]++
		return true
	}
	if t.held == nil {
		t.held = map[string]int{}
	}
	if t.held[message] == 0 && len(t.held) >= mostPerMessage {
		message = otherMessages
	}
	t.held[message]++
	return false
}
