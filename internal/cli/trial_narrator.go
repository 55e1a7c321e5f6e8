package cli

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial/evidence"
)

// narrator prints one telling of the story as it goes, each line once.
type narrator struct {
	out      io.Writer
	redactor evidence.Redactor
	kind     string
	told     map[string]bool
}

func (n narrator) observe(report trial.Report) {
	n.tell("\n%s (%s), in the company “%s”", report.Title(), n.kind, report.Company.Name)
	for i, step := range report.Steps {
		if step.State == trial.Pending {
			return
		}
		n.tell("  %d/%d %s", i+1, len(report.Steps), step.Title)
		for _, claim := range step.Claims {
			if mark := map[trial.State]string{trial.Passed: "✓", trial.Failed: "✗"}[claim.State]; mark != "" {
				n.tell("      %s %s", mark, claim.Text)
			}
		}
		if step.State == trial.Running && step.Detail != "" {
			n.tell("      … %s", step.Detail)
		}
	}
}

func (n narrator) tell(format string, args ...any) {
	line := printable(n.redactor.String(fmt.Sprintf(format, args...)))
	if !n.told[line] {
		n.told[line] = true
		_, _ = fmt.Fprintln(n.out, line)
	}
}

// printable keeps what an agent or a provider wrote from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return ' '
		}
		return r
	}, text)
}
