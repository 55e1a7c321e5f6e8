package evidence

import (
	"cmp"
	_ "embed"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

//go:embed page.css
var styles string

var verdicts = map[trial.State]string{trial.Passed: "passed", trial.Failed: "failed", trial.Cancelled: "was interrupted"}

func (e Evidence) page() g.Node {
	title := "The trial " + cmp.Or(verdicts[e.State], "did not finish")
	return h.Doctype(h.HTML(h.Lang("en"),
		h.Head(
			h.Meta(h.Charset("utf-8")),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.Meta(g.Attr("http-equiv", "Content-Security-Policy"), h.Content("default-src 'none'; style-src 'unsafe-inline'")),
			h.TitleEl(g.Text(title+" · Paperclip Desktop")),
			h.StyleEl(g.Raw(styles)),
		),
		h.Body(h.Main(e.header(title), g.Map(e.Stories, func(report trial.Report) g.Node { return story{report}.section() }))),
	))
}

func (e Evidence) header(title string) g.Node {
	kind, spent := "live", dollars(e.SpentUSD)+" of "+dollars(e.CapUSD)
	lead := "The real agent programs ran on real accounts, which were taken away from the trial's companies afterwards."
	if e.Simulated {
		kind, spent = "simulated", "Nothing"
		lead = "The real agent programs ran against a scripted model. No provider was called, and the costs are make-believe."
	}
	fact := func(name, value string) g.Node { return h.Div(h.Dt(g.Text(name)), h.Dd(g.Text(value))) }
	return h.Header(
		h.P(h.Class("eyebrow"), g.Textf("Paperclip Desktop %s ", e.Version), pill(kind)),
		h.H1(mark(e.State), g.Text(title)),
		h.P(h.Class("lead"), g.Text(lead+" Keys and tokens are left out of this page and of "),
			h.A(h.Href(JSONFile), g.Text(JSONFile)), g.Text(", which has every id.")),
		g.If(e.State == trial.Failed, h.P(h.Class("failure"), g.Text(e.Failure))),
		h.Dl(
			fact("Claims that held", countClaims(e.Stories)), fact("Started", e.StartedAt.Format("2 Jan 2006, 15:04 MST")),
			fact("Took", between(e.StartedAt, e.FinishedAt)), fact("Spent", spent),
		),
	)
}

func (s story) section() g.Node {
	return h.Section(
		h.H2(g.Text(s.Title()+" "), pill(string(s.State))),
		h.Ol(h.Class("steps"), g.Map(s.Steps, stepItem)),
		table("Accounts", headings("Account", "Provider", "Kind", "Default", "Status"), g.Map(s.Accounts, accountRow)),
		table("Agents", headings("Agent", "Runs on", "Hired by", "Uses"), g.Map(s.Agents, s.agentRow)),
		table("Runs", g.Group{
			headings("Task", "Agent", "Why it ran", "Account", "Responsible", "Result"),
			h.Th(h.Class("number"), g.Text("Took")), h.Th(h.Class("number"), g.Text("Cost")),
		}, g.Map(s.Runs, s.runRow)),
		g.If(len(s.Tasks) > 0, g.Group{h.H3(h.Class("caption"), g.Text("Tasks")), h.Div(h.Class("tasks"), g.Map(s.Tasks, s.thread))}),
	)
}

func stepItem(step trial.CheckedStep) g.Node {
	return h.Li(
		h.Div(h.H3(g.Text(step.Title)), g.If(step.State != trial.Failed && step.Detail != "", h.P(g.Text(step.Detail)))),
		h.Ul(g.Map(step.Claims, func(claim trial.Claim) g.Node {
			return h.Li(h.Class(string(claim.State)), mark(claim.State),
				h.Span(g.Text(claim.Text), g.If(claim.Reason != "", h.Strong(g.Text(claim.Reason)))))
		})),
	)
}

func accountRow(account trial.Account) g.Node {
	isDefault := "No"
	if account.IsDefault {
		isDefault = "Yes"
	}
	return h.Tr(cells(account.Name, account.Provider.Name(), words(account.Method), isDefault, words(account.Status)))
}

func (s story) agentRow(agent trial.Agent) g.Node {
	binding := agent.RuntimeConfig.Binding
	return h.Tr(cells(agent.Name, agent.Program(), s.hiredBy(agent.ID), binding.Provider.Name()+" "+words(binding.Mode)))
}

func (s story) runRow(run trial.Run) g.Node {
	result := words(run.Status)
	if run.Status == "failed" && run.Context.Account.ID == "" {
		result = "Did not start"
	}
	return h.Tr(
		cells(s.taskName(run.IssueID), s.agentName(run.AgentID), words(run.Context.WakeReason), s.accountName(run.Context.Account.ID), words(run.ResponsibleUserID)),
		h.Td(g.Text(result), g.If(run.Error != "", h.Small(g.Text(run.Error)))),
		h.Td(h.Class("number"), g.Text(between(run.StartedAt, run.FinishedAt))), h.Td(h.Class("number"), g.Text(dollars(run.Usage.CostUSD))),
	)
}

func (s story) thread(task trial.Task) g.Node {
	entry := func(label, body string) g.Node { return h.P(h.B(g.Text(label)), g.Text(body)) }
	return h.Details(
		h.Summary(h.Span(h.Class("quiet"), g.Text(task.Identifier)), g.Textf(" %s ", task.Title),
			h.Span(h.Class("quiet end"), g.Text(s.agentName(task.AssigneeAgentID)+" · "+words(task.Status)))),
		g.Map(task.Cards, func(card trial.Card) g.Node {
			return entry("Connection card", words(card.Status)+": an "+card.Payload.Provider.Name()+" account for "+s.agentName(card.Payload.RequestingAgentID))
		}),
		g.Map(task.Comments, func(comment trial.Comment) g.Node { return entry(s.author(comment), comment.Body) }),
		g.If(len(task.Comments) == 0, h.P(h.Class("quiet"), g.Text("No comments."))),
	)
}

func mark(state trial.State) g.Node {
	label := string(state)
	if state == trial.Pending {
		label = "not reached"
	}
	return h.Span(h.Class("mark "+string(state)), h.Role("img"), h.Aria("label", label))
}

func pill(kind string) g.Node { return h.Span(h.Class("pill "+kind), g.Text(words(kind))) }

// table is left out if it has no rows.
func table(caption string, head g.Node, rows g.Group) g.Node {
	return g.If(len(rows) > 0, h.Div(h.Class("table"), h.Table(h.Caption(g.Text(caption)), h.Tr(head), rows)))
}

func headings(texts ...string) g.Group {
	return g.Map(texts, func(text string) g.Node { return h.Th(g.Text(text)) })
}

func cells(texts ...string) g.Group {
	return g.Map(texts, func(text string) g.Node { return h.Td(g.Text(text)) })
}
