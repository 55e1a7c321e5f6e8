// Package pack reads and writes Paperclip's company packages: Markdown files with YAML front
// matter, and .paperclip.yaml for whatever is not prose. It knows the format, and no database.
package pack

import (
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

// The files that every package is built around.
const (
	CompanyFile  = "COMPANY.md"
	SettingsFile = ".paperclip.yaml"
	AgentFile    = "AGENTS.md"
	projectFile  = "PROJECT.md"
	taskFile     = "TASK.md"
	skillFile    = "SKILL.md"
)

// SchemaVersion is the version of .paperclip.yaml that is written, and the newest that is read.
const SchemaVersion = 7

// Package is a company as its files describe it. Records refer to each other by slug. A field
// with a JSON name is a member of .paperclip.yaml; the others come from the record's own files.
type Package struct {
	Company  Company
	Labels   []Label
	Goals    []Goal
	Agents   []Agent
	Projects []Project
	Tasks    []Task
	Routines []Routine
	Budgets  []Budget
	// Unread says, a sentence each, what the files hold that has no field here.
	Unread []string
}

// Page is the Markdown file that a record has to itself.
type Page struct {
	Slug string `json:"-"`
	Name string `json:"-"`
	// Path is set by Parse. Render chooses its own.
	Path string `json:"-"`
	// Text is an agent's instructions, or any other record's description.
	Text string `json:"-"`
}

// Company is what COMPANY.md and the member company describe.
type Company struct {
	Page
	RequireBoardApprovalForNewAgents bool `json:"requireBoardApprovalForNewAgents,omitempty"`
	// BudgetMonthlyCents is ours. Paperclip ignores it.
	BudgetMonthlyCents int64 `json:"budgetMonthlyCents,omitempty"`
}

// Label is a tag that tasks refer to by name.
type Label struct {
	Name  string `json:"name"`
	Color string `json:"color"`
}

// Goal is ours. Paperclip ignores goals, and the references to them.
type Goal struct {
	Slug        string `json:"slug"`
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	Level       string `json:"level,omitempty"`
	Status      string `json:"status,omitempty"`
	Parent      string `json:"parent,omitempty"`
	Owner       string `json:"owner,omitempty"`
}

// Budget is ours: a limit other than the monthly one on money, which is all that Paperclip carries.
type Budget struct {
	// Agent or Project is its scope. With neither, that is the company.
	Agent       string `json:"agent,omitempty"`
	Project     string `json:"project,omitempty"`
	Metric      string `json:"metric"`
	Window      string `json:"windowKind"`
	Amount      int64  `json:"amount"`
	WarnPercent int64  `json:"warnPercent,omitempty"`
	OnlyWarns   bool   `json:"onlyWarns,omitempty"`
}

// Agent is an agent with its instructions.
type Agent struct {
	Page
	Title string `json:"-"`
	// Files holds the instruction files beside AGENTS.md.
	Files map[string]string `json:"-"`
	// EntryFile is ours: the name that AGENTS.md goes by, if it has another.
	EntryFile          string        `json:"entryFile,omitempty"`
	ReportsTo          string        `json:"reportsTo,omitempty"`
	Role               string        `json:"role,omitempty"`
	Icon               string        `json:"icon,omitempty"`
	Capabilities       string        `json:"capabilities,omitempty"`
	Adapter            Adapter       `json:"adapter,omitzero"`
	Runtime            column.Object `json:"runtime,omitempty"`
	Permissions        column.Object `json:"permissions,omitempty"`
	Grants             []Grant       `json:"permissionGrants,omitempty"`
	BudgetMonthlyCents int64         `json:"budgetMonthlyCents,omitempty"`
	Metadata           column.Object `json:"metadata,omitempty"`
	Inputs             Inputs        `json:"inputs,omitzero"`
}

// Adapter says which program an agent is, and how that is set up.
type Adapter struct {
	Type   string        `json:"type,omitempty"`
	Config column.Object `json:"config,omitempty"`
}

// Grant is a right, such as tasks:assign.
type Grant struct {
	Key string `json:"permissionKey"`
}

// Inputs lists the variables that an agent expects.
type Inputs struct {
	Env map[string]Variable `json:"env,omitempty"`
}

// The kinds of Variable. Any kind but Plain counts as Secret.
const (
	Plain  = "plain"
	Secret = "secret"
)

// Variable is an environment variable. A secret one has no value.
type Variable struct {
	Kind        string `json:"kind"`
	Default     string `json:"default"`
	Requirement string `json:"requirement,omitempty"`
	// SecretName is ours. Variables with the same one share a secret.
	SecretName string `json:"secretName,omitempty"`
}

// Project is a project, without its folder.
type Project struct {
	Page
	Lead       string               `json:"leadAgentSlug,omitempty"`
	Status     string               `json:"status,omitempty"`
	TargetDate string               `json:"targetDate,omitempty"`
	Color      string               `json:"color,omitempty"`
	Goals      []string             `json:"goals,omitempty"`
	Workspaces map[string]Workspace `json:"workspaces,omitempty"`
	Inputs     Inputs               `json:"inputs,omitzero"`
	// ArchivedAt is ours, as are Goals.
	ArchivedAt *column.Time `json:"archivedAt,omitempty"`
}

// Workspace is a repository that a project is worked on in.
type Workspace struct {
	RepoURL        string `json:"repoUrl,omitempty"`
	SetupCommand   string `json:"setupCommand,omitempty"`
	CleanupCommand string `json:"cleanupCommand,omitempty"`
}

// Work is what a task and a routine have in common. Both are a TASK.md.
type Work struct {
	Page
	Assignee string `json:"-"`
	Project  string `json:"-"`
	Goal     string `json:"goal,omitempty"`
	Status   string `json:"status,omitempty"`
	Priority string `json:"priority,omitempty"`
}

// Task is a task with its thread.
type Task struct {
	Work
	Identifier  string       `json:"identifier,omitempty"`
	Parent      string       `json:"parent,omitempty"`
	BlockedBy   []string     `json:"blockedBy,omitempty"`
	Labels      []string     `json:"labels,omitempty"`
	BillingCode string       `json:"billingCode,omitempty"`
	Comments    []Comment    `json:"comments,omitempty"`
	Documents   []Document   `json:"documents,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`
	CreatedAt   *column.Time `json:"createdAt,omitempty"`
	UpdatedAt   *column.Time `json:"updatedAt,omitempty"`
	StartedAt   *column.Time `json:"startedAt,omitempty"`
	CompletedAt *column.Time `json:"completedAt,omitempty"`
	CancelledAt *column.Time `json:"cancelledAt,omitempty"`
	// WorkMode, ForBoard and Needs are ours. Needs is what a blocked task waits for.
	WorkMode string `json:"workMode,omitempty"`
	ForBoard bool   `json:"assignedToBoard,omitempty"`
	Needs    string `json:"needs,omitempty"`
}

// Comment is a remark by a user, an agent or the system.
type Comment struct {
	Body       string       `json:"body"`
	AuthorType string       `json:"authorType,omitempty"`
	Author     string       `json:"authorAgentSlug,omitempty"`
	CreatedAt  *column.Time `json:"createdAt,omitempty"`
}

// Document is the latest version of one of a task's documents.
type Document struct {
	Key    string `json:"key"`
	Title  string `json:"title,omitempty"`
	Format string `json:"format,omitempty"`
	// Path is set by Render.
	Path string `json:"path"`
	Body string `json:"-"`
}

// Blob is a file under blobs, named by its hash.
type Blob struct {
	SHA256      string `json:"sha256"`
	ContentType string `json:"contentType,omitempty"`
	ByteSize    int64  `json:"byteSize"`
}

// Attachment is a file on a task.
type Attachment struct {
	Blob
	Name         string `json:"originalFilename,omitempty"`
	CommentIndex *int   `json:"commentIndex,omitempty"`
	// Link is the address by which the task's texts show the file, if they do.
	Link    string `json:"-"`
	Content []byte `json:"-"`
}

// Routine is a task that recurs.
type Routine struct {
	Work
	// Parent is ours: the task that those it makes go under.
	Parent            string          `json:"parent,omitempty"`
	ConcurrencyPolicy string          `json:"concurrencyPolicy,omitempty"`
	CatchUpPolicy     string          `json:"catchUpPolicy,omitempty"`
	Variables         []column.Object `json:"variables,omitempty"`
	Triggers          []Trigger       `json:"triggers,omitempty"`
}

// Trigger is what fires a routine. A webhook's address and secret are not part of it.
type Trigger struct {
	Kind  string `json:"kind"`
	Label string `json:"label,omitempty"`
	// Enabled is true unless set.
	Enabled         *bool  `json:"enabled,omitempty"`
	CronExpression  string `json:"cronExpression,omitempty"`
	Timezone        string `json:"timezone,omitempty"`
	SigningMode     string `json:"signingMode,omitempty"`
	ReplayWindowSec int64  `json:"replayWindowSec,omitempty"`
}

// settings is .paperclip.yaml.
type settings struct {
	Schema        string             `json:"schema"`
	SchemaVersion int                `json:"schemaVersion"`
	Company       Company            `json:"company,omitzero"`
	Sidebar       sidebar            `json:"sidebar,omitzero"`
	Labels        []Label            `json:"labels,omitempty"`
	Goals         []Goal             `json:"goals,omitempty"`
	Budgets       []Budget           `json:"budgets,omitempty"`
	Agents        map[string]Agent   `json:"agents,omitempty"`
	Projects      map[string]Project `json:"projects,omitempty"`
	Tasks         map[string]Task    `json:"tasks,omitempty"`
	Routines      map[string]Routine `json:"routines,omitempty"`
	Blobs         []Blob             `json:"blobs,omitempty"`
	Assets        []asset            `json:"embeddedAssets,omitempty"`
}

type sidebar struct {
	Agents   []string `json:"agents,omitempty"`
	Projects []string `json:"projects,omitempty"`
}

// asset is a blob that Markdown shows by the address that assetLink gives it.
type asset struct {
	ID          string `json:"assetId"`
	SHA256      string `json:"sha256"`
	ContentType string `json:"contentType,omitempty"`
	Name        string `json:"originalFilename,omitempty"`
}

func assetLink(id string) string { return "/api/assets/" + id + "/content" }

func blobPath(sha256 string) string { return "blobs/" + sha256 }

// Rewrite replaces each of a task's Markdown texts with what change makes of it.
func (t *Task) Rewrite(change func(string) string) {
	t.Text = change(t.Text)
	for i := range t.Comments {
		t.Comments[i].Body = change(t.Comments[i].Body)
	}
	for i := range t.Documents {
		t.Documents[i].Body = change(t.Documents[i].Body)
	}
}

// IsBlob reports whether a path of a package holds an attachment, and not text.
func IsBlob(name string) bool { return strings.HasPrefix(name, blobPath("")) }
