package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// Options says how to play the story.
type Options struct {
	// Manager is the provider that the manager runs on.
	Manager provider.ID
	// Runner is Legacy if it is empty.
	Runner Runner
	// Environment is where the agents run. If it is nil, they name none.
	Environment *Environment
	// Live is nil for a simulated trial.
	Live *Live
	// Observe is called with the report so far, whenever that changes.
	Observe func(Report)
}

// Live is what a trial on real models needs.
type Live struct {
	Credentials map[provider.ID]Credential
	// CapCents becomes the company's budget. It must be positive, since zero means no limit.
	CapCents int64
}

// Credential is an account that the instance has, or else a key to connect.
type Credential struct {
	AccountID string
	Key       secret.Value
}

// ErrInterrupted is the error of a trial whose context ended.
var ErrInterrupted = errors.New("the trial was interrupted")

// Play tells the story once, and fixes the card itself. The error names the first claim that
// failed. However it ends, nothing is left running, and a live trial's accounts are taken away.
func Play(ctx context.Context, client *Client, options Options) (Report, error) {
	s := newStory(client, options)
	if err := s.found(ctx); err != nil {
		s.report.State = Failed
		return s.report, fmt.Errorf("create the trial's company: %w", err)
	}
	err := s.tell(ctx)
	ctx = context.WithoutCancel(ctx)
	stopErr := s.stopWork(ctx)
	var gatherErr error
	s.report.Records, gatherErr = s.gather(ctx)
	if tidyErr := errors.Join(stopErr, gatherErr, s.giveBack(ctx)); tidyErr != nil {
		err = errors.Join(err, fmt.Errorf("tidy up the company “%s”: %w", s.report.Company.Name, tidyErr))
	}
	return s.report, err
}

// story is one telling, with what its claims have found so far.
type story struct {
	Options
	client *Client
	// attended says that a person is watching, who fixes the card and whatever else holds a task up.
	attended   bool
	own, other vendor
	chapters   []chapter
	report     Report
	// step is the report's step that is under way.
	step *Step

	userID                          string
	firstAccount, secondAccount     string
	manager, writer, reviewer       Agent
	hiring, naming, writing, review Task
}

func newStory(client *Client, options Options) *story {
	s := &story{Options: options, client: client}
	s.Runner = cmp.Or(s.Runner, Legacy)
	s.own, s.other = vendors(s.Manager, s.Runner)
	s.chapters = s.outline()
	if s.Runner == Native {
		s.chapters = append(s.chapters, s.nativeChapter())
	}
	if s.Environment != nil {
		s.chapters = append(s.chapters, s.environmentChapter())
	}
	s.report = Report{Manager: s.own.provider, Runner: s.Runner, Environment: s.Environment, State: Running}
	for _, part := range s.chapters {
		step := CheckedStep{Step: Step{Title: part.title, State: Pending}}
		for _, one := range part.claims {
			step.Claims = append(step.Claims, Claim{Text: one.text, State: Pending})
		}
		s.report.Steps = append(s.report.Steps, step)
	}
	return s
}

// found creates the company.
func (s *story) found(ctx context.Context) error {
	company := object{"name": s.own.name + " trial", "description": "A newsletter about maps, made up for a trial.", "simulated": s.Live == nil}
	if s.Live != nil {
		if s.Live.CapCents < 1 {
			return fault.New(fault.Refused, "Nothing is left of the spending cap.")
		}
		company["budgetMonthlyCents"] = s.Live.CapCents
	}
	return s.client.change(ctx, http.MethodPost, "/companies", company, &s.report.Company)
}

// tell checks the claims in order, and stops at the first that fails.
func (s *story) tell(ctx context.Context) error {
	defer s.announce()
	for i, part := range s.chapters {
		step := &s.report.Steps[i]
		s.step = &step.Step
		s.show(Running, "")
		for j, one := range part.claims {
			err := one.check(ctx)
			switch {
			case err == nil:
				step.Claims[j].State = Passed
				s.announce()
			case ctx.Err() != nil || errors.Is(err, ErrInterrupted):
				s.report.State, step.State, step.Detail = Cancelled, Pending, "The trial was stopped here."
				return ErrInterrupted
			default:
				reason := text.Sentence(err.Error())
				step.Claims[j].State, step.Claims[j].Reason = Failed, reason
				s.report.State, step.State, step.Detail = Failed, Failed, fmt.Sprintf("The claim “%s” failed. %s", one.text, reason)
				return fault.New(fault.Refused, "%s", step.Detail)
			}
		}
		step.State, step.Detail = Passed, part.outcome
	}
	s.report.State = Passed
	return nil
}

// show says what the step under way is doing.
func (s *story) show(state State, detail string) {
	if s.step.State != state || s.step.Detail != detail {
		s.report.State, s.step.State, s.step.Detail = state, state, detail
		s.announce()
	}
}

func (s *story) announce() { s.Observe(s.report.clone()) }

func (s *story) credential(id provider.ID) Credential {
	if s.Live == nil {
		return Credential{Key: secret.New(SampleKey)}
	}
	return s.Live.Credentials[id]
}

// stopWork cancels the company's open tasks and runs, and returns once no process of theirs is
// left. It goes round again because a run can create a task just before it is stopped.
func (s *story) stopWork(ctx context.Context) error {
	for {
		tasks, err := s.tasks(ctx)
		if err != nil {
			return err
		}
		// Parents come first, so that closing a subtask wakes nobody.
		open := where(tasks, func(task Task) bool { return task.Status != "done" && task.Status != "cancelled" })
		for _, task := range open {
			if err := s.client.change(ctx, http.MethodPatch, "/issues/"+task.ID, object{"status": "cancelled"}, nil); err != nil {
				return err
			}
		}
		live, err := get[[]Run](ctx, s.client, s.route("/live-runs"))
		if err != nil || len(open)+len(live) == 0 {
			return err
		}
		for _, run := range live {
			if err := s.client.patient().change(ctx, http.MethodPost, "/heartbeat-runs/"+run.ID+"/cancel", nil, nil); err != nil {
				return err
			}
		}
	}
}

// giveBack takes real accounts away from the company and archives it. The instance deletes the
// key of an account that no other company has.
func (s *story) giveBack(ctx context.Context) error {
	if s.Live == nil {
		return nil
	}
	accounts, err := s.accounts(ctx)
	for _, account := range accounts.Connections {
		err = errors.Join(err, s.client.change(ctx, http.MethodDelete, "/tool-connections/"+account.ID+"/grants/"+account.GrantID, nil, nil))
	}
	return errors.Join(err, s.client.change(ctx, http.MethodPatch, s.route(""), object{"status": "archived"}, nil))
}
