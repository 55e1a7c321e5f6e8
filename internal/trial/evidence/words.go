package evidence

import (
	"fmt"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

// story lets the page show names where the records have ids.
type story struct{ trial.Report }

func (s story) agentName(id string) string {
	for _, agent := range s.Agents {
		if agent.ID == id {
			return agent.Name
		}
	}
	return "Nobody"
}

func (s story) accountName(id string) string {
	for _, account := range s.Accounts {
		if account.ID == id {
			return account.Name
		}
	}
	return "None"
}

func (s story) taskName(id string) string {
	for _, task := range s.Tasks {
		if task.ID == id {
			return task.Identifier
		}
	}
	return ""
}

// hiredBy names whom the activity log credits with an agent.
func (s story) hiredBy(id string) string {
	for _, hire := range s.Hires {
		if hire.EntityID == id && hire.AgentID != "" {
			return s.agentName(hire.AgentID)
		}
	}
	return "The board"
}

func (s story) author(comment trial.Comment) string {
	switch {
	case comment.AuthorAgentID != "":
		return s.agentName(comment.AuthorAgentID)
	case comment.AuthorType == "user":
		return "The board"
	default:
		return "The app"
	}
}

func countClaims(stories []trial.Report) string {
	var held, all int
	for _, report := range stories {
		for _, step := range report.Steps {
			for _, claim := range step.Claims {
				all++
				if claim.State == trial.Passed {
					held++
				}
			}
		}
	}
	return fmt.Sprintf("%d of %d", held, all)
}

var plainWords = map[string]string{
	"api_key": "API key", "responsible_user": "default account", "local-board": "The board",
	"issue_assigned": "Assigned", "issue_children_completed": "Subtask done", "ai_connection_available": "Account connected",
}

// words turns one of the API's names into what a person would say.
func words(name string) string {
	if plain, known := plainWords[name]; known || name == "" {
		return plain
	}
	return strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], "_", " ")
}

func between(start, end time.Time) string {
	if start.IsZero() || end.IsZero() {
		return "–"
	}
	return end.Sub(start).Round(time.Second / 10).String()
}

func dollars(amount float64) string { return fmt.Sprintf("$%.2f", amount) }
