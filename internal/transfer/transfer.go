// Package transfer carries companies in and out as Paperclip's packages. All of it is for the
// board, since a package can set the commands that agents run.
package transfer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// Service imports and exports the companies of one instance.
type Service struct {
	Store    *store.Store
	Dir      datadir.Dir
	Accounts *work.Accounts

	// importing lets one import or preview at a time hold its package in memory, and use the journal.
	importing sync.Mutex
	uploads   uploads
}

// Include chooses the kinds of record to carry. Goals go with projects, labels and routines with tasks.
type Include struct {
	Company  *bool `json:"company,omitempty"`
	Agents   *bool `json:"agents,omitempty"`
	Projects *bool `json:"projects,omitempty"`
	Issues   *bool `json:"issues,omitempty"`
	Skills   *bool `json:"skills,omitempty" doc:"Has no effect."`
}

// orElse fills in what was not chosen. Agents are carried unless refused.
func (i Include) orElse(withWork bool) Include {
	return Include{
		Company: cmp.Or(i.Company, new(true)), Agents: cmp.Or(i.Agents, new(true)),
		Projects: cmp.Or(i.Projects, &withWork), Issues: cmp.Or(i.Issues, &withWork), Skills: new(false),
	}
}

// notes collects, a sentence each, what is left out or changed on the way.
type notes []string

func (n *notes) add(subject, format string, args ...any) {
	*n = append(*n, text.Clip(subject, 200)+": "+text.Clip(text.Sentence(fmt.Sprintf(format, args...)), 1000))
}

// tolerate turns a rule's refusal of one detail into a note. The rule must have written nothing.
func (n *notes) tolerate(subject, what string, err error) error {
	if fault.KindOf(err) == fault.Internal {
		return err
	}
	n.add(subject, "%s is left out. %v", what, err)
	return nil
}

// oneOf returns value if it is among the choices, and otherwise the first of them.
func (n *notes) oneOf(subject, field, value string, choices ...string) string {
	if known := strings.ToLower(strings.TrimSpace(value)); slices.Contains(choices, known) {
		return known
	}
	if value != "" {
		n.add(subject, "its %s %q is not known here, so it becomes %s", field, value, choices[0])
	}
	return choices[0]
}

// fit returns a name of at most limit characters.
func (n *notes) fit(subject, name string, limit int) string {
	characters := []rune(name)
	if len(characters) <= limit {
		return name
	}
	n.add(subject, "its name is cut to %d characters", limit)
	return string(characters[:limit-1]) + "…"
}

// blame names the record that a rule refused.
func blame(subject string, err error) error {
	if fault.KindOf(err) != fault.Internal {
		return fault.New(fault.Refused, "%s cannot be imported. %v", text.Clip(subject, 200), err)
	}
	return err
}
