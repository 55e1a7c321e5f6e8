package trial

import (
	"regexp"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	scriptedNote = "This is a simulated company, and I am a scripted model: I know only the trial's own tasks, " +
		"so I have not worked on this. For real work, make a company of your own and connect an account."

	quotedErrorBytes = 500
)

var (
	taskHeading = regexp.MustCompile(`(?m)^## Task \S+: (.*)\n\n(It is checked out to you)?`)
	subtaskLine = regexp.MustCompile(`(?m)^- Subtask \S+ \((\w+)\)`)
	notePlace   = regexp.MustCompile(`in the comments of ([A-Z]+-\d+)\.`)
	// succeeded matches a record or a receipt, however often the program quoted it.
	succeeded = regexp.MustCompile(`"(id|commentId)\\*":\\*"|"accepted\\*":true`)
)

// means is how the script acts, which depends on the runner.
type means interface {
	runner() Runner
	hire(fields object) scripted.Step
	addSubtask(title, description string) scripted.Step
	readComments(task string) scripted.Step
	block(trouble string) scripted.Step
	// The rest end the turn.
	answer(body string) []scripted.Step
	awaitSubtask(body string) []scripted.Step
	finish(body string) []scripted.Step
}

func meansOf(turn scripted.Turn) means {
	if strings.Contains(turn.Instructions, "paperclip_finish") {
		return throughTools{turn.Prompt}
	}
	return throughShell{}
}

// Script is the model of a simulated company. It does the story's tasks as a sensible agent
// would, through the API or the tools, and answers anything else by saying what it is.
func Script(turn scripted.Turn) []scripted.Step {
	act := meansOf(turn)
	failed := slices.IndexFunc(turn.Results, func(result string) bool { return !succeeded.MatchString(result) })
	if failed < 0 {
		return turn.Remaining(plan(turn, act)...)
	}
	trouble := "A call to the API failed: " + text.Clip(strings.TrimSpace(turn.Results[failed]), quotedErrorBytes)
	if len(turn.Results) > failed+1 {
		return []scripted.Step{scripted.Say(trouble)}
	}
	return []scripted.Step{act.block(trouble)}
}

func plan(turn scripted.Turn, act means) []scripted.Step {
	heading := taskHeading.FindStringSubmatch(turn.Prompt)
	if heading == nil {
		return []scripted.Step{scripted.Say(scriptedNote)}
	}
	background, request, _ := strings.Cut(turn.Prompt, heading[0])
	_, news, _ := strings.Cut(request, "\n## New comments\n")
	title, checkedOut, addressed := heading[1], heading[2] != "", strings.Contains(news, "\nThe board wrote:")
	subtask, place := subtaskLine.FindStringSubmatch(background), notePlace.FindStringSubmatch(request)
	finish := func(thought, body string) []scripted.Step {
		return append([]scripted.Step{scripted.Say(thought)}, act.finish(body)...)
	}
	switch {
	case !checkedOut:
		return act.answer(scriptedNote)
	case title == hiringTitle && subtask == nil:
		return hire(turn, act, background)
	case title == hiringTitle && subtask[1] != "done" && subtask[1] != "cancelled":
		return act.awaitSubtask("I will finish this once its subtask is done.")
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
		return append([]scripted.Step{scripted.Say("I will read the note first."), act.readComments(place[1])},
			finish("It is short and clear.", "The note is ready to send: it greets the reader and says what to expect.")...)
	default:
		return finish("This is not one of the trial's tasks.", scriptedNote)
	}
}

func hire(turn scripted.Turn, act means, background string) []scripted.Step {
	own, other := vendors(turn.Provider, act.runner())
	request := func(name, title string, runsOn vendor) scripted.Step {
		return act.hire(runsOn.agent(object{"name": name, "role": "general", "title": title}))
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
	steps = append(steps, scripted.Say("Last, the subtask for myself."), act.addSubtask(namingTitle, namingRequest))
	summary := "I hired **" + writerName + "** on " + own.program + " and **" + reviewerName + "** on " + other.program + "."
	if slices.ContainsFunc(turn.Results, repeatedHire.MatchString) {
		summary += " Sending the first request again hired nobody."
	}
	return append(steps, act.awaitSubtask(summary+" Naming the newsletter is my subtask.")...)
}
