package completion

import "github.com/paperclip-desktop/paperclip-desktop/internal/store/db"

// The outcomes that a run can claim.
const (
	Done        = "done"
	NeedsReview = "needs_review"
	Yielded     = "yielded"
	Blocked     = "blocked"
)

const (
	satisfied = "satisfied"
	failed    = "failed"
	notRun    = "not_run"
	byAgent   = "agent"
	byUser    = "user"
)

// Report is what both finishing tools take.
type Report struct {
	Summary      string      `json:"summary" minLength:"1" maxLength:"20000" doc:"What you did and what came of it."`
	Assessment   Assessment  `json:"completionClaim"`
	Evidence     []Evidence  `json:"evidence" maxItems:"200" nullable:"false"`
	Verification []Check     `json:"verification" maxItems:"200" nullable:"false" doc:"The checks that you ran, as they last came out."`
	Artifacts    []Artifact  `json:"artifacts,omitempty" maxItems:"200" nullable:"false" doc:"What the task asked you to hand over."`
	Attention    []Attention `json:"attentionRequests,omitempty" maxItems:"10" nullable:"false" doc:"What someone must check or decide."`
}

// Finish is the arguments of paperclip_finish.
type Finish struct {
	Disposition string `json:"reportedWorkDisposition" enum:"done,needs_review,yielded"`
	Report
	Continuation *Continuation `json:"continuation,omitempty"`
}

// Block is the arguments of paperclip_block.
type Block struct {
	Disposition string `json:"reportedWorkDisposition" enum:"blocked"`
	Report
	Blocker Blocker `json:"blocker"`
}

// Claim is either of them, as a run keeps it.
type Claim struct {
	Finish
	Blocker *Blocker `json:"blocker,omitempty"`
}

// Claim returns the arguments as a claim.
func (f Finish) Claim() Claim { return Claim{Finish: f} }

// Claim returns the arguments as a claim.
func (b Block) Claim() Claim {
	return Claim{Finish: Finish{Disposition: b.Disposition, Report: b.Report}, Blocker: &b.Blocker}
}

// Assessment measures the work against the contract.
type Assessment struct {
	Revision           string     `json:"contractRevision" doc:"The revision of the completion contract in your prompt."`
	ObjectiveSatisfied bool       `json:"objectiveSatisfied"`
	Criteria           []Verdict  `json:"criteria" nullable:"false" doc:"One for each criterion of the contract."`
	Remaining          []Leftover `json:"remainingWork" maxItems:"200" nullable:"false"`
}

// Verdict says how one criterion stands.
type Verdict struct {
	CriterionID  string   `json:"criterionId"`
	Status       string   `json:"status" enum:"satisfied,not_satisfied,unknown"`
	EvidenceRefs []string `json:"evidenceRefs" maxItems:"200" nullable:"false"`
}

// Leftover is work that is still to do.
type Leftover struct {
	Description      string `json:"description" minLength:"1"`
	BlocksCompletion bool   `json:"blocksCompletion"`
}

// Evidence points to something that bears a claim out.
type Evidence struct {
	Ref string `json:"ref" minLength:"1" doc:"A path, an address, a task, a document's key or deliverable:<attachmentId>."`
}

// Check is a test, a build or the like.
type Check struct {
	What       string `json:"commandOrCheck" minLength:"1"`
	Status     string `json:"status" enum:"passed,failed,not_run"`
	ReasonCode string `json:"reasonCode,omitempty" doc:"Why it was not run."`
	Detail     string `json:"detail,omitempty"`
}

// Artifact is something that the run made.
type Artifact struct {
	Kind string `json:"kind" minLength:"1" doc:"Such as file, document or url."`
	Ref  string `json:"ref" minLength:"1" doc:"For a file, deliverable:<attachmentId> from register_deliverable."`
}

// Attention asks someone to check or decide something.
type Attention struct {
	Kind          string `json:"kind" minLength:"1" doc:"Such as review or approval."`
	Summary       string `json:"summary" minLength:"1" maxLength:"4000" doc:"What they are to do."`
	OwnerClass    string `json:"ownerClass" enum:"human,agent,external_system"`
	TargetAgentID string `json:"targetAgentId,omitempty" doc:"Needed if the owner is an agent."`
}

// Continuation is needed with yielded, and says what comes next.
type Continuation struct {
	Kind           string `json:"kind" enum:"response_wake"`
	Summary        string `json:"summary" minLength:"1" maxLength:"4000" doc:"What you wait for, or will do next."`
	IdempotencyKey string `json:"idempotencyKey" minLength:"1" maxLength:"240" doc:"A new one for each next step."`
}

// Blocker says who must do what.
type Blocker struct {
	ReasonCode    string `json:"reasonCode" minLength:"1"`
	Owner         Owner  `json:"owner"`
	UnblockAction string `json:"unblockAction" minLength:"1" maxLength:"1800" doc:"What the owner must do, as a sentence."`
	Scope         string `json:"scope" enum:"current_track,task_wide"`
}

// Owner is who can end a block.
type Owner struct {
	Kind string `json:"kind" enum:"agent,user,system,external"`
	Name string `json:"name" minLength:"1" maxLength:"150"`
}

// claimOf returns nil for a run that has claimed nothing.
func claimOf(run db.Run) (*Claim, error) {
	var result struct {
		Claim *Claim `json:"nativeResult"`
	}
	err := run.ResultJSON.Decode(&result)
	return result.Claim, err
}
