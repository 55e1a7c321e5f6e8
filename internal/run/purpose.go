package run

import (
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	// listedGoals bounds the prompt. The goals nearest the task come last, and are the ones kept.
	listedGoals          = 20
	goalDescriptionBytes = 1000
)

// writeGoals tells an agent what its work is for.
func (b briefing) writeGoals(p *page) {
	titles := map[string]string{}
	for _, row := range b.goals {
		titles[row.ID] = row.Title
	}
	for _, row := range b.goals[max(0, len(b.goals)-listedGoals):] {
		facts := row.Status
		if row.ParentID != nil {
			facts += ", part of “" + titles[*row.ParentID] + "”"
		}
		p.block("Goal (%s): %s", facts, row.Title)
		if description := optional.Value(row.Description); description != "" {
			p.line("%s", quote(text.Clip(description, goalDescriptionBytes)))
		}
	}
}
