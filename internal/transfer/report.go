package transfer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
)

// What an import does with a record, in the words of a plan. A result puts them in the past tense.
const (
	create = "create"
	skip   = "skip"
)

var pastTense = map[string]string{create: "created", skip: "skipped"}

// ImportPreview is what an import would do. It is the account of one that was rolled back.
type ImportPreview struct {
	Include            Include           `json:"include"`
	TargetCompanyID    *string           `json:"targetCompanyId"`
	TargetCompanyName  string            `json:"targetCompanyName"`
	CollisionStrategy  string            `json:"collisionStrategy"`
	SelectedAgentSlugs []string          `json:"selectedAgentSlugs"`
	Plan               ImportPlan        `json:"plan"`
	Manifest           Manifest          `json:"manifest"`
	Files              map[string]string `json:"files" doc:"The package's paths. Their contents are not sent back."`
	EnvInputs          []EnvInput        `json:"envInputs"`
	LeftOut            []string          `json:"leftOut" doc:"What cannot be carried over as it is, a sentence each."`
	Warnings           []string          `json:"warnings" doc:"leftOut, and what the agents are set up to do, for clients that show only this."`
	Errors             []string          `json:"errors" doc:"Always empty: a package that cannot be imported gets an error reply."`
	Digest             string            `json:"digest" doc:"Send it with the import, to be sure that the package has not changed since."`
}

// ImportPlan lists the records that an import would make.
type ImportPlan struct {
	CompanyAction string        `json:"companyAction" enum:"create,none"`
	AgentPlans    []AgentPlan   `json:"agentPlans"`
	ProjectPlans  []RecordPlan  `json:"projectPlans"`
	IssuePlans    []IssuePlan   `json:"issuePlans"`
	RoutinePlans  []RoutinePlan `json:"routinePlans"`
	Counts        RecordCounts  `json:"counts"`
}

// RecordCounts says how much a package carries.
type RecordCounts struct {
	Agents      int `json:"agents"`
	Goals       int `json:"goals"`
	Projects    int `json:"projects"`
	Tasks       int `json:"tasks"`
	Routines    int `json:"routines"`
	Labels      int `json:"labels"`
	Comments    int `json:"comments"`
	Documents   int `json:"documents"`
	Attachments int `json:"attachments"`
}

// RecordPlan is what becomes of one record.
type RecordPlan struct {
	Slug        string  `json:"slug"`
	Action      string  `json:"action" enum:"create,skip"`
	PlannedName string  `json:"plannedName"`
	Reason      *string `json:"reason"`
	id          string
}

// AgentPlan is what becomes of an agent, with all that lets it act on this computer.
type AgentPlan struct {
	RecordPlan
	Title       *string      `json:"title"`
	AdapterType string       `json:"adapterType"`
	Reach       []AgentReach `json:"reach"`
}

// AgentReach is one setting that the user should see before trusting a package.
type AgentReach struct {
	Kind  string `json:"kind" enum:"command,arguments,folder,variable,secret,address,header,timer,unrestricted"`
	Value string `json:"value"`
}

// IssuePlan is what becomes of a task.
type IssuePlan struct {
	Slug         string  `json:"slug"`
	Action       string  `json:"action" enum:"create"`
	PlannedTitle string  `json:"plannedTitle"`
	Reason       *string `json:"reason"`
}

// RoutinePlan is what becomes of a routine.
type RoutinePlan struct {
	RecordPlan
	Status    string   `json:"status"`
	Schedules []string `json:"schedules"`
}

// EnvInput is a variable that one of the package's agents expects.
type EnvInput struct {
	Key          string  `json:"key"`
	AgentSlug    string  `json:"agentSlug"`
	Kind         string  `json:"kind" enum:"plain,secret"`
	Requirement  string  `json:"requirement" enum:"required,optional"`
	DefaultValue *string `json:"defaultValue"`
}

// Manifest is a package's table of contents.
type Manifest struct {
	SchemaVersion int             `json:"schemaVersion"`
	Company       ManifestEntry   `json:"company"`
	Agents        []ManifestEntry `json:"agents"`
	Projects      []ManifestEntry `json:"projects"`
	Issues        []ManifestEntry `json:"issues" doc:"Tasks and routines."`
	Skills        []ManifestEntry `json:"skills" doc:"Always empty."`
}

// ManifestEntry is one record of a package.
type ManifestEntry struct {
	Slug        string `json:"slug"`
	Name        string `json:"name"`
	Title       string `json:"title,omitempty"`
	Path        string `json:"path"`
	AdapterType string `json:"adapterType,omitempty"`
	Identifier  string `json:"identifier,omitempty"`
	Recurring   bool   `json:"recurring,omitempty"`
}

func manifestOf(p pack.Package) Manifest {
	none := []ManifestEntry{}
	entry := func(page pack.Page) ManifestEntry {
		return ManifestEntry{Slug: page.Slug, Name: page.Name, Path: page.Path}
	}
	manifest := Manifest{SchemaVersion: pack.SchemaVersion, Company: entry(p.Company.Page), Agents: none, Projects: none, Issues: none, Skills: none}
	for _, member := range p.Agents {
		listed := entry(member.Page)
		listed.Title, listed.AdapterType = member.Title, member.Adapter.Type
		manifest.Agents = append(manifest.Agents, listed)
	}
	for _, project := range p.Projects {
		manifest.Projects = append(manifest.Projects, entry(project.Page))
	}
	for _, task := range p.Tasks {
		listed := entry(task.Page)
		listed.Title, listed.Identifier = task.Name, task.Identifier
		manifest.Issues = append(manifest.Issues, listed)
	}
	for _, routine := range p.Routines {
		listed := entry(routine.Page)
		listed.Title, listed.Recurring = routine.Name, true
		manifest.Issues = append(manifest.Issues, listed)
	}
	return manifest
}

// ImportResult is what an import did.
type ImportResult struct {
	Company   ImportedCompany  `json:"company"`
	Agents    []ImportedRecord `json:"agents"`
	Projects  []ImportedRecord `json:"projects"`
	Routines  []ImportedRecord `json:"routines"`
	Skills    []ImportedRecord `json:"skills" doc:"Always empty."`
	EnvInputs []EnvInput       `json:"envInputs"`
	Warnings  []string         `json:"warnings"`
}

// ImportedCompany is the company that took the package.
type ImportedCompany struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	IssuePrefix string `json:"issuePrefix"`
	Action      string `json:"action" enum:"created,unchanged"`
}

// ImportedRecord is what became of one record.
type ImportedRecord struct {
	Slug   string  `json:"slug"`
	ID     string  `json:"id"`
	Action string  `json:"action" enum:"created,skipped"`
	Name   string  `json:"name"`
	Reason *string `json:"reason"`
}

func (p RecordPlan) done() ImportedRecord {
	return ImportedRecord{Slug: p.Slug, ID: p.id, Action: pastTense[p.Action], Name: p.PlannedName, Reason: p.Reason}
}

func allDone[Plan interface{ done() ImportedRecord }](plans []Plan) []ImportedRecord {
	records := make([]ImportedRecord, len(plans))
	for i, plan := range plans {
		records[i] = plan.done()
	}
	return records
}

var reachWords = map[string]string{
	"command": "runs the command %s", "arguments": "passes its program %s", "folder": "works in %s", "variable": "sets %s",
	"secret": "needs a value for the secret %s", "address": "calls %s", "header": "sends the header %s", "timer": "wakes by itself %s", "unrestricted": "%s",
}

func (i *importer) warnings() []string {
	all := slices.Clone(i.notes)
	for _, plan := range i.plan.AgentPlans {
		for _, reach := range plan.Reach {
			all = append(all, "Agent "+plan.PlannedName+": it "+fmt.Sprintf(reachWords[reach.Kind], reach.Value)+".")
		}
	}
	if i.pausesAgents() && i.plan.Counts.Agents > 0 {
		all = append(all, "Imported agents are paused. Resume each one to let it work.")
	}
	return all
}

func (i *importer) preview(files pack.Files, whole pack.Package) ImportPreview {
	preview := ImportPreview{
		Include: i.Include, TargetCompanyID: optional.Of(i.Target.CompanyID), TargetCompanyName: i.company.Name,
		CollisionStrategy: cmp.Or(i.CollisionStrategy, "rename"), SelectedAgentSlugs: []string{},
		Plan: i.plan, Manifest: manifestOf(whole), Files: make(map[string]string, len(files)), EnvInputs: i.inputs,
		LeftOut: i.notes, Warnings: i.warnings(), Errors: []string{}, Digest: files.Digest(),
	}
	for _, plan := range i.plan.AgentPlans {
		preview.SelectedAgentSlugs = append(preview.SelectedAgentSlugs, plan.Slug)
	}
	for name := range files {
		preview.Files[name] = ""
	}
	return preview
}

func (i *importer) result() ImportResult {
	company := ImportedCompany{ID: i.company.ID, Name: i.company.Name, IssuePrefix: i.company.IssuePrefix, Action: "unchanged"}
	if i.isNewCompany() {
		company.Action = pastTense[create]
	}
	return ImportResult{
		Company: company, Agents: allDone(i.plan.AgentPlans), Projects: allDone(i.plan.ProjectPlans), Routines: allDone(i.plan.RoutinePlans),
		Skills: []ImportedRecord{}, EnvInputs: i.inputs, Warnings: i.warnings(),
	}
}
