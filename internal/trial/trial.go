// Package trial plays the product's story in a company of its own, and checks each of its claims:
// a manager hires two agents, one inherits its account, and the other's missing account is fixed
// inside a task. It is a plain client of the HTTP API, so it sees only what any client can.
package trial

import (
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// SampleKey is the one key that a simulated company accepts. It opens nothing.
const SampleKey = "sample-key-not-a-real-one"

// State is how far a trial, a step or a claim has come.
type State string

// The states. Only a whole trial is cancelled, and it is never pending.
const (
	Pending   State = "pending"
	Running   State = "running"
	NeedsYou  State = "needs_you"
	Passed    State = "passed"
	Failed    State = "failed"
	Cancelled State = "cancelled"
)

// Progress is a trial as the window shows it.
type Progress struct {
	CompanyID   string `json:"companyId"`
	IssuePrefix string `json:"issuePrefix"`
	State       State  `json:"state" enum:"running,needs_you,passed,failed,cancelled"`
	Steps       []Step `json:"steps"`
}

// Step is one part of the story.
type Step struct {
	Title           string `json:"title"`
	State           State  `json:"state" enum:"pending,running,needs_you,passed,failed"`
	Detail          string `json:"detail" doc:"What is happening, what you need to do, or what went wrong. It can be empty."`
	IssueIdentifier string `json:"issueIdentifier" doc:"The task to look at, or empty."`
}

// Claim is one thing that the story says is true. One that was not reached stays pending.
type Claim struct {
	Text  string `json:"text"`
	State State  `json:"state"`
	// Reason says why it failed.
	Reason string `json:"reason,omitempty"`
}

// CheckedStep is a step with its claims.
type CheckedStep struct {
	Step
	Claims []Claim `json:"claims"`
}

// Report is one telling of the story. Its records are filled in when it ends.
type Report struct {
	Manager provider.ID   `json:"manager"`
	Runner  Runner        `json:"runner"`
	State   State         `json:"state"`
	Company Company       `json:"company"`
	Steps   []CheckedStep `json:"steps"`
	// Environment is nil if the agents were given none.
	Environment *Environment `json:"environment,omitempty"`
	Records
}

// Progress returns the part of the report that the window shows.
func (r Report) Progress() Progress {
	progress := Progress{CompanyID: r.Company.ID, IssuePrefix: r.Company.IssuePrefix, State: r.State}
	for _, step := range r.Steps {
		progress.Steps = append(progress.Steps, step.Step)
	}
	return progress
}

func (r Report) clone() Report {
	r.Steps = slices.Clone(r.Steps)
	for i := range r.Steps {
		r.Steps[i].Claims = slices.Clone(r.Steps[i].Claims)
	}
	return r
}

// Title names the telling by its manager.
func (r Report) Title() string {
	own, _ := vendors(r.Manager, r.Runner)
	if r.Runner == Native {
		return own.name + " as the manager, on the native runner"
	}
	return own.name + " as the manager"
}
