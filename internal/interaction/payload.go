package interaction

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

// The kinds of card. The app raises the first, and anyone in the company the others.
const (
	KindConnection   = "connection_intent"
	KindQuestions    = "ask_user_questions"
	KindConfirmation = "request_confirmation"
	KindChecklist    = "request_checkbox_confirmation"
	KindSuggestions  = "suggest_tasks"
)

// The limits of a card, in items or characters.
const (
	maxQuestions   = 20
	maxOptions     = 200
	maxSuggestions = 50
	maxID          = 200
	maxLabel       = 1000
	maxPrompt      = 4000
	maxText        = 20_000
)

// Payload is what one kind of card asks.
type Payload interface {
	// Gist is the request in one line.
	Gist() string
	validate(*checks)
}

// Common is in every payload.
type Common struct {
	Version int `json:"version" enum:"1"`
	// SupersedeOnUserComment takes a comment by the user as the answer, which ends the card.
	SupersedeOnUserComment bool `json:"supersedeOnUserComment"`
}

// Option is one thing to choose.
type Option struct {
	ID          string `json:"id"`
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// Question is answered with options, with words, or with both.
type Question struct {
	ID            string   `json:"id"`
	Prompt        string   `json:"prompt"`
	HelpText      string   `json:"helpText,omitempty"`
	SelectionMode string   `json:"selectionMode" enum:"single,multi"`
	Required      bool     `json:"required"`
	AllowOther    *bool    `json:"allowOther,omitempty" doc:"Whether an answer may be in the user's own words. The default is true."`
	Options       []Option `json:"options"`
}

// Questions is the payload of ask_user_questions.
type Questions struct {
	Common
	Title       string     `json:"title,omitempty"`
	SubmitLabel string     `json:"submitLabel,omitempty"`
	Questions   []Question `json:"questions"`
}

// Target is the revision of one of the task's documents that is to be confirmed.
type Target struct {
	Type       string `json:"type" enum:"issue_document"`
	Key        string `json:"key"`
	RevisionID string `json:"revisionId" doc:"The default is the latest."`
}

// Confirmation is the payload of request_confirmation.
type Confirmation struct {
	Common
	Prompt               string  `json:"prompt"`
	DetailsMarkdown      string  `json:"detailsMarkdown,omitempty"`
	AcceptLabel          string  `json:"acceptLabel,omitempty"`
	RejectLabel          string  `json:"rejectLabel,omitempty"`
	RejectRequiresReason bool    `json:"rejectRequiresReason,omitempty"`
	Target               *Target `json:"target,omitempty"`
}

// Checklist is the payload of request_checkbox_confirmation.
type Checklist struct {
	Confirmation
	Options                  []Option `json:"options"`
	DefaultSelectedOptionIDs []string `json:"defaultSelectedOptionIds,omitempty"`
	MinSelected              int      `json:"minSelected"`
	MaxSelected              *int     `json:"maxSelected,omitempty"`
}

// Suggestion is a subtask that is created if it is accepted.
type Suggestion struct {
	ClientKey       string `json:"clientKey"`
	ParentClientKey string `json:"parentClientKey,omitempty"`
	Title           string `json:"title"`
	Description     string `json:"description,omitempty"`
	Priority        string `json:"priority,omitempty" enum:"critical,high,medium,low"`
	AssigneeAgentID string `json:"assigneeAgentId,omitempty"`
}

// Suggestions is the payload of suggest_tasks. Once read, each task comes after its parent.
type Suggestions struct {
	Common
	Tasks []Suggestion `json:"tasks"`
}

// Read returns the checked payload of a card, with its defaults filled in.
func Read(kind string, raw column.Object) (Payload, error) {
	var payload Payload
	switch kind {
	case KindQuestions:
		payload = &Questions{Common: Common{Version: 1, SupersedeOnUserComment: true}}
	case KindConfirmation:
		payload = &Confirmation{Common: Common{Version: 1}}
	case KindChecklist:
		payload = &Checklist{Confirmation: Confirmation{Common: Common{Version: 1}}}
	case KindSuggestions:
		payload = &Suggestions{Common: Common{Version: 1}}
	default:
		return nil, fault.New(fault.Invalid, "The kind must be %s, %s, %s or %s.", KindQuestions, KindConfirmation, KindChecklist, KindSuggestions)
	}
	err := raw.Decode(payload)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fault.New(fault.Invalid, "In the payload, %s cannot be a JSON %s.", wrong.Field[strings.LastIndex(wrong.Field, ".")+1:], wrong.Value)
	}
	if err != nil {
		return nil, err
	}
	var c checks
	payload.validate(&c)
	return payload, c.failure
}

// TargetOf returns the document that a payload is about, or nil.
func TargetOf(payload Payload) *Target {
	if asked := confirmationOf(payload); asked != nil {
		return asked.Target
	}
	return nil
}

func confirmationOf(payload Payload) *Confirmation {
	switch asked := payload.(type) {
	case *Confirmation:
		return asked
	case *Checklist:
		return &asked.Confirmation
	default:
		return nil
	}
}

// Gist implements Payload.
func (q *Questions) Gist() string { return cmp.Or(q.Title, q.Questions[0].Prompt) }

// Gist implements Payload.
func (r *Confirmation) Gist() string { return r.Prompt }

// Gist implements Payload.
func (s *Suggestions) Gist() string {
	if more := len(s.Tasks) - 1; more > 0 {
		return fmt.Sprintf("%s, and %d more", s.Tasks[0].Title, more)
	}
	return s.Tasks[0].Title
}
