package api

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/event"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

// outputPause is the least time between two notices of a run's output.
const outputPause = 100 * time.Millisecond

// outputEvents come with every line that a run prints, which can be faster than any page reads.
var outputEvents = []string{"heartbeat.run.log", "heartbeat.run.transcript", "heartbeat.run.progress"}

// printing notes which of a company's runs have had outputEvents.
type printing struct {
	companyID string
	// due receives a pause after the first of them, and then take must be called.
	due chan struct{}

	mu   sync.Mutex
	runs map[string]bool
}

func newPrinting(companyID string) *printing {
	return &printing{companyID: companyID, due: make(chan struct{}, 1), runs: map[string]bool{}}
}

func (p *printing) observe(happened event.Event) {
	if happened.CompanyID != p.companyID || !slices.Contains(outputEvents, happened.Type) {
		return
	}
	payload, _ := happened.Payload.(column.Object)
	runID, _ := payload["runId"].(string)
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.runs) == 0 {
		time.AfterFunc(outputPause, func() { p.due <- struct{}{} })
	}
	p.runs[runID] = true
}

// take returns the runs that have printed since it was last called.
func (p *printing) take() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer clear(p.runs)
	return slices.Sorted(maps.Keys(p.runs))
}
