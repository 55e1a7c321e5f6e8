package soak_test

import (
	"encoding/json"

	"github.com/paperclip-desktop/paperclip-desktop/e2e/soak/journal"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

// modelCall is one call, as the agent and the provider know it.
type modelCall struct {
	// served is what the provider's reply told, which is nothing if it was refused or never arrived.
	served provider.Usage
	// begun and answered say how much of the reply the agent read.
	begun, answered bool
}

// booking is one call as the app knows it.
type booking struct {
	Run       string
	Usage     provider.Usage
	Nanos     int64
	Estimated int
}

// checkUsage compares the ledgers call by call. A run makes one at a time, and ends at the first
// that breaks off, so its bookings are in the order of its calls and only the last is in doubt.
func (s *soak) checkUsage() {
	bookings := s.bookingsByRun()
	for run, calls := range s.callsByRun() {
		booked := bookings[run]
		delete(bookings, run)
		for at, call := range calls {
			last, free := at == len(calls)-1, call.served == provider.Usage{}
			switch {
			case free && (!last || len(booked) == 0):
			case len(booked) > 0 && call.matches(booked[0]):
				booked = booked[1:]
			case len(booked) == 0 && last && !call.answered && s.liveAtKill[run]:
				s.unbooked++
			default:
				s.t.Fatalf("call %d of run %s is %+v, and the bookings left are %+v", at+1, run, *call, booked)
			}
		}
		if len(booked) > 0 {
			s.t.Fatalf("run %s has bookings for no call: %+v", run, booked)
		}
	}
	if len(bookings) > 0 {
		s.t.Fatalf("runs that made no call have bookings: %+v", bookings)
	}
}

// matches allows an estimate only for a reply that the agent did not get whole. It must then hold
// whatever count had passed, and no more than the whole reply would have.
func (c *modelCall) matches(b booking) bool {
	if b.Estimated == 0 {
		return b.Usage == c.served && b.Nanos > 0
	}
	whole, opening := scripted.CallUsage(), b.Usage
	opening.Output = whole.Output
	return !c.answered && b.Usage.Output <= whole.Output && (opening == whole || (!c.begun && b.Usage.Input <= whole.Input))
}

func (s *soak) callsByRun() map[string][]*modelCall {
	byRun, byPrompt := map[string][]*modelCall{}, map[string]*modelCall{}
	for _, entry := range s.entries {
		switch entry.Kind {
		case journal.Asked:
			byPrompt[entry.Text] = &modelCall{}
			byRun[entry.Run] = append(byRun[entry.Run], byPrompt[entry.Text])
		case journal.Begun:
			byPrompt[entry.Text].begun = true
		case journal.Answered:
			byPrompt[entry.Text].answered = true
		}
	}
	for _, request := range s.model.Requests() {
		call := byPrompt[request.Prompt]
		switch {
		case request.Usage == provider.Usage{}:
		case call == nil || call.served != provider.Usage{}:
			s.t.Fatalf("the provider served %q more often than an agent asked for it", request.Prompt)
		default:
			call.served = request.Usage
		}
	}
	return byRun
}

func (s *soak) bookingsByRun() map[string][]booking {
	byRun := map[string][]booking{}
	for _, row := range s.column(`SELECT json_object('Run', heartbeat_run_id, 'Nanos', nano_dollars, 'Estimated', estimated, 'Usage', json_object(
		'Input', input_tokens, 'CacheRead', cached_input_tokens, 'CacheWrite', cache_write_tokens, 'Output', output_tokens)) FROM cost_events ORDER BY rowid`) {
		var booked booking
		check(s.t, json.Unmarshal([]byte(row), &booked))
		byRun[booked.Run] = append(byRun[booked.Run], booked)
	}
	return byRun
}
