package run

import (
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
)

// diskFull returns the outcome that puts a run off while there is no room to record its work, or nil.
func (s *Scheduler) diskFull() *outcome {
	if datadir.RequireSpace(string(s.Dir), 0) == nil {
		return nil
	}
	return new(delayed(datadir.CodeDiskFull, wait.Disk, "The disk that holds the data folder is full. The task goes on when there is space again."))
}

// excuseFullDisk keeps a failure on a full disk from using up a retry, since programs fail in any words then.
func (s *Scheduler) excuseFullDisk(ended outcome) outcome {
	if full := s.diskFull(); full != nil && (ended.sequel == retry || ended.sequel == giveUp) {
		return *full
	}
	return ended
}
