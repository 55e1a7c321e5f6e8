package cost

import (
	"bytes"
	"context"
	"encoding/csv"
	"regexp"
	"slices"
	"strconv"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/money"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// sheet is one way to lay spend out in rows.
type sheet struct {
	group    Grouping
	headings []string
	cells    func(Line) []string
}

var sheets = map[string]sheet{
	"day": {Grouping{Day: true}, []string{"Day (UTC)"}, func(line Line) []string { return []string{*line.Day} }},
	"agent": {Grouping{Agent: true}, []string{"Agent"}, func(line Line) []string {
		return []string{nameOf(line.AgentID, line.AgentName, "agent")}
	}},
	"project": {Grouping{Project: true}, []string{"Project"}, func(line Line) []string {
		return []string{nameOf(line.ProjectID, line.ProjectName, "project")}
	}},
	"model": {Grouping{Provider: true, Model: true}, []string{"Provider", "Model"}, func(line Line) []string {
		return []string{optional.Value(line.Provider), optional.Value(line.Model)}
	}},
	"task": {Grouping{Task: true}, []string{"Task", "Title"}, func(line Line) []string {
		return []string{nameOf(line.IssueID, line.IssueIdentifier, "task"), optional.Value(line.IssueTitle)}
	}},
}

func nameOf(id, name *string, noun string) string {
	switch {
	case id == nil:
		return "No " + noun
	case name == nil:
		return "Deleted " + noun
	default:
		return *name
	}
}

// byteOrderMark is what makes Excel read a file as UTF-8.
const byteOrderMark = "\uFEFF"

// CSV is for anyone in the company. It has a row for each day, agent, project, model or task.
func CSV(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, period Period, rowsOf string) ([]byte, error) {
	layout, known := sheets[rowsOf]
	if !known {
		return nil, fault.New(fault.Invalid, "Costs can be listed by day, agent, project, model or task.")
	}
	lines, err := Lines(ctx, tx, by, companyID, period, layout.group)
	if err != nil {
		return nil, err
	}
	records := [][]string{slices.Concat(layout.headings, []string{
		"Cost (USD)", "Input tokens", "Cached input tokens", "Cache write tokens", "Output tokens", "Subscription tokens", "API runs", "Subscription runs",
	})}
	for _, line := range lines {
		var cells []string
		for _, cell := range layout.cells(line) {
			cells = append(cells, inert(cell))
		}
		cells = append(cells, money.Decimal(line.nanos))
		for _, count := range []int64{
			line.InputTokens, line.CachedInputTokens, line.CacheWriteTokens, line.OutputTokens,
			line.SubscriptionTokens, line.APIRunCount, line.SubscriptionRunCount,
		} {
			cells = append(cells, strconv.FormatInt(count, 10))
		}
		records = append(records, cells)
	}
	file := bytes.NewBufferString(byteOrderMark)
	writer := csv.NewWriter(file)
	writer.UseCRLF = true
	err = writer.WriteAll(records)
	return file.Bytes(), err
}

// formulaStart matches wherever a spreadsheet could begin a formula: at the start of a cell, and after
// each character that one set to another locale takes for the end of a cell, whatever the quoting.
// Spaces, quotes and invisible characters before the sign do not hide it, nor does its full-width form.
var formulaStart = regexp.MustCompile(`(^|[,;\t\r\n])([ "\p{Z}\p{Cf}\x00-\x08\v\f\x0e-\x1f]*[=+\-@＝＋－＠])`)

// inert puts an apostrophe before whatever could be read as a formula.
func inert(cell string) string { return formulaStart.ReplaceAllString(cell, "$1'$2") }
