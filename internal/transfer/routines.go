package transfer

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
	"github.com/paperclip-desktop/paperclip-desktop/internal/routine"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

func (i *importer) addRoutines(ctx context.Context, p pack.Package) error {
	rows, err := i.tx.ListRoutines(ctx, i.company.ID)
	if err != nil {
		return err
	}
	had := map[string]string{}
	for _, row := range rows {
		had[strings.ToLower(row.Title)] = row.ID
	}
	for _, stated := range p.Routines {
		subject := "Routine " + stated.Name
		plan := RoutinePlan{RecordPlan: i.place(stated.Page, i.fit(subject, stated.Name, maxNameLength), had), Schedules: []string{}}
		if plan.Action == create {
			if err := i.addRoutine(ctx, subject, stated, &plan); err != nil {
				return blame(subject, err)
			}
			i.plan.Counts.Routines++
		}
		i.plan.RoutinePlans = append(i.plan.RoutinePlans, plan)
	}
	return nil
}

func (i *importer) addRoutine(ctx context.Context, subject string, stated pack.Routine, plan *RoutinePlan) error {
	input := routine.NewRoutine{
		Title: plan.PlannedName, Description: optional.Of(stated.Text), AssigneeAgentID: i.refer(subject, "assignee", i.agents, stated.Assignee),
		ProjectID: i.refer(subject, "project", i.projects, stated.Project), GoalID: i.refer(subject, "goal", i.goals, stated.Goal),
		ParentIssueID: i.refer(subject, "parent", i.tasks, stated.Parent), Priority: i.oneOf(subject, "priority", stated.Priority, priorities...),
		Status:            i.oneOf(subject, "status", stated.Status, routine.Active, routine.Paused, routine.Archived),
		ConcurrencyPolicy: i.oneOf(subject, "concurrency policy", stated.ConcurrencyPolicy, routine.Coalesce, routine.SkipIfActive, routine.AlwaysEnqueue),
		CatchUpPolicy:     i.oneOf(subject, "catch-up policy", stated.CatchUpPolicy, routine.SkipMissed, routine.EnqueueMissed),
	}
	switch {
	case input.Status != routine.Active:
	case optional.Is(i.PauseAutomations, true):
		input.Status = routine.Paused
	case i.wouldStart(input.AssigneeAgentID):
		i.add(subject, "it is paused, so that %s does not start on it unasked", stated.Assignee)
		input.Status = routine.Paused
	}
	for _, described := range stated.Variables {
		var variable routine.Variable
		if described.Decode(&variable) != nil {
			return fault.New(fault.Refused, "Its variable %v is malformed.", described["name"])
		}
		input.Variables = append(input.Variables, variable)
	}
	made, err := routine.Create(ctx, i.tx, i.by, i.company.ID, input)
	if err != nil {
		return err
	}
	plan.id, plan.Status = made.ID, made.Status
	for _, trigger := range stated.Triggers {
		if err := i.addTrigger(ctx, subject, trigger, plan); err != nil {
			return err
		}
	}
	return nil
}

func (i *importer) addTrigger(ctx context.Context, subject string, stated pack.Trigger, plan *RoutinePlan) error {
	saved, err := routine.AddTrigger(ctx, i.tx, i.by, plan.id, routine.NewTrigger{
		Kind: stated.Kind, Label: optional.Of(stated.Label), Enabled: stated.Enabled, CronExpression: stated.CronExpression,
		Timezone: stated.Timezone, SigningMode: stated.SigningMode, ReplayWindowSec: stated.ReplayWindowSec,
	}, nil)
	switch trigger := saved.Trigger; {
	case err != nil:
		return i.tolerate(subject, "the trigger "+cmp.Or(stated.Label, stated.CronExpression, stated.Kind), err)
	case trigger.NeedsSecret:
		i.add(subject, "its webhook has a new address, and needs a new secret before it can be called")
	case trigger.Kind == routine.Webhook:
		i.add(subject, "its webhook has a new address, and asks for no secret")
	case trigger.Description != nil && trigger.Enabled:
		plan.Schedules = append(plan.Schedules, fmt.Sprintf("%s (%s)", *trigger.Description, optional.Value(trigger.Timezone)))
	}
	return nil
}

func (e *exporter) addRoutines(ctx context.Context) error {
	routines, err := routine.List(ctx, e.tx, e.by, e.company.ID)
	if err != nil {
		return err
	}
	for _, row := range routines {
		if !e.wantsWork(row.ProjectID, row.ID) {
			continue
		}
		exported := pack.Routine{
			Work: pack.Work{
				Page:     pack.Page{Slug: e.workSlugs.For(row.Title, "routine"), Name: row.Title, Text: optional.Value(row.Description)},
				Assignee: e.slugOf(row.AssigneeAgentID), Project: e.slugOf(row.ProjectID), Goal: e.slugOf(row.GoalID), Status: row.Status, Priority: row.Priority,
			},
			Parent: e.slugOf(row.ParentIssueID), ConcurrencyPolicy: row.ConcurrencyPolicy, CatchUpPolicy: row.CatchUpPolicy,
		}
		if exported.Variables, err = store.Each(row.Variables, func(variable routine.Variable) (column.Object, error) { return column.ObjectOf(variable) }); err != nil {
			return err
		}
		for _, trigger := range row.Triggers {
			exported.Triggers = append(exported.Triggers, pack.Trigger{
				Kind: trigger.Kind, Label: optional.Value(trigger.Label), Enabled: &trigger.Enabled, CronExpression: optional.Value(trigger.CronExpression),
				Timezone: optional.Value(trigger.Timezone), SigningMode: optional.Value(trigger.SigningMode), ReplayWindowSec: optional.Value(trigger.ReplayWindowSec),
			})
		}
		e.contents.Routines = append(e.contents.Routines, exported)
	}
	return nil
}
