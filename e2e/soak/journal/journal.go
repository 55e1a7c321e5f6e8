// Package journal is the soak's own record of what the board and the agents were told and saw. It
// is a file that the app knows nothing of, to which any process may append.
package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// Kind says what an entry tells of.
type Kind string

// Writes that the app acknowledged.
const (
	Task     Kind = "task"
	Comment  Kind = "comment"
	Document Kind = "document"
	Blocker  Kind = "blocker"
	Claim    Kind = "claim"
	Secret   Kind = "secret"
)

// What a run saw.
const (
	// Started names the run's kind of agent.
	Started Kind = "started"
	// Detached is a child that the run leaves behind.
	Detached Kind = "detached"
	// Asked comes before a model call. Begun follows the first event of its reply, and Answered the last.
	Asked    Kind = "asked"
	Begun    Kind = "begun"
	Answered Kind = "answered"
	// Violation is something that must never happen, in words.
	Violation Kind = "violation"
)

// Fault is one that the soak has dealt. It shows what led up to a failure.
const Fault Kind = "fault"

// Entry is one line.
type Entry struct {
	Kind      Kind
	Run, Task string
	// Text tells the entry from others of its kind.
	Text string
}

// Journal is the folder that holds the file.
type Journal string

// File is the journal's path.
func (j Journal) File() string { return filepath.Join(string(j), "journal") }

// Add appends with one write, so that entries never mix. It panics if that fails, since no check
// could be trusted then.
func (j Journal) Add(entry Entry) {
	file, err := os.OpenFile(j.File(), os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		err = errors.Join(json.NewEncoder(file).Encode(entry), file.Close())
	}
	if err != nil {
		panic(err)
	}
}

// Reader follows a journal as it grows.
type Reader struct {
	Journal Journal
	offset  int
}

// Next returns the whole entries that were added since the last call.
func (r *Reader) Next() ([]Entry, error) {
	content, err := os.ReadFile(r.Journal.File())
	if err != nil {
		return nil, err
	}
	added := content[r.offset : bytes.LastIndexByte(content, '\n')+1]
	r.offset += len(added)
	var entries []Entry
	for line := range bytes.Lines(added) {
		var entry Entry
		if err := json.Unmarshal(line, &entry); err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, nil
}
