package desktop

import (
	_ "embed"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

var (
	//go:embed failure.css
	failureStyles string
	//go:embed failure.js
	failureScript string
)

const (
	hopStyles   = "html { background: #f5f5f6 } @media (prefers-color-scheme: dark) { html { background: #0e0f11 } }"
	warningSign = `<svg viewBox="0 0 24 24" fill="none" stroke="currentColor" stroke-width="2" stroke-linecap="round" aria-hidden="true">` +
		`<circle cx="12" cy="12" r="10"/><path d="M12 7v6M12 17h.01"/></svg>`
)

func document(head g.Group, body ...g.Node) g.Node {
	return h.Doctype(h.HTML(h.Lang("en"),
		h.Head(h.Meta(h.Charset("utf-8")), h.Meta(h.Name("color-scheme"), h.Content("light dark")), head),
		h.Body(body...),
	))
}

func hopPage(address string) g.Node {
	return document(g.Group{h.StyleEl(g.Raw(hopStyles)), h.Script(g.Rawf("location.replace(%s)", quote(address)))})
}

// failurePage needs no port, database or front end, since any of them may be what failed.
func failurePage(trouble Trouble, dataDir, outcome string) g.Node {
	const title = "Paperclip Desktop could not start"
	button := func(action, label, busy string, more ...g.Node) g.Node {
		return h.Button(h.Data("action", action), h.Data("busy", busy), g.Group(more), g.Text(label))
	}
	return document(g.Group{h.TitleEl(g.Text(title)), h.StyleEl(g.Raw(failureStyles))},
		h.Main(
			g.Raw(warningSign),
			h.H1(g.Text(title)),
			h.P(g.Text(trouble.Cause)),
			g.If(trouble.Step != "", h.P(g.Text(trouble.Step))),
			h.P(h.ID("outcome"), h.Role("alert"), g.Text(outcome)),
			h.Div(h.ID("actions"),
				g.If(trouble.Restore != nil, button("restore", "Restore the backup", "Restoring…")),
				button("retry", "Try again", "Starting…", g.If(trouble.Restore == nil, h.AutoFocus())),
				button("quit", "Quit", "Quit"),
			),
			h.Footer(
				g.If(dataDir != "", h.P(g.Text("Your data is in "), h.Code(g.Text(dataDir)))),
				h.P(g.Text("For a full check, run "), h.Code(g.Text("paperclip-desktop doctor")), g.Text(" in a terminal.")),
			),
		),
		h.Script(g.Raw(failureScript)),
	)
}
