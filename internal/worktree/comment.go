package worktree

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// namedFiles bounds the list in a request to resolve conflicts.
const namedFiles = 50

// LineComment is a remark on one line of a task's changes.
type LineComment struct {
	Path    string `json:"path" minLength:"1" maxLength:"4096"`
	Line    int    `json:"line" minimum:"1"`
	Removed bool   `json:"removed,omitempty" doc:"The line was removed, so its number is that of the old version."`
	Excerpt string `json:"excerpt,omitempty" maxLength:"4000" doc:"The line's text, by which it is found once the numbers have moved."`
	Body    string `json:"body" minLength:"1"`
}

// Comment is for the board. It adds a task comment that names the file and the line, and wakes the agent.
func Comment(ctx context.Context, tx *store.Tx, by actor.Actor, reference string, remark LineComment) (db.Comment, error) {
	if err := by.RequireBoard(); err != nil {
		return db.Comment{}, err
	}
	body, err := text.Required("comment", remark.Body)
	if err != nil {
		return db.Comment{}, err
	}
	place := fmt.Sprintf("On %s, line %d", code(remark.Path), remark.Line)
	if remark.Removed {
		place += " of the old version, which you removed"
	}
	place += ":\n\n"
	if excerpt := strings.TrimSpace(remark.Excerpt); excerpt != "" {
		place += "> " + code(excerpt) + "\n\n"
	}
	return sendBack(ctx, tx, by, reference, place+body)
}

// sendBack comments on a task and sets its agent to work, even one that had handed it to the user.
func sendBack(ctx context.Context, tx *store.Tx, by actor.Actor, reference, body string) (db.Comment, error) {
	issue, err := task.Find(ctx, tx, by, reference)
	if err != nil {
		return db.Comment{}, err
	}
	row, err := tx.GetWorktree(ctx, issue.ID)
	if store.Missing(err) {
		err = errNoWorktree(issue)
	}
	if err != nil {
		return db.Comment{}, err
	}
	agentID, err := recipient(ctx, tx, issue, row)
	if err != nil {
		return db.Comment{}, err
	}
	change := task.Change{AssigneeAgentID: optional.To(&agentID), AssigneeUserID: optional.To[string](nil), Comment: body}
	if !task.Active(issue.Status) && issue.Status != task.Blocked {
		change.Status = new(task.Todo)
	}
	updated, err := task.Update(ctx, tx, by, issue.ID, change)
	return optional.Value(updated.Comment), err
}

// recipient returns the task's agent, or else the one that last worked in its worktree.
func recipient(ctx context.Context, tx *store.Tx, issue db.Issue, row db.Worktree) (string, error) {
	if err := requireWayBack(ctx, tx, issue, row); err != nil {
		return "", err
	}
	found, err := tx.GetAgent(ctx, optional.Value(cmp.Or(issue.AssigneeAgentID, row.AgentID)))
	if store.Missing(err) || found.Status == agent.Terminated {
		return "", fault.New(fault.Refused, "The agent that made these changes has left. Assign %s to another agent first.", issue.Identifier)
	}
	return found.ID, err
}

// requireWayBack refuses a task whose next run would not be in its worktree. The agent would
// then make the changes in some other folder, which may be the user's own checkout.
func requireWayBack(ctx context.Context, tx *store.Tx, issue db.Issue, row db.Worktree) error {
	present, err := store.Maybe(tx.GetProject(ctx, optional.Value(issue.ProjectID)))
	if err != nil {
		return err
	}
	if present == nil || (present.ID != row.ProjectID && !present.UseWorktrees) {
		return fault.New(fault.Conflict, "%s has left the project that these changes were made in. Move it back for its agent to work on them.", issue.Identifier)
	}
	return nil
}

func resolutionRequest(target string, files []string) string {
	var list strings.Builder
	for _, file := range files[:min(len(files), namedFiles)] {
		list.WriteString("- " + code(file) + "\n")
	}
	if more := len(files) - namedFiles; more > 0 {
		fmt.Fprintf(&list, "- and %d more\n", more)
	}
	return fmt.Sprintf("Your changes conflict with newer work on %s, which is now being merged into your worktree. Please resolve the conflicts in:\n\n%s\n"+
		"Keep what both sides meant, and leave no conflict markers. Editing the files is enough: you need not commit.", code(target), &list)
}

// code sets a name or a line of a file in Markdown, so that none of it is read as Markdown or as a mention.
func code(value string) string {
	if !utf8.ValidString(value) || strings.ContainsAny(value, "\r\n\x00") {
		value = strconv.Quote(value)
	}
	value = strings.ReplaceAll(value, "](agent://", "] (agent://")
	fence := "`"
	for strings.Contains(value, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		value = " " + value + " "
	}
	return fence + value + fence
}
