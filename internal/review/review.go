// Package review reads a folder that `make fixtures` wrote, and keeps a reviewer's verdicts in it.
package review

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/paperclip-desktop/paperclip-desktop/internal/atomicfile"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

const (
	verdictsFile = "verdicts.json"
	longestNote  = 4000
)

// Decision is what a reviewer made of a change.
type Decision string

// The decisions. Undecided takes a verdict back.
const (
	Accepted  Decision = "accepted"
	Rejected  Decision = "rejected"
	Undecided Decision = "undecided"
)

// Verdict is a decision on the captures that have Fingerprint.
type Verdict struct {
	Decision    Decision `json:"decision"`
	Note        string   `json:"note"`
	Fingerprint string   `json:"fingerprint"`
}

// Folder is the path of a comparison. Every call reads it afresh, so it can be captured again
// during a review. No call reaches outside it, even through a link.
type Folder string

// Report returns the comparison with its verdicts.
func (f Folder) Report() (Report, error) {
	root, err := f.open()
	if err != nil {
		return Report{}, err
	}
	defer root.Close()
	report, _, err := f.read(root)
	return report, err
}

// Image returns one of the images that a report names.
func (f Folder) Image(name string) ([]byte, error) {
	root, err := f.open()
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if imageName.MatchString(name) {
		if content, err := root.ReadFile(name); err == nil {
			return content, nil
		}
	}
	return nil, fault.New(fault.NotFound, "The comparison has no such image.")
}

// Decide saves a verdict on a story. It is a fault.Conflict if the story's captures are no longer
// those that the verdict is about.
func (f Folder) Decide(storyID string, verdict Verdict) error {
	verdict.Note = strings.TrimSpace(verdict.Note)
	if !slices.Contains([]Decision{Accepted, Rejected, Undecided}, verdict.Decision) {
		return fault.New(fault.Invalid, "A decision is accepted, rejected or undecided.")
	}
	if utf8.RuneCountInString(verdict.Note) > longestNote {
		return fault.New(fault.TooLarge, "A note can have at most %d characters.", longestNote)
	}
	root, err := f.open()
	if err != nil {
		return err
	}
	defer root.Close()
	// The lock is the folder's, so that two reviews of it lose none of each other's verdicts.
	lock, err := root.Open(".")
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return f.unsaved(err)
	}

	report, verdicts, err := f.read(root)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(report.Changes, func(change Change) bool { return change.ID == storyID })
	if at < 0 {
		return fault.New(fault.NotFound, "This story is not among the comparison's changes.")
	}
	if report.Changes[at].Fingerprint != verdict.Fingerprint {
		return fault.New(fault.Conflict, "This story has been captured again, and looks different. Look at it again before you decide.")
	}
	verdicts[storyID] = verdict
	if verdict.Decision == Undecided {
		delete(verdicts, storyID)
	}
	content, err := json.MarshalIndent(verdicts, "", "  ")
	if err != nil {
		return err
	}
	if _, err := atomicfile.Write(root, verdictsFile, bytes.NewReader(append(content, '\n'))); err != nil {
		return f.unsaved(err)
	}
	return nil
}

func (f Folder) unsaved(cause error) error {
	return fault.New(fault.Unavailable, "The verdict could not be saved in %s: %v.", f, reason(cause))
}

func (f Folder) open() (*os.Root, error) {
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return nil, fault.New(fault.Unavailable,
			"The folder %s cannot be opened: %v. `make fixtures BASE=<git ref>` writes a comparison.", f, reason(err))
	}
	return root, nil
}

// read also returns every saved verdict, those on stories that this report leaves out included.
func (f Folder) read(root *os.Root) (report Report, verdicts map[string]Verdict, err error) {
	err = readJSON(root, reportFile, &report)
	if errors.Is(err, fs.ErrNotExist) {
		return Report{}, nil, fault.New(fault.Unavailable,
			"%s is not a comparison: it has no %s. `make fixtures BASE=<git ref>` writes one.", f, reportFile)
	}
	if err == nil {
		err = report.check(root)
	}
	if err != nil {
		return Report{}, nil, fault.New(fault.Unavailable,
			"%s cannot be used: %v. Run `make fixtures` again.", filepath.Join(string(f), reportFile), reason(err))
	}
	if err := readJSON(root, verdictsFile, &verdicts); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Report{}, nil, fault.New(fault.Unavailable,
			"%s cannot be used: %v. Repair it, or remove it to start the review again.", filepath.Join(string(f), verdictsFile), reason(err))
	}
	if verdicts == nil {
		verdicts = map[string]Verdict{}
	}
	for i := range report.Changes {
		change := &report.Changes[i]
		change.Fingerprint, change.Verdict, change.Outdated = change.fingerprint(), nil, nil
		switch verdict := verdicts[change.ID]; {
		case verdict.Decision != Accepted && verdict.Decision != Rejected:
		case verdict.Fingerprint == change.Fingerprint:
			change.Verdict = &verdict
		default:
			change.Outdated = &verdict
		}
	}
	return report, verdicts, nil
}

func readJSON(root *os.Root, name string, into any) error {
	content, err := root.ReadFile(name)
	if err != nil {
		return err
	}
	return json.Unmarshal(content, into)
}

// reason drops the system call and the path from an error, for a sentence that names the path itself.
func reason(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
