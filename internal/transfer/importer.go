package transfer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	maxNameLength  = 200
	maxTitleLength = 1000
	// maxNamed bounds the records whose rules compare each with all the others, while no one else can write.
	maxNamed = 1000
)

// importer makes one package's records within one transaction. It touches no disk.
type importer struct {
	ImportRequest
	notes
	tx      *store.Tx
	by      actor.Actor
	company db.Company
	plan    ImportPlan
	inputs  []EnvInput
	pending pendingFiles
	// These map a slug, or a label's name in lower case, to an id.
	agents, goals, projects, labels, tasks map[string]string
	// secrets holds those that the import made, by their names in the package.
	secrets map[string]*newSecret
	// awake holds the ids of the agents that the company had already, and that would start on new work.
	awake map[string]bool
}

func newImporter(tx *store.Tx, by actor.Actor, request ImportRequest) *importer {
	request.Include = request.Include.orElse(true)
	return &importer{
		ImportRequest: request, notes: notes{}, tx: tx, by: by, inputs: []EnvInput{},
		plan:   ImportPlan{AgentPlans: []AgentPlan{}, ProjectPlans: []RecordPlan{}, IssuePlans: []IssuePlan{}, RoutinePlans: []RoutinePlan{}},
		agents: map[string]string{}, goals: map[string]string{}, projects: map[string]string{}, labels: map[string]string{},
		tasks: map[string]string{}, secrets: map[string]*newSecret{}, awake: map[string]bool{},
	}
}

func (i *importer) run(ctx context.Context, whole pack.Package) error {
	contents, err := i.choose(whole)
	if err != nil {
		return err
	}
	if max(len(contents.Agents), len(contents.Goals), len(contents.Labels)) > maxNamed {
		return fault.New(fault.TooLarge, "One import can bring at most 1,000 agents, 1,000 goals and 1,000 labels.")
	}
	i.notes = append(i.notes, whole.Unread...)
	// Each step refers only to what the earlier ones made.
	for _, step := range []func(context.Context, pack.Package) error{
		i.addCompany, i.addAgents, i.addGoals, i.addProjects, i.addLabels, i.addTasks, i.addRoutines, i.addBudgets,
	} {
		if err := step(ctx, contents); err != nil {
			return err
		}
	}
	entity := activity.Entity{CompanyID: i.company.ID, Type: "company", ID: i.company.ID}
	return activity.Log(ctx, i.tx, i.by, "company.imported", entity, column.Object{
		"name": text.Clip(whole.Company.Name, maxNameLength), "agentCount": i.plan.Counts.Agents, "issueCount": i.plan.Counts.Tasks,
	})
}

// choose returns the part of a package that the request asks for.
func (i *importer) choose(p pack.Package) (pack.Package, error) {
	named, isList := i.Agents.([]any)
	if !isList && i.Agents != nil && i.Agents != "all" {
		return p, fault.New(fault.Invalid, `agents must be "all" or a list of slugs.`)
	}
	for _, name := range named {
		if !slices.ContainsFunc(p.Agents, func(member pack.Agent) bool { return name == member.Slug }) {
			return p, fault.New(fault.Refused, "The package has no agent %s.", text.Clip(fmt.Sprint(name), maxNameLength))
		}
	}
	selected := map[string]bool{}
	for _, path := range i.SelectedFiles {
		selected[path] = true
	}
	unwanted := func(kind *bool, page pack.Page) bool { return !*kind || (len(selected) > 0 && !selected[page.Path]) }
	p.Agents = slices.DeleteFunc(slices.Clone(p.Agents), func(member pack.Agent) bool {
		return unwanted(i.Include.Agents, member.Page) || (len(named) > 0 && !slices.Contains(named, any(member.Slug)))
	})
	p.Projects = slices.DeleteFunc(slices.Clone(p.Projects), func(project pack.Project) bool { return unwanted(i.Include.Projects, project.Page) })
	p.Tasks = slices.DeleteFunc(slices.Clone(p.Tasks), func(task pack.Task) bool { return unwanted(i.Include.Issues, task.Page) })
	p.Routines = slices.DeleteFunc(slices.Clone(p.Routines), func(routine pack.Routine) bool { return unwanted(i.Include.Issues, routine.Page) })
	if !*i.Include.Projects {
		p.Goals = nil
	}
	if !*i.Include.Issues {
		p.Labels = nil
	}
	if !*i.Include.Company {
		p.Company = pack.Company{Page: pack.Page{Name: p.Company.Name}}
	}
	return p, nil
}

func (i *importer) addCompany(ctx context.Context, p pack.Package) (err error) {
	if !i.isNewCompany() {
		i.plan.CompanyAction = "none"
		i.company, err = i.tx.RequireCompany(ctx, i.by, i.Target.CompanyID)
		return err
	}
	name := strings.TrimSpace(optional.Value(i.Target.NewCompanyName))
	if name == "" {
		others, err := i.tx.ListCompanies(ctx)
		if err != nil {
			return err
		}
		name = freeName(i.fit("The company", p.Company.Name, maxNameLength), byName(others, func(row db.Company) string { return row.Name }))
	}
	made, err := company.Create(ctx, i.tx, i.by, company.NewCompany{
		Name: name, Description: optional.Of(p.Company.Text), BudgetMonthlyCents: max(p.Company.BudgetMonthlyCents, 0),
	})
	if err == nil && p.Company.RequireBoardApprovalForNewAgents {
		made, err = company.Update(ctx, i.tx, i.by, made.ID, company.Change{RequireBoardApprovalForNewAgents: new(true)})
	}
	i.company, i.plan.CompanyAction = made.Company, create
	return blame("The company", err)
}

// byName indexes records by their names in lower case.
func byName[T any](rows []T, nameOf func(T) string) map[string]T {
	index := make(map[string]T, len(rows))
	for _, row := range rows {
		index[strings.ToLower(nameOf(row))] = row
	}
	return index
}

func freeName[T any](name string, taken map[string]T) string {
	for free, n := name, 2; ; free, n = fmt.Sprintf("%s %d", name, n), n+1 {
		if _, found := taken[strings.ToLower(free)]; !found {
			return free
		}
	}
}

// place decides what becomes of a record, given the ids of its kind that the company had by name.
func (i *importer) place(page pack.Page, name string, had map[string]string) RecordPlan {
	plan := RecordPlan{Slug: page.Slug, Action: create, PlannedName: name}
	switch id, taken := had[strings.ToLower(name)]; {
	case taken && i.CollisionStrategy == skip:
		plan.Action, plan.id, plan.Reason = skip, id, new("The company already has one of this name.")
	case taken:
		plan.PlannedName, plan.Reason = freeName(name, had), new("The company already has one called "+name+".")
	}
	return plan
}

// refer returns the id that a slug stands for, or notes that it stands for nothing.
func (i *importer) refer(subject, role string, ids map[string]string, slug string) *string {
	if slug == "" {
		return nil
	}
	if id, found := ids[slug]; found {
		return &id
	}
	i.add(subject, "its %s %s is not among what is imported", role, slug)
	return nil
}
