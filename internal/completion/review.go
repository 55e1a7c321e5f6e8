package completion

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/interaction"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
)

const reviewTitleBytes = 200

// askForReview gives each attention request a reviewer: an agent gets a subtask, and the board a
// card. The board also stands in for an outside system, and for an agent that cannot be given work.
func (s settlement) askForReview(ctx context.Context) error {
	var reviewers []string
	var boardAsked bool
	for _, request := range s.claim.Attention {
		if request.OwnerClass == byAgent {
			name, err := s.askColleague(ctx, request)
			if err == nil {
				reviewers = append(reviewers, name)
				continue
			}
			if !refused(err) {
				return err
			}
		}
		if err := s.askBoard(ctx, request); err != nil {
			return err
		}
		boardAsked = true
	}
	if boardAsked {
		return s.update(ctx, task.InReview, nil)
	}
	slices.Sort(reviewers)
	message := "Waiting for a review by " + strings.Join(slices.Compact(reviewers), " and ") + "."
	return task.Hold(ctx, s.tx, s.issue, task.InReview, wait.Reason{Kind: wait.Subtasks, Message: message})
}

func (s settlement) askColleague(ctx context.Context, request Attention) (name string, err error) {
	description := fmt.Sprintf("%s\n\nThis is about the work on %s, which its agent sums up as:\n\n%s\n\nFinish this task with your findings in your comment.",
		request.Summary, s.issue.Identifier, s.claim.Summary)
	_, err = task.Create(ctx, s.tx, s.by, s.issue.CompanyID, task.NewIssue{
		Title: text.Clip("Review: "+s.issue.Title, reviewTitleBytes), Description: &description, Priority: s.issue.Priority,
		ParentID: &s.issue.ID, AssigneeAgentID: &request.TargetAgentID, AllowDuplicate: true,
	})
	if err != nil {
		return "", err
	}
	reviewer, err := s.tx.GetAgent(ctx, request.TargetAgentID)
	return reviewer.Name, err
}

func (s settlement) askBoard(ctx context.Context, request Attention) error {
	_, err := task.Ask(ctx, s.tx, s.by, s.issue.ID, interaction.NewCard{
		Kind: interaction.KindConfirmation, ContinuationPolicy: "wake_assignee", ResolverPolicy: "human_only",
		Payload: column.Object{
			"prompt": request.Summary, "detailsMarkdown": s.claim.Summary, "supersedeOnUserComment": true,
			"acceptLabel": "Approve", "rejectLabel": "Ask for changes", "rejectRequiresReason": true,
		},
	})
	return err
}

// Reviewed reports whether a task was in review by agents, and all of them have finished.
func Reviewed(ctx context.Context, tx *store.Tx, issue db.Issue) (bool, error) {
	waiting, err := store.Maybe(tx.GetWait(ctx, issue.ID))
	if err != nil || issue.Status != task.InReview || waiting == nil || waiting.Kind != wait.Subtasks {
		return false, err
	}
	open, err := task.AwaitedSubtasks(ctx, tx, issue.ID)
	return open == 0, err
}
