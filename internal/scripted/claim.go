package scripted

import "regexp"

var (
	contractLine  = regexp.MustCompile(`(?m)^Your completion contract has contractRevision "(\d+)"`)
	criterionLine = regexp.MustCompile(`(?m)^- criterionId "(\w+)"`)
)

// Claim returns the arguments of a finishing tool, against the contract in a native run's prompt.
func Claim(prompt, disposition, summary string) map[string]any {
	met, status := disposition == "done", "not_satisfied"
	if met {
		status = "satisfied"
	}
	criteria, none := []object{}, []object{}
	for _, line := range criterionLine.FindAllStringSubmatch(prompt, -1) {
		criteria = append(criteria, object{"criterionId": line[1], "status": status, "evidenceRefs": none})
	}
	var revision string
	if line := contractLine.FindStringSubmatch(prompt); line != nil {
		revision = line[1]
	}
	return object{
		"reportedWorkDisposition": disposition, "summary": summary, "evidence": none, "verification": none,
		"completionClaim": object{"contractRevision": revision, "objectiveSatisfied": met, "criteria": criteria, "remainingWork": none},
	}
}

// finish finishes the task in the way that the turn's kind of run does.
func (t Turn) finish(comment string) Step {
	if contractLine.MatchString(t.Prompt) {
		return Call("paperclip_finish", Claim(t.Prompt, "done", comment))
	}
	return Finish(comment)
}
