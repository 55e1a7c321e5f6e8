package desktop

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/paperclip-desktop/paperclip-desktop/internal/inbox"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	lineBytes = 200
	// listedTidings is how many a notification of several names.
	listedTidings = 3
	// finishesKept is how many finished tasks are remembered as told.
	finishesKept = 100
)

// tiding is one thing that the user should hear of: an item of the inbox, or a finished task.
type tiding struct {
	// key and summary are the item's, and empty for a finished task.
	key, summary string
	// prefix is the company's. identifier is empty for a request that has no task.
	prefix, identifier, title string
}

func (t tiding) finished() bool { return t.key == "" }

// news works out what is new from one reading of the inboxes to the next.
type news struct {
	untold []tiding
	// known holds the keys of the last reading, and is nil before the first.
	known map[string]bool
	// horizon is the time of the oldest item of a reading that left some out.
	horizon column.Time
	// finishes holds the identifiers of the latest finished tasks.
	finishes []string
}

func (n *news) absorb(summary inbox.Summary, finished []tiding) {
	for _, one := range finished {
		n.add(one)
		n.finishes = append(n.finishes[max(0, len(n.finishes)-finishesKept+1):], one.identifier)
	}
	present := map[string]bool{}
	for _, item := range summary.Newest {
		present[item.Key] = true
		// An item below the horizon was there all along, and has only moved up.
		isNew := n.known != nil && !n.known[item.Key] && item.Since > n.horizon
		// A finished task's unmerged changes are part of its finishing.
		if isNew && (item.Kind != "changes" || !slices.Contains(n.finishes, item.Identifier)) {
			n.add(tiding{key: item.Key, summary: item.Summary, prefix: item.Company.IssuePrefix, identifier: item.Identifier, title: item.Title})
		}
	}
	n.untold = slices.DeleteFunc(n.untold, func(one tiding) bool { return !one.finished() && !present[one.key] })
	n.known, n.horizon = present, 0
	if read := len(summary.Newest); read > 0 && int64(read) < summary.Count {
		n.horizon = summary.Newest[read-1].Since
	}
}

// add keeps one tiding for each task, the latest.
func (n *news) add(latest tiding) {
	n.untold = slices.DeleteFunc(n.untold, func(one tiding) bool { return one.identifier != "" && one.identifier == latest.identifier })
	n.untold = append(n.untold, latest)
}

func (n *news) take() []tiding {
	untold := n.untold
	n.untold = nil
	return untold
}

// notificationOf tells of one or more tidings at once.
func notificationOf(tidings []tiding) Notification {
	first := tidings[0]
	if len(tidings) == 1 {
		single := Notification{Title: first.name(), Body: oneLine(first.summary), Page: "/" + first.prefix + "/inbox"}
		if first.finished() {
			single.Body = "Done."
		}
		if first.identifier != "" {
			single.Page = taskPage(first.prefix, first.identifier)
		}
		return single
	}

	var lines []string
	for _, one := range tidings[:min(len(tidings), listedTidings)] {
		lines = append(lines, one.name())
	}
	if len(tidings) > listedTidings {
		lines = append(lines, "and more")
	}
	several := Notification{Body: strings.Join(lines, "\n"), Page: "/" + first.prefix + "/issues"}
	needs := slices.DeleteFunc(slices.Clone(tidings), tiding.finished)
	var parts []string
	if len(needs) > 0 {
		count := counted(len(needs), "1 thing needs", "things need")
		if len(needs) >= newestRead {
			count = "Many things need"
		}
		parts, several.Page = append(parts, count+" you"), "/"+needs[0].prefix+"/inbox"
	}
	if done := len(tidings) - len(needs); done > 0 {
		parts = append(parts, counted(done, "1 task is", "tasks are")+" done")
	}
	several.Title = strings.Join(parts, ", and ")
	return several
}

func (t tiding) name() string { return oneLine(fmt.Sprint(t.identifier, " ", t.title)) }

func oneLine(written string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(written, " "), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return text.Clip(strings.Join(words, " "), lineBytes)
}
