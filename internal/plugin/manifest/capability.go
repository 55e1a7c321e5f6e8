package manifest

import "slices"

// Capability is one that a plugin asks for.
type Capability struct {
	Name  string `json:"name"`
	Words string `json:"words" doc:"What it lets the plugin do."`
	// Works is false for one whose methods answer "not implemented" here.
	Works bool `json:"works"`
	// Sensitive marks one that acts in the user's name, spends money or lets data out.
	Sensitive bool `json:"sensitive"`
}

type standing int

const (
	absent standing = iota
	ordinary
	sensitive
)

// capabilities is the protocol's closed list.
var capabilities = map[string]struct {
	standing standing
	words    string
}{
	"companies.read":                         {ordinary, "See your companies"},
	"projects.read":                          {ordinary, "See projects"},
	"project.workspaces.read":                {ordinary, "See where projects' folders are"},
	"issues.read":                            {ordinary, "Read tasks"},
	"issues.create":                          {sensitive, "Create tasks and give them to agents"},
	"issues.update":                          {sensitive, "Change and reassign tasks"},
	"issue.comments.read":                    {ordinary, "Read comments"},
	"issue.comments.create":                  {ordinary, "Comment on tasks"},
	"issue.comments.create_human_attributed": {sensitive, "Comment in your name"},
	"issue.documents.read":                   {ordinary, "Read tasks' documents"},
	"issue.documents.write":                  {ordinary, "Write and delete tasks' documents"},
	"goals.read":                             {ordinary, "Read goals"},
	"goals.create":                           {ordinary, "Create goals"},
	"goals.update":                           {ordinary, "Change goals"},
	"approvals.read":                         {ordinary, "Read requests for your approval"},
	"approvals.respond":                      {sensitive, "Approve and reject requests for you"},
	"agents.read":                            {ordinary, "See agents"},
	"agents.invoke":                          {sensitive, "Start agents, which spends money"},
	"agent.sessions.create":                  {ordinary, "Open conversations with agents"},
	"agent.sessions.list":                    {ordinary, "List its conversations with agents"},
	"agent.sessions.send":                    {sensitive, "Send agents messages, which spends money"},
	"agent.sessions.close":                   {ordinary, "End its conversations with agents"},
	"agent.tools.register":                   {ordinary, "Give agents new tools"},
	"activity.log.write":                     {ordinary, "Add lines to the activity log"},
	"metrics.write":                          {ordinary, "Write measurements to its own log"},
	"telemetry.track":                        {ordinary, "Note usage in its own log, which is sent nowhere"},
	"plugin.state.read":                      {ordinary, "Read its own saved data"},
	"plugin.state.write":                     {ordinary, "Save data of its own"},
	"events.subscribe":                       {ordinary, "Be told of what happens in your companies"},
	"events.emit":                            {ordinary, "Send events to other plugins"},
	"jobs.schedule":                          {ordinary, "Run on a schedule"},
	"webhooks.receive":                       {ordinary, "Receive webhooks"},
	"api.routes.register":                    {ordinary, "Add routes to the app's API"},
	"http.outbound":                          {sensitive, "Send requests to the internet"},
	"secrets.read-ref":                       {sensitive, "Read the secrets that you put in its settings"},
	"environment.drivers.register":           {sensitive, "Run commands on machines that it provides"},

	"activity.read":                 {absent, "Read the activity log"},
	"costs.read":                    {absent, "Read costs"},
	"execution.workspaces.read":     {absent, "See the folders that runs work in"},
	"issue.relations.read":          {absent, "See which tasks block which"},
	"issue.relations.write":         {absent, "Change which tasks block which"},
	"issue.subtree.read":            {absent, "Read whole trees of subtasks"},
	"issue.interactions.read":       {absent, "Read agents' questions"},
	"issue.interactions.create":     {absent, "Ask you questions in a task"},
	"issue.interactions.respond":    {absent, "Answer agents' questions for you"},
	"issue.attachments.read":        {absent, "Read attachments"},
	"issues.orchestration.read":     {absent, "Read summaries of work in progress"},
	"issues.checkout":               {absent, "Check which run holds a task"},
	"issues.wakeup":                 {absent, "Wake a task's agent"},
	"agents.pause":                  {absent, "Pause agents"},
	"agents.resume":                 {absent, "Resume agents"},
	"agents.managed":                {absent, "Bring agents of its own"},
	"projects.managed":              {absent, "Bring projects of its own"},
	"routines.managed":              {absent, "Bring routines of its own"},
	"skills.managed":                {absent, "Bring skills of its own"},
	"access.members.read":           {absent, "See a company's members"},
	"access.members.write":          {absent, "Change a company's members"},
	"access.invites.read":           {absent, "See invitations"},
	"access.invites.write":          {absent, "Invite people"},
	"authorization.grants.read":     {absent, "See who may do what"},
	"authorization.grants.write":    {absent, "Change who may do what"},
	"authorization.policies.read":   {absent, "Read access policies"},
	"authorization.policies.write":  {absent, "Change access policies"},
	"authorization.audit.read":      {absent, "Search the access audit"},
	"database.namespace.read":       {absent, "Read a database of its own"},
	"database.namespace.write":      {absent, "Write to a database of its own"},
	"database.namespace.migrate":    {absent, "Set up a database of its own"},
	"external.objects.detect":       {absent, "Recognise links to other services"},
	"external.objects.read":         {absent, "Show the state of linked items"},
	"external.objects.write":        {absent, "Change linked items"},
	"external.objects.refresh":      {absent, "Refresh linked items"},
	"local.folders":                 {absent, "Use folders that you choose"},
	"instance.settings.register":    {absent, "Show a settings page of its own"},
	"ui.sidebar.register":           {absent, "Add to the sidebar"},
	"ui.page.register":              {absent, "Add pages"},
	"ui.detailTab.register":         {absent, "Add tabs to pages"},
	"ui.dashboardWidget.register":   {absent, "Add to the overview"},
	"ui.commentAnnotation.register": {absent, "Add notes to comments"},
	"ui.action.register":            {absent, "Add buttons and menu items"},
}

// Describe puts capabilities in plain words, each once, those that work first.
func Describe(names []string) []Capability {
	described := []Capability{}
	for _, wanted := range []standing{sensitive, ordinary, absent} {
		for at, name := range names {
			if known := capabilities[name]; known.standing == wanted && slices.Index(names, name) == at {
				described = append(described, Capability{Name: name, Words: known.words, Works: wanted != absent, Sensitive: wanted == sensitive})
			}
		}
	}
	return described
}

// Beyond returns the capabilities that the manifest asks for and that are not among granted.
func (m Manifest) Beyond(granted []string) []string {
	return slices.DeleteFunc(slices.Clone(m.Capabilities), func(name string) bool { return slices.Contains(granted, name) })
}
