package runlog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// limits bound a series, in bytes. Half of total is for its head, the rest for its end.
type limits struct{ segment, total int64 }

var defaultLimits = limits{segment: 4 << 20, total: 256 << 20}

// syncEvery keeps the disk's queue short. Left to itself the system writes a flood out hundreds of
// megabytes at a time, and the database's commits wait a second behind them.
const syncEvery = 512 << 10

// syncing has floods reach the disk one at a time, so that a commit waits behind only one.
var syncing sync.Mutex

// segment is one file of a series. It is named for the position of its first line:
// a byte offset in the log, a sequence number in the transcript.
type segment struct {
	path  string
	start int64
	size  int64
}

// series is a file of JSON lines, kept in segments so that its middle can be dropped
// by deleting some. Nothing is rewritten, so a reader's position always stays valid,
// and a crash at any moment leaves at worst a torn last line.
type series struct {
	dir, name string
	limits    limits
	segments  []segment
	// head is how many of the first segments are never dropped.
	head     int
	stored   int64
	unsynced int64
	file     *os.File // the last segment, or nil after close
	line     bytes.Buffer
	failure  error
}

func createSeries(dir, name string, bounds limits) (*series, error) {
	s := &series{dir: dir, name: name, limits: bounds}
	return s, s.startSegment(0)
}

// append adds a line and returns its length, or 0 if it could not be written.
func (s *series) append(position int64, value any) int64 {
	if err := s.write(position, value); err != nil {
		s.fail(err)
		return 0
	}
	s.fail(s.dropMiddle())
	// If another has the disk, the next line tries again.
	if s.unsynced >= syncEvery && syncing.TryLock() {
		s.sync()
		syncing.Unlock()
	}
	return int64(s.line.Len())
}

func (s *series) write(position int64, value any) error {
	s.line.Reset()
	if err := encodeLine(&s.line, value); err != nil {
		return err
	}
	if s.last().size >= s.limits.segment {
		if err := s.startSegment(position); err != nil {
			return err
		}
	}
	last := s.last()
	if _, err := s.file.WriteAt(s.line.Bytes(), last.size); err != nil {
		// A full disk takes part of a line, which would spoil the next one.
		return errors.Join(err, s.file.Truncate(last.size))
	}
	last.size += int64(s.line.Len())
	s.stored += int64(s.line.Len())
	s.unsynced += int64(s.line.Len())
	return nil
}

func (s *series) sync() {
	s.fail(s.file.Sync())
	s.unsynced = 0
}

func encodeLine(lines *bytes.Buffer, value any) error {
	encoder := json.NewEncoder(lines)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func segmentName(series string, position int64) string {
	return fmt.Sprintf("%s-%016d.jsonl", series, position)
}

func (s *series) last() *segment { return &s.segments[len(s.segments)-1] }

func (s *series) startSegment(position int64) error {
	path := filepath.Join(s.dir, segmentName(s.name, position))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if s.file != nil {
		syncing.Lock()
		s.sync()
		syncing.Unlock()
		s.fail(s.file.Close())
	}
	if s.head == len(s.segments) && s.stored < s.limits.total/2 {
		s.head++
	}
	s.file = file
	s.segments = append(s.segments, segment{path: path, start: position})
	return nil
}

func (s *series) dropMiddle() error {
	for s.stored > s.limits.total && s.head < len(s.segments)-1 {
		oldest := s.segments[s.head]
		if err := os.Remove(oldest.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		s.stored -= oldest.size
		s.segments = slices.Delete(s.segments, s.head, s.head+1)
	}
	return nil
}

func (s *series) fail(err error) {
	if err != nil && s.failure == nil {
		s.failure = fmt.Errorf("write the run's %s: %w", s.name, err)
	}
}

func (s *series) close() error {
	if s.file != nil {
		s.fail(errors.Join(s.file.Sync(), s.file.Close()))
		s.file = nil
	}
	return s.failure
}

// listSegments returns a series' segments in order, without their sizes,
// or fs.ErrNotExist if it has none.
func listSegments(dir, name string) ([]segment, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var segments []segment
	for _, file := range files {
		digits, ours := strings.CutPrefix(strings.TrimSuffix(file.Name(), ".jsonl"), name+"-")
		if start, err := strconv.ParseInt(digits, 10, 64); ours && err == nil {
			segments = append(segments, segment{path: filepath.Join(dir, file.Name()), start: start})
		}
	}
	if len(segments) == 0 {
		return nil, fmt.Errorf("no %s in %s: %w", name, dir, fs.ErrNotExist)
	}
	return segments, nil
}

// segmentsFrom lists a series from the segment that holds position onwards.
func segmentsFrom(dir, name string, position int64) ([]segment, error) {
	segments, err := listSegments(dir, name)
	for len(segments) > 1 && segments[1].start <= position {
		segments = segments[1:]
	}
	return segments, err
}

// lines returns the segment's finished lines. One that was dropped since it was listed has none.
func (s segment) lines() ([]byte, error) {
	content, err := os.ReadFile(s.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return content[:bytes.LastIndexByte(content, '\n')+1], nil
}
