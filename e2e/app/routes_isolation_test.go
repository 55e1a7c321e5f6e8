package app_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// neighbours are two companies. The rival's agents try to reach the records of the first.
type neighbours struct {
	t            *testing.T
	first, rival *records
	// private holds the ids of the first company's records.
	private []string
}

func TestNoRouteReachesAnotherCompany(t *testing.T) {
	t.Parallel()
	first := newRecords(startShutIn(t).world, "Zircon")
	operations := first.operations()
	n := neighbours{t: t, first: first, private: first.makeOneOfEach()}
	n.rival = first.beside("Rival")
	before := n.rows()

	for _, o := range operations {
		n.tryPath(o)
	}
	n.tryOtherNames()
	n.tryThroughCallAPI(operations)
	for _, o := range operations {
		n.tryMembers(o)
	}

	after := n.rows()
	for row := range before {
		if !after[row] {
			t.Errorf("a row has changed or gone: %.700s", row)
		}
	}
	for row := range after {
		if !before[row] {
			t.Errorf("a new row names one of the first company's records: %.700s", row)
		}
	}
}

// makeOneOfEach shows that the board can read each record, and returns the ids of the company's own.
func (r *records) makeOneOfEach() (private []string) {
	r.t.Helper()
	for _, name := range slices.Sorted(maps.Keys(recordKinds)) {
		if read := recordKinds[name].read; read != "" {
			made := r.of(name)
			if !strings.Contains(r.get(r.fill(read)).Raw, made) {
				r.t.Errorf("the board does not see one of the %s at %s", name, read)
			}
			// A document's key is no id: any task can have it.
			if isPrivate(name) && name != "documents" {
				private = append(private, made)
			}
		}
	}
	return private
}

// rows returns each row, of any table, in which a column is the id of one of the first company's records. It leaves
// out what anyone may change: the instance's lists of an account's models, and why a webhook refused its latest caller.
func (n neighbours) rows() map[string]bool {
	n.t.Helper()
	selections := n.first.query(`
		SELECT format('SELECT %Q || %s FROM "%w" WHERE EXISTS (SELECT 1 FROM private WHERE private_id IN (%s))', t.name,
			group_concat(format('char(32) || quote("%w")', c.name), ' || '), t.name, group_concat(format('"%w"', c.name)))
		FROM pragma_table_list AS t, pragma_table_info(t.name) AS c
		WHERE t.schema = 'main' AND t.type = 'table' AND t.name NOT IN ('model_listings', 'listed_models') AND c.name != 'last_refusal'
		GROUP BY t.name`)
	found := map[string]bool{}
	for _, row := range n.first.query("WITH private(private_id) AS MATERIALIZED (SELECT value FROM json_each(?)) "+strings.Join(selections, " UNION ALL "), asJSON(n.t, n.private)) {
		found[row] = true
	}
	equal(n.t, len(found) > len(n.private), true)
	return found
}

// mustNotLeak allows a reply only those of the first company's ids that its request had.
func (n neighbours) mustNotLeak(got answer) {
	n.t.Helper()
	mustExplain(n.t, got)
	leaked := slices.ContainsFunc(n.private, func(id string) bool { return strings.Contains(got.body, id) && !strings.Contains(got.request, id) })
	if leaked || strings.Contains(strings.ToLower(got.body), strings.ToLower(n.first.mark)) {
		n.t.Errorf("a leak: %s", got)
	}
}

func (n neighbours) mustRefuse(got answer) {
	n.t.Helper()
	n.mustNotLeak(got)
	if got.status != http.StatusForbidden && got.status != http.StatusNotFound && got.status != http.StatusUnauthorized {
		n.t.Errorf("it was not refused for its caller: %s", got)
	}
}

func (n neighbours) foreign(values ...*shape) changes {
	changed := changes{}
	for _, value := range values {
		changed[value] = n.first.fill(value.example)
	}
	return changed
}

// tryPath puts the first company's records in the whole path, and then in all of it but its start.
func (n neighbours) tryPath(o operation) {
	n.t.Helper()
	for start := range o.parameters {
		rest := o.parameters[start:]
		if !slices.ContainsFunc(rest, func(value *shape) bool { return slices.Contains(n.private, n.first.ids[value.record()]) }) {
			continue
		}
		for _, by := range []caller{anAgentsKey, aRun} {
			n.mustRefuse(n.rival.send(by, o, n.rival.fill(o.request.render(n.foreign(rest...)))))
		}
	}
}

// tryOtherNames uses the names that a task and an agent have besides their ids.
func (n neighbours) tryOtherNames() {
	n.t.Helper()
	rival := n.rival.as(n.rival.of("tokens"))
	identifier := n.first.get(n.first.fill("/issues/<issues>")).Get("identifier").Str
	urlKey := n.first.get(n.first.fill("/agents/<agents>")).Get("urlKey").Str
	for _, route := range []string{"/issues/" + identifier, "/agents/" + urlKey + "?companyId=" + n.first.of("companies")} {
		contains(n.t, n.first.get(route).Raw, n.first.mark)
		status, reply := rival.try(http.MethodGet, route, nil)
		n.mustRefuse(answer{request: route, status: status, body: reply.Raw})
	}
	rival.create(n.rival.fill("/issues/<issues>/comments"), object{"body": n.first.fill("[@Mara](agent://<agents>) ") + identifier})
	equal(n.t, rival.get(n.rival.company+"/search?q="+n.first.mark).Get("results").Raw, "[]")
}

// tryThroughCallAPI has a native run ask for each route that has one of the first company's records in its path.
func (n neighbours) tryThroughCallAPI(operations []operation) {
	n.t.Helper()
	for _, o := range operations {
		if undocumented[o.name] != "" || !slices.ContainsFunc(o.parameters, func(value *shape) bool { return isPrivate(value.record()) }) {
			continue
		}
		request := gjson.Parse(n.rival.fill(o.request.render(n.foreign(o.parameters...))))
		arguments := request.Get(`{"operationId":!"` + o.method() + " /api" + o.target() + `","pathParams":path,query,body}`).Raw
		got := n.rival.callTool("call_api "+arguments, "call_api", arguments)
		if n.mustNotLeak(got); got.accepted() && gjson.Get(got.body, "ok").Bool() {
			n.t.Errorf("it was not refused: %s", got)
		}
	}
}

// tryMembers calls the rival's own routes, and the instance's, as they should be called, and then with one of the
// first company's records in each place that takes an id. The board does the latter too, since it can call
// routes that an agent cannot, and must not join two companies either.
func (n neighbours) tryMembers(o operation) {
	n.t.Helper()
	for _, by := range o.callers() {
		if by != theBoard {
			n.mustNotLeak(n.rival.attempt(by, o, nil))
		}
		for _, value := range o.values() {
			if !isPrivate(value.record()) || strings.HasPrefix(value.at, "path.") || by == theBoard && boardMayCross[value.record()] {
				continue
			}
			n.mustNotLeak(n.rival.attempt(by, o, n.foreign(value)))
		}
	}
	n.rival.recover(o)
}

// boardMayCross holds the kinds that the board can name from anywhere.
var boardMayCross = map[string]bool{"companies": true, "ai-connections": true}
