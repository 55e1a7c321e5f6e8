package pack

import (
	"cmp"
	"slices"
)

// Strike passes each text that people or agents wrote through strike, and returns the records in
// which that changed one. Keys, statuses and references are left alone, so the package stays
// readable whatever is struck out. A record whose name changes gets a slug made from the new one.
func (p *Package) Strike(strike func(string) string) (changed []string) {
	s := &striker{strike: strike, taken: Slugs{}, renamed: map[string]string{}}
	p.eachSlug(func(kind string, slug *string) { s.taken[kind+"/"+*slug] = 1 })
	s.page("Company", &p.Company.Page)
	for i := range p.Labels {
		s.record("Label", &p.Labels[i].Name, nil)
	}
	for i := range p.Goals {
		goal := &p.Goals[i]
		s.record("Goal", &goal.Title, &goal.Slug)
		s.texts(&goal.Description)
	}
	for i := range p.Agents {
		s.agent(&p.Agents[i])
	}
	for i := range p.Projects {
		s.page("Project", &p.Projects[i].Page)
		s.texts(&p.Projects[i].Color)
	}
	for i := range p.Tasks {
		s.task(&p.Tasks[i])
	}
	for i := range p.Routines {
		s.routine(&p.Routines[i])
	}
	p.eachSlug(func(kind string, slug *string) { *slug = cmp.Or(s.renamed[kind+"/"+*slug], *slug) })
	return slices.Compact(s.changed)
}

// eachSlug visits every slug that is made from a name, and every reference to one.
func (p *Package) eachSlug(visit func(kind string, slug *string)) {
	each := func(kind string, slugs ...*string) {
		for _, slug := range slugs {
			visit(kind, slug)
		}
	}
	work := func(work *Work) {
		each("Agent", &work.Assignee)
		each("Project", &work.Project)
		each("Goal", &work.Goal)
	}
	each("Company", &p.Company.Slug)
	for i := range p.Agents {
		each("Agent", &p.Agents[i].Slug, &p.Agents[i].ReportsTo)
	}
	for i := range p.Goals {
		each("Goal", &p.Goals[i].Slug, &p.Goals[i].Parent)
		each("Agent", &p.Goals[i].Owner)
	}
	for i := range p.Projects {
		project := &p.Projects[i]
		each("Project", &project.Slug)
		each("Agent", &project.Lead)
		for at := range project.Goals {
			each("Goal", &project.Goals[at])
		}
	}
	for i := range p.Tasks {
		work(&p.Tasks[i].Work)
		for at := range p.Tasks[i].Comments {
			each("Agent", &p.Tasks[i].Comments[at].Author)
		}
	}
	for i := range p.Routines {
		work(&p.Routines[i].Work)
		each("Routine", &p.Routines[i].Slug)
	}
	for i := range p.Budgets {
		each("Agent", &p.Budgets[i].Agent)
		each("Project", &p.Budgets[i].Project)
	}
}

type striker struct {
	strike func(string) string
	// taken and renamed are keyed by a record's kind and slug.
	taken   Slugs
	renamed map[string]string
	// subject is the record that is being gone through.
	subject string
	changed []string
}

// record begins a record. slug is nil for one that has none made from its name.
func (s *striker) record(kind string, name, slug *string) {
	public := s.strike(*name)
	if s.subject = kind + " " + public; public == *name {
		return
	}
	*name, s.changed = public, append(s.changed, s.subject)
	if slug != nil {
		s.renamed[kind+"/"+*slug] = s.taken.claim(kind + "/" + Slugs{}.For(public, "redacted"))[len(kind)+1:]
	}
}

func (s *striker) page(kind string, page *Page) {
	s.record(kind, &page.Name, &page.Slug)
	s.texts(&page.Text)
}

func (s *striker) text(written string) string {
	public := s.strike(written)
	if public != written {
		s.changed = append(s.changed, s.subject)
	}
	return public
}

func (s *striker) texts(texts ...*string) {
	for _, written := range texts {
		*written = s.text(*written)
	}
}

// value goes through the texts of open settings, and changes maps and lists in place.
func (s *striker) value(value any) any {
	switch value := value.(type) {
	case string:
		return s.text(value)
	case []any:
		for i, item := range value {
			value[i] = s.value(item)
		}
	case map[string]any:
		for key, member := range value {
			value[key] = s.value(member)
		}
	}
	return value
}

func (s *striker) agent(agent *Agent) {
	s.page("Agent", &agent.Page)
	s.texts(&agent.Title, &agent.Icon, &agent.Capabilities)
	for name, content := range agent.Files {
		agent.Files[name] = s.text(content)
	}
	for name, variable := range agent.Inputs.Env {
		s.texts(&variable.Default, &variable.SecretName)
		agent.Inputs.Env[name] = variable
	}
	for _, settings := range []map[string]any{agent.Adapter.Config, agent.Runtime, agent.Metadata} {
		s.value(settings)
	}
}

func (s *striker) task(task *Task) {
	s.record("Task", &task.Name, nil)
	task.Rewrite(s.text)
	s.texts(&task.BillingCode, &task.Needs)
	for i := range task.Labels {
		s.texts(&task.Labels[i])
	}
	for i := range task.Documents {
		s.texts(&task.Documents[i].Title)
	}
	for i := range task.Attachments {
		s.texts(&task.Attachments[i].Name)
	}
}

func (s *striker) routine(routine *Routine) {
	s.page("Routine", &routine.Page)
	for _, variable := range routine.Variables {
		s.value(map[string]any(variable))
	}
	for i := range routine.Triggers {
		s.texts(&routine.Triggers[i].Label)
	}
}
