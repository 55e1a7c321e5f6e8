package interaction

import (
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// Why a card ended with no answer, as its result's outcome.
const (
	OutcomeWithdrawn  = "withdrawn"
	OutcomeSuperseded = "superseded_by_comment"
	OutcomeStale      = "stale_target"
)

// Answer is the reply to one question.
type Answer struct {
	QuestionID string   `json:"questionId"`
	OptionIDs  []string `json:"optionIds" required:"false" maxItems:"200"`
	OtherText  *string  `json:"otherText,omitempty" maxLength:"20000"`
}

// Response answers a card's questions.
type Response struct {
	Answers         []Answer `json:"answers" maxItems:"20"`
	SummaryMarkdown *string  `json:"summaryMarkdown,omitempty" maxLength:"20000"`
}

// Acceptance says yes to a card.
type Acceptance struct {
	SelectedOptionIDs  []string `json:"selectedOptionIds,omitempty" maxItems:"200" doc:"For a checklist. The default is its defaultSelectedOptionIds."`
	SelectedClientKeys []string `json:"selectedClientKeys,omitempty" maxItems:"50" doc:"For suggested tasks. The default is all of them."`
}

// Refusal says no to a card, or takes it back.
type Refusal struct {
	Reason *string `json:"reason,omitempty" maxLength:"20000"`
}

// CreatedTask is what an accepted suggestion became.
type CreatedTask struct {
	ClientKey  string `json:"clientKey"`
	IssueID    string `json:"issueId"`
	Identifier string `json:"identifier"`
	Title      string `json:"title"`
}

// Result is how a card ended. Each kind fills its own members.
type Result struct {
	Version           int           `json:"version" enum:"1"`
	Outcome           string        `json:"outcome,omitempty"`
	Reason            string        `json:"reason,omitempty"`
	Answers           []Answer      `json:"answers,omitzero"`
	SummaryMarkdown   string        `json:"summaryMarkdown,omitempty"`
	SelectedOptionIDs []string      `json:"selectedOptionIds,omitzero"`
	CreatedTasks      []CreatedTask `json:"createdTasks,omitzero"`
	SkippedClientKeys []string      `json:"skippedClientKeys,omitzero"`
}

func trimmed(value *string) string { return strings.TrimSpace(optional.Value(value)) }

// Respond checks answers against the questions, and puts them in the questions' order.
func (q *Questions) Respond(response Response) (Result, error) {
	given := map[string]Answer{}
	for _, answer := range response.Answers {
		if _, twice := given[answer.QuestionID]; twice {
			return Result{}, fault.New(fault.Refused, "The question %q is answered twice.", answer.QuestionID)
		}
		if !slices.ContainsFunc(q.Questions, func(question Question) bool { return question.ID == answer.QuestionID }) {
			return Result{}, fault.New(fault.Refused, "This card has no question %q.", text.Clip(answer.QuestionID, maxID))
		}
		given[answer.QuestionID] = answer
	}
	result := Result{Answers: []Answer{}, SummaryMarkdown: trimmed(response.SummaryMarkdown)}
	for _, question := range q.Questions {
		answer, err := question.take(given[question.ID])
		if err != nil {
			return Result{}, err
		}
		if len(answer.OptionIDs) > 0 || answer.OtherText != nil {
			result.Answers = append(result.Answers, answer)
		}
	}
	return result, nil
}

func (q Question) take(given Answer) (Answer, error) {
	ids, err := chosen(q.Options, given.OptionIDs)
	answer := Answer{QuestionID: q.ID, OptionIDs: ids, OtherText: optional.Of(trimmed(given.OtherText))}
	switch {
	case err != nil:
		return answer, err
	case answer.OtherText != nil && !q.takesWords():
		return answer, fault.New(fault.Refused, "“%s” takes only its own options.", q.Prompt)
	case q.SelectionMode == "single" && len(ids) > 1:
		return answer, fault.New(fault.Refused, "“%s” takes one option.", q.Prompt)
	case q.Required && len(ids) == 0 && answer.OtherText == nil:
		return answer, fault.New(fault.Refused, "“%s” needs an answer.", q.Prompt)
	default:
		return answer, nil
	}
}

// chosen returns ids once each, in the options' order.
func chosen(options []Option, ids []string) ([]string, error) {
	ordered := []string{}
	for _, option := range options {
		if slices.Contains(ids, option.ID) {
			ordered = append(ordered, option.ID)
		}
	}
	for _, id := range ids {
		if !slices.Contains(ordered, id) {
			return nil, fault.New(fault.Refused, "%q is not one of the options.", text.Clip(id, maxID))
		}
	}
	return ordered, nil
}

// Select checks a choice of options. Nil stands for the default one.
func (l *Checklist) Select(ids []string) ([]string, error) {
	if ids == nil {
		ids = l.DefaultSelectedOptionIDs
	}
	ids, err := chosen(l.Options, ids)
	switch {
	case err != nil:
		return nil, err
	case len(ids) < l.MinSelected:
		return nil, fault.New(fault.Refused, "Choose at least %d.", l.MinSelected)
	case len(ids) > l.most():
		return nil, fault.New(fault.Refused, "Choose at most %d.", l.most())
	default:
		return ids, nil
	}
}

// Select returns the chosen tasks, parents first, and the keys of the rest. Nil chooses all.
func (s *Suggestions) Select(keys []string) (selected []Suggestion, skipped []string, err error) {
	for _, key := range keys {
		if !slices.ContainsFunc(s.Tasks, func(task Suggestion) bool { return task.ClientKey == key }) {
			return nil, nil, fault.New(fault.Refused, "%q is not one of the suggested tasks.", text.Clip(key, maxID))
		}
	}
	skipped = []string{}
	for _, task := range s.Tasks {
		switch {
		case keys != nil && !slices.Contains(keys, task.ClientKey):
			skipped = append(skipped, task.ClientKey)
		case slices.Contains(skipped, task.ParentClientKey):
			return nil, nil, fault.New(fault.Refused, "“%s” is part of a task that was not chosen.", task.Title)
		default:
			selected = append(selected, task)
		}
	}
	if len(selected) == 0 {
		return nil, nil, fault.New(fault.Refused, "Choose at least one task, or decline them all.")
	}
	return selected, skipped, nil
}

// Reject checks that a refusal has a reason where the card asks for one.
func Reject(payload Payload, refusal Refusal) (Result, error) {
	result := Result{Outcome: Rejected, Reason: trimmed(refusal.Reason)}
	if asked := confirmationOf(payload); asked != nil && asked.RejectRequiresReason && result.Reason == "" {
		return result, fault.New(fault.Refused, "Say why you decline.")
	}
	return result, nil
}
