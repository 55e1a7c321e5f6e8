package trim

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// room is how far a small heap may grow between collections. Left to double, it would be collected in every long list.
const room = 16 << 20

// Pace collects a small heap less often from now on, and a large one as usual. It yields to GOGC.
var Pace = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		adjust(struct{}{})
	}
})

// adjust runs again after each collection, which is when its object is found to be unused.
func adjust(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(percentFor(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*byte), adjust, struct{}{})
}

// percentFor stops at 400, since Go's least heap grows with it, and is then room.
func percentFor(live uint64) int { return int(min(max(100*room/max(live, 1), 100), 400)) }
