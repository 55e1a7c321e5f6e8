package trial

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// patience bounds each wait of a trial that nobody is watching.
const patience = 10 * time.Minute

func (s *story) assign(ctx context.Context, to Agent, title, request string) (task Task, err error) {
	err = s.client.change(ctx, http.MethodPost, s.route("/issues"), object{"title": title, "description": request, "assigneeAgentId": to.ID}, &task)
	s.step.IssueIdentifier = task.Identifier
	return task, err
}

// await calls look with the task and its subtasks whenever they may have changed, until it is done.
func (s *story) await(ctx context.Context, awaited Task, look func(task Task, subtasks []Task) (bool, error)) error {
	limited := ctx
	if !s.attended {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	err := s.client.until(limited, s.report.Company.ID, func() (bool, error) {
		company, err := get[struct{ Status string }](limited, s.client, s.route(""))
		if err != nil {
			return false, err
		}
		if company.Status == "archived" {
			return false, ErrInterrupted
		}
		tasks, err := s.tasks(limited)
		if err != nil {
			return false, err
		}
		index := slices.IndexFunc(tasks, func(task Task) bool { return task.ID == awaited.ID })
		if index < 0 {
			return false, fmt.Errorf("%s is gone", awaited.Identifier)
		}
		return look(tasks[index], where(tasks, func(task Task) bool { return task.ParentID == awaited.ID }))
	})
	if err != nil && errors.Is(limited.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("%s got no further in %.0f minutes. %s", awaited.Identifier, patience.Minutes(), s.step.Detail)
	}
	return err
}

// awaitDone returns once the task is done and its last run has ended.
func (s *story) awaitDone(ctx context.Context, awaited Task, by Agent) error {
	return s.await(ctx, awaited, func(task Task, subtasks []Task) (bool, error) {
		if task.Status == "done" && task.ActiveRun.ID == "" {
			return true, nil
		}
		// A task that waits for a subtask is held up by whatever holds that up.
		open := where(subtasks, func(subtask Task) bool { return subtask.Status != "done" && subtask.Status != "cancelled" })
		if len(open) > 0 && (task.Wait.Kind == "subtasks" || task.Wait.Kind == "blocker") {
			task = open[0]
		}
		return false, s.follow(task, by)
	})
}

// follow shows what an unfinished task is doing, or returns why it will not finish.
func (s *story) follow(task Task, by Agent) error {
	waiting := task.Identifier + ": " + task.Wait.Message
	switch task.Wait.Kind {
	case "":
	case "subtasks", "blocker", "capacity", "folder", "lease", "earlier_run", "retry", "rate_limit", "offline":
		s.show(Running, waiting)
		return nil
	case "program", "paused", "agent_paused", "approval", "stopped":
		if !s.attended {
			return errors.New(waiting)
		}
		s.step.IssueIdentifier = task.Identifier
		s.show(NeedsYou, task.Wait.Message)
		return nil
	default:
		return errors.New(waiting)
	}
	switch {
	case task.AssigneeAgentID != by.ID:
		return fmt.Errorf("%s is no longer assigned to %s", task.Identifier, by.Name)
	case task.ActiveRun.ID == "" && slices.Contains([]string{"cancelled", "backlog", "in_review"}, task.Status):
		return fmt.Errorf("%s was left with the status %s", task.Identifier, task.Status)
	case task.ActiveRun.Status == "running":
		s.show(Running, fmt.Sprintf("%s is working on %s.", by.Name, task.Identifier))
	case s.step.State == NeedsYou:
		s.show(Running, task.Identifier+" is about to start.")
	}
	return nil
}

func (s *story) runWriting(ctx context.Context) (err error) {
	if s.writing, err = s.assign(ctx, s.writer, writingTitle, writingRequest); err != nil {
		return err
	}
	if err := s.awaitDone(ctx, s.writing, s.writer); err != nil {
		return err
	}
	return s.checkFinishedBy(ctx, s.writing, s.writer)
}

// checkFinishedBy is for a task that is done. Its last word from any agent must be this agent's,
// from a run that succeeded.
func (s *story) checkFinishedBy(ctx context.Context, task Task, by Agent) error {
	task, err := s.withThread(ctx, task)
	if err != nil {
		return err
	}
	comments := where(task.Comments, func(comment Comment) bool { return comment.AuthorType == "agent" })
	if len(comments) == 0 || comments[len(comments)-1].AuthorAgentID != by.ID {
		return fmt.Errorf("%s has no completion comment by %s", task.Identifier, by.Name)
	}
	runs, err := s.runs(ctx, task)
	if err != nil {
		return err
	}
	index := slices.IndexFunc(runs, func(run Run) bool { return run.ID == comments[len(comments)-1].RunID })
	if index < 0 {
		return fmt.Errorf("the completion comment of %s comes from none of its runs", task.Identifier)
	}
	if run := runs[index]; run.Status != "succeeded" {
		return fmt.Errorf("the run that finished %s has the status %s. %s", task.Identifier, run.Status, run.Error)
	}
	return nil
}

// checkRuns lets a run name no account only if it did not succeed, as when it found none.
func (s *story) checkRuns(ctx context.Context, accountID string, tasks ...Task) error {
	for _, task := range tasks {
		runs, err := s.runs(ctx, task)
		if err != nil {
			return err
		}
		for _, run := range runs {
			account := run.Context.Account
			switch {
			case run.ResponsibleUserID != s.userID:
				return fmt.Errorf("a run of %s names %q as responsible", task.Identifier, run.ResponsibleUserID)
			case account.ID == "" && run.Status != "succeeded":
			case account.ID != accountID || account.ResponsibleUserID != s.userID:
				return fmt.Errorf("a run of %s records the account %q for %q", task.Identifier, account.ID, account.ResponsibleUserID)
			}
		}
	}
	return nil
}
