package run

import (
	"io"
	"runtime"
	"sync"
	"time"
)

const (
	// floodSlice is the most output that is read at once. A read that fills it, or fills the reader's
	// own buffer, shows that the program prints faster than the app takes it in.
	floodSlice = 16 << 10
	// shortestTurn is worth a timer. A turn that took longer than longestTurn was waiting, not working.
	shortestTurn = time.Millisecond
	longestTurn  = 50 * time.Millisecond
)

// throttle holds the work on all runs' floods of output to a number of cores. Go's scheduler has no
// priorities, so without it a request would wait behind every flood, at each of its steps. Nothing
// is lost: a program that is ahead waits on its pipe.
type throttle struct {
	cores int

	mu sync.Mutex
	// free is when the work done so far has been paid for.
	free time.Time
}

// newThrottle leaves half of the cores to everything else.
func newThrottle() *throttle { return &throttle{cores: max(runtime.GOMAXPROCS(0)/2, 1)} }

// charge books work that has just ended, and returns how long its doer must rest.
func (t *throttle) charge(work time.Duration) time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	if began := now.Add(-work); t.free.Before(began) {
		t.free = began
	}
	t.free = t.free.Add(work / time.Duration(t.cores))
	return t.free.Sub(now)
}

// reader returns output as it is, except in a flood. The time that its caller spends between two
// reads then counts as work, which covers parsing, redacting and logging alike.
func (t *throttle) reader(output io.Reader) io.Reader { return &throttled{output: output, by: t} }

type throttled struct {
	output io.Reader
	by     *throttle
	// filled is when the last read returned, if that was a full one.
	filled time.Time
	unpaid time.Duration
}

func (r *throttled) Read(buffer []byte) (int, error) {
	if !r.filled.IsZero() {
		r.unpaid += time.Since(r.filled)
	}
	if r.unpaid >= shortestTurn {
		time.Sleep(r.by.charge(min(r.unpaid, longestTurn)))
		r.unpaid = 0
	}
	buffer = buffer[:min(len(buffer), floodSlice)]
	n, err := r.output.Read(buffer)
	if r.filled = (time.Time{}); n == len(buffer) {
		r.filled = time.Now()
	}
	return n, err
}
