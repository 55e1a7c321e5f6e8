package worktree

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/project"
)

// FolderFacts says whether tasks could have their own branches in a folder.
type FolderFacts struct {
	Repository *string  `json:"repository" doc:"The top of the git checkout that the folder is in."`
	Branch     *string  `json:"branch" doc:"The one that is checked out."`
	Branches   []string `json:"branches" doc:"Without those of tasks."`
	Problem    *string  `json:"problem" doc:"Why tasks cannot have their own branches here."`
}

// Inspect is for the board. It takes a folder as the user typed it.
func (k *Keeper) Inspect(ctx context.Context, by actor.Actor, typed string) (FolderFacts, error) {
	if err := by.RequireBoard(); err != nil {
		return FolderFacts{}, err
	}
	facts := FolderFacts{Branches: []string{}}
	err := k.inspect(ctx, typed, &facts)
	if err != nil && fault.KindOf(err) != fault.Internal {
		facts.Problem, err = new(err.Error()), nil
	}
	return facts, err
}

func (k *Keeper) inspect(ctx context.Context, typed string, facts *FolderFacts) error {
	folder, err := project.Folder(typed)
	if err != nil {
		return err
	}
	repository, err := k.open(ctx, folder)
	if errors.Is(err, git.ErrNoRepository) {
		return fault.New(fault.Refused, "This folder is not in a git repository.")
	}
	if err != nil {
		return err
	}
	branch, commit, headErr := repository.Head(ctx)
	branches, err := repository.Branches(ctx)
	if err := cmp.Or(headErr, err); err != nil {
		return err
	}
	facts.Repository, facts.Branch = &repository.Root, optional.Of(branch)
	facts.Branches = append(facts.Branches, slices.DeleteFunc(branches, func(name string) bool { return strings.HasPrefix(name, branchPrefix) })...)
	if commit == "" {
		return fault.New(fault.Refused, "This repository has no commits yet.")
	}
	return nil
}
