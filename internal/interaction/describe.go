package interaction

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

var endings = map[string]string{
	OutcomeSuperseded:  "The board wrote a comment instead of answering. Ask again if that leaves it open.",
	OutcomeStale:       "The document changed before anyone answered. Ask again about its latest revision.",
	"issue_closed":     "It lapsed with no answer when the task was closed.",
	"issue_reassigned": "It lapsed with no answer when the task was reassigned.",
}

// Describe puts a card and what became of it into Markdown for an agent, with labels in place
// of ids. resolver names whoever ended it.
func Describe(card db.Interaction, resolver string) (string, error) {
	payload, err := Read(card.Kind, card.Payload)
	var result Result
	if err := errors.Join(err, card.Result.Decode(&result)); err != nil {
		return "", err
	}
	lines := []string{fmt.Sprintf("Card %s (%s): %s", card.ID, card.Kind, payload.Gist())}
	switch card.Status {
	case Pending:
		lines = append(lines, "Not answered yet. Do not ask again: you are woken when it is.")
	case Answered, Accepted:
		lines = append(append(lines, fmt.Sprintf("%s %s it.", resolver, card.Status)), particulars(payload, result)...)
	case Rejected:
		lines = append(lines, resolver+" declined it.")
	default:
		lines = append(lines, cmp.Or(endings[result.Outcome], "It was withdrawn with no answer."))
	}
	if words := cmp.Or(result.Reason, result.SummaryMarkdown); words != "" {
		lines = append(lines, resolver+" added: "+words)
	}
	return strings.Join(lines, "\n"), nil
}

func particulars(payload Payload, result Result) (lines []string) {
	switch asked := payload.(type) {
	case *Questions:
		for _, question := range asked.Questions {
			lines = append(lines, fmt.Sprintf("- %s\n  Answer: %s", question.Prompt, question.wording(result.Answers)))
		}
	case *Checklist:
		for _, option := range asked.Options {
			verdict := "Not chosen"
			if slices.Contains(result.SelectedOptionIDs, option.ID) {
				verdict = "Chosen"
			}
			lines = append(lines, fmt.Sprintf("- %s: %s", verdict, option.Label))
		}
	case *Suggestions:
		for _, created := range result.CreatedTasks {
			lines = append(lines, fmt.Sprintf("- Created as %s: %s", created.Identifier, created.Title))
		}
		for _, task := range asked.Tasks {
			if slices.Contains(result.SkippedClientKeys, task.ClientKey) {
				lines = append(lines, "- Left out: "+task.Title)
			}
		}
	}
	return lines
}

func (q Question) wording(answers []Answer) string {
	index := slices.IndexFunc(answers, func(answer Answer) bool { return answer.QuestionID == q.ID })
	if index < 0 {
		return "(none given)"
	}
	var parts []string
	for _, option := range q.Options {
		if slices.Contains(answers[index].OptionIDs, option.ID) {
			parts = append(parts, option.Label)
		}
	}
	if words := answers[index].OtherText; words != nil {
		parts = append(parts, *words)
	}
	return strings.Join(parts, "; ")
}
