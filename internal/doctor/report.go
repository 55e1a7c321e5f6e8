package doctor

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// Status is the outcome of a check.
type Status string

// Only Failed makes a report unhealthy.
const (
	Passed  Status = "ok"
	Warned  Status = "warning"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Check is one finding. It never holds a key.
type Check struct {
	ID     string `json:"id" doc:"A stable name. That of a program or an account is its kind, a colon and its id."`
	Title  string `json:"title"`
	Status Status `json:"status" enum:"ok,warning,failed,skipped"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty" doc:"What to do. Every warning and failure has one."`
	// Command is kept out of Fix so that it can be copied.
	Command    string `json:"command,omitempty" doc:"What the fix says to type."`
	StopsStart bool   `json:"stopsStart,omitempty" doc:"A start with the same flags would be refused for this."`
}

// Report is the outcome of every check, in a fixed order.
type Report struct {
	Version   string      `json:"version"`
	CheckedAt column.Time `json:"checkedAt"`
	Healthy   bool        `json:"healthy" doc:"No check failed."`
	Checks    []Check     `json:"checks"`
}

func passed(format string, args ...any) Check {
	return Check{Status: Passed, Detail: fmt.Sprintf(format, args...)}
}

func skipped(detail string) Check     { return Check{Status: Skipped, Detail: detail} }
func warned(detail, fix string) Check { return Check{Status: Warned, Detail: detail, Fix: fix} }
func failed(detail, fix string) Check { return Check{Status: Failed, Detail: detail, Fix: fix} }

// String lays the report out for a terminal.
func (r Report) String() string {
	var out strings.Builder
	const indent = "         "
	counts := map[Status]int{}
	for _, check := range r.Checks {
		counts[check.Status]++
		label := string(check.Status)
		if check.Status == Failed {
			label = strings.ToUpper(label)
		}
		fmt.Fprintf(&out, "%-*s%s: %s\n", len(indent), label, printable(check.Title), printable(check.Detail))
		if check.Fix != "" {
			fmt.Fprintf(&out, "%sFix: %s\n", indent, printable(check.Fix))
		}
		if check.Command != "" {
			fmt.Fprintf(&out, "%s     %s\n", indent, printable(check.Command))
		}
	}
	fmt.Fprintf(&out, "\nPaperclip Desktop %s: %d ok, %s, %d failed.", r.Version, counts[Passed], text.Count(counts[Warned], "warning", "warnings"), counts[Failed])
	if slices.ContainsFunc(r.Checks, func(check Check) bool { return check.StopsStart && check.Status == Failed }) {
		out.WriteString(" It would not start now.")
	}
	return out.String()
}

// printable keeps a name that an agent chose from moving the cursor or forging a line.
func printable(value string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, value)
}
