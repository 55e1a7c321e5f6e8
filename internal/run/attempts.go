package run

import (
	"fmt"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// rationAttempts bounds how often a native run's conversation is taken up again after a fault or a
// crash. What the user chose, and waiting for an account or a limit, are neither and count for nothing.
func (s *Scheduler) rationAttempts(row db.Run, ended outcome) outcome {
	if row.RuntimeMode != Native || (ended.sequel != retry && ended.code != codeProcessLost) {
		return ended
	}
	if attempts := row.ScheduledRetryAttempt + 1; attempts > int64(len(s.Policy.Retries)) {
		return failure("native_session_retry_exhausted", fmt.Sprintf("%s That was the last of %d attempts.", ended.message, attempts), giveUp)
	}
	ended.usesAttempt = true
	return ended
}
