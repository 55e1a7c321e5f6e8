// Package completion decides how a native run leaves its task. The run is bound to a contract, its
// model claims an outcome against that, and the claim takes effect when the run settles.
package completion

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// The members of a run's context snapshot and result that this package writes.
const (
	contractKey = "completionContract"
	claimKey    = "nativeResult"
	decisionKey = "statusDecision"
)

// soleCriterion is the id of a contract's criterion, if it has just one.
const soleCriterion = "objective"

// Contract is what a run must satisfy to finish its task.
type Contract struct {
	Revision string `json:"revision"`
	Terms
}

// Terms is what one revision asks for.
type Terms struct {
	Objective string      `json:"objective"`
	Criteria  []Criterion `json:"criteria"`
	// Basis is a digest of the task's request, by which a later edit of that is noticed.
	Basis string `json:"basis"`
}

// Criterion is one thing that must be true.
type Criterion struct {
	ID          string `json:"id"`
	Requirement string `json:"requirement"`
}

// Occasion is why a run works on its task, which decides what it is held to.
type Occasion struct {
	// Comments are those that woke the agent.
	Comments []db.Comment
	// CarriesOn says that the run takes up what an earlier one left unfinished.
	CarriesOn bool
}

// Bind gives a run that is starting its contract, and the claim that an interrupted attempt made
// against the same one, if any. The caller saves the run.
func Bind(ctx context.Context, tx *store.Tx, run *db.Run, issue db.Issue, occasion Occasion) (Contract, *Claim, error) {
	latest, err := store.Maybe(tx.GetLatestContract(ctx, issue.ID))
	if err != nil {
		return Contract{}, nil, err
	}
	terms := requested(issue)
	if latest != nil {
		standing, err := contractOf(*latest)
		switch {
		case err != nil:
			return Contract{}, nil, err
		case len(occasion.Comments) > 0:
			terms.Criteria = asked(occasion.Comments)
		case occasion.CarriesOn && !standing.outdatedBy(issue):
			terms = standing.Terms
		}
	}
	contract, err := adopt(ctx, tx, run, terms)
	if err != nil {
		return Contract{}, nil, err
	}
	earlier, err := earlierAttempt(ctx, tx, *run)
	if err != nil || earlier == nil || earlier.ResultJSON[claimKey] == nil {
		return contract, nil, err
	}
	setResult(run, claimKey, earlier.ResultJSON[claimKey])
	kept, err := claimOf(*run)
	return contract, kept, err
}

// requested returns the terms that a task's own text sets.
func requested(issue db.Issue) Terms {
	request := cmp.Or(strings.TrimSpace(optional.Value(issue.Description)), issue.Title)
	digest := sha256.Sum256([]byte(request))
	return Terms{Objective: issue.Title, Criteria: []Criterion{{ID: soleCriterion, Requirement: request}}, Basis: hex.EncodeToString(digest[:8])}
}

func asked(comments []db.Comment) []Criterion {
	if len(comments) == 1 {
		return []Criterion{{ID: soleCriterion, Requirement: comments[0].Body}}
	}
	criteria := make([]Criterion, len(comments))
	for i, comment := range comments {
		criteria[i] = Criterion{ID: fmt.Sprintf("pending_comment_%d", i+1), Requirement: comment.Body}
	}
	return criteria
}

func (t Terms) outdatedBy(issue db.Issue) bool { return t.Basis != requested(issue).Basis }

// adopt binds a run to the given terms, which are a new revision unless they are the task's latest.
func adopt(ctx context.Context, tx *store.Tx, run *db.Run, terms Terms) (Contract, error) {
	row, err := tx.GetLatestContract(ctx, *run.IssueID)
	if err != nil && !store.Missing(err) {
		return Contract{}, err
	}
	contract, err := contractOf(row)
	if err != nil {
		return Contract{}, err
	}
	if contract.Basis != terms.Basis || !slices.Equal(contract.Criteria, terms.Criteria) {
		row = db.CompletionContract{ID: store.NewID(), IssueID: *run.IssueID, Revision: row.Revision + 1, CreatedAt: tx.Now}
		if row.Terms, err = column.ObjectOf(terms); err != nil {
			return Contract{}, err
		}
		if err := tx.InsertContract(ctx, db.InsertContractParams(row)); err != nil {
			return Contract{}, err
		}
		contract = Contract{Revision: strconv.FormatInt(row.Revision, 10), Terms: terms}
	}
	run.CompletionContractID = &row.ID
	run.ContextSnapshot[contractKey] = column.Object{"revision": contract.Revision, "objective": contract.Objective, "criteria": contract.Criteria}
	return contract, nil
}

func contractOf(row db.CompletionContract) (Contract, error) {
	contract := Contract{Revision: strconv.FormatInt(row.Revision, 10)}
	err := row.Terms.Decode(&contract.Terms)
	return contract, err
}

// boundTo returns the contract of a run that has one, and its task.
func boundTo(ctx context.Context, tx *store.Tx, run db.Run) (Contract, db.Issue, error) {
	row, err := tx.GetContract(ctx, *run.CompletionContractID)
	if err != nil {
		return Contract{}, db.Issue{}, err
	}
	issue, issueErr := tx.GetIssue(ctx, row.IssueID)
	contract, err := contractOf(row)
	return contract, issue, errors.Join(issueErr, err)
}

// earlierAttempt returns the run that this one repeats on the same contract, or nil.
func earlierAttempt(ctx context.Context, tx *store.Tx, run db.Run) (*db.Run, error) {
	earlier, err := store.Maybe(tx.GetRun(ctx, optional.Value(run.RetryOfRunID)))
	if earlier != nil && (run.CompletionContractID == nil || !optional.Is(earlier.CompletionContractID, *run.CompletionContractID)) {
		earlier = nil
	}
	return earlier, err
}

func setResult(run *db.Run, key string, value any) {
	if run.ResultJSON == nil {
		run.ResultJSON = column.Object{}
	}
	run.ResultJSON[key] = value
}
