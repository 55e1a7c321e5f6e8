package pack

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/slug"
)

// generated lists what Paperclip derives from the rest of a package, so that nothing is lost with it.
var generated = []string{"README.md", "images/org-chart.png"}

// settingsFiles are the names that the settings can have, the usual one first.
var settingsFiles = []string{SettingsFile, ".paperclip.yml"}

// maxTextBytes bounds a page or a document, which becomes one value in the database.
const maxTextBytes = 32 << 20

type parser struct {
	Package
	files Files
	paths []string
	used  map[string]bool
	// extras holds the members of .paperclip.yaml that are keyed by slug.
	extras map[string]map[string]any
	slugs  Slugs
	assets map[string]asset
	// verified holds the blobs whose hashes have been checked.
	verified map[string]bool
	// spent counts a file once for each use, since each becomes a copy.
	spent int
	// values is how many the YAML so far can hold.
	values int
}

// Parse reads a package. It refuses files that are malformed or damaged, and leaves the
// meaning of values and references to its caller.
func Parse(files Files) (Package, error) {
	p := &parser{
		files: files, paths: files.Paths(), used: map[string]bool{}, extras: map[string]map[string]any{},
		slugs: Slugs{}, assets: map[string]asset{}, verified: map[string]bool{},
	}
	if _, found := files[CompanyFile]; !found {
		return Package{}, errNoCompany
	}
	order, err := p.readSettings()
	if err == nil {
		err = p.readCompany()
	}
	// Skills and agents come first, since whatever lies in their folders is theirs. Many a
	// published skill has an AGENTS.md of its own.
	for _, name := range p.pagesCalled(skillFile) {
		if err == nil && !p.used[name] && strings.HasPrefix(name, "skills/") {
			err = p.readSkill(name)
		}
	}
	for _, kind := range []struct {
		file string
		read func(string) error
	}{{AgentFile, p.readAgent}, {skillFile, p.readSkill}, {projectFile, p.readProject}, {taskFile, p.readWork}} {
		for _, name := range p.pagesCalled(kind.file) {
			if err == nil && !p.used[name] {
				err = kind.read(name)
			}
		}
	}
	if err != nil {
		return Package{}, err
	}
	arrange(p.Agents, order.Agents, func(agent Agent) string { return agent.Slug })
	arrange(p.Projects, order.Projects, func(project Project) string { return project.Slug })
	slices.SortStableFunc(p.Tasks, func(a, b Task) int { return cmp.Compare(a.Number(), b.Number()) })
	p.noteLeftovers()
	return p.Package, nil
}

// Number returns the number in a task's identifier, or zero.
func (t Task) Number() int64 {
	number, err := strconv.ParseUint(t.Identifier[strings.LastIndex(t.Identifier, "-")+1:], 10, 31)
	if err != nil {
		return 0
	}
	return int64(number)
}

// pagesCalled returns the files of a name below the top folder, outermost first.
func (p *parser) pagesCalled(file string) []string {
	found := slices.DeleteFunc(slices.Clone(p.paths), func(name string) bool { return !strings.HasSuffix(name, "/"+file) })
	slices.SortStableFunc(found, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return found
}

// below returns the files in the folder of a page, at any depth.
func (p *parser) below(page string) []string {
	folder := path.Dir(page) + "/"
	first, _ := slices.BinarySearch(p.paths, folder)
	last := first
	for last < len(p.paths) && strings.HasPrefix(p.paths[last], folder) {
		last++
	}
	return p.paths[first:last]
}

func arrange[T any](records []T, order []string, slugOf func(T) string) {
	place := map[string]int{}
	for i, slug := range order {
		place[slug] = i - len(order)
	}
	slices.SortStableFunc(records, func(a, b T) int { return place[slugOf(a)] - place[slugOf(b)] })
}

func (p *parser) note(format string, args ...any) {
	p.Unread = append(p.Unread, fmt.Sprintf(format, args...))
}

func (p *parser) noteKeys(subject string, keys []string) {
	for _, key := range keys {
		p.note("%s: the setting %s is left out.", clip(subject), clip(key))
	}
}

func (p *parser) noteLeftovers() {
	for _, section := range slices.Sorted(maps.Keys(p.extras)) {
		for _, orphan := range slices.Sorted(maps.Keys(p.extras[section])) {
			p.note("%s lists %s under %s, but the package has no file for it.", SettingsFile, clip(orphan), section)
		}
	}
	for _, name := range p.paths {
		if !p.used[name] && !slices.Contains(generated, name) {
			p.note("The file %s is left out.", clip(name))
		}
	}
}

func (p *parser) use(name string) ([]byte, error) {
	p.used[name] = true
	if p.spent += len(p.files[name]); p.spent > MaxBytes {
		return nil, ErrTooLarge
	}
	return p.files[name], nil
}

func (p *parser) text(name string) (string, error) {
	content, err := p.use(name)
	if len(content) > maxTextBytes && !slices.Contains(settingsFiles, name) {
		return "", fault.New(fault.TooLarge, "A text in a package can be at most 32 MB, and %s is larger.", clip(name))
	}
	source, isText := AsText(content)
	if !isText {
		return "", errMalformed(name, errors.New("it is not text. Save it as UTF-8"))
	}
	if source == "" && (name == SettingsFile || path.Base(name) == AgentFile || name == CompanyFile) {
		p.note("The file %s is empty.", clip(name))
	}
	return source, err
}

func (p *parser) readSettings() (sidebar, error) {
	at := slices.IndexFunc(settingsFiles, func(name string) bool { return slices.Contains(p.paths, name) })
	if at < 0 {
		p.note("The package has no %s, so it has no agents' programs, statuses, comments or schedules. File managers hide that file: check that it was copied.", SettingsFile)
		return sidebar{}, nil
	}
	name := settingsFiles[at]
	source, err := p.text(name)
	if err != nil {
		return sidebar{}, err
	}
	members, err := p.readYAML(source)
	if err != nil {
		return sidebar{}, errMalformed(name, err)
	}
	if version, _ := members["schemaVersion"].(int); version > SchemaVersion {
		return sidebar{}, fault.New(fault.Refused, "The package has schemaVersion %d, from a newer Paperclip. This app reads up to %d.", version, SchemaVersion)
	}
	for _, section := range []string{"agents", "projects", "tasks", "routines"} {
		if bySlug, isMapping := members[section].(map[string]any); isMapping {
			p.extras[section] = bySlug
			delete(members, section)
		}
	}
	var all settings
	unread, err := decode(members, &all)
	if err != nil {
		return sidebar{}, errMalformed(name, err)
	}
	p.noteKeys(name, unread)
	unread, _ = decode(members["company"], &p.Company) // It was decoded once already.
	p.noteKeys("The company", unread)
	p.Labels, p.Goals, p.Budgets = all.Labels, all.Goals, all.Budgets
	for _, shown := range all.Assets {
		p.assets[assetLink(strings.ToLower(shown.ID))] = shown
	}
	return all.Sidebar, nil
}

// readPage reads the Markdown file of a record of some kind. Its slug is unique within that kind.
func (p *parser) readPage(kind, name string) (Page, frontMatter, error) {
	var head frontMatter
	source, err := p.text(name)
	if err != nil {
		return Page{}, head, err
	}
	members, body, err := p.splitPage(source)
	if err != nil {
		return Page{}, head, errMalformed(name, err)
	}
	unread, err := decode(members, &head)
	if err != nil {
		return Page{}, head, errMalformed(name, err)
	}
	folder := path.Base(path.Dir(name))
	page := Page{Path: name, Text: body, Slug: cmp.Or(string(head.Slug), slug.Of(folder), folder)}
	page.Name = cmp.Or(string(head.Name), string(head.Title), page.Slug)
	page.Slug = strings.TrimPrefix(p.slugs.claim(kind+"/"+page.Slug), kind+"/")
	p.noteKeys(kind+" "+page.Name, unread)
	return page, head, nil
}

// extend fills a record from its entry in a section of .paperclip.yaml.
func extend[T any](p *parser, section, kind string, page Page, record *T) error {
	unread, err := decode(p.extras[section][page.Slug], record)
	if err != nil {
		return errMalformed(SettingsFile, fmt.Errorf("for %s under %s, %w", clip(page.Slug), section, err))
	}
	delete(p.extras[section], page.Slug)
	p.noteKeys(kind+" "+page.Name, unread)
	return nil
}

func (p *parser) readCompany() error {
	page, head, err := p.readPage("Company", CompanyFile)
	if err != nil {
		return err
	}
	page.Name, page.Slug = cmp.Or(string(head.Name), string(head.Title), "Imported company"), string(head.Slug)
	p.Company.Page = described(page, head)
	for _, include := range head.Includes {
		target, _ := include.(string)
		if entry, isMapping := include.(map[string]any); isMapping {
			target, _ = entry["path"].(string)
		}
		name, inside := within(".", target)
		if !inside {
			return errLeaves(target)
		}
		if _, found := p.files[name]; !found {
			p.note("%s includes %s, which is not in the package.", CompanyFile, clip(target))
		}
	}
	return nil
}

// described keeps both the description and the body of a page, since a record has room for one text.
func described(page Page, head frontMatter) Page {
	summary := tidy(string(head.Description))
	if !strings.Contains(page.Text, summary) {
		page.Text = strings.TrimSpace(summary + "\n\n" + page.Text)
	}
	return page
}

func (p *parser) readAgent(name string) error {
	page, head, err := p.readPage("Agent", name)
	if err != nil {
		return err
	}
	agent := Agent{Page: page, Title: string(head.Title), Role: string(head.Role), Capabilities: string(head.Description), Files: map[string]string{}}
	if err := extend(p, "agents", "Agent", page, &agent); err != nil {
		return err
	}
	agent.ReportsTo = cmp.Or(string(head.ReportsTo), agent.ReportsTo)
	if len(head.Skills) > 0 {
		p.note("Agent %s: its skills are left out, as this app has none: %s.", clip(page.Name), strings.Join(head.Skills, ", "))
	}
	for _, file := range p.below(name) {
		if content, isText := AsText(p.files[file]); isText && !p.used[file] {
			p.used[file] = true
			agent.Files[strings.TrimPrefix(file, path.Dir(name)+"/")] = content
		}
	}
	p.Agents = append(p.Agents, agent)
	return nil
}

func (p *parser) readSkill(name string) error {
	for _, file := range p.below(name) {
		p.used[file] = true
	}
	p.note("The skill %s is left out, as this app has none.", clip(strings.TrimPrefix(path.Dir(name), "skills/")))
	return nil
}

func (p *parser) readProject(name string) error {
	page, head, err := p.readPage("Project", name)
	if err != nil {
		return err
	}
	project := Project{Page: described(page, head), Lead: string(head.Owner)}
	err = extend(p, "projects", "Project", page, &project)
	p.Projects = append(p.Projects, project)
	return err
}
