package pack

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"
)

type renderer struct {
	files    Files
	settings settings
	blobs    map[string]Blob
	assets   map[string]asset
	// values is how many the pages' front matter can hold.
	values int
	err    error
}

// Render writes a package whose slugs come from Slugs. The result depends on nothing but the
// package, and Parse reads it back. It refuses what would be past the limits of an import.
func Render(p Package) (Files, error) {
	r := &renderer{files: Files{}, blobs: map[string]Blob{}, assets: map[string]asset{}, settings: settings{
		Schema: "paperclip/v1", SchemaVersion: SchemaVersion, Company: p.Company, Labels: p.Labels, Goals: p.Goals, Budgets: p.Budgets,
		Agents: map[string]Agent{}, Projects: map[string]Project{}, Tasks: map[string]Task{}, Routines: map[string]Routine{},
	}}
	r.page(CompanyFile, frontMatter{Name: word(p.Company.Name), Slug: word(p.Company.Slug), Schema: "agentcompanies/v1", Description: summary(p.Company.Page)}, "")
	for _, agent := range p.Agents {
		r.agent(agent)
	}
	for _, project := range p.Projects {
		// Without the slug, Paperclip would make one of its own from the name.
		head := frontMatter{Name: word(project.Name), Slug: word(project.Slug), Description: summary(project.Page), Owner: word(project.Lead)}
		r.page("projects/"+project.Slug+"/"+projectFile, head, string(head.Description))
		r.settings.Projects[project.Slug] = project
		r.settings.Sidebar.Projects = append(r.settings.Sidebar.Projects, project.Slug)
	}
	for _, task := range p.Tasks {
		r.task(task)
	}
	for _, routine := range p.Routines {
		r.work(routine.Work, true)
		r.settings.Routines[routine.Slug] = routine
	}
	r.settings.Blobs, r.settings.Assets = inKeyOrder(r.blobs), inKeyOrder(r.assets)
	source, err := writeYAML(r.settings)
	r.files[SettingsFile] = []byte(source)
	if err := errors.Join(r.err, err); err != nil {
		return nil, err
	}
	return r.files, r.files.checkLimits(r.values + mostValues(source))
}

func (f Files) checkLimits(values int) error {
	total := 0
	for _, content := range f {
		total += len(content)
	}
	switch {
	case len(f) > MaxFiles:
		return ErrTooManyFiles
	case total > MaxBytes:
		return ErrTooLarge
	case values > maxValues:
		return errTooManyValues
	default:
		return nil
	}
}

func summary(page Page) word { return word(tidy(page.Text)) }

func inKeyOrder[T any](byKey map[string]T) []T {
	var values []T
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		values = append(values, byKey[key])
	}
	return values
}

func (r *renderer) page(name string, head frontMatter, body string) {
	front, err := writeYAML(head)
	r.values += mostValues(openingFence + front)
	content := writePage(front, body)
	r.files[name], r.err = content, errors.Join(r.err, err)
}

func (r *renderer) agent(agent Agent) {
	folder := "agents/" + agent.Slug + "/"
	for name, content := range agent.Files {
		r.files[folder+name] = writeText(content)
	}
	r.page(folder+AgentFile, frontMatter{Name: word(agent.Name), Title: word(agent.Title), ReportsTo: word(agent.ReportsTo)}, agent.Text)
	agent.ReportsTo = ""
	r.settings.Agents[agent.Slug] = agent
	r.settings.Sidebar.Agents = append(r.settings.Sidebar.Agents, agent.Slug)
}

func (r *renderer) work(work Work, recurring bool) {
	head := frontMatter{Name: word(work.Name), Assignee: word(work.Assignee), Project: word(work.Project), Recurring: recurring}
	r.page("tasks/"+work.Slug+"/"+taskFile, head, work.Text)
}

func (r *renderer) task(task Task) {
	task.Comments, task.Documents, task.Attachments = slices.Clone(task.Comments), slices.Clone(task.Documents), slices.Clone(task.Attachments)
	for i := range task.Attachments {
		r.attach(&task, &task.Attachments[i])
	}
	for i := range task.Documents {
		document := &task.Documents[i]
		document.Path = fmt.Sprintf("tasks/%s/documents/%s.md", task.Slug, document.Key)
		r.files[document.Path] = writeText(document.Body)
	}
	r.work(task.Work, false)
	r.settings.Tasks[task.Slug] = task
}

// attach stores a file. Where the task's texts show it, they get an address that depends only
// on its contents, in place of one that means nothing in another instance.
func (r *renderer) attach(task *Task, attached *Attachment) {
	attached.SHA256, attached.ByteSize = hashOf(attached.Content), int64(len(attached.Content))
	r.files[blobPath(attached.SHA256)], r.blobs[attached.SHA256] = attached.Content, attached.Blob
	id := uuid.NewSHA1(uuid.NameSpaceOID, []byte(attached.SHA256)).String()
	task.Rewrite(func(markdown string) string {
		if attached.Link == "" || !strings.Contains(markdown, attached.Link) {
			return markdown
		}
		if _, listed := r.assets[id]; !listed {
			r.assets[id] = asset{ID: id, SHA256: attached.SHA256, ContentType: attached.ContentType, Name: attached.Name}
		}
		return strings.ReplaceAll(markdown, attached.Link, assetLink(id))
	})
}
