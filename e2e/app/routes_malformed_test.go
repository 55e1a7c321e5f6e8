package app_test

import (
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

var (
	malformedShare  = flag.Float64("malformed", 0.01, "the share of the malformed requests to send, up to 1")
	malformedSeed   = flag.Uint64("malformed-seed", 1, "chooses that share")
	malformedRoutes = flag.String("malformed-routes", "", "a pattern that chooses the routes and tools")
)

// Any member may get wrongTypes and oddTexts, so none of them can be a host's name, a package's or a full path:
// each text is blank, or has a space or a NUL before any slash.
var (
	wrongTypes = []string{absent, `null`, `true`, `false`, `7`, `"a b"`, `""`, `[]`, `{}`, `[null]`, `[[]]`, `{"a b":null}`, `{"":{"a b":[1e308]}}`}
	oddNumbers = strings.Fields(`0 -1 -0 0.5 1.0 1e2 1e-320 1e18 1e308 -1e308 1e999 2147483648 9007199254740993
		9223372036854775807 9223372036854775808 -9223372036854775808`)
	oddTexts = []string{
		` `, ` \r\n\t`, `a \u0000b`, `\u0000 `, `a \ud800`, `\u202e e\u0301 \ud83d\uddfa İ \ufeff`, `%_ \\ ' \" -- ;`, `\" AND * NEAR( ^`, `a b/../../c`, `-a --b`,
		`{{a}} ${b} %s %zz`, `[@a](agent://b c) ---\n`, strings.Repeat("é ", 20_000), strings.Repeat("a /", 2000),
	}
	// longList has more items than SQLite takes variables.
	longList = "[" + strings.Repeat(`" ",`, 33_000) + `" "]`
	oddTimes = []string{
		`2026-02-30`, `2026-13-01T25:00:00Z`, `0000-01-01T00:00:00+23:59`, `0001-01-01T00:00:00Z`, `9999-12-31T23:59:59.999999999-23:59`, `9999-12-31`,
		`10000-01-01T00:00:00Z`, `1969-12-31T23:59:60Z`, `2026-01-31t09:00:00z`,
	}
)

// malformed returns what to try in a value's place. A few are well-formed, and lead down other paths.
func (o operation) malformed(value *shape) []string {
	all := append(slices.Clone(wrongTypes), value.render(nil))
	addTexts := func(texts ...string) {
		for _, text := range texts {
			all = append(all, `"`+text+`"`)
		}
	}
	// Decoding ignores case, so a twin must not carry a value past the checks.
	if twin := `,"` + strings.ToUpper(value.name) + `":`; strings.HasPrefix(value.at, "body.") && value.name != "" && value.schema.Get("[enum,maximum].#").Int() > 0 {
		all = append(all, value.example+twin+`"a b"`, value.example+twin+`-9223372036854775808`)
	}
	switch example := strings.Trim(value.example, `"`); {
	case value.kind == "integer" || value.kind == "number":
		all = append(all, oddNumbers...)
		for _, bound := range value.schema.Get("[minimum,maximum]").Array() {
			all = append(all, bound.Raw, fmt.Sprint(bound.Int()-1), fmt.Sprint(bound.Int()+1))
		}
	case value.kind == "array":
		for _, count := range []int{2, int(value.schema.Get("maxItems").Int()), int(value.schema.Get("maxItems").Int()) + 1} {
			all = append(all, "["+strings.TrimPrefix(strings.Repeat(","+value.members[0].render(nil), count), ",")+"]")
		}
		all = append(all, longList)
	case value.schema.Get("enum").Exists():
		for _, choice := range value.schema.Get("enum").Array() {
			all = append(all, choice.Raw, strings.ToUpper(choice.Raw))
		}
	case value.kind == "string" || value.kind == "":
		addTexts(oddTexts...)
		addTexts(example+` `, example+`/ \u0000`, example+`/`+strings.Repeat("a ", 3000))
		if longest := int(value.schema.Get("maxLength").Int()); longest > 0 {
			addTexts("a "+strings.Repeat("🗺", longest-2), "a "+strings.Repeat("a", longest-1))
		}
		if strings.HasPrefix(example, "2026-") {
			addTexts(oddTimes...)
		}
		if value.record() != "" {
			addTexts("00000000-0000-0000-0000-000000000000", "<labels>", "me")
			for _, itself := range o.parameters {
				all = append(all, itself.example)
			}
		}
	}
	return all
}

// cannotTake reports whether a value is beyond doubt: a twin, no record's id in a path, or of another type than a body's schema says.
func (o operation) cannotTake(value *shape, bad string) bool {
	// A claim is taken however loosely it is spelled.
	if strings.HasPrefix(o.name, "TOOL paperclip_") {
		return false
	}
	given := kindOf(gjson.Parse(bad))
	if strings.Contains(bad, `,"`+strings.ToUpper(value.name)+`":`) {
		return true
	}
	if strings.HasPrefix(value.at, "path.") {
		// A terminal's socket opens first, and then carries the refusal.
		return !strings.HasSuffix(o.name, "/login/ws") && value.record() != "" && slices.Contains(oddTexts, strings.Trim(bad, `"`))
	}
	isTyped := value.schema.Get("type").Exists() && strings.HasPrefix(value.at, "body") && o.upload == ""
	return isTyped && bad != absent && given != "" && given != strings.Replace(value.kind, "integer", "number", 1)
}

var (
	// goWords are what a decoder says of the program, and not of the request.
	goWords = regexp.MustCompile(`Go (struct|value)|went wrong|goroutine `)
	// pluginFailure is the probe's own refusal, which the API passes on as a 502.
	pluginFailure = regexp.MustCompile(`"code":"(WORKER_ERROR|UNKNOWN)"|"status":"failed"`)
)

// mustExplain checks what holds of every reply.
func mustExplain(t *testing.T, got answer) {
	t.Helper()
	reply := gjson.Parse(got.body)
	switch said := reply.Get("error").Str; {
	case got.accepted() || got.status == http.StatusBadGateway && pluginFailure.MatchString(got.body):
	case got.status/100 != 4:
		t.Errorf("a failure: %s", got)
	case said == "" || said == "Validation error" && reply.Get("details.0.message").Str == "" || goWords.MatchString(got.body):
		t.Errorf("no cause is named: %s", got)
	case len(got.body) > 16<<10:
		t.Errorf("a refusal of %d bytes: %s", len(got.body), got)
	}
}

func TestMalformedRequestsAreRefusedWithACause(t *testing.T) {
	t.Parallel()
	p := startShutIn(t)
	r := newRecords(p.world, "Lantern")
	operations, chosen, sent := r.operations(), regexp.MustCompile(*malformedRoutes), 0
	var current operation
	defer func() {
		if t.Failed() {
			_, tasks := r.try(http.MethodGet, r.company+"/issues", nil)
			t.Logf("the test ended at %s, with tasks that wait for: %.4000s", current.name, tasks.Get("#.wait.message").Raw)
		}
	}()
	for _, o := range operations {
		current = o
		if !chosen.MatchString(o.name) {
			continue
		}
		// A route's share does not depend on which others there are.
		name := fnv.New64()
		name.Write([]byte(o.name))
		random := rand.New(rand.NewPCG(*malformedSeed, name.Sum64()))
		for _, by := range r.admitted(o) {
			for _, value := range o.values() {
				for _, bad := range o.malformed(value) {
					if random.Float64() >= *malformedShare {
						continue
					}
					if got := r.attempt(by, o, changes{value: bad}); got.accepted() && o.cannotTake(value, bad) {
						t.Errorf("it was taken: %s", got)
					}
					sent++
				}
			}
		}
		if spoilsCompany.MatchString(o.name) && !o.reads() && r.ids["companies"] != "" {
			r.loadLists(operations, 1)
		}
		r.recover(o)
	}
	r.loadLists(operations, 0)
	r.loadLists(operations, 1)
	t.Logf("%d requests to %d operations", sent, len(operations))
	for line := range strings.Lines(string(readFile(t, filepath.Join(p.dataDir, "logs", "app.log")))) {
		if gjson.Get(line, "level").Str == "ERROR" {
			t.Errorf("the app logged %.600s", line)
		}
	}
}

// admitted returns the board and one agent, as far as their well-formed requests get through. If none did,
// the malformed ones would be refused for the wrong reason.
func (r *records) admitted(o operation) (callers []caller) {
	r.t.Helper()
	var refusals []string
	for _, by := range o.callers() {
		if by == aRun && slices.Contains(callers, anAgentsKey) {
			break
		}
		if got := r.attempt(by, o, nil); got.accepted() || o.refusal != "" && strings.Contains(got.body, o.refusal) {
			callers = append(callers, by)
		} else {
			refusals = append(refusals, got.String())
		}
	}
	if len(callers) == 0 {
		r.t.Errorf("requestExamples must give a request that gets through: %s", strings.Join(refusals, "\n"))
	}
	return callers
}

// attempt leaves the next request a record that this one has not used up.
func (r *records) attempt(by caller, o operation, changed changes) answer {
	r.t.Helper()
	got := r.send(by, o, r.fill(o.request.render(changed)))
	mustExplain(r.t, got)
	if !got.accepted() || o.reads() {
		return got
	}
	if used := o.usesUp(); r.ids[used] != "" {
		if read := recordKinds[used].read; read != "" {
			mustExplain(r.t, r.exchange("reading after "+got.request, http.MethodGet, r.origin+"/api"+r.fill(read), http.Header{}, nil))
		}
		// What it belongs to could otherwise fill up, as a routine does with triggers.
		if outer := recordKinds[used].in; isPrivate(outer) && outer != "companies" {
			used = outer
		}
		r.forget(used)
	}
	return got
}

// usesUp returns the kind of record that an operation changes.
func (o operation) usesUp() string {
	if kind, isListed := usedUp[o.name]; isListed {
		return kind
	}
	for _, parameter := range slices.Backward(o.parameters) {
		if kind := strings.Trim(parameter.example, `"<>`); kind != "companies" && kind != "plugins" && recordKinds[kind].read != "" {
			return kind
		}
	}
	return ""
}

// recover undoes what an operation may have done to the whole instance or company.
func (r *records) recover(o operation) {
	r.t.Helper()
	if o.reads() {
		return
	}
	if strings.Contains(o.name, " /instance") || strings.HasSuffix(o.name, "/default") {
		r.patch("/instance", object{"paused": false, "maxConcurrentRuns": 200, "maxUnattendedRuns": 1000})
		r.patch("/instance/runner-tools", object{"apiTools": true, "hiring": true})
		r.post(localEnvironment+"/default", nil)
	}
	if strings.HasSuffix(o.name, "/disable") {
		r.post(r.fill("/plugins/<plugins>/enable"), nil)
	}
	if spoilsCompany.MatchString(o.name) && r.ids["companies"] != "" {
		r.expect(http.StatusOK, "DELETE", r.company+"?discardUnmerged=true", nil)
		r.forget("companies")
	}
}

// loadLists reads whatever the instance lists, with no parameter in the path, or the company, with one.
func (r *records) loadLists(operations []operation, parameters int) {
	r.t.Helper()
	for _, o := range operations {
		isList := o.reads() && len(o.parameters) == parameters && (parameters == 0 || o.parameters[0].record() == "companies")
		if isList && o.needs == "" && !strings.Contains(o.name, "/me/") {
			if got := r.send(theBoard, o, r.fill(o.request.render(nil))); !got.accepted() {
				r.t.Errorf("a list no longer loads: %s", got)
			}
		}
	}
}

var spoilsCompany = regexp.MustCompile(`/companies/\{companyId\}($|/archive|/budget|/runner-tools|/ai-connections|/imports/apply|/cost-events)|PATCH /instance$|/connection-intents`)

// usedUp names the kind of record that an operation changes, where that is not the last in its path.
var usedUp = map[string]string{
	"PATCH /companies/{companyId}": "companies", "DELETE /companies/{companyId}": "companies", "POST /companies/{companyId}/archive": "companies",
	"POST /companies/import/transfers": "transfers", "POST /companies/import/transfers/{id}/apply": "transfers",
	"DELETE /plugins/{id}": "plugins", "POST /plugins/install": "plugin-folders", "PATCH /companies/{companyId}/issues": "issues",
	"POST /approvals/{id}/resubmit": "approvals",
	"TOOL paperclip_finish":         "native-runs", "TOOL paperclip_block": "native-runs", "TOOL set_dependencies": "native-runs",
	"POST /issues/{id}/retry": "assigned-issues", "POST /connection-intents/{id}/decline": "waiting-issues",
	"DELETE /den-session": "memberships", "PUT /den-session": "memberships", "DELETE /organisation/session": "memberships",
}
