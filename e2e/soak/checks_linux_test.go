package soak_test

import (
	"database/sql"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	_ "github.com/mattn/go-sqlite3"

	"github.com/paperclip-desktop/paperclip-desktop/e2e/soak/journal"
)

// evidence is what the checks go by.
type evidence struct {
	reader  journal.Reader
	entries []journal.Entry
	// orphans are the processes that the latest kill left.
	orphans []process
	// liveAtKill holds the ids of the runs that a kill cut off.
	liveAtKill map[string]bool
	// unbooked counts the calls that were in flight at a kill, and so are in the provider's ledger alone.
	unbooked int
}

func newEvidence(from journal.Journal) evidence {
	return evidence{reader: journal.Reader{Journal: from}, liveAtKill: map[string]bool{}}
}

// proofs count the rows that hold an acknowledged write, given its entry's task and text.
var proofs = map[journal.Kind]string{
	journal.Task:     `SELECT count(*) FROM issues WHERE id = ?2`,
	journal.Comment:  `SELECT count(*) FROM comments WHERE issue_id = ?1 AND body = ?2`,
	journal.Document: `SELECT count(*) FROM documents WHERE issue_id = ?1 AND key = ?2 AND body = ?2`,
	journal.Blocker:  `SELECT count(*) FROM issue_blockers WHERE issue_id = ?1 AND blocker_id = ?2`,
	journal.Claim:    `SELECT count(*) FROM runs WHERE id = ?2 AND result_json ->> '$.nativeResult' IS NOT NULL`,
	journal.Secret:   `SELECT count(*) FROM secrets WHERE name = ?2`,
}

// idleTasks are the open ones that no run is at work on.
const idleTasks = `SELECT identifier || ' is ' || status || ', waiting for ' || coalesce(kind, 'nothing')
	FROM (SELECT *,
		(SELECT kind FROM waits WHERE issue_id = issues.id) AS kind,
		EXISTS (SELECT 1 FROM wakes WHERE issue_id = issues.id AND status = 'pending') AS woken
		FROM issues WHERE status != 'done' AND NOT EXISTS (SELECT 1 FROM runs WHERE issue_id = issues.id AND status = 'running')
	) AS idle`

// forbidden lists what no commit may leave, each with the query that finds it.
var forbidden = map[string]string{
	"a task has no run, no reason to wait and nothing to wake it": idleTasks + ` WHERE NOT woken AND kind IS NULL`,
	"a task waits for something that will not wake it": idleTasks + ` WHERE NOT woken AND kind NOT IN ('failed', 'stopped')
		AND NOT (kind = 'subtasks' AND EXISTS (SELECT 1 FROM issues WHERE parent_id = idle.id AND status != 'done'))`,
	"a task has two runs": `SELECT issue_id FROM runs WHERE status = 'running' GROUP BY issue_id HAVING count(*) > 1`,
	"a task is locked to a run that has ended": `SELECT identifier FROM issues JOIN runs ON runs.id = coalesce(execution_run_id, checkout_run_id)
		WHERE runs.status != 'running'`,
	"a lease has outlived its run": `SELECT leases.id FROM environment_leases AS leases LEFT JOIN runs ON runs.id = heartbeat_run_id
		WHERE leases.status IN ('active', 'retained', 'pending_cleanup') AND runs.status IS NOT 'running'`,
}

// checkRestart runs while the company works on.
func (s *soak) checkRestart(kill int) {
	s.checkWrites(s.readJournal())
	s.checkRecords()
	// A task whose wake the scheduler has yet to see must soon be running or say why not.
	unexplained := idleTasks + ` WHERE kind IS NULL`
	suspects := s.column(unexplained)
	s.await("tasks to run or say why they wait", func() string {
		still := s.column(unexplained)
		suspects = slices.DeleteFunc(suspects, func(task string) bool { return !slices.Contains(still, task) })
		return strings.Join(suspects, "\n")
	})
	// The whole database is too much to read each time, and damage does not go away.
	if kill%20 == 0 {
		s.checkIntegrity()
	}
}

func (s *soak) checkRoutineStillFires() {
	const firings = `SELECT count(*) FROM routine_runs WHERE linked_issue_id IS NOT NULL`
	before := s.lines(firings)
	// What it fired in the three hours before the clock was set back is not fired again.
	s.app.jump(3*time.Hour + time.Minute)
	// The app would read its clock within a minute. A change has it do so now.
	s.board.assignToEach()
	s.await("the routine to fire", func() string {
		if s.lines(firings) == before {
			return s.lines(`SELECT 'it is next due at ' || datetime(next_run_at / 1000, 'unixepoch') FROM routine_triggers`)
		}
		return ""
	})
}

// checkEnd is for a company that has no work left.
func (s *soak) checkEnd() {
	s.awaitEndOf("the runs' processes", s.processesOfRuns())
	s.checkKeychain()
	s.app.quit()
	s.readJournal()
	s.checkWrites(s.entries)
	s.checkRecords()
	s.checkUsage()
	s.checkIntegrity()
	if left, err := os.ReadDir(s.path("tmp")); err != nil || len(left) > 0 {
		s.t.Errorf("temporary folders are left: %v %v", left, err)
	}
	for line := range strings.Lines(s.app.log()) {
		if strings.Contains(line, " ERROR ") || strings.Contains(line, "panic") {
			s.t.Errorf("the app logged: %s", line)
		}
	}
	if s.t.Failed() {
		s.t.FailNow()
	}
}

// readJournal returns the new entries, and fails on what the agents or the board have seen go wrong.
func (s *soak) readJournal() []journal.Entry {
	added, err := s.reader.Next()
	check(s.t, err)
	s.entries = append(s.entries, added...)
	for _, entry := range added {
		if entry.Kind == journal.Violation {
			s.t.Fatalf("run %q on task %q: %s", entry.Run, entry.Task, entry.Text)
		}
	}
	return added
}

func (s *soak) checkWrites(entries []journal.Entry) {
	data := s.look()
	defer data.Close()
	for _, entry := range entries {
		if query, isWrite := proofs[entry.Kind]; isWrite {
			var rows int
			if check(s.t, data.QueryRow(query, entry.Task, entry.Text).Scan(&rows)); rows != 1 {
				s.t.Fatalf("an acknowledged write is stored %d times: %+v", rows, entry)
			}
		}
	}
}

func (s *soak) checkRecords() {
	for what, query := range forbidden {
		if found := s.lines(query); found != "" {
			s.t.Fatalf("%s:\n%s", what, found)
		}
	}
}

func (s *soak) checkIntegrity() {
	if found := s.lines(`SELECT * FROM pragma_integrity_check UNION ALL SELECT "table" || ' has a broken reference' FROM pragma_foreign_key_check`); found != "ok" {
		s.t.Fatalf("the database is damaged:\n%s", found)
	}
}

// checkKeychain finds each secret's value there, and none that a kill or a lock has orphaned.
func (s *soak) checkKeychain() {
	s.await("the keychain to match the secrets", func() string {
		var held []string
		for _, item := range s.keyring.Items() {
			if name, isSecret := strings.CutPrefix(item.Secret, secretPrefix); isSecret {
				held = append(held, name)
			}
		}
		slices.Sort(held)
		if stored := s.column(`SELECT name FROM secrets ORDER BY name`); !slices.Equal(held, stored) {
			return fmt.Sprintf("it holds %v\nthey are %v", held, stored)
		}
		return ""
	})
}

// look opens the database with none of the app's code. It cannot write, so whatever a kill has
// left is still there for the app to recover from.
func (s *soak) look() *sql.DB {
	data, err := sql.Open("sqlite3", "file:"+s.path("data", "paperclip.db")+"?mode=ro")
	check(s.t, err)
	return data
}

func (s *soak) column(query string) []string {
	s.t.Helper()
	data := s.look()
	defer data.Close()
	rows, err := data.Query(query)
	check(s.t, err)
	defer rows.Close()
	var values []string
	for rows.Next() {
		var value string
		check(s.t, rows.Scan(&value))
		values = append(values, value)
	}
	check(s.t, rows.Err())
	return values
}

func (s *soak) lines(query string) string {
	s.t.Helper()
	return strings.Join(s.column(query), "\n")
}

func (s *soak) summary() string {
	var writes, detached int
	runs := map[string]int{}
	for _, entry := range s.entries {
		switch {
		case proofs[entry.Kind] != "":
			writes++
		case entry.Kind == journal.Detached:
			detached++
		case entry.Kind == journal.Started:
			runs[entry.Text]++
		}
	}
	return fmt.Sprintf("%s tasks done, %d writes acknowledged, %d model calls of which %d went unbooked at a kill, %d runs cut off by a kill, %d detached children\nruns by agent: %v\nruns by end:\n%s",
		s.lines(`SELECT count(*) FROM issues`), writes, s.model.calls.Load(), s.unbooked, len(s.liveAtKill), detached, runs,
		s.lines(`SELECT format('%6d %s', count(*), coalesce(error_code, status)) FROM runs GROUP BY coalesce(error_code, status) ORDER BY 1 DESC`))
}
