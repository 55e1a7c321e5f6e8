package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

var (
	taskVerbs = strings.Fields("Fix Add Remove Review Document Measure Simplify Migrate Translate Test Redesign Investigate Cache Validate Rename Split")
	taskParts = strings.Fields("checkout invoice search onboarding export dashboard webhook calendar tile routing billing login upload report " +
		"newsletter basket map profile notification pricing archive printer geocoder subscription")
	taskAspects = strings.Fields("timeout layout errors permissions retries wording schema queue limits metrics settings history " +
		"preview filters index fonts rounding paging tokens emails")
	taskPlaces = []string{
		"on small screens", "for new customers", "in the Lisbon office", "before the spring release", "when offline", "in dark mode",
		"for large accounts", "after a failed payment", "on the staging server", "in Japanese", "behind a proxy", "during the nightly job",
	}
	// Each sentence takes a part, an aspect, a place and a number.
	taskSentences = []string{
		"Support has had %[4]d complaints about the %[1]s %[2]s %[3]s, most of them since Tuesday.",
		"The %[1]s page shows stale %[2]s %[3]s, and reloading does not help.",
		"We agreed to leave the %[2]s as they are until the %[1]s work has shipped.",
		"It takes about %[4]d ms %[3]s, which is twice what the %[1]s team planned for.",
		"See `src/%[1]s/%[2]s.ts`, near line %[4]d, where the value is read twice.",
		"A customer in São Paulo sent a recording: the %[1]s freezes %[3]s, then recovers.",
		"\n\n- [ ] Reproduce it %[3]s\n- [ ] Add a test for the %[1]s %[2]s\n- [ ] Tell support\n\n",
		"Nobody owns the %[1]s %[2]s at present, so write down whatever you learn.",
		"Done means that \"%[2]s\" no longer appears in the %[1]s log %[3]s.",
		"Finance needs the figures by the end of the quarter; last time %[4]d rows were missing.",
		"Keep the old behaviour behind a flag for a week, in case partners depend on the %[2]s.",
		"\n\n## Background\n\nThe %[1]s was written in a hurry, and its %[2]s were never checked %[3]s.",
	}
	// Each of these matches a full page of the tasks: words of titles, of descriptions alone, and several together.
	sampleQueries = []string{
		"invoice", "timeout", "complaints", "checkout page", "Lisbon", "recording freezes", "geocoder", "webhook support", "nightly job", "finance",
	}
)

// sampleTasks returns the same tasks every time, with different titles and one to twelve sentences of Markdown each.
func sampleTasks(count int) []object {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	var tasks []object
	for used := map[string]bool{}; len(tasks) < count; {
		part := pick(taskParts...)
		title := fmt.Sprintf("%s the %s %s %s", pick(taskVerbs...), part, pick(taskAspects...), pick(taskPlaces...))
		if used[title] {
			continue
		}
		used[title] = true
		sentences := make([]string, 1+random.IntN(12))
		for i := range sentences {
			sentences[i] = fmt.Sprintf(pick(taskSentences...), part, pick(taskAspects...), pick(taskPlaces...), 2+random.IntN(900))
		}
		tasks = append(tasks, object{
			"title": title, "description": strings.TrimSpace(strings.Join(sentences, " ")),
			"status": pick("backlog", "backlog", "todo", "todo", "done"), "priority": pick("critical", "high", "medium", "medium", "low"),
		})
	}
	return tasks
}
