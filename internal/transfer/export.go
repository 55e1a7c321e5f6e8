package transfer

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
	"github.com/paperclip-desktop/paperclip-desktop/internal/project"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// ExportRequest says what to export. Naming records of a kind includes that kind, and only them.
type ExportRequest struct {
	Include            Include  `json:"include,omitzero" doc:"Projects and tasks are left out unless asked for."`
	Agents             []string `json:"agents,omitempty" doc:"Ids or slugs."`
	Projects           []string `json:"projects,omitempty" doc:"Ids or slugs."`
	Issues             []string `json:"issues,omitempty" doc:"Ids or identifiers."`
	ProjectIssues      []string `json:"projectIssues,omitempty" doc:"Projects to export with their tasks."`
	WithoutAttachments bool     `json:"withoutAttachments,omitempty"`
}

// ExportSummary describes a package without its contents.
type ExportSummary struct {
	RootPath string       `json:"rootPath" doc:"A name for the package's folder."`
	Counts   RecordCounts `json:"counts"`
	ByteSize int          `json:"byteSize" doc:"Unpacked."`
	Warnings []string     `json:"warnings" doc:"What is left out, a sentence each."`
}

// Export is a company as a package.
type Export struct {
	ExportSummary
	Files pack.Files
}

// InlineExport is a package as JSON.
type InlineExport struct {
	ExportSummary
	Files                  map[string]File `json:"files"`
	Manifest               Manifest        `json:"manifest"`
	PaperclipExtensionPath string          `json:"paperclipExtensionPath"`
}

// Inline returns the package as Paperclip's clients take it.
func (e Export) Inline() (InlineExport, error) {
	contents, err := pack.Parse(e.Files)
	inline := InlineExport{ExportSummary: e.ExportSummary, Files: map[string]File{}, Manifest: manifestOf(contents), PaperclipExtensionPath: pack.SettingsFile}
	for name, content := range e.Files {
		inline.Files[name] = File{content: content, binary: pack.IsBlob(name)}
	}
	return inline, err
}

// exporter gathers one company's records from one view of the database.
type exporter struct {
	ExportRequest
	notes
	tx       *store.Tx
	by       actor.Actor
	dir      datadir.Dir
	company  db.Company
	contents pack.Package
	counts   RecordCounts
	// slugs maps the id of a record of any kind to its slug.
	slugs map[string]string
	// workSlugs serves tasks and routines, which share a folder.
	workSlugs pack.Slugs
	// unmatched holds the names in the request that no record has answered to yet.
	unmatched       map[string]bool
	attachmentBytes int64
	// credentials holds the values that were kept out of agents' settings.
	credentials []string
}

// Export returns a package that holds no key, no secret's value and no folder of this computer.
func (s *Service) Export(ctx context.Context, by actor.Actor, companyID string, request ExportRequest) (Export, error) {
	if err := by.RequireBoard(); err != nil {
		return Export{}, err
	}
	request.Include = request.Include.orElse(false)
	e := &exporter{ExportRequest: request, notes: notes{}, by: by, dir: s.Dir, slugs: map[string]string{}, workSlugs: pack.Slugs{}, unmatched: map[string]bool{}}
	for _, name := range slices.Concat(request.Agents, request.Projects, request.Issues, request.ProjectIssues) {
		e.unmatched[name] = true
	}
	err := s.Store.Read(ctx, func(tx *store.Tx) (err error) {
		e.tx = tx
		if e.company, err = tx.RequireCompany(ctx, by, companyID); err != nil {
			return err
		}
		for _, step := range []func(context.Context) error{e.addCompany, e.addAgents, e.addGoals, e.addProjects, e.addTasks, e.addRoutines, e.addBudgets} {
			if err := step(ctx); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return Export{}, err
	}
	if len(e.unmatched) > 0 {
		return Export{}, fault.New(fault.Refused, "The company has nothing called %s.", text.Clip(strings.Join(slices.Sorted(maps.Keys(e.unmatched)), ", "), maxTitleLength))
	}
	return e.render(ctx, s)
}

func (e *exporter) render(ctx context.Context, s *Service) (Export, error) {
	if err := e.scrub(ctx, s); err != nil {
		return Export{}, err
	}
	files, err := pack.Render(e.contents)
	if fault.KindOf(err) == fault.TooLarge {
		return Export{}, fault.New(fault.TooLarge, "%v Export the company without its tasks, or a project at a time.", err)
	}
	p := e.contents
	e.counts.Agents, e.counts.Goals, e.counts.Projects = len(p.Agents), len(p.Goals), len(p.Projects)
	e.counts.Tasks, e.counts.Routines, e.counts.Labels = len(p.Tasks), len(p.Routines), len(p.Labels)
	summary := ExportSummary{RootPath: p.Company.Slug, Counts: e.counts, Warnings: e.notes}
	for _, content := range files {
		summary.ByteSize += len(content)
	}
	return Export{ExportSummary: summary, Files: files}, err
}

// named reports whether the request lists a record by one of the names that it answers to.
func (e *exporter) named(listed []string, names ...string) (found bool) {
	for _, wanted := range listed {
		if slices.ContainsFunc(names, func(name string) bool { return name != "" && strings.EqualFold(name, wanted) }) {
			delete(e.unmatched, wanted)
			found = true
		}
	}
	return found
}

func (e *exporter) slugOf(id *string) string { return e.slugs[optional.Value(id)] }

func (e *exporter) addCompany(context.Context) error {
	e.contents.Company.Page = pack.Page{Name: e.company.Name, Slug: pack.Slugs{}.For(e.company.Name, "company")}
	if *e.Include.Company {
		e.contents.Company.Text = optional.Value(e.company.Description)
		e.contents.Company.RequireBoardApprovalForNewAgents = e.company.RequireBoardApprovalForNewAgents
		e.contents.Company.BudgetMonthlyCents = e.company.BudgetMonthlyCents
	}
	return nil
}

// inTreeOrder returns records with each after its parent, which is the order that an import
// makes them in. Slugs that are handed out in this order survive a round trip.
func inTreeOrder[T any](rows []T, idOf func(T) string, parentOf func(T) *string) []T {
	places, ordered := positionsOf(rows, idOf), make([]T, 0, len(rows))
	_ = walk(len(rows), func(at int) []int { return places.of(optional.Value(parentOf(rows[at]))) }, func(_, _ int) {}, func(at int) error {
		ordered = append(ordered, rows[at])
		return nil
	})
	return ordered
}

func (e *exporter) addGoals(ctx context.Context) error {
	if !*e.Include.Projects {
		return nil
	}
	rows, err := e.tx.ListGoals(ctx, e.company.ID)
	slugs := pack.Slugs{}
	for _, row := range inTreeOrder(rows, func(row db.Goal) string { return row.ID }, func(row db.Goal) *string { return row.ParentID }) {
		e.slugs[row.ID] = slugs.For(row.Title, "goal")
		e.contents.Goals = append(e.contents.Goals, pack.Goal{
			Slug: e.slugs[row.ID], Title: row.Title, Description: optional.Value(row.Description), Level: row.Level, Status: row.Status,
			Parent: e.slugOf(row.ParentID), Owner: e.slugOf(row.OwnerAgentID),
		})
	}
	return err
}

func (e *exporter) addProjects(ctx context.Context) error {
	projects, err := project.List(ctx, e.tx, e.by, e.company.ID)
	slugs := pack.Slugs{}
	for _, row := range projects {
		slug := slugs.For(row.Name, "project")
		e.slugs[row.ID] = slug
		if listed := slices.Concat(e.Projects, e.ProjectIssues); !e.named(listed, row.ID, slug) && (len(listed) > 0 || !*e.Include.Projects) {
			continue
		}
		exported := pack.Project{
			Page: pack.Page{Slug: slug, Name: row.Name, Text: optional.Value(row.Description)}, Lead: e.slugOf(row.LeadAgentID), Status: row.Status,
			TargetDate: optional.Value(row.TargetDate), Color: optional.Value(row.Color), ArchivedAt: row.ArchivedAt,
		}
		for _, id := range row.GoalIDs {
			if served := e.slugs[id]; served != "" {
				exported.Goals = append(exported.Goals, served)
			}
		}
		if len(row.Workspaces) > 0 {
			e.add("Project "+row.Name, "its folder is left out")
		}
		e.contents.Projects = append(e.contents.Projects, exported)
	}
	return err
}
