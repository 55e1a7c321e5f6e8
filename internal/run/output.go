package run

import (
	"context"
	"errors"
	"io/fs"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/opener"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runlog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

const maxLogPage = 1 << 20

func (s *Scheduler) get(ctx context.Context, by actor.Actor, id string) (db.Run, error) {
	return store.Value(ctx, s.Store.Read, func(tx *store.Tx) (db.Run, error) { return Get(ctx, tx, by, id) })
}

// Transcript is for anyone in the company. It returns a run's steps, oldest first.
func (s *Scheduler) Transcript(ctx context.Context, by actor.Actor, id string, page Page) ([]runlog.Entry, error) {
	row, err := s.get(ctx, by, id)
	if err != nil {
		return nil, err
	}
	entries, err := runlog.ReadTranscript(s.Dir.RunLog(row.ID), page.AfterSeq, int(min(page.Limit, maxEventPage)))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return append([]runlog.Entry{}, entries...), err
}

// Stretch selects part of a transcript.
type Stretch struct {
	AfterSeq  int64 `query:"afterSeq" minimum:"0"`
	BeforeSeq int64 `query:"beforeSeq" minimum:"0" doc:"0 sets no bound."`
}

// TranscriptEnd is for anyone in the company. It returns the last steps of a stretch, oldest first.
func (s *Scheduler) TranscriptEnd(ctx context.Context, by actor.Actor, id string, within Stretch) ([]runlog.Entry, error) {
	row, err := s.get(ctx, by, id)
	if err != nil {
		return nil, err
	}
	entries, err := runlog.ReadTranscriptEnd(s.Dir.RunLog(row.ID), within.AfterSeq, within.BeforeSeq)
	if errors.Is(err, fs.ErrNotExist) {
		return []runlog.Entry{}, nil
	}
	return entries, err
}

// LogRange selects bytes of a log.
type LogRange struct {
	Offset     int64 `query:"offset" minimum:"0"`
	LimitBytes int64 `query:"limitBytes" minimum:"1" default:"262144" doc:"At most 1 MiB is returned."`
}

// LogSlice is part of a run's output, as JSON lines. It may end in the middle of one.
type LogSlice struct {
	RunID      string `json:"runId"`
	Store      string `json:"store"`
	LogRef     string `json:"logRef"`
	Content    string `json:"content"`
	NextOffset int64  `json:"nextOffset"`
}

// Log is for anyone in the company.
func (s *Scheduler) Log(ctx context.Context, by actor.Actor, id string, wanted LogRange) (LogSlice, error) {
	row, err := s.get(ctx, by, id)
	if err != nil {
		return LogSlice{}, err
	}
	if row.LogPrunedAt != nil {
		return LogSlice{}, fault.New(fault.NotFound, "This run's log was pruned to save space.").WithCode("log_pruned")
	}
	content, next, err := runlog.ReadLog(s.Dir.RunLog(row.ID), wanted.Offset, min(wanted.LimitBytes, maxLogPage))
	if errors.Is(err, fs.ErrNotExist) {
		err = fault.New(fault.NotFound, "This run has no log.")
	}
	return LogSlice{RunID: row.ID, Store: "local_file", LogRef: row.ID, Content: content, NextOffset: next}, err
}

// OpenFolder is for the board. It shows the folder that a run worked in.
func (s *Scheduler) OpenFolder(ctx context.Context, by actor.Actor, id string) error {
	if err := by.RequireBoard(); err != nil {
		return err
	}
	row, err := s.get(ctx, by, id)
	if err != nil {
		return err
	}
	if row.Folder == nil {
		return fault.New(fault.Conflict, "This run has not worked in any folder.")
	}
	return opener.Open(ctx, *row.Folder)
}
