package transfer

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

func (e *exporter) addAgents(ctx context.Context) error {
	rows, err := e.tx.ListAgents(ctx, e.company.ID)
	if err != nil {
		return err
	}
	slugs := pack.Slugs{}
	for _, row := range inTreeOrder(rows, func(row db.Agent) string { return row.ID }, func(row db.Agent) *string { return row.ReportsTo }) {
		if row.Status == agent.PendingApproval && *e.Include.Agents {
			e.add("Agent "+row.Name, "it is left out, as its hire is not approved")
		}
		if agent.RequireEmployed(row) != nil {
			continue
		}
		e.slugs[row.ID] = slugs.For(row.Name, "agent")
		if e.named(e.Agents, row.ID, e.slugs[row.ID]) || (len(e.Agents) == 0 && *e.Include.Agents) {
			if err := e.addAgent(ctx, row); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *exporter) addAgent(ctx context.Context, row db.Agent) error {
	subject := "Agent " + row.Name
	member := pack.Agent{
		Page: pack.Page{Slug: e.slugs[row.ID], Name: row.Name}, Title: optional.Value(row.Title), ReportsTo: e.slugOf(row.ReportsTo),
		Role: row.Role, Icon: optional.Value(row.Icon), Capabilities: optional.Value(row.Capabilities), BudgetMonthlyCents: row.BudgetMonthlyCents,
		Permissions: column.Object{"canCreateAgents": row.CanCreateAgents, "canCreateSkills": row.CanCreateSkills},
	}
	if row.CanAssignTasks {
		member.Grants = []pack.Grant{{Key: assignGrant}}
	} else {
		member.Permissions["canAssignTasks"] = false
	}
	if row.DefaultEnvironmentID != nil {
		e.add(subject, "its environment is left out, so it will run in the default one")
	}
	if err := e.addSettings(ctx, subject, row, &member); err != nil {
		return err
	}
	if err := e.addInstructions(ctx, subject, row, &member); err != nil {
		return err
	}
	e.contents.Agents = append(e.contents.Agents, member)
	return nil
}

func (e *exporter) addInstructions(ctx context.Context, subject string, row db.Agent, member *pack.Agent) error {
	instructions, ref := agent.Instructions{Dir: e.dir}, agent.Ref{ID: row.ID}
	bundle, err := instructions.List(ctx, e.tx, e.by, ref)
	if err != nil {
		return err
	}
	if member.Files = map[string]string{}; bundle.EntryFile != pack.AgentFile {
		member.EntryFile = bundle.EntryFile
	}
	for _, listed := range bundle.Files {
		file, err := instructions.Read(ctx, e.tx, e.by, ref, listed.Path)
		switch content, isText := pack.AsText([]byte(file.Content)); {
		case err != nil:
			if err := e.tolerate(subject, "the file "+listed.Path, err); err != nil {
				return err
			}
		case !isText:
			e.add(subject, "the file %s is left out, as it is not text", listed.Path)
		case listed.IsEntryFile:
			member.Text = content
		case listed.Path == pack.AgentFile:
			e.add(subject, "the file %s is left out, as a package gives that name to %s", listed.Path, bundle.EntryFile)
		default:
			member.Files[listed.Path] = content
		}
	}
	return nil
}
