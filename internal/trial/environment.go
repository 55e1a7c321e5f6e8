package trial

import (
	"context"
	"fmt"
	"slices"
)

// Environment is a place where agents run.
type Environment struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Driver string `json:"driver"`
}

// environmentChapter is what the story claims besides when it is given an environment.
func (s *story) environmentChapter() chapter {
	name := "“" + s.Environment.Name + "”"
	return chapter{
		title:   "The agents ran in " + name,
		outcome: "The hires went where their manager was, and each run held a lease there.",
		claims: []claim{
			{"Both hires inherited the manager's environment", s.checkEnvironmentInherited},
			{"Every run reports " + name + " and a lease of its own", s.checkLeases},
		},
	}
}

func (s *story) checkEnvironmentInherited(context.Context) error {
	for _, one := range []Agent{s.manager, s.writer, s.reviewer} {
		if one.EnvironmentID != s.Environment.ID {
			return fmt.Errorf("%s has the environment %q", one.Name, one.EnvironmentID)
		}
	}
	return nil
}

// checkLeases passes over a run that found no account, which started no program.
func (s *story) checkLeases(ctx context.Context) error {
	for _, task := range []Task{s.hiring, s.naming, s.writing, s.review} {
		runs, err := s.runs(ctx, task)
		if err != nil {
			return err
		}
		for _, run := range slices.DeleteFunc(runs, func(run Run) bool { return run.Context.Account.ID == "" && run.Status != "succeeded" }) {
			place := run.Context.Place
			if place.ID != s.Environment.ID || place.LeaseID == "" {
				return fmt.Errorf("a run of %s reports the environment %q and the lease %q", task.Identifier, place.Name, place.LeaseID)
			}
			lease, err := get[leaseRecord](ctx, s.client, "/environment-leases/"+place.LeaseID)
			if err != nil {
				return err
			}
			if lease.RunID != run.ID || lease.EnvironmentID != place.ID {
				return fmt.Errorf("the lease that a run of %s reports is another run's", task.Identifier)
			}
		}
	}
	return nil
}

type leaseRecord struct {
	EnvironmentID string
	RunID         string `json:"heartbeatRunId"`
}
