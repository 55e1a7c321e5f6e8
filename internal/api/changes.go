package api

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/worktree"
)

type patchQuery struct {
	ByID
	worktree.Versions
}

type unmergedQuery struct {
	ByID
	Recorded bool `query:"recorded" doc:"Answers from what each task's last run left, without asking git."`
}

type folderQuery struct {
	Path string `query:"path" maxLength:"4096"`
}

func (s *Server) changeRoutes() {
	call(s, on("GET /issues/{id}/changes", "getChanges", "List what a task changed in its worktree"),
		func(ctx context.Context, by actor.Actor, in *ByID) (worktree.Changes, error) {
			return s.Worktrees.Changes(ctx, by, in.ID)
		})
	call(s, on("GET /issues/{id}/changes/patch", "getPatch", "Read the lines that a task changed in one file"),
		func(ctx context.Context, by actor.Actor, in *patchQuery) (git.Patch, error) {
			return s.Worktrees.Patch(ctx, by, in.ID, in.Versions)
		})
	inTx(s, on("POST /issues/{id}/changes/comments", "commentOnLine", "Send the agent a comment on a changed line").creating(), forIDWith(worktree.Comment))
	call(s, on("POST /issues/{id}/changes/merge", "mergeChanges", "Merge a task's changes and remove its worktree"),
		func(ctx context.Context, by actor.Actor, in *idBody[worktree.MergeRequest]) (worktree.Merged, error) {
			return s.Worktrees.Merge(ctx, by, in.ID, in.Body)
		})
	call(s, on("POST /issues/{id}/changes/resolve", "resolveConflicts", "Ask the agent to resolve a task's conflicts"),
		func(ctx context.Context, by actor.Actor, in *ByID) (acknowledged, error) {
			return acknowledge(s.Worktrees.Resolve(ctx, by, in.ID))
		})
	call(s, on("DELETE /issues/{id}/changes", "discardChanges", "Remove a task's worktree and branch, with their work"),
		func(ctx context.Context, by actor.Actor, in *ByID) (acknowledged, error) {
			return acknowledge(s.Worktrees.Discard(ctx, by, in.ID))
		})
	call(s, on("GET /projects/{id}/unmerged", "listUnmerged", "List a project's tasks that have unmerged changes"), s.listUnmerged)
	call(s, on("GET /instance/folder", "inspectFolder", "Say whether tasks could have their own branches in a folder"),
		func(ctx context.Context, by actor.Actor, in *folderQuery) (worktree.FolderFacts, error) {
			return s.Worktrees.Inspect(ctx, by, in.Path)
		})
}

func (s *Server) listUnmerged(ctx context.Context, by actor.Actor, in *unmergedQuery) ([]worktree.UnmergedTask, error) {
	recorded, err := store.Value(ctx, s.Store.Read, func(tx *store.Tx) ([]worktree.UnmergedTask, error) {
		return worktree.Recorded(ctx, tx, by, in.ID)
	})
	if err != nil || in.Recorded {
		return recorded, err
	}
	return s.Worktrees.Unmerged(ctx, by, worktree.Scope{ProjectID: in.ID})
}
