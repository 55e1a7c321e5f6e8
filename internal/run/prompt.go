package run

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

//go:embed guide.md
var guide string

const (
	parentDescriptionBytes = 2000
	earlierCommentBytes    = 4000
	listedColleagues       = 50
)

var wakeExplanations = map[string]string{
	wake.Assigned:          "This task was assigned to you.",
	wake.StatusChanged:     "The task's status changed, and it is yours to work on.",
	wake.Commented:         "There are new comments, or a card was answered.",
	wake.Reopened:          "A comment reopened this task.",
	wake.Mentioned:         "You were mentioned in a comment.",
	wake.PluginRequest:     "A plugin asks you to do what the prompt in its data says.",
	wake.BlockersResolved:  "What blocked this task is done.",
	wake.ChildrenCompleted: "All of this task's subtasks are closed. Check their results and finish the task.",
	wake.Approved:          "The board approved a request.",
	wake.Rejected:          "The board did not approve a request.",
	wake.RevisionRequested: "The board sent a request back for changes.",
	wake.ApprovalCommented: "The board commented on a request. Reply with `POST /api/approvals/<id>/comments`.",
	wake.Handoff:           "Your last run left this task open. Finish it, or mark it blocked and say what you need. There is no further reminder.",
	wake.Continued:         "Your last run yielded with nothing to wait for. Carry on.",
	wake.TransientRetry:    "Your last run failed partway. Check what is already done, then carry on.",
	wake.Resumed:           "Your last run was interrupted. Check what is already done, then carry on.",
	wake.Retried:           "The board asked you to try again.",
	wake.AccountConnected:  "The account that you were waiting for is connected.",
	wake.Timer:             "Your timer fired.",
}

const nativeHandoff = "Your last run left this task open: it made no claim that holds, or the task was edited since. " +
	"Check the contract, and end with paperclip_finish or paperclip_block. There is no further reminder."

// standingOrders is what an agent is told in every run, whatever the task.
func (b briefing) standingOrders(instructions, folder string) string {
	howTo := guide
	if b.native {
		howTo = nativeGuide
	} else if b.pluginTools {
		howTo += pluginToolsGuide
	}
	orders := fmt.Sprintf("You are %s, an agent in a company run with Paperclip Desktop.\n\n%s", b.agent.Name, howTo)
	if strings.TrimSpace(instructions) == "" {
		return orders
	}
	return fmt.Sprintf("%s\n# Your instructions\n\nFiles that they mention are in %s.\n\n%s\n", orders, folder, instructions)
}

const pluginToolsGuide = `
Plugins give you more tools. GET /api/plugins/tools lists them, and POST /api/plugins/tools/execute calls one with {"tool": NAME, "parameters": {...}}.
`

// page builds Markdown.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any)  { _, _ = fmt.Fprintf(p, format+"\n", args...) }
func (p *page) block(format string, args ...any) { p.line("\n"+format, args...) }

// prompt gives the context, then the task's description, then the new comments. A resumed
// conversation gets all three again, but not the comments that it has already read.
func (b briefing) prompt(resumed bool) string {
	var p page
	b.writeCompany(&p)
	b.writeGoals(&p)
	if b.issue != nil {
		b.writeSurroundings(&p)
		if !resumed && len(b.earlier) > 0 {
			p.block("### Earlier comments")
			for _, comment := range b.earlier {
				p.block("%s wrote:\n%s", b.author(comment), quote(text.Clip(comment.Body, earlierCommentBytes)))
			}
		}
	}
	b.writeContract(&p)
	p.block("Why you are running now: %s", b.why())
	if len(b.wake.Payload) > 0 {
		payload, _ := json.Marshal(b.wake.Payload) // It came from JSON.
		p.line("It came with this data: %s", payload)
	}
	if b.issue == nil {
		p.block("No task is named. %s", b.withoutTask())
		b.writeDecisions(&p)
		return p.String()
	}
	b.writeTask(&p)
	b.writeDecisions(&p)
	if len(b.unread) > 0 {
		p.block("## New comments")
		for _, comment := range b.unread {
			p.block("%s wrote:\n\n%s", b.author(comment), comment.Body)
		}
	}
	return p.String()
}

func (b briefing) why() string {
	if b.native && b.wake.Reason == wake.Handoff {
		return nativeHandoff
	}
	return cmp.Or(wakeExplanations[b.wake.Reason], text.Sentence(b.wake.Reason))
}

func (b briefing) withoutTask() string {
	if b.native {
		return "Each of your tasks gets a run of its own. Do what this wake or your instructions call for, if anything, and end your turn with no claim."
	}
	return "Look at `GET /api/agents/me/inbox-lite`, and end the run if it holds nothing to do."
}

func (b briefing) writeCompany(p *page) {
	p.line("## Context")
	p.block("Company: %s", b.company.Name)
	if b.company.Description != nil {
		p.line("%s", quote(*b.company.Description))
	}
	p.block("Agents:")
	working := slices.DeleteFunc(slices.Clone(b.colleagues), func(row db.Agent) bool { return row.Status == agent.Terminated })
	for _, row := range working[:min(len(working), listedColleagues)] {
		var note string
		switch {
		case row.ID == b.agent.ID:
			note = " (you)"
		case optional.Is(b.agent.ReportsTo, row.ID):
			note = " (your manager)"
		case row.Status == agent.Paused || row.Status == agent.PendingApproval:
			note = " (" + row.Status + ")"
		}
		p.line("- %s%s: %s, id %s", row.Name, note, cmp.Or(optional.Value(row.Title), row.Role), row.ID)
	}
	if more := len(working) - listedColleagues; more > 0 {
		p.line("- and %d more", more)
	}
}

func (b briefing) writeSurroundings(p *page) {
	if b.project != nil {
		p.block("Project: %s", b.project.Name)
		if b.project.Description != nil {
			p.line("%s", quote(*b.project.Description))
		}
	}
	b.writeWorktree(p)
	for _, parent := range slices.Backward(b.ancestors) {
		p.block("Parent task %s (%s): %s", parent.Identifier, parent.Status, parent.Title)
		if parent.Description != nil {
			p.line("%s", quote(text.Clip(*parent.Description, parentDescriptionBytes)))
		}
	}
	var facts []string
	for _, child := range b.children {
		facts = append(facts, fmt.Sprintf("Subtask %s (%s): %s", child.Identifier, child.Status, child.Title))
	}
	for _, document := range b.documents {
		if b.native {
			facts = append(facts, fmt.Sprintf("Document: read_document with the key %q", document.Key))
		} else {
			facts = append(facts, fmt.Sprintf("Document: GET /api/issues/%s/documents/%s", b.issue.Identifier, document.Key))
		}
	}
	for _, attachment := range b.attachments {
		facts = append(facts, fmt.Sprintf("Attachment %q: GET /api/attachments/%s/content", attachment.OriginalFilename, attachment.ID))
	}
	if len(facts) > 0 {
		p.block("This task has:\n- %s", strings.Join(facts, "\n- "))
	}
}

func (b briefing) writeTask(p *page) {
	issue := b.issue
	p.block("## Task %s: %s", issue.Identifier, issue.Title)
	switch {
	case !b.checkedOut && b.contract != nil:
		p.block("It is yours, and is %s. Your last message is your comment on it. Claim an outcome only if what it waited for has come.", issue.Status)
	case !b.checkedOut && b.native:
		p.block("It is %s and is not yours to finish. Make no claim: your last message is your comment on it.", issue.Status)
	case !b.checkedOut:
		p.block("It is %s and is not checked out to you. Answer in a comment. Change its status only if it is yours and what it waited for has come.", issue.Status)
	case issue.WorkMode == "ask":
		p.block("It is checked out to you. It is a question: answer it, and change no files.")
	case issue.WorkMode == "planning":
		p.block("It is checked out to you. Write a plan as its document `plan`, and do not carry it out.")
	default:
		p.block("It is checked out to you. Its priority is %s.", issue.Priority)
	}
	if description := optional.Value(issue.Description); description != "" {
		p.block("%s", description)
	}
}

func (b briefing) author(comment db.Comment) string {
	for _, colleague := range b.colleagues {
		if optional.Is(comment.AuthorAgentID, colleague.ID) {
			return colleague.Name
		}
	}
	if comment.AuthorType == string(actor.TypeUser) {
		return "The board"
	}
	return "The app"
}

// quote sets text apart as background, so that it is not taken for the task at hand.
func quote(background string) string {
	return "> " + strings.ReplaceAll(strings.TrimSpace(background), "\n", "\n> ")
}
