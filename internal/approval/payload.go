package approval

import (
	"encoding/json"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	maxPayloadBytes = 100_000
	nameBytes       = 200
)

// FreeForm reports whether a type's payload is the requester's own words, which the app only shows.
func FreeForm(kind string) bool { return kind == General || kind == Strategy }

// Revisable reports whether a type of request can be sent back for changes.
func Revisable(kind string) bool { return FreeForm(kind) || kind == HireAgent || kind == ChangeAgent }

// CheckPayload refuses a free-form payload that nobody could decide on.
func CheckPayload(payload column.Object) error {
	encoded, err := json.Marshal(payload)
	switch {
	case len(payload) == 0:
		return fault.New(fault.Invalid, "The payload cannot be empty. Say what is to be approved, in a title and a summary.")
	case len(encoded) > maxPayloadBytes:
		return fault.New(fault.TooLarge, "An approval's payload can be at most 100 kB. Put the rest in a document on the task.")
	default:
		return err
	}
}

// Name returns what a request is about: an agent, a budget, or its own title.
func Name(row db.Approval) string {
	fields := []string{"name", "message"}
	if FreeForm(row.Type) {
		fields = []string{"title", "name", "summary"}
	}
	for _, field := range fields {
		if value, _ := row.Payload[field].(string); strings.TrimSpace(value) != "" {
			return text.Clip(value, nameBytes)
		}
	}
	if row.Type == Strategy {
		return "Strategy"
	}
	return "Untitled request"
}

// Ask returns a request as a sentence for the user.
func Ask(row db.Approval) string {
	if message, ok := row.Payload["message"].(string); ok && !FreeForm(row.Type) {
		return message
	}
	switch row.Type {
	case HireAgent:
		return "Approve hiring " + Name(row) + "?"
	case ChangeAgent:
		return "Approve new settings for " + Name(row) + "?"
	case BudgetOverride:
		return "The budget of " + Name(row) + " is used up."
	default:
		return "Approve “" + Name(row) + "”?"
	}
}
