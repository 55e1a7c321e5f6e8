package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// faultyAPI answers every request with a function, for the failures that the real API does not have on demand.
type faultyAPI struct {
	publishedAPI
	answer http.HandlerFunc
}

func (f faultyAPI) ServeAs(_ actor.Actor, w http.ResponseWriter, r *http.Request) { f.answer(w, r) }

// runWith returns a server, and the actor of a live native run that has no task.
func runWith(t *testing.T, answer http.HandlerFunc) (*Server, actor.Actor) {
	t.Helper()
	ctx, dir := t.Context(), datadir.Dir(t.TempDir())
	data, err := store.Open(ctx, dir.Database())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = data.Close() })
	by, err := store.Value(ctx, data.Write, func(tx *store.Tx) (actor.Actor, error) {
		acme, companyErr := company.Create(ctx, tx, actor.Board(), company.NewCompany{Name: "Acme"})
		mara, agentErr := work.CreateAgent(ctx, tx, dir, actor.Board(), acme.ID, agent.NewAgent{Name: "Mara"})
		run := db.Run{ID: store.NewID(), CompanyID: acme.ID, AgentID: mara.ID, Status: "running", RuntimeMode: "native", ContextSnapshot: column.Object{}}
		by := actor.Actor{Type: actor.TypeAgent, AgentID: mara.ID, CompanyID: acme.ID, RunID: run.ID, UserID: actor.BoardUserID}
		return by, errors.Join(companyErr, agentErr, tx.SaveRun(ctx, db.SaveRunParams(run)))
	})
	if err != nil {
		t.Fatal(err)
	}
	return NewServer(Config{Store: data, Dir: dir, API: faultyAPI{answer: answer}, ScratchDir: func(string) string { return string(dir) }}), by
}

func expectText(t *testing.T, s *Server, by actor.Actor, name, arguments, words string) {
	t.Helper()
	result := s.respond(t.Context(), by, &mcp.CallToolParamsRaw{Name: name, Arguments: json.RawMessage(arguments)})
	if shown, _ := result.Content[0].(*mcp.TextContent); !strings.Contains(shown.Text, words) {
		t.Errorf("%s %s: want %q in %s", name, arguments, words, shown.Text)
	}
}

const addLabel = `{"operationId":"POST /api/companies/{companyId}/labels","body":{"name":"%d"}}`

func TestAChangeWhoseOutcomeIsUnknownIsNeverSentAgain(t *testing.T) {
	t.Parallel()
	var sent atomic.Int32
	statuses := []int{http.StatusInternalServerError, http.StatusRequestTimeout, http.StatusFound}
	s, by := runWith(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(statuses[sent.Add(1)-1]) })
	for i := range statuses {
		expectText(t, s, by, "call_api", fmt.Sprintf(addLabel, i), `"outcome":"unknown"`)
		expectText(t, s, by, "call_api", fmt.Sprintf(addLabel, i), `"outcome":"unknown"`)
	}
	if int(sent.Load()) != len(statuses) {
		t.Errorf("%d requests were sent", sent.Load())
	}
}

func TestASlowChangeIsGivenUpAsUnknown(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		released := make(chan struct{})
		defer close(released)
		s, by := runWith(t, func(http.ResponseWriter, *http.Request) { <-released })
		expectText(t, s, by, "call_api", fmt.Sprintf(addLabel, 1), `"status":504,"apiOperationId":"POST /api/companies/{companyId}/labels","retryAfter":null,"outcome":"unknown"`)
	})
}

func TestRepliesAndChangesAreBounded(t *testing.T) {
	t.Parallel()
	s, by := runWith(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			_, _ = w.Write(make([]byte, maxAPIBytes+1))
		}
	})
	expectText(t, s, by, "call_api", `{"operationId":"GET /api/health"}`, "larger than 10 MiB")
	err := s.Store.Write(t.Context(), func(tx *store.Tx) error {
		run, err := tx.GetRun(t.Context(), by.RunID)
		made := map[string]receipt{}
		for i := range maxChanges - 1 {
			made[strconv.Itoa(i)] = receipt{}
		}
		run.ResultJSON = column.Object{apiReceipts: made}
		return errors.Join(err, tx.SaveRun(t.Context(), db.SaveRunParams(run)))
	})
	if err != nil {
		t.Fatal(err)
	}
	expectText(t, s, by, "call_api", fmt.Sprintf(addLabel, 1), `"ok":true`)
	expectText(t, s, by, "call_api", fmt.Sprintf(addLabel, 2), "at most 512 changes")
}

func TestASourceAddsToolsThatAreCheckedInEachTransaction(t *testing.T) {
	t.Parallel()
	s, by := runWith(t, nil)
	// The operator turns the switch off after the call was admitted, and before it acts.
	overtaken := Typed(func(ctx context.Context, call *Call, _ struct{}) (any, error) {
		_, err := store.Value(ctx, s.Store.Write, func(tx *store.Tx) (Switches, error) {
			return s.Limit.SetSwitches(ctx, tx, actor.Board(), "", SwitchChange{Hiring: new(false)})
		})
		return object{}, cmp.Or(err, call.Write(ctx, func(*store.Tx) error { return errors.New("it acted") }))
	})
	s.Sources = []Source{func(context.Context, *store.Tx, string) ([]Tool, error) {
		return []Tool{{Name: "recruit", Switch: Hiring, Handler: overtaken}, {Name: "list_agents"}, {Name: "broken"}}, nil
	}}
	expectText(t, s, by, "recruit", `{}`, "turned hiring off")
	expectText(t, s, by, "list_agents", `{}`, "Mara")
	expectText(t, s, by, "broken", `{}`, "Something went wrong")
	expectText(t, s, by, "report_progress", `{}`, "this run has none")
}
