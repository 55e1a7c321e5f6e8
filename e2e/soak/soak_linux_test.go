package soak_test

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/e2e/soak/journal"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain/keychaintest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/mirror"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd/runnerdtest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/sshlink/sshtest"
)

var (
	kills = flag.Int("kills", 5, "how often to kill the app")
	seed  = flag.Uint64("seed", 1, "what decides the schedule of faults, or 0 for a new one")
)

// patience only bounds a failing test. Nothing waits for it to pass.
const patience = time.Minute

// soak is the app, all that surrounds it, and what has been seen so far.
type soak struct {
	t *testing.T
	// root holds the programs, the app's data and the journal.
	root    string
	journal journal.Journal
	app     *app
	model   *model
	keyring *keychaintest.Service
	host    *sshtest.Host
	board   *board
	evidence
}

func TestSoak(t *testing.T) {
	chosen, began := cmp.Or(*seed, rand.Uint64N(1e6)+1), time.Now()
	t.Logf("seed %d, %d kills", chosen, *kills)
	s := setUp(t, chosen)
	faults := s.schedule(chosen)
	stopBoard := s.board.keepWorking()
	for kill := range *kills {
		s.round(faults)
		s.checkRestart(kill)
	}
	stopBoard()
	s.drain()
	s.checkRoutineStillFires()
	s.drain()
	s.checkEnd()
	t.Logf("seed %d passed in %s: %s", chosen, time.Since(began).Round(time.Second), s.summary())
}

func setUp(t *testing.T, seed uint64) *soak {
	root, err := os.MkdirTemp("", "soak-") //nolint:usetesting // The host's user must be able to reach it.
	check(t, err)
	s := &soak{t: t, root: root, journal: journal.Journal(filepath.Join(root, "shared")), model: startModel(t), keyring: keychaintest.Start(t)}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the app's data, its log and the journal stay in %s", root)
			return
		}
		check(t, mirror.RemoveAll(root))
	})
	for _, folder := range []string{"bin", "home", "tmp", "shared"} {
		check(t, os.Mkdir(s.path(folder), 0o755))
	}
	check(t, os.WriteFile(s.journal.File(), nil, 0o600))
	for name, mode := range map[string]os.FileMode{root: 0o755, s.path("bin"): 0o755, s.path("tmp"): 0o777, string(s.journal): 0o777, s.journal.File(): 0o666} {
		check(t, os.Chmod(name, mode))
	}
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s", "-o", s.path("bin"), "./app", "./agent").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	// A copy of its own tells this soak's supervisors from those of other tests.
	check(t, exec.Command("cp", runnerdtest.Path(t), s.path("bin")).Run())
	s.host = sshtest.Start(t, "/bin/sh", "TMPDIR="+s.path("tmp"))
	t.Cleanup(func() { kill(s.processes()...) })
	s.evidence = newEvidence(s.journal)
	s.app = &app{soak: s}
	s.app.start()
	s.board = foundCompany(s, seed)
	return s
}

func (s *soak) path(names ...string) string { return filepath.Join(s.root, filepath.Join(names...)) }

// await polls until nothing is outstanding, since no event tells of a process's end or outlives a
// kill. It fails once the same things have been outstanding for too long.
func (s *soak) await(what string, outstanding func() string) {
	s.t.Helper()
	var last string
	for since := time.Now(); ; time.Sleep(25 * time.Millisecond) {
		switch now := outstanding(); {
		case now == "":
			return
		case now != last:
			last, since = now, time.Now()
		case time.Since(since) > patience:
			s.t.Fatalf("still waiting for %s:\n%s", what, now)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
