package scripted

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

const (
	directivePrefix = "script:"
	commentsHeading = "## New comments"
)

// Directives is the default Script. It plays the lines of the latest prompt that read
//
//	script: say TEXT
//	script: run COMMAND
//	script: use TOOL JSON
//	script: hold NAME
//	script: finish COMMENT
//	script: fail STATUS
//	script: cut
//
// with or without Markdown's quote and list marks before them. Those after the heading
// "## New comments" replace those before it. Given none, it says something, runs one command
// and finishes the task.
func Directives(turn Turn) []Step {
	task, comments, _ := strings.Cut("\n"+turn.Prompt, "\n"+commentsHeading)
	steps := turn.readDirectives(comments)
	if len(steps) == 0 {
		steps = turn.readDirectives(task)
	}
	if len(steps) == 0 {
		steps = []Step{
			Say("I will look at the folder first."),
			Run("ls -a"),
			turn.finish("I looked at the folder, and the task is done."),
			Say("The task is done."),
		}
	}
	return turn.Remaining(steps...)
}

func (t Turn) readDirectives(text string) []Step {
	var steps []Step
	for line := range strings.Lines(text) {
		if directive, ok := strings.CutPrefix(strings.TrimLeft(line, " \t>-*"), directivePrefix); ok {
			steps = append(steps, t.readDirective(strings.TrimSpace(directive)))
		}
	}
	return steps
}

func (t Turn) readDirective(directive string) Step {
	verb, argument, _ := strings.Cut(directive, " ")
	argument = strings.TrimSpace(argument)
	status, _ := strconv.Atoi(argument)
	switch {
	case directive == "cut":
		return Cut()
	case verb == "fail" && isErrorStatus(status):
		return Fail(Failure{Status: status})
	case argument == "":
	case verb == "say":
		return Say(argument)
	case verb == "run":
		return Run(argument)
	case verb == "use":
		tool, rest, _ := strings.Cut(argument, " ")
		var arguments map[string]any
		if json.Unmarshal([]byte(rest), &arguments) == nil && arguments != nil {
			return Use(tool, arguments)
		}
	case verb == "hold":
		return Hold(argument)
	case verb == "finish":
		return t.finish(argument)
	}
	return Say(fmt.Sprintf("The scripted model cannot follow %q.", directive))
}

// Finish has the agent mark its task as done, with a comment, through Paperclip's API.
func Finish(comment string) Step {
	// A map of strings always marshals.
	body, _ := json.Marshal(map[string]string{"status": "done", "comment": comment})
	return Run(`curl -sS -X PATCH "$PAPERCLIP_API_URL/api/issues/$PAPERCLIP_TASK_ID"` +
		` -H "Authorization: Bearer $PAPERCLIP_API_KEY" -H 'Content-Type: application/json'` +
		` --data-binary '` + strings.ReplaceAll(string(body), "'", `\u0027`) + `'`)
}
