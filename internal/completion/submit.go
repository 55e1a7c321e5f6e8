package completion

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

const deliverablePrefix = "deliverable:"

// RejectedCode marks the fault of a claim that the model can correct and make again.
const RejectedCode = "completion_claim_rejected"

// Receipt is the answer to a claim that was accepted.
type Receipt struct {
	Accepted    bool   `json:"accepted"`
	Disposition string `json:"reportedWorkDisposition"`
	Next        string `json:"next"`
}

// Submit is for a run that has a contract. It keeps a consistent claim in place of any earlier one,
// and changes nothing else. The fault for an inconsistent one lists all that is wrong with it.
func Submit(ctx context.Context, tx *store.Tx, by actor.Actor, claim Claim) (Receipt, error) {
	run, err := tx.GetRun(ctx, by.RunID)
	if err != nil {
		return Receipt{}, err
	}
	if run.CompletionContractID == nil {
		return Receipt{}, fault.New(fault.Refused, "This run has no task of its own to finish. End your turn with your answer.")
	}
	contract, issue, err := boundTo(ctx, tx, run)
	if err != nil {
		return Receipt{}, err
	}
	edited := contract.outdatedBy(issue)
	if edited {
		// A rejection undoes this, and the corrected claim arrives at the same revision again.
		if contract, err = adopt(ctx, tx, &run, requested(issue)); err != nil {
			return Receipt{}, err
		}
	}
	var found objections
	if edited && claim.Assessment.Revision != contract.Revision {
		found.add("The task was edited while you worked. Check your work against what it asks now:\n%s\n", contract.Criteria[0].Requirement)
	}
	found.againstContract(claim, contract)
	found.withinClaim(claim)
	if err := errors.Join(found.aboutFiles(ctx, tx, claim, issue), found.aboutReviewers(ctx, tx, by, claim)); err != nil {
		return Receipt{}, err
	}
	if len(found) > 0 {
		return Receipt{}, fault.New(fault.Refused, "The claim was rejected. Correct it and call again.\n- %s", strings.Join(found, "\n- ")).WithCode(RejectedCode)
	}
	setResult(&run, claimKey, claim)
	receipt := Receipt{Accepted: true, Disposition: claim.Disposition, Next: "End your turn now. Your last message becomes your comment on the task."}
	if claim.Disposition == Yielded {
		receipt.Next = "End your turn now. You are woken when there is more to do."
	}
	return receipt, tx.SaveRun(ctx, db.SaveRunParams(run))
}

// objections says what is wrong with a claim, each with its remedy.
type objections []string

func (o *objections) add(format string, args ...any) { *o = append(*o, fmt.Sprintf(format, args...)) }

func (o *objections) againstContract(claim Claim, contract Contract) {
	if given := claim.Assessment.Revision; given != contract.Revision {
		o.add("contractRevision is %q, and the contract's revision is %q.", given, contract.Revision)
	}
	var ids []string
	for _, criterion := range contract.Criteria {
		ids = append(ids, criterion.ID)
		listed := slices.ContainsFunc(claim.Assessment.Criteria, func(verdict Verdict) bool { return verdict.CriterionID == criterion.ID })
		if !listed && claim.Disposition == Done {
			o.add("done needs every criterion, and criteria leaves out %q.", criterion.ID)
		}
	}
	for _, verdict := range claim.Assessment.Criteria {
		if !slices.Contains(ids, verdict.CriterionID) {
			o.add("The contract has no criterion %q. Its criteria are: %s.", verdict.CriterionID, strings.Join(ids, ", "))
		}
	}
}

func (o *objections) withinClaim(claim Claim) {
	if strings.TrimSpace(claim.Summary) == "" {
		o.add("summary is blank. Say what you did.")
	}
	for _, check := range claim.Verification {
		if check.Status == notRun && strings.TrimSpace(check.ReasonCode+check.Detail) == "" {
			o.add("The check %q was not run. Say why in its reasonCode.", check.What)
		}
	}
	for _, request := range claim.Attention {
		if strings.TrimSpace(request.Summary) == "" {
			o.add("An attention request has a blank summary. Say what is to be checked or decided.")
		}
	}
	switch {
	case claim.Disposition == Done:
		o.againstDone(claim)
	case claim.Disposition == NeedsReview && len(claim.Attention) == 0:
		o.add("needs_review needs attentionRequests that say who is to check what. If nobody is, claim done.")
	case claim.Disposition == Yielded && claim.Continuation == nil:
		o.add(`yielded needs a continuation: {"kind": "response_wake", "summary", "idempotencyKey"}.`)
	case claim.Blocker != nil && strings.TrimSpace(claim.Blocker.UnblockAction) == "":
		o.add("unblockAction is blank. Say what must be done.")
	}
}

func (o *objections) againstDone(claim Claim) {
	const otherwise = "Finish the work, or claim needs_review or yielded, or call paperclip_block."
	before := len(*o)
	if !claim.Assessment.ObjectiveSatisfied {
		o.add("done needs objectiveSatisfied to be true.")
	}
	for _, verdict := range claim.Assessment.Criteria {
		if verdict.Status != satisfied {
			o.add("done needs every criterion satisfied, and %q is %s.", verdict.CriterionID, verdict.Status)
		}
	}
	for _, left := range claim.Assessment.Remaining {
		if left.BlocksCompletion {
			o.add("done cannot come with remaining work that blocks completion: %q.", left.Description)
		}
	}
	for _, check := range claim.Verification {
		if check.Status == failed {
			o.add("done cannot come with a failed check: %q.", check.What)
		}
	}
	if len(*o) > before {
		o.add(otherwise)
	}
	if len(claim.Attention) > 0 {
		o.add("done cannot come with attentionRequests. If someone must look first, claim needs_review.")
	}
}

// aboutFiles sees that a file which is handed over is on the task, where its reader can get it.
func (o *objections) aboutFiles(ctx context.Context, tx *store.Tx, claim Claim, issue db.Issue) error {
	attachments, err := tx.ListAttachments(ctx, issue.ID)
	if err != nil {
		return err
	}
	var delivered []string
	for _, ref := range claim.refs() {
		id, isDeliverable := strings.CutPrefix(ref, deliverablePrefix)
		if index := slices.IndexFunc(attachments, func(row db.Attachment) bool { return row.ID == id }); index >= 0 {
			delivered = append(delivered, attachments[index].OriginalFilename)
		} else if isDeliverable {
			o.add("%s is not attached to this task. Cite the id that register_deliverable gave you.", ref)
		}
	}
	for _, made := range claim.Artifacts {
		byPath := strings.EqualFold(made.Kind, "file") && !strings.HasPrefix(made.Ref, deliverablePrefix) && !strings.HasPrefix(made.Ref, "http")
		if byPath && claim.Disposition == Done && !slices.Contains(delivered, path.Base(made.Ref)) {
			o.add("The file %q is cited only by its path. If the task asks for it, call register_deliverable and cite %s<attachmentId>. "+
				"If you only changed it in the course of the work, list it under evidence instead.", made.Ref, deliverablePrefix)
		}
	}
	return nil
}

// refs returns all that a claim cites, once each.
func (c Claim) refs() []string {
	var refs []string
	for _, cited := range c.Evidence {
		refs = append(refs, cited.Ref)
	}
	for _, made := range c.Artifacts {
		refs = append(refs, made.Ref)
	}
	for _, verdict := range c.Assessment.Criteria {
		refs = append(refs, verdict.EvidenceRefs...)
	}
	slices.Sort(refs)
	return slices.Compact(refs)
}

func (o *objections) aboutReviewers(ctx context.Context, tx *store.Tx, by actor.Actor, claim Claim) error {
	for _, request := range claim.Attention {
		if request.OwnerClass != byAgent {
			continue
		}
		reviewer, err := store.Maybe(tx.GetAgent(ctx, request.TargetAgentID))
		if err != nil {
			return err
		}
		if reviewer == nil || reviewer.CompanyID != by.CompanyID || reviewer.ID == by.AgentID || reviewer.Status == agent.Terminated {
			o.add("An attention request for an agent needs a colleague's id as targetAgentId, and %q is none. list_agents has them.", request.TargetAgentID)
		}
	}
	return nil
}
