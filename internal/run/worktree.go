package run

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// borrowWorktree gives a run its task's worktree to work in, if the project wants that.
func (s *Scheduler) borrowWorktree(ctx context.Context, j *job) error {
	if !j.slot.inWorktree {
		return nil
	}
	loan, err := s.Worktrees.Lend(ctx, j.slot.issueID, j.agent.ID)
	if err == nil {
		j.folder, j.loan = loan.Folder, &loan
	}
	return err
}

// returnWorktree comes before a run settles, so that whoever sees it end can merge its work.
func (s *Scheduler) returnWorktree(ctx context.Context, held *slot) {
	if held.inWorktree {
		s.Worktrees.Return(ctx, held.issueID)
	}
}

// writeWorktree tells an agent that its work is kept apart, and where related work is.
func (b briefing) writeWorktree(p *page) {
	if b.loan == nil {
		return
	}
	p.block("Your folder is this task's own git worktree, on the branch %s. The board reviews what you change here, committed or not, "+
		"and merges it into %s. Stay in this folder and on this branch, and do not merge or push it yourself. Files that git ignores are not kept.",
		b.loan.Branch, cmp.Or(b.loan.Target, "the project"))
	for _, identifier := range slices.Sorted(maps.Keys(b.loan.Related)) {
		p.line("The work of %s is not merged yet, so it is not in your folder. You can read it in %s.", identifier, b.loan.Related[identifier])
	}
}
