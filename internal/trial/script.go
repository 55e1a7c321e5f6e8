package trial

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	scriptedNote = "This is a simulated company, and I am a scripted model: I know only the trial's own tasks, " +
		"so I have not worked on this. For real work, make a company of your own and connect an account."

	ownTask          = "/api/issues/$PAPERCLIP_TASK_ID"
	ownCompany       = "/api/companies/$PAPERCLIP_COMPANY_ID"
	quotedErrorBytes = 500
)

var (
	taskHeading = regexp.MustCompile(`(?m)^## Task \S+: (.*)\n\n(It is checked out to you)?`)
	subtaskLine = regexp.MustCompile(`(?m)^- Subtask \S+ \((\w+)\)`)
	notePlace   = regexp.MustCompile(`in the comments of ([A-Z]+-\d+)\.`)
)

// Script is the model of a simulated company. It does the story's tasks as a sensible agent
// would, through the API, and answers anything else by saying what it is.
func Script(turn scripted.Turn) []scripted.Step {
	// Every call that succeeds answers with a record.
	failed := slices.IndexFunc(turn.Results, func(result string) bool { return !strings.Contains(result, `"id":"`) })
	if failed < 0 {
		return turn.Remaining(plan(turn)...)
	}
	trouble := "A call to the API failed: " + text.Clip(strings.TrimSpace(turn.Results[failed]), quotedErrorBytes)
	if len(turn.Results) > failed+1 {
		return []scripted.Step{scripted.Say(trouble)}
	}
	return []scripted.Step{send("PATCH", ownTask, object{
		"status": "blocked", "comment": trouble, "unblockDescriptor": object{"owner": "board", "action": trouble},
	})}
}

func plan(turn scripted.Turn) []scripted.Step {
	heading := taskHeading.FindStringSubmatch(turn.Prompt)
	if heading == nil {
		return []scripted.Step{scripted.Say(scriptedNote)}
	}
	background, request, _ := strings.Cut(turn.Prompt, heading[0])
	_, news, _ := strings.Cut(request, "\n## New comments\n")
	title, checkedOut, addressed := heading[1], heading[2] != "", strings.Contains(news, "\nThe board wrote:")
	subtask, place := subtaskLine.FindStringSubmatch(background), notePlace.FindStringSubmatch(request)
	switch {
	case !checkedOut:
		return comment(scriptedNote)
	case title == hiringTitle && subtask == nil:
		return hire(turn, background)
	case title == hiringTitle && subtask[1] != "done" && subtask[1] != "cancelled":
		return comment("I will finish this once its subtask is done.")
	case addressed:
		return finish("I cannot follow comments.", scriptedNote)
	case title == hiringTitle:
		return finish("The subtask is closed, so I can wrap this up.", "The team is in place: "+writerName+" and "+reviewerName+" are hired, and the subtask is closed.")
	case title == namingTitle:
		return finish("It should be short, and a word from map making.", "Let's call it **The Legend**, after the part of a map that explains the rest.")
	case title == writingTitle:
		return finish("Two sentences: a greeting, then what to expect.",
			"Welcome, and thank you for joining us. Each month we unfold one map and tell you who drew it, why, and what they got wrong.")
	case title == reviewTitle && place != nil:
		return append([]scripted.Step{scripted.Say("I will read the note first."), scripted.Run(curl("GET", "/api/issues/"+place[1]+"/comments"))},
			finish("It is short and clear.", "The note is ready to send: it greets the reader and says what to expect.")...)
	default:
		return finish("This is not one of the trial's tasks.", scriptedNote)
	}
}

func hire(turn scripted.Turn, background string) []scripted.Step {
	own, other := vendors(turn.Provider)
	request := func(name, title string, runsOn vendor) scripted.Step {
		return send("POST", ownCompany+"/agent-hires", object{"name": name, "role": "general", "title": title, "adapterType": runsOn.adapterType})
	}
	// An interrupted run may have hired already.
	missing := func(name string) bool { return !strings.Contains(background, "\n- "+name+":") }
	var steps []scripted.Step
	if missing(writerName) {
		writer := request(writerName, "Writes the newsletter", own)
		steps = append(steps, scripted.Say("First the writer, on "+own.program+"."), writer,
			scripted.Say("Now the same request again, which should hire nobody."), writer)
	}
	if missing(reviewerName) {
		steps = append(steps, scripted.Say("Next the reviewer, on "+other.program+"."), request(reviewerName, "Reviews the newsletter", other))
	}
	steps = append(steps, scripted.Say("Last, the subtask for myself."), sendExpanded("POST", ownCompany+"/issues", object{
		"title": namingTitle, "description": namingRequest, "parentId": "$PAPERCLIP_TASK_ID", "assigneeAgentId": "$PAPERCLIP_AGENT_ID",
	}))
	summary := "I hired **" + writerName + "** on " + own.program + " and **" + reviewerName + "** on " + other.program + "."
	if slices.ContainsFunc(turn.Results, repeatedHire.MatchString) {
		summary += " Sending the first request again hired nobody."
	}
	return append(steps, comment(summary+" Naming the newsletter is my subtask.")...)
}

func comment(body string) []scripted.Step {
	return []scripted.Step{send("POST", ownTask+"/comments", object{"body": body}), scripted.Say("I left a comment.")}
}

func finish(thought, body string) []scripted.Step {
	return []scripted.Step{scripted.Say(thought), send("PATCH", ownTask, object{"status": "done", "comment": body}), scripted.Say("The task is done.")}
}

func curl(method, route string) string {
	return `curl -sS -X ` + method + ` "$PAPERCLIP_API_URL` + route + `" -H "Authorization: Bearer $PAPERCLIP_API_KEY"`
}

// send passes body as it is.
func send(method, route string, body object) scripted.Step {
	return scripted.Run(curl(method, route) + hereDocument("'JSON'", body))
}

// sendExpanded lets the shell fill in variables, so body must be the script's own text.
func sendExpanded(method, route string, body object) scripted.Step {
	return scripted.Run(curl(method, route) + hereDocument("JSON", body))
}

func hereDocument(opening string, body object) string {
	line, _ := json.Marshal(body) // Strings always marshal, and into one line.
	return ` -H "Content-Type: application/json" --data-binary @- <<` + opening + "\n" + string(line) + "\nJSON"
}
