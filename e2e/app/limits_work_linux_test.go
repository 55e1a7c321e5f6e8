//go:build slow

package app_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestLimitsOfUnattendedWork(t *testing.T) {
	underCap(t, "runs on a task", 256, func(p *process) {
		mara, _ := p.addChatterers()
		issue := p.assign(mara, "")
		p.runawayStop("25 times on one task")
		p.settled(issue, 26)
	})
	underCap(t, "runs on a task whose status changes", 256, func(p *process) {
		issue := p.assign(p.addHandersOver(), "")
		p.runawayStop("100 times")
		p.settled(issue, 101)
	})
	for name, shape := range map[string]struct{ script, words string }{
		"tasks in a row": {subtasksOfSubtasks, "26 tasks in a row"},
		"runs in all":    {oneSubtaskAfterAnother, "250 runs"},
	} {
		underCap(t, name, 256, func(p *process) {
			p.assign(p.addLooper("Mara", shape.script), "")
			p.runawayStop(shape.words)
		})
	}
	underCap(t, "hires", 256, func(p *process) { p.hireUntilRefused(25) })
}

func TestLimitsOfAPrompt(t *testing.T) {
	underCap(t, "cards", 256, func(p *process) {
		mara := p.addPuppet("Mara")
		issue := p.assign(mara.id, "")
		live := mara.next(p.t, "issue_assigned")
		for n := range 21 {
			card := p.create(issue+"/interactions", confirmation(fmt.Sprintf("Card %d.", n)))
			p.post(issue+"/interactions/"+id(card)+"/accept", object{})
		}
		live.end()
		prompt := mara.next(p.t, "issue_commented").prompt
		contains(p.t, prompt, "Card 1.")
		lacks(p.t, prompt, "Card 0.")
	})
	underCap(t, "earlier comments", 256, func(p *process) {
		mara := p.addPuppet("Mara")
		issue := p.assign(mara.id, "")
		live := mara.next(p.t, "issue_assigned")
		for n := range 31 {
			live.create(issue+"/comments", object{"body": padded(fmt.Sprintf("Note %d.", n), 100<<10, "")})
		}
		p.create(issue+"/comments", object{"body": "Go on."})
		live.end()
		live = mara.next(p.t, "issue_commented")
		p.create(issue+"/comments", object{"body": "And on."})
		live.end()
		// The thirty are the last 29 notes and the first word from the board.
		prompt := mara.next(p.t, "issue_commented").prompt
		contains(p.t, prompt, "Note 2.")
		lacks(p.t, prompt, "Note 1.")
	})
}

func TestLimitsOfJobsAndBackups(t *testing.T) {
	underCap(t, "jobs at once", 256, func(p *process) {
		jobs := numbered(11, func(name string) object { return object{"jobKey": "job" + name, "displayName": name} })
		// It answers no job, and logs each that it is given. An action's answer is how many there have been.
		const holding = `given=1; echo given >&2
while read -r line; do case $line in
  *runJob*) given=$((given + 1)); echo given >&2 ;;
  *performAction*) id=${line#*\"id\":}; result=$given; break ;;
esac; done`
		lamp := p.installRaw(rawFiles("lamp", object{"jobs": jobs}).with(tree{"act.sh": holding}).writeTo(p.t, p.t.TempDir()))
		for _, job := range jobs {
			p.post(fmt.Sprint(lamp.route, "/jobs/", job["jobKey"], "/trigger"), nil)
		}
		lamp.logged("given", "10")
		equal(p.t, lamp.run("").Int(), 10)
	})
	underCap(t, "uploaded backups", 256, func(p *process) {
		for range 3 {
			p.expect(http.StatusCreated, "POST", "/instance/backups/upload", bytes.NewReader(readFile(p.t, p.backUp())))
		}
		equal(p.t, strings.Count(p.get("/instance/backups").Raw, `"kind":"uploaded"`), 2)
	})
}
