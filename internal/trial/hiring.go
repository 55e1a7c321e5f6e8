package trial

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

const (
	apiKey      = "api_key"
	defaultMode = "responsible_user"
)

// repeatedHire matches the API's answer to a repeated hire, however often it was quoted.
var repeatedHire = regexp.MustCompile(`(?i)idempotent\W{1,8}true`)

// newAccount is the request that connects a provider's key.
func (s *story) newAccount(id provider.ID) object {
	name := id.Name() + " sample account"
	if s.Live != nil {
		name = id.Name() + " trial account"
	}
	return object{"provider": id, "method": apiKey, "name": name, "ownership": "personal", "apiKey": s.credential(id).Key.Reveal()}
}

func (s *story) connectFirstAccount(ctx context.Context) error {
	route, body := "/ai-connections", s.newAccount(s.own.provider)
	if existing := s.credential(s.own.provider).AccountID; existing != "" {
		route, body = route+"/"+existing+"/grant", nil
	}
	if err := s.client.change(ctx, http.MethodPost, s.route(route), body, nil); err != nil {
		return err
	}
	list, err := s.accounts(ctx)
	if err != nil {
		return err
	}
	if len(list.Connections) != 1 {
		return fmt.Errorf("it has %d accounts", len(list.Connections))
	}
	s.userID, s.firstAccount = list.CurrentUserID, list.Connections[0].ID
	return usable(list.Connections[0], s.own.provider)
}

func usable(account Account, id provider.ID) error {
	if account.Provider != id || account.Status != "connected" || !account.IsDefault {
		return fmt.Errorf("“%s” is not the company's working default for %s", account.Name, id.Name())
	}
	return nil
}

func (s *story) appointManager(ctx context.Context) error {
	manager := s.own.agent(object{
		"name": managerName, "role": "ceo", "title": "Runs the newsletter",
		"runtimeConfig": object{"aiConnection": Binding{Provider: s.own.provider, Method: apiKey, Mode: defaultMode}},
	})
	if s.Environment != nil {
		manager["defaultEnvironmentId"] = s.Environment.ID
	}
	return s.client.change(ctx, http.MethodPost, s.route("/agents"), manager, &s.manager)
}

func (s *story) runHiring(ctx context.Context) (err error) {
	if s.hiring, err = s.assign(ctx, s.manager, hiringTitle, hiringRequest(s.own, s.other)); err != nil {
		return err
	}
	if err := s.awaitDone(ctx, s.hiring, s.manager); err != nil {
		return err
	}
	return s.checkFinishedBy(ctx, s.hiring, s.manager)
}

func (s *story) findHires(ctx context.Context) error {
	agents, err := s.agents(ctx)
	if err != nil {
		return err
	}
	find := func(runsOn vendor) (Agent, error) {
		found := where(agents, func(one Agent) bool { return one.ID != s.manager.ID && runsOn.runs(one) })
		if len(found) == 0 {
			return Agent{}, fmt.Errorf("it hired no agent that runs on %s", runsOn.program)
		}
		return found[0], nil
	}
	if s.writer, err = find(s.own); err != nil {
		return err
	}
	s.reviewer, err = find(s.other)
	return err
}

// hireOf returns the activity row in which the manager hired the agent.
func (s *story) hireOf(ctx context.Context, hired Agent) (Activity, error) {
	rows, err := s.hires(ctx)
	if err != nil {
		return Activity{}, err
	}
	rows = where(rows, func(row Activity) bool { return row.EntityID == hired.ID })
	if len(rows) != 1 || rows[0].ActorType != "agent" || rows[0].AgentID != s.manager.ID || rows[0].RunID == "" {
		return Activity{}, fmt.Errorf("the log does not show %s as hired once, in a run of the manager", hired.Name)
	}
	return rows[0], nil
}

func (s *story) checkAttribution(ctx context.Context) error {
	_, err := s.hireOf(ctx, s.writer)
	if err == nil {
		_, err = s.hireOf(ctx, s.reviewer)
	}
	return err
}

func (s *story) findSubtask(ctx context.Context) error {
	tasks, err := s.tasks(ctx)
	if err != nil {
		return err
	}
	index := slices.IndexFunc(tasks, func(task Task) bool {
		return task.ParentID == s.hiring.ID && task.CreatedByAgentID == s.manager.ID && task.AssigneeAgentID == s.manager.ID
	})
	if index < 0 {
		return fmt.Errorf("%s has no subtask that the manager made and has", s.hiring.Identifier)
	}
	if s.naming = tasks[index]; s.naming.ResponsibleUserID != s.userID {
		return fmt.Errorf("the user responsible for %s is %q", s.naming.Identifier, s.naming.ResponsibleUserID)
	}
	return s.awaitDone(ctx, s.naming, s.manager)
}

func (s *story) checkInheritance(context.Context) error {
	if got, want := s.writer.RuntimeConfig.Binding, s.manager.RuntimeConfig.Binding; got != want {
		return fmt.Errorf("it has %+v, and the manager has %+v", got, want)
	}
	return nil
}

func (s *story) checkHiredWithoutAccount(ctx context.Context) error {
	list, err := s.accounts(ctx)
	binding := s.reviewer.RuntimeConfig.Binding
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(list.Connections, func(account Account) bool { return account.Provider == s.other.provider }):
		return fmt.Errorf("an %s account was connected before the story came to it", s.other.provider.Name())
	case s.reviewer.Status != "idle":
		return fmt.Errorf("its status is %s", s.reviewer.Status)
	case binding.Provider != s.other.provider || binding.Mode != defaultMode:
		return fmt.Errorf("it is bound to %+v, not to that provider's default account", binding)
	default:
		return nil
	}
}

// checkNoCredential looks for a key itself, and for the settings that could carry or point to one.
func (s *story) checkNoCredential(ctx context.Context) error {
	for _, hired := range []Agent{s.writer, s.reviewer} {
		record, err := get[json.RawMessage](ctx, s.client, "/agents/"+hired.ID)
		if err != nil {
			return err
		}
		if len(gjson.GetBytes(record, "adapterConfig.env").Map()) > 0 {
			return fmt.Errorf("%s was given environment variables", hired.Name)
		}
		for member := range gjson.GetBytes(record, "runtimeConfig.aiConnection").Map() {
			if !slices.Contains([]string{"provider", "method", "mode", "connectionId", "grantId"}, member) {
				return fmt.Errorf("the binding of %s has the member %q", hired.Name, member)
			}
		}
		if key := s.credential(s.own.provider).Key.Reveal(); key != "" && strings.Contains(string(record), key) {
			return fmt.Errorf("the record of %s holds the manager's key", hired.Name)
		}
	}
	return nil
}

// checkRepeatedHire reads the transcript, since a repeat that changes nothing is logged nowhere else.
func (s *story) checkRepeatedHire(ctx context.Context) error {
	hires, err := s.hires(ctx)
	if err != nil {
		return err
	}
	if made := len(where(hires, func(row Activity) bool { return row.AgentID == s.manager.ID })); made != 2 {
		return fmt.Errorf("the manager hired %d agents", made)
	}
	hire, err := s.hireOf(ctx, s.writer)
	if err != nil {
		return err
	}
	transcript, err := get[json.RawMessage](ctx, s.client, "/heartbeat-runs/"+hire.RunID+"/transcript")
	if err == nil && !repeatedHire.Match(transcript) {
		return errors.New("the manager's run shows no repeated hire")
	}
	return err
}
