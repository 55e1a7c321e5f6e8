package transfer

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/goal"
	"github.com/paperclip-desktop/paperclip-desktop/internal/label"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
	"github.com/paperclip-desktop/paperclip-desktop/internal/project"
	"github.com/paperclip-desktop/paperclip-desktop/internal/slug"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

const (
	maxLabelLength = 48
	greyLabel      = "#6b7280"
)

var hexColor = regexp.MustCompile(`^#[0-9a-fA-F]{6}$`)

// addGoals reuses a goal whose title the company has already.
func (i *importer) addGoals(ctx context.Context, p pack.Package) error {
	rows, err := i.tx.ListGoals(ctx, i.company.ID)
	if err != nil {
		return err
	}
	had := byName(rows, func(row db.Goal) string { return row.Title })
	goals := slices.Clone(p.Goals)
	places := positionsOf(goals, func(stated pack.Goal) string { return stated.Slug })
	return walk(len(goals), func(at int) []int { return places.of(goals[at].Parent) }, func(at, _ int) {
		i.add("Goal "+goals[at].Title, "it has no parent, since the package makes it part of itself")
		goals[at].Parent = ""
	}, func(at int) error {
		stated, subject := goals[at], "Goal "+goals[at].Title
		if same, found := had[strings.ToLower(stated.Title)]; found {
			i.goals[stated.Slug] = same.ID
			return nil
		}
		made, err := goal.Create(ctx, i.tx, i.by, i.company.ID, goal.NewGoal{
			Title: i.fit(subject, stated.Title, maxTitleLength), Description: optional.Of(stated.Description),
			Level:    i.oneOf(subject, "level", stated.Level, "task", "company", "team", "agent"),
			Status:   i.oneOf(subject, "status", stated.Status, "planned", "active", "achieved", "cancelled"),
			ParentID: i.refer(subject, "parent", i.goals, stated.Parent), OwnerAgentID: i.refer(subject, "owner", i.agents, stated.Owner),
		})
		i.goals[stated.Slug] = made.ID
		i.plan.Counts.Goals++
		return blame(subject, err)
	})
}

func (i *importer) addProjects(ctx context.Context, p pack.Package) error {
	rows, err := i.tx.ListProjects(ctx, i.company.ID)
	if err != nil {
		return err
	}
	had := map[string]string{}
	for _, row := range rows {
		had[strings.ToLower(row.Name)], i.projects[slug.Of(row.Name)] = row.ID, row.ID
	}
	for _, stated := range p.Projects {
		subject := "Project " + stated.Name
		plan := i.place(stated.Page, i.fit(subject, stated.Name, maxNameLength), had)
		if plan.Action == create {
			made, err := project.Create(ctx, i.tx, i.by, i.company.ID, i.projectOf(subject, plan.PlannedName, stated))
			if err != nil {
				return blame(subject, err)
			}
			plan.id = made.ID
			i.plan.Counts.Projects++
		}
		// In a package written by hand, tasks may know a project by its name and not by its folder.
		i.projects[slug.Of(stated.Name)] = cmp.Or(i.projects[slug.Of(stated.Name)], plan.id)
		i.projects[stated.Slug], i.plan.ProjectPlans = plan.id, append(i.plan.ProjectPlans, plan)
	}
	return nil
}

func (i *importer) projectOf(subject, name string, stated pack.Project) project.NewProject {
	input := project.NewProject{
		Name: name, Description: optional.Of(stated.Text), LeadAgentID: i.refer(subject, "lead", i.agents, stated.Lead),
		Status:     i.oneOf(subject, "status", stated.Status, "backlog", "planned", "in_progress", "completed", "cancelled"),
		TargetDate: optional.Of(stated.TargetDate), Color: optional.Of(stated.Color), ArchivedAt: stated.ArchivedAt,
	}
	for _, served := range stated.Goals {
		if id := i.refer(subject, "goal", i.goals, served); id != nil {
			input.GoalIDs = append(input.GoalIDs, *id)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(stated.Workspaces)) {
		workspace := stated.Workspaces[key]
		i.add(subject, "its workspace %s is left out. Give the project a folder on this computer", cmp.Or(withoutCredentials(workspace.RepoURL), key))
		for _, command := range []string{workspace.SetupCommand, workspace.CleanupCommand} {
			if command != "" {
				i.add(subject, "its workspace's command %s is left out", literal(command))
			}
		}
	}
	for _, variable := range slices.Sorted(maps.Keys(stated.Inputs.Env)) {
		i.add(subject, "its variable %s is left out. Give it to the agents that need it", variable)
	}
	return input
}

func (i *importer) addLabels(ctx context.Context, p pack.Package) error {
	rows, err := i.tx.ListLabels(ctx, i.company.ID)
	if err != nil {
		return err
	}
	for _, row := range rows {
		i.labels[labelKey(row.Name)] = row.ID
	}
	for _, stated := range p.Labels {
		if _, err := i.labelFor(ctx, stated); err != nil {
			return err
		}
	}
	return nil
}

func labelKey(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), " ")) }

// labelFor returns the id of a label, which it creates if need be, or nothing if it cannot.
func (i *importer) labelFor(ctx context.Context, stated pack.Label) (string, error) {
	if id, known := i.labels[labelKey(stated.Name)]; known {
		return id, nil
	}
	subject := "Label " + stated.Name
	if !hexColor.MatchString(stated.Color) {
		if stated.Color != "" {
			i.add(subject, "its colour %q is not of the form #3d5ce0, so it becomes grey", stated.Color)
		}
		stated.Color = greyLabel
	}
	made, err := label.Create(ctx, i.tx, i.by, i.company.ID, label.NewLabel{Name: i.fit(subject, stated.Name, maxLabelLength), Color: stated.Color})
	i.labels[labelKey(stated.Name)] = made.ID
	if err != nil {
		return "", i.tolerate(subject, "it", err)
	}
	i.plan.Counts.Labels++
	return made.ID, nil
}
