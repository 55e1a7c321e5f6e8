package history

import (
	"fmt"
	"time"
)

// A Screen is the requests that the front end makes to show one thing.
type Screen struct {
	Name   string
	Routes []string
	// Grows marks one that has to read all that matches, and so takes longer with more history.
	Grows bool
}

// Screens lists them for a company that Seed made with this many tasks.
func Screens(tasks int) []Screen {
	const (
		open   = "/issues?status=backlog,todo,in_progress,in_review,blocked&limit=500&"
		closed = "/issues?status=done,cancelled&sortField=updated&sortDir=desc&limit=100&offset=0&"
		groups = "/issue-groups?limit=50"
	)
	company, now := "/companies/"+Company.ID(0), time.Now().UTC()
	of := func(name string, routes ...string) Screen {
		for i := range routes {
			routes[i] = company + routes[i]
		}
		return Screen{Name: name, Routes: routes}
	}
	growing := func(name, route string) Screen { return Screen{name, []string{company + route}, true} }
	agent, project, goal := "assigneeAgentId="+Agent.ID(3), "projectId="+Project.ID(4), "goalId="+Goal.ID(1)
	halfway := fmt.Sprintf("/issue-groups/done?limit=50&after=%d_0", now.AddDate(0, -6, 0).UnixMilli())
	task := fmt.Sprint("/issues/HAR-", tasks/20*10+1)
	return []Screen{
		of("List or board", groups),
		of("…of an agent", groups+"&"+agent),
		of("…of the user", groups+"&assigneeUserId=local-board"),
		of("…of nobody", groups+"&unassigned=true"),
		of("…of a project", groups+"&"+project),
		of("…of a project that ended long ago", groups+"&projectId="+Project.ID(0)),
		of("…with a label", groups+"&labelId="+Label.ID(2)),
		of("…with a label that is long out of use", groups+"&labelId="+Label.ID(0)),
		of("…of one priority", groups+"&priority=critical"),
		of("…of a project, with a label and two priorities", groups+"&priority=high,medium&labelId="+Label.ID(2)+"&"+project),
		of("Next page of done tasks", halfway),
		of("…with a label", halfway+"&labelId="+Label.ID(2)),
		of("500 tasks in Paperclip's order", "/issues"),
		of("The latest tasks, for a picker", "/issues?sortField=updated&sortDir=desc&limit=8"),
		{Name: "A task", Routes: []string{task, task + "/thread"}},
		of("Inbox", "/inbox?limit=25"),
		of("Dashboard", "/dashboard", "/inbox?limit=5", "/activity?limit=5"),
		{Name: "Sidebar", Routes: []string{"/companies", "/instance/pause", company + "/agents?includeTerminated=true", company + "/projects", company + "/budgets/overview"}},
		of("A project", open+project, closed+project),
		of("A goal", "/goals", open+goal, closed+goal),
		of("An agent", open+agent, "/heartbeat-runs?limit=20&agentId="+Agent.ID(3), "/costs/by-agent"),
		of("Activity", "/activity?limit=100", "/activity?limit=100&agentId="+Agent.ID(3)),
		of("Approvals", "/approvals?limit=51", "/approvals?status=pending,revision_requested"),
		growing("A jump to the middle of the done tasks", fmt.Sprint("/issue-groups/done?limit=50&offset=", tasks/2)),
		growing("A list filtered by two common words", groups+"&q=review+map"),
		growing("A search for two common words", "/search?scope=all&limit=20&q=review+map"),
		growing("Costs of 30 days", "/costs/report?from="+now.AddDate(0, 0, -30).Format(time.RFC3339)),
	}
}
