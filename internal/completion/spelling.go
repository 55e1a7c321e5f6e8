package completion

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
)

// What models write, and what they mean by it.
var (
	dispositions = map[string]string{
		"complete": Done, "completed": Done, "finished": Done, "success": Done, "succeeded": Done,
		"review": NeedsReview, "in_review": NeedsReview, "yield": Yielded, "waiting": Yielded, "block": Blocked,
	}
	checkStatuses = map[string]string{
		"pass": "passed", "ok": "passed", "success": "passed", "succeeded": "passed",
		"fail": failed, "failure": failed, "error": failed, "skip": notRun, "skipped": notRun,
	}
	criterionStatuses = map[string]string{
		"met": satisfied, "pass": satisfied, "passed": satisfied, "done": satisfied, "complete": satisfied, "completed": satisfied,
		"unmet": "not_satisfied", "not_met": "not_satisfied", "unsatisfied": "not_satisfied", "fail": "not_satisfied", "failed": "not_satisfied",
	}
	ownerClasses = map[string]string{"user": "human", "board": "human", "external": "external_system", "system": "external_system"}
	ownerKinds   = map[string]string{"human": byUser, "board": byUser, "external_system": "external"}
)

type object = map[string]any

// Respell rewrites the spellings in a finishing tool's arguments whose meaning is plain,
// so that they cost no further model call. Whatever else is wrong is left for the schema to name.
func Respell(arguments json.RawMessage) json.RawMessage {
	var members object
	if json.Unmarshal(arguments, &members) != nil || members == nil {
		return arguments
	}
	respellClaim(members)
	respelled, _ := json.Marshal(members) // It came from JSON.
	return respelled
}

func respellClaim(arguments object) {
	dropNulls(arguments)
	respell(arguments, "reportedWorkDisposition", dispositions)
	for i, cited := range list(arguments, "evidence") {
		if ref, bare := cited.(string); bare {
			list(arguments, "evidence")[i] = object{"ref": ref}
		}
	}
	for _, check := range objects(list(arguments, "verification")) {
		rename(check, "commandOrCheck", "command", "check")
		rename(check, "reasonCode", "reason")
		respell(check, "status", checkStatuses)
	}
	requests, _ := arguments["attentionRequests"].([]any)
	for _, request := range objects(requests) {
		respell(request, "ownerClass", ownerClasses)
	}
	if blocker, given := arguments["blocker"].(object); given {
		owner, _ := blocker["owner"].(object)
		respell(owner, "kind", ownerKinds)
		respell(blocker, "scope", nil)
	}
	if assessment, given := arguments["completionClaim"].(object); given {
		respellAssessment(assessment)
	}
}

func respellAssessment(assessment object) {
	if revision, isNumber := assessment["contractRevision"].(float64); isNumber {
		assessment["contractRevision"] = strconv.FormatFloat(revision, 'f', -1, 64)
	}
	list(assessment, "remainingWork")
	for _, verdict := range objects(list(assessment, "criteria")) {
		rename(verdict, "criterionId", "id")
		respell(verdict, "status", criterionStatuses)
		list(verdict, "evidenceRefs")
	}
}

// dropNulls takes a null for a member that was left out.
func dropNulls(value any) {
	switch value := value.(type) {
	case object:
		for name, member := range value {
			if member == nil {
				delete(value, name)
			}
			dropNulls(member)
		}
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	}
}

// list returns a member's items, and makes a missing member an empty list.
func list(in object, name string) []any {
	if _, given := in[name]; !given {
		in[name] = []any{}
	}
	items, _ := in[name].([]any)
	return items
}

func objects(items []any) (found []object) {
	for _, item := range items {
		if one, is := item.(object); is {
			found = append(found, one)
		}
	}
	return found
}

func rename(in object, name string, aliases ...string) {
	for _, alias := range aliases {
		if value, given := in[alias]; given && in[name] == nil {
			in[name] = value
			delete(in, alias)
		}
	}
}

var separators = strings.NewReplacer("-", "_", " ", "_")

func respell(in object, name string, meanings map[string]string) {
	if word, is := in[name].(string); is {
		word = separators.Replace(strings.ToLower(strings.TrimSpace(word)))
		in[name] = cmp.Or(meanings[word], word)
	}
}
