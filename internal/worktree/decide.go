package worktree

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

const shortCommitBytes = 8

// MergeRequest says which changes the user agreed to.
type MergeRequest struct {
	Revision string `json:"revision,omitempty" doc:"If given, the merge is refused when the changes are no longer these."`
}

// Merged says where a task's work went.
type Merged struct {
	Branch string `json:"branch"`
	Commit string `json:"commit"`
}

// Merge is for the board. It commits what the agent did not, merges, removes the worktree and its
// branch, and closes a task that was in review. A refusal leaves the user's branch and files as they were.
func (k *Keeper) Merge(ctx context.Context, by actor.Actor, reference string, request MergeRequest) (merged Merged, err error) {
	err = k.decide(ctx, by, reference, func(ctx context.Context, issue db.Issue, row db.Worktree) error {
		k.merging.Lock()
		defer k.merging.Unlock()
		s, review, err := k.survey(ctx, row)
		switch obstacle := s.obstacleTo(review); {
		case err != nil:
			return err
		case request.Revision != "" && request.Revision != review.Tree:
			return git.ErrChanged
		case len(review.Files) == 0:
			return fault.New(fault.Conflict, "%s has no changes to merge.", issue.Identifier)
		case obstacle != nil:
			return obstacle.fault()
		}
		commit, conflicts, err := s.worktree.Merge(ctx, git.Merge{
			Into: s.target, Tree: review.Tree, WorkMessage: commitMessage(issue), MergeMessage: "Merge " + commitMessage(issue),
		})
		if err != nil {
			return err
		}
		if len(conflicts) > 0 {
			return conflict(s.target, conflicts).fault()
		}
		merged = Merged{Branch: s.target, Commit: commit}
		return k.retire(ctx, s, commit, func(tx *store.Tx) error { return recordMerge(ctx, tx, by, issue.ID, merged) })
	})
	return merged, err
}

func recordMerge(ctx context.Context, tx *store.Tx, by actor.Actor, issueID string, merged Merged) error {
	issue, err := tx.GetIssue(ctx, issueID)
	if err != nil {
		return err
	}
	note := fmt.Sprintf("The changes were merged into %s as %s.", code(merged.Branch), code(merged.Commit[:shortCommitBytes]))
	if err := record(ctx, tx, by, issue, "issue.changes_merged", merged.Branch, note); err != nil || issue.Status != task.InReview {
		return err
	}
	_, err = task.Update(ctx, tx, by, issue.ID, task.Change{Status: new(task.Done)})
	return err
}

// Discard is for the board. It removes a task's worktree and branch, with all the work in them.
func (k *Keeper) Discard(ctx context.Context, by actor.Actor, reference string) error {
	return k.decide(ctx, by, reference, func(ctx context.Context, issue db.Issue, row db.Worktree) error {
		return k.remove(ctx, row, func(tx *store.Tx) error {
			note := fmt.Sprintf("The branch %s was discarded, with its changes. Any further work starts afresh.", code(row.Branch))
			return record(ctx, tx, by, issue, "issue.changes_discarded", row.Branch, note)
		})
	})
}

// Resolve is for the board. It brings the target branch into the worktree, and asks the agent to
// settle the conflicts there. Nobody is woken if there turn out to be none.
func (k *Keeper) Resolve(ctx context.Context, by actor.Actor, reference string) error {
	return k.decide(ctx, by, reference, func(ctx context.Context, issue db.Issue, row db.Worktree) error {
		err := k.store.Read(ctx, func(tx *store.Tx) error {
			_, err := recipient(ctx, tx, issue, row)
			return err
		})
		if err != nil {
			return err
		}
		s, review, err := k.survey(ctx, row)
		if err != nil {
			return err
		}
		files := review.Unresolved
		if len(files) == 0 {
			if err := s.worktree.Ensure(ctx, s.targetTip); err != nil {
				return err
			}
			if files, err = s.worktree.BringIn(ctx, s.targetTip, commitMessage(issue)); err != nil || len(files) == 0 {
				return err
			}
		}
		return k.store.Write(ctx, func(tx *store.Tx) error {
			_, err := sendBack(ctx, tx, by, issue.ID, resolutionRequest(cmp.Or(s.target, "HEAD"), files))
			return err
		})
	})
}

// decide refuses while a run has the worktree. Once begun, a decision is seen through even if the
// caller hangs up: git must not be stopped halfway through the user's checkout.
func (k *Keeper) decide(ctx context.Context, by actor.Actor, reference string, do func(context.Context, db.Issue, db.Worktree) error) error {
	return k.withWorktree(ctx, by, reference, func(issue db.Issue, row db.Worktree) error {
		if k.isLent(issue.ID) {
			return runLive().fault()
		}
		return do(context.WithoutCancel(ctx), issue, row)
	})
}

// record leaves a note in the thread, where the agent's next run reads it.
func record(ctx context.Context, tx *store.Tx, by actor.Actor, issue db.Issue, action, branch, note string) error {
	if err := task.Note(ctx, tx, actor.System(), issue, note); err != nil {
		return err
	}
	return activity.Log(ctx, tx, by, action, activity.Issue(issue), column.Object{"identifier": issue.Identifier, "title": issue.Title, "branch": branch})
}

func commitMessage(issue db.Issue) string {
	return issue.Identifier + ": " + strings.Join(strings.Fields(issue.Title), " ")
}
