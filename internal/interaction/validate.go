package interaction

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// checks keeps the first thing that is wrong with a payload.
type checks struct{ failure error }

func (c *checks) require(holds bool, field, format string, args ...any) {
	if !holds && c.failure == nil {
		c.failure = fault.New(fault.Invalid, "In the payload, %s %s.", field, fmt.Sprintf(format, args...))
	}
}

func (c *checks) fits(field, value string, limit int) {
	c.require(utf8.RuneCountInString(value) <= limit, field, "can be at most %d characters", limit)
}

func (c *checks) filled(field, value string, limit int) {
	c.require(strings.TrimSpace(value) != "", field, "cannot be empty")
	c.fits(field, value, limit)
}

func (c *checks) count(field string, count, least, most int) {
	c.require(least <= count && count <= most, field, "must hold %d to %d items", least, most)
}

func (c *checks) unique(field, id string, seen map[string]bool) {
	c.filled(field, id, maxID)
	c.require(!seen[id], field, "repeats %q", id)
	seen[id] = true
}

func (c *checks) options(field string, options []Option, least int) (ids map[string]bool) {
	c.count(field, len(options), least, maxOptions)
	ids = map[string]bool{}
	for i, option := range options {
		at := fmt.Sprintf("%s[%d].", field, i)
		c.unique(at+"id", option.ID, ids)
		c.filled(at+"label", option.Label, maxLabel)
		c.fits(at+"description", option.Description, maxPrompt)
	}
	return ids
}

func (common Common) validate(c *checks) { c.require(common.Version == 1, "version", "must be 1") }

func (q *Questions) validate(c *checks) {
	q.Common.validate(c)
	c.fits("title", q.Title, maxLabel)
	c.fits("submitLabel", q.SubmitLabel, maxLabel)
	c.count("questions", len(q.Questions), 1, maxQuestions)
	seen := map[string]bool{}
	for i := range q.Questions {
		question, at := &q.Questions[i], fmt.Sprintf("questions[%d].", i)
		question.SelectionMode = cmp.Or(question.SelectionMode, "single")
		question.Options = append([]Option{}, question.Options...)
		c.unique(at+"id", question.ID, seen)
		c.filled(at+"prompt", question.Prompt, maxPrompt)
		c.fits(at+"helpText", question.HelpText, maxPrompt)
		c.require(question.SelectionMode == "single" || question.SelectionMode == "multi", at+"selectionMode", "must be single or multi")
		c.require(len(question.Options) > 0 || question.takesWords(), at+"options", "cannot be empty while allowOther is false")
		c.options(at+"options", question.Options, 0)
	}
}

func (q Question) takesWords() bool { return !optional.Is(q.AllowOther, false) }

func (r *Confirmation) validate(c *checks) {
	r.Common.validate(c)
	c.filled("prompt", r.Prompt, maxPrompt)
	c.fits("detailsMarkdown", r.DetailsMarkdown, maxText)
	c.fits("acceptLabel", r.AcceptLabel, maxLabel)
	c.fits("rejectLabel", r.RejectLabel, maxLabel)
	if r.Target != nil {
		r.Target.Key = strings.ToLower(r.Target.Key)
		c.require(r.Target.Type == "issue_document", "target.type", "must be issue_document")
		c.filled("target.key", r.Target.Key, maxID)
	}
}

func (l *Checklist) validate(c *checks) {
	l.Confirmation.validate(c)
	ids := c.options("options", l.Options, 1)
	c.require(0 <= l.MinSelected && l.MinSelected <= len(l.Options), "minSelected", "must be between 0 and the number of options")
	c.require(l.most() >= max(1, l.MinSelected), "maxSelected", "cannot be less than 1 or than minSelected")
	for _, id := range l.DefaultSelectedOptionIDs {
		c.require(ids[id], "defaultSelectedOptionIds", "names %q, which is not an option", text.Clip(id, maxID))
	}
}

func (l *Checklist) most() int { return *cmp.Or(l.MaxSelected, new(len(l.Options))) }

func (s *Suggestions) validate(c *checks) {
	s.Common.validate(c)
	c.count("tasks", len(s.Tasks), 1, maxSuggestions)
	keys := map[string]bool{}
	for i, task := range s.Tasks {
		at := fmt.Sprintf("tasks[%d].", i)
		c.unique(at+"clientKey", task.ClientKey, keys)
		c.filled(at+"title", task.Title, maxLabel)
		c.fits(at+"description", task.Description, maxText)
		c.require(slices.Contains([]string{"", "critical", "high", "medium", "low"}, task.Priority), at+"priority", "must be critical, high, medium or low")
	}
	if c.failure != nil {
		return
	}
	ordered := descendants(s.Tasks, "")
	for i, task := range s.Tasks {
		c.require(slices.Contains(ordered, task), fmt.Sprintf("tasks[%d].parentClientKey", i), "must name another of the tasks, and form no circle")
	}
	s.Tasks = ordered
}

// descendants lists the tasks below parentKey depth first. Keys are unique, so it reaches no circle.
func descendants(tasks []Suggestion, parentKey string) []Suggestion {
	var found []Suggestion
	for _, task := range tasks {
		if task.ParentClientKey == parentKey {
			found = append(append(found, task), descendants(tasks, task.ClientKey)...)
		}
	}
	return found
}
