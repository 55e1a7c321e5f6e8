package soak_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/e2e/soak/journal"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

// fault draws nothing but its own number, so the schedule does not depend on what the app does.
type fault struct {
	name   string
	strike func(number uint64)
	// mend, if there is anything to mend, follows the restart.
	mend func()
}

// deck deals every fault once before any comes again.
type deck struct{ all, left []fault }

func (d *deck) deal(random *rand.Rand) fault {
	if len(d.left) == 0 {
		for _, at := range random.Perm(len(d.all)) {
			d.left = append(d.left, d.all[at])
		}
	}
	top := d.left[0]
	d.left = d.left[1:]
	return top
}

type schedule struct {
	random           *rand.Rand
	troubles, deaths deck
}

const troublesPerKill = 3

func (s *soak) schedule(seed uint64) *schedule {
	spoil := func(reply ...scripted.Step) func(uint64) {
		return func(number uint64) { s.model.spoil(1+int(number%4), reply...) }
	}
	killOne := func(wanted func(process) bool) func(uint64) {
		return func(number uint64) {
			if found := s.processesWhere(wanted); len(found) > 0 {
				kill(found[number%uint64(len(found))])
			}
		}
	}
	leap := func(number uint64) time.Duration {
		leaps := []time.Duration{90 * time.Second, 20 * time.Minute, 5 * time.Hour, 40 * 24 * time.Hour}
		return leaps[number%uint64(len(leaps))]
	}
	failure := scripted.Fail(scripted.Failure{Status: http.StatusInternalServerError})
	limit := scripted.Fail(scripted.Failure{Status: http.StatusTooManyRequests, Headers: map[string]string{"Retry-After": "1"}})
	return &schedule{
		random: rand.New(rand.NewPCG(seed, 0)),
		troubles: deck{all: []fault{
			{name: "kill an agent", strike: killOne(process.isAgent)},
			{name: "kill a supervisor", strike: killOne(process.isSupervisor)},
			{name: "fail replies", strike: spoil(failure)},
			{name: "fail replies halfway", strike: spoil(scripted.Say("Well,"), failure)},
			{name: "cut off replies", strike: spoil(scripted.Say("Well,"), scripted.Cut())},
			{name: "limit the rate", strike: spoil(limit)},
			{name: "lock the keychain", strike: func(uint64) { s.keyring.Lock() }, mend: s.keyring.Unlock},
			{name: "set the clock forward", strike: func(number uint64) { s.app.jump(leap(number)) }},
			{name: "set the clock back", strike: func(number uint64) { s.app.jump(-leap(number)) }},
			{name: "cut the links to the host", strike: func(uint64) { s.host.Cut() }},
		}},
		deaths: deck{all: []fault{
			{name: "restart at once", strike: func(uint64) {}},
			{name: "restart once the supervisors have ended their runs", strike: func(uint64) { s.awaitEndOf("the supervisors of a dead app", s.processesWhere(process.isSupervisor)) }},
			{name: "kill its supervisors too", strike: func(uint64) { kill(s.processesWhere(process.isSupervisor)...) }},
			{name: "kill it again as it starts", strike: func(number uint64) {
				s.app.spawn()
				time.Sleep(time.Duration(number%100) * time.Millisecond)
				s.kill()
			}},
			{name: "restart, quit and start", strike: func(number uint64) {
				s.app.start()
				time.Sleep(time.Duration(number%300) * time.Millisecond)
				s.app.quit()
			}},
		}},
	}
}

// kill ends the app with SIGKILL, and notes what it leaves.
func (s *soak) kill() {
	s.t.Helper()
	s.app.kill()
	s.journal.Add(journal.Entry{Kind: journal.Fault, Text: "kill the app"})
	s.orphans = s.processes()
	for _, id := range s.column(`SELECT id FROM runs WHERE status = 'running'`) {
		s.liveAtKill[id] = true
	}
}

// round lets the company work, troubles it, kills the app and starts it again.
func (s *soak) round(faults *schedule) {
	s.t.Helper()
	wanted := s.model.calls.Load() + 4 + faults.random.Int64N(8)
	s.await("the company to work", func() string {
		if short := wanted - s.model.calls.Load(); short > 0 {
			return fmt.Sprintln(short, "more model calls")
		}
		return ""
	})
	s.awaitEndOf("the processes that the last kill left", s.orphans)
	var struck []fault
	strike := func(next fault) {
		s.journal.Add(journal.Entry{Kind: journal.Fault, Text: next.name})
		next.strike(faults.random.Uint64())
		struck = append(struck, next)
	}
	for range troublesPerKill {
		strike(faults.troubles.deal(faults.random))
		time.Sleep(time.Duration(faults.random.IntN(150)) * time.Millisecond)
	}
	s.kill()
	strike(faults.deaths.deal(faults.random))
	s.app.start()
	for _, done := range struck {
		if done.mend != nil {
			done.mend()
		}
	}
}
