package tool

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// publishedAPI is the document in docs, which a check keeps equal to the app's.
type publishedAPI struct{ API }

func (publishedAPI) Document() ([]byte, error) { return os.ReadFile("../../docs/openapi.json") }

func published(t *testing.T) catalog {
	t.Helper()
	all, err := readCatalog(publishedAPI{})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestEveryRouteIsClassifiedAndOnlyByNameAsCallable(t *testing.T) {
	t.Parallel()
	all := published(t)
	for _, entry := range all {
		if classOf(entry.ID) == nil {
			t.Errorf("%s is in no class: decide in access.go whether call_api may make it", entry.ID)
		}
	}
	for _, class := range classes {
		for pattern := range strings.SplitSeq(class.patterns, ",") {
			if id := strings.Replace(strings.TrimSpace(pattern), " ", " /api", 1); class.refusal == nil && all.find(id) == nil {
				t.Errorf("the callable %q is not exactly a route", id)
			}
		}
	}
	for id := range guards {
		if all.find(id) == nil {
			t.Errorf("the guarded %s is not a route", id)
		}
	}
}

func TestNoPathParameterTurnsACallableRouteIntoARefusedOne(t *testing.T) {
	t.Parallel()
	all := published(t)
	becomes := func(segment, other string) bool {
		return segment == other || (segment != "{companyId}" && strings.HasPrefix(segment, "{")) || strings.HasPrefix(other, "{")
	}
	for _, open := range all {
		for _, closed := range all {
			if open.refusal == nil && closed.refusal != nil && open.method == closed.method &&
				slices.EqualFunc(strings.Split(open.path, "/"), strings.Split(closed.path, "/"), becomes) {
				t.Errorf("%s can be filled in to reach %s", open.ID, closed.ID)
			}
		}
	}
}

// A member that a task's update gains could change the task's life, so someone must look at it.
func TestEachMemberOfATaskUpdateIsRefusedOrKnownToBeHarmless(t *testing.T) {
	t.Parallel()
	harmless := strings.Fields("title description priority projectId goalId parentId billingCode labelIds comment issueIds addLabelIds removeLabelIds")
	all := published(t)
	for _, id := range []string{"PATCH /api/issues/{id}", "PATCH /api/companies/{companyId}/issues"} {
		body, _ := all.find(id).Body.(map[string]any)
		members, _ := body["properties"].(map[string]any)
		if len(members) == 0 {
			t.Fatalf("%s has no members", id)
		}
		for name := range members {
			if refused := guards[id].check(map[string]any{name: true}) != nil; refused == slices.Contains(harmless, name) {
				t.Errorf("%s of %s: refused is %t", name, id, refused)
			}
		}
	}
}

func TestSearchRanksTheObviousOperationFirst(t *testing.T) {
	t.Parallel()
	all := published(t)
	for query, want := range map[string]string{
		"hire agent":                 "POST /api/companies/{companyId}/agent-hires",
		"create a label":             "POST /api/companies/{companyId}/labels",
		"update task":                "PATCH /api/issues/{id}",
		"list tasks":                 "GET /api/companies/{companyId}/issues",
		"upload a file":              "POST /api/companies/{companyId}/issues/{id}/attachments",
		"ask the board for approval": "POST /api/companies/{companyId}/approvals",
		"GET /api/agents/{id}/keys":  "GET /api/agents/{id}/keys",
	} {
		if found := all.search(query); len(found) == 0 || found[0].ID != want {
			t.Errorf("%q: want %s first, got %v", query, want, mapped(found[:min(3, len(found))], func(o *operation) string { return o.ID }))
		}
	}
	for _, entry := range all.search("keys secrets pause approve") {
		if entry.refusal != nil {
			t.Errorf("a search by words found the refused %s", entry.ID)
		}
	}
}

func TestTheEnvironmentLimitsCompaniesAsPaperclipDoes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		set  map[string]string
		want string
	}{
		{nil, ""},
		{map[string]string{enabledVariable: "true"}, ""},
		{map[string]string{enabledVariable: "1"}, enabledVariable},
		{map[string]string{enabledVariable: ""}, enabledVariable},
		{map[string]string{companiesVariable: ""}, companiesVariable},
		{map[string]string{companiesVariable: "acme2"}, companiesVariable},
		{map[string]string{companiesVariable: "other, acme "}, ""},
	} {
		limit := LimitFrom(func(name string) (string, bool) { value, isSet := c.set[name]; return value, isSet })
		if got := limit.variable("acme"); got != c.want {
			t.Errorf("%v: got %q, want %q", c.set, got, c.want)
		}
	}
}
