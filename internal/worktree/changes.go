package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

// maxListedFiles bounds a reply. The counts and a merge cover every file.
const maxListedFiles = 1000

// Changes is the work in a task's worktree, committed or not.
type Changes struct {
	Branch       string            `json:"branch"`
	TargetBranch string            `json:"targetBranch" doc:"The branch that a merge goes into. Empty if there is none."`
	Folder       string            `json:"folder"`
	FolderGone   bool              `json:"folderGone" doc:"The folder was deleted, so only what was committed is left."`
	Revision     string            `json:"revision" doc:"Give it to a merge, to be sure of merging what you saw."`
	Files        []git.ChangedFile `json:"files" doc:"At most 1,000."`
	FileCount    int               `json:"fileCount"`
	Additions    int64             `json:"additions"`
	Deletions    int64             `json:"deletions"`
	Obstacle     *Obstacle         `json:"obstacle" doc:"Why the changes cannot be merged now."`
}

// Obstacle is what stands between changes and their merge.
type Obstacle struct {
	Code    string   `json:"code" enum:"run_live,unreadable,no_target,merge_conflict,conflict_markers,nested_repository"`
	Message string   `json:"message"`
	Files   []string `json:"files"`
}

func (o *Obstacle) fault() error {
	return fault.New(fault.Conflict, "%s", o.Message).WithCode(o.Code).With("files", o.Files)
}

func runLive() *Obstacle {
	return &Obstacle{Code: "run_live", Message: "An agent is still working here. Wait for its run to end, or stop it.", Files: []string{}}
}

func conflict(target string, files []string) *Obstacle {
	message := fmt.Sprintf("The branch %s has changed since the task began, in the same places as the task.", target)
	return &Obstacle{Code: "merge_conflict", Message: message, Files: files}
}

// obstacleTo returns nil if git will probably merge the work.
func (s site) obstacleTo(review git.Review) *Obstacle {
	var nested []string
	for _, file := range review.Files {
		if file.Kind == git.KindRepository && file.Status != "deleted" {
			nested = append(nested, file.Path)
		}
	}
	switch {
	case len(review.Files) == 0:
		return nil
	case s.target == "" || s.target == s.row.Branch:
		return &Obstacle{Code: "no_target", Message: fmt.Sprintf("There is no branch to merge into. Check one out in %s.", s.row.Repository), Files: []string{}}
	case len(review.Unresolved) > 0:
		return &Obstacle{Code: "conflict_markers", Message: "Some files still hold the markers of a conflict.", Files: review.Unresolved}
	case len(review.Conflicts) > 0:
		return conflict(s.target, review.Conflicts)
	case len(nested) > 0:
		message := "The task changed a submodule or added a repository, whose files a merge would leave behind. Merge the branch with git, or ask the agent to undo that."
		return &Obstacle{Code: "nested_repository", Message: message, Files: nested}
	default:
		return nil
	}
}

// Changes is for the board. A worktree that git cannot read is shown with the reason, so that it
// can still be discarded.
func (k *Keeper) Changes(ctx context.Context, by actor.Actor, reference string) (shown Changes, err error) {
	err = k.withWorktree(ctx, by, reference, func(_ db.Issue, row db.Worktree) error {
		shown = Changes{Branch: row.Branch, TargetBranch: row.TargetBranch, Folder: k.folder(row.Name), Files: []git.ChangedFile{}}
		s, review, err := k.survey(ctx, row)
		if err != nil && fault.KindOf(err) != fault.Internal {
			shown.Obstacle = &Obstacle{Code: "unreadable", Message: err.Error(), Files: []string{}}
			return nil
		}
		shown.TargetBranch, shown.FolderGone, shown.Revision = s.target, !s.worktree.Exists(), review.Tree
		shown.Files, shown.FileCount = append(shown.Files, review.Files[:min(len(review.Files), maxListedFiles)]...), len(review.Files)
		shown.Additions, shown.Deletions = linesOf(review)
		if shown.Obstacle = s.obstacleTo(review); k.isLent(row.IssueID) {
			shown.Obstacle = runLive()
		}
		return err
	})
	return shown, err
}

// Versions names two versions of a file, as Changes lists them.
type Versions struct {
	OldBlob string `query:"oldBlob" pattern:"^[0-9a-f]{40,64}$"`
	NewBlob string `query:"newBlob" pattern:"^[0-9a-f]{40,64}$"`
}

// Patch is for the board.
func (k *Keeper) Patch(ctx context.Context, by actor.Actor, reference string, file Versions) (patch git.Patch, err error) {
	err = k.withWorktree(ctx, by, reference, func(_ db.Issue, row db.Worktree) error {
		repository, err := k.open(ctx, row.Repository)
		if errors.Is(err, git.ErrNoRepository) {
			return fault.New(fault.Conflict, "The repository %s is gone.", row.Repository)
		}
		if err == nil {
			patch, err = repository.Worktree(k.folder(row.Name), row.Branch).Patch(ctx, file.OldBlob, file.NewBlob)
		}
		return err
	})
	return patch, err
}

// withWorktree is for the board. It calls do, exclusively, with a task and its worktree.
func (k *Keeper) withWorktree(ctx context.Context, by actor.Actor, reference string, do func(db.Issue, db.Worktree) error) error {
	issue, err := store.Value(ctx, k.store.Read, func(tx *store.Tx) (db.Issue, error) { return task.Find(ctx, tx, by, reference) })
	if err := cmp.Or(by.RequireBoard(), err); err != nil {
		return err
	}
	return k.exclusively(ctx, issue.ID, func() error {
		row, err := k.stored(ctx, issue.ID)
		if err != nil || row == nil {
			return cmp.Or(err, errNoWorktree(issue))
		}
		return do(issue, *row)
	})
}

func errNoWorktree(issue db.Issue) error {
	return fault.New(fault.NotFound, "%s has no branch of its own. Its changes may be merged or discarded already.", issue.Identifier)
}
