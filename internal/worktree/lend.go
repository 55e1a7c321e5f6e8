package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/slug"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

const (
	branchPrefix     = "paperclip/"
	branchTitleBytes = 40
	// idSuffixBytes of a task's id, which ends at random, tell apart the worktrees of two
	// instances that share a repository.
	idSuffixBytes = 8
)

// Loan is a task's worktree while a run has it.
type Loan struct {
	// Folder is where the run works: the project's folder, as the worktree has it.
	Folder string
	// Root is the top of the worktree.
	Root string
	// Target is the branch that the work is for, or empty.
	Branch, Target string
	// Related gives, by task, the folders that hold unmerged work of its subtasks and blockers.
	Related map[string]string
}

// Lend gives a run its task's worktree, and makes it the first time. Nothing merges or removes the
// worktree until Return, which must follow even if Lend fails.
func (k *Keeper) Lend(ctx context.Context, issueID, agentID string) (loan Loan, err error) {
	err = k.exclusively(ctx, issueID, func() error {
		s, prefix, err := k.provide(ctx, issueID)
		if err != nil {
			return err
		}
		s.row.AgentID = &agentID
		if err := k.save(ctx, s.row); err != nil {
			return err
		}
		if err := s.worktree.Ensure(ctx, s.targetTip); err != nil {
			return err
		}
		k.setLent(issueID, true)
		loan = Loan{Folder: filepath.Join(s.worktree.Folder, prefix), Root: s.worktree.Folder, Branch: s.row.Branch, Target: s.target}
		if err := s.worktree.CatchUp(ctx, s.targetTip); err != nil {
			return err
		}
		if loan.Related, err = k.related(ctx, issueID); err != nil {
			return err
		}
		// The project's folder may hold nothing that is committed.
		return os.MkdirAll(loan.Folder, 0o755)
	})
	return loan, err
}

// Return ends a loan, and records what the run left.
func (k *Keeper) Return(ctx context.Context, issueID string) {
	k.setLent(issueID, false)
	k.tidy(ctx, issueID)
}

// provide returns the task's site, which may be yet to be made, and the way from its top to the
// project's folder.
func (k *Keeper) provide(ctx context.Context, issueID string) (_ site, prefix string, err error) {
	var issue db.Issue
	var workspaces []db.ProjectWorkspace
	err = k.store.Read(ctx, func(tx *store.Tx) (err error) {
		if issue, err = tx.GetIssue(ctx, issueID); err == nil {
			workspaces, err = tx.ListProjectWorkspaces(ctx, optional.Value(issue.ProjectID))
		}
		return err
	})
	if err != nil || len(workspaces) == 0 {
		return site{}, "", cmp.Or[error](err, fault.New(fault.Refused, "The task's project no longer has a folder."))
	}
	repository, err := k.open(ctx, workspaces[0].Cwd)
	if errors.Is(err, git.ErrNoRepository) {
		err = fault.New(fault.Refused, "%s is not in a git repository, so the task cannot have its own branch. Change that in the project's settings.", workspaces[0].Cwd)
	}
	if err != nil {
		return site{}, "", err
	}
	row, err := k.reusable(ctx, issueID, repository)
	if err == nil && row == nil {
		row, err = k.plan(ctx, issue, repository, optional.Value(workspaces[0].RepoRef))
	}
	if err != nil {
		return site{}, "", err
	}
	row.ProjectID = *issue.ProjectID
	s, err := k.visit(ctx, *row)
	return s, repository.Prefix, err
}

// reusable returns the task's worktree if it has one in repository. One in another repository is
// given up, unless it holds work.
func (k *Keeper) reusable(ctx context.Context, issueID string, repository git.Repository) (*db.Worktree, error) {
	row, err := k.stored(ctx, issueID)
	if err != nil || row == nil || row.Repository == repository.Root {
		return row, err
	}
	s, review, err := k.survey(ctx, *row)
	switch {
	case err != nil:
		return nil, err
	case s.row.Repository == repository.Root:
		return &s.row, nil
	case len(review.Files) > 0:
		return nil, fault.New(fault.Conflict, "This task still has changes for %s, where it began. Merge or discard them, then retry.", row.Repository)
	default:
		return nil, k.retire(ctx, s, s.targetTip, nil)
	}
}

// plan names a new worktree and its branch, and chooses the branch that it starts from.
func (k *Keeper) plan(ctx context.Context, issue db.Issue, repository git.Repository, target string) (*db.Worktree, error) {
	if err := k.removeStray(ctx, issue.ID); err != nil {
		return nil, err
	}
	branches, err := repository.Branches(ctx)
	if err == nil && target != "" && !slices.Contains(branches, target) {
		err = fault.New(fault.Refused, "The repository %s has no branch “%s” to start from. Choose another in the project's settings.", repository.Root, target)
	}
	if err == nil && target == "" {
		target, _, err = repository.Head(ctx)
	}
	return &db.Worktree{
		IssueID: issue.ID, CompanyID: issue.CompanyID, Repository: repository.Root, TargetBranch: target,
		Name: slug.Of(issue.Identifier + " " + issue.ID[len(issue.ID)-idSuffixBytes:]), Branch: freeBranch(issue, branches),
	}, err
}

// freeBranch never returns a branch that exists, since the task's is deleted in the end.
func freeBranch(issue db.Issue, taken []string) string {
	title := slug.Of(issue.Title)
	wanted := branchPrefix + slug.Of(issue.Identifier+" "+title[:min(len(title), branchTitleBytes)])
	// A branch cannot also be a folder of branches.
	if slices.Contains(taken, path.Dir(wanted)) {
		wanted = strings.Replace(wanted, "/", "-", 1)
	}
	name := wanted
	clashes := func(other string) bool { return strings.HasPrefix(strings.ToLower(other)+"/", name+"/") }
	for n := 2; slices.ContainsFunc(taken, clashes); n++ {
		name = fmt.Sprintf("%s-%d", wanted, n)
	}
	return name
}

func (k *Keeper) related(ctx context.Context, issueID string) (map[string]string, error) {
	rows, err := store.Value(ctx, k.store.Read, func(tx *store.Tx) ([]db.ListRelatedWorktreesRow, error) {
		return tx.ListRelatedWorktrees(ctx, issueID)
	})
	folders := map[string]string{}
	for _, row := range rows {
		folders[row.Identifier] = k.folder(row.Name)
	}
	return folders, err
}
