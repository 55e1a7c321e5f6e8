// Package worktree gives a task its own git worktree and branch, and holds the rules for
// reviewing, merging and discarding the work that is done there.
//
// Git is slow and can hang, so it is never called inside a transaction. A row is written before
// its worktree is made, and deleting the row notes the worktree as a stray until it is removed:
// a crash at any point leaves nothing that Sweep does not find.
package worktree

import (
	"cmp"
	"context"
	"path/filepath"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git"
	"github.com/paperclip-desktop/paperclip-desktop/internal/programs"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Keeper looks after every worktree of an instance.
type Keeper struct {
	store    *store.Store
	dir      datadir.Dir
	programs *programs.Finder

	// merging lets one merge at a time move a branch.
	merging sync.Mutex
	mu      sync.Mutex
	// busy holds, for each task whose worktree git is working on, a channel that closes afterwards.
	busy map[string]chan struct{}
	// lent holds the tasks whose worktree a run has.
	lent map[string]bool
}

// NewKeeper returns a Keeper that keeps worktrees in dir.
func NewKeeper(data *store.Store, dir datadir.Dir, finder *programs.Finder) *Keeper {
	return &Keeper{store: data, dir: dir, programs: finder, busy: map[string]chan struct{}{}, lent: map[string]bool{}}
}

// exclusively calls do once nothing else is being done to a task's worktree.
func (k *Keeper) exclusively(ctx context.Context, issueID string, do func() error) error {
	finished := make(chan struct{})
	for {
		k.mu.Lock()
		earlier, taken := k.busy[issueID]
		if !taken {
			k.busy[issueID] = finished
		}
		k.mu.Unlock()
		if !taken {
			break
		}
		select {
		case <-earlier:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	defer func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		delete(k.busy, issueID)
		close(finished)
	}()
	return do()
}

func (k *Keeper) isLent(issueID string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.lent[issueID]
}

func (k *Keeper) setLent(issueID string, lent bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if lent {
		k.lent[issueID] = true
	} else {
		delete(k.lent, issueID)
	}
}

// open looks for git each time, so that installing it needs no restart.
func (k *Keeper) open(ctx context.Context, folder string) (git.Repository, error) {
	path, err := k.programs.Find(ctx, "git", "")
	if err != nil {
		return git.Repository{}, cmp.Or[error](ctx.Err(), fault.New(fault.Refused, "Git is not installed, and a branch for each task needs it."))
	}
	program, err := git.NewProgram(ctx, path, programs.Entries(k.programs.Variables(ctx, path)))
	if err != nil {
		return git.Repository{}, err
	}
	return program.Open(ctx, folder)
}

func (k *Keeper) folder(name string) string { return filepath.Join(k.dir.Worktrees(), name) }

func (k *Keeper) stored(ctx context.Context, issueID string) (*db.Worktree, error) {
	return store.Value(ctx, k.store.Read, func(tx *store.Tx) (*db.Worktree, error) { return store.Maybe(tx.GetWorktree(ctx, issueID)) })
}

func announce(tx *store.Tx, row db.Worktree) {
	tx.Publish(row.CompanyID, "issue.worktree", map[string]string{"issueId": row.IssueID})
}
