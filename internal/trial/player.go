package trial

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// Request asks for a simulated trial in the window.
type Request struct {
	Manager provider.ID `json:"manager,omitempty" enum:"anthropic,openai" doc:"The provider that the manager runs on. The default is anthropic."`
	Runner  Runner      `json:"runner,omitempty" enum:"legacy,native" doc:"How the agents reach the app. The default is legacy."`
}

var errClosing = fault.New(fault.Unavailable, "The app is quitting.")

// Player plays simulated trials for the window, where the user fixes the card. It is safe for
// concurrent use, and remembers nothing once the app has quit.
type Player struct {
	client  *Client
	changed func(companyID string)
	// ctx ends with Close.
	ctx     context.Context
	quit    context.CancelCauseFunc
	playing sync.WaitGroup
	// starting makes a second Start find the first one's trial.
	starting sync.Mutex

	mu     sync.Mutex
	trials map[string]*performance
}

// performance is one trial. The Player's mu guards report.
type performance struct {
	report Report
	cancel context.CancelFunc
	ended  chan struct{}
}

// NewPlayer returns a player for the instance at origin. It calls changed, with no lock held,
// whenever a trial's progress changes.
func NewPlayer(origin string, changed func(companyID string)) *Player {
	ctx, quit := context.WithCancelCause(context.Background())
	return &Player{client: newClient(origin), changed: changed, ctx: ctx, quit: quit, trials: map[string]*performance{}}
}

// Start returns once the trial's company exists, and plays on in the background. If a trial
// with that manager and runner is under way, it returns that one.
func (p *Player) Start(ctx context.Context, request Request) (Progress, error) {
	p.starting.Lock()
	defer p.starting.Unlock()
	if err := context.Cause(p.ctx); err != nil {
		return Progress{}, err
	}
	manager, runner := cmp.Or(request.Manager, provider.Anthropic), cmp.Or(request.Runner, Legacy)
	if progress, found := p.underWay(manager, runner); found {
		return progress, nil
	}
	trial := &performance{ended: make(chan struct{})}
	s := newStory(p.client, Options{Manager: manager, Runner: runner, Observe: func(report Report) {
		p.mu.Lock()
		trial.report = report
		p.mu.Unlock()
		p.changed(report.Company.ID)
	}})
	s.attended = true
	if err := s.found(ctx); err != nil {
		return Progress{}, err
	}
	first := s.report.clone()
	ctx, trial.cancel = context.WithCancel(p.ctx)
	trial.report = first
	p.mu.Lock()
	p.trials[first.Company.ID] = trial
	p.mu.Unlock()
	p.playing.Go(func() {
		defer close(trial.ended)
		defer trial.cancel()
		// Quitting leaves the tasks to resume at the next start, like any others.
		if s.tell(ctx) == nil || p.ctx.Err() != nil {
			return
		}
		if err := s.stopWork(p.ctx); err != nil && !errors.Is(err, context.Canceled) {
			slog.Warn("a trial's tasks were not cancelled", "company", first.Company.ID, "error", err)
		}
	})
	return first.Progress(), nil
}

func (p *Player) underWay(manager provider.ID, runner Runner) (Progress, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, trial := range p.trials {
		if report := trial.report; report.Manager == manager && report.Runner == runner && (report.State == Running || report.State == NeedsYou) {
			return report.Progress(), true
		}
	}
	return Progress{}, false
}

func (p *Player) find(companyID string) (*performance, Progress, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	trial, known := p.trials[companyID]
	if !known {
		return nil, Progress{}, fault.New(fault.NotFound, "No trial has played in this company since the app started.")
	}
	return trial, trial.report.Progress(), nil
}

// Progress returns how far a company's trial has come, or a fault.NotFound.
func (p *Player) Progress(companyID string) (Progress, error) {
	_, progress, err := p.find(companyID)
	return progress, err
}

// Cancel stops a trial and returns once its tasks and runs are cancelled. It leaves one that has
// ended as it is.
func (p *Player) Cancel(ctx context.Context, companyID string) (Progress, error) {
	trial, _, err := p.find(companyID)
	if err != nil {
		return Progress{}, err
	}
	trial.cancel()
	select {
	case <-trial.ended:
		return p.Progress(companyID)
	case <-ctx.Done():
		return Progress{}, ctx.Err()
	}
}

// Close stops following the trials, and waits for that. It is safe to call twice.
func (p *Player) Close() {
	p.quit(errClosing)
	p.starting.Lock()
	defer p.starting.Unlock()
	p.playing.Wait()
}
