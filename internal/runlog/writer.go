// Package runlog keeps a run's output in files: the raw log of its streams, and the
// transcript of its events. Both are redacted on the way in and bounded in size, and
// both can be read while the run is going or after the app has crashed.
package runlog

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/redact"
)

const (
	logName        = "log"
	transcriptName = "transcript"

	maxText  = 256 << 10
	maxField = 64 << 10
	maxLabel = 1 << 10
)

// Chunk is one line of the log. Seq counts from 1 across all streams.
type Chunk struct {
	TS     string `json:"ts"`
	Stream string `json:"stream"`
	Chunk  string `json:"chunk"`
	Seq    int64  `json:"seq"`
}

// Entry is one line of the transcript. Seq counts from 1.
type Entry struct {
	Seq int64  `json:"seq"`
	At  string `json:"at"`
	adapter.Event
}

// Listener hears of each line once it is written, in order. Either function may be nil.
// They run under the Writer's lock: they must not block, nor call anything on it but Size.
type Listener struct {
	Chunk func(Chunk)
	Entry func(Entry)
}

// Writer records one run. It is safe for concurrent use. A failure to write never
// reaches the program being recorded: the line is lost, and Close reports it.
type Writer struct {
	redactor *redact.Redactor
	live     Listener
	size     atomic.Int64

	mu         sync.Mutex
	log        *series
	transcript *series
	streams    map[string]*stream
	chunks     int64
	entries    int64
	closed     bool
}

// Create starts the record of a run in dir, which it makes if need be.
// It refuses a folder that already holds one.
func Create(dir string, r *redact.Redactor, live Listener) (*Writer, error) {
	return create(dir, r, live, defaultLimits)
}

func create(dir string, r *redact.Redactor, live Listener, bounds limits) (*Writer, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the run's log: %w", err)
	}
	log, err := createSeries(dir, logName, bounds)
	if err != nil {
		return nil, fmt.Errorf("create the run's log: %w", err)
	}
	transcript, err := createSeries(dir, transcriptName, bounds)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("create the run's transcript: %w", err), log.close())
	}
	return &Writer{redactor: r, live: live, log: log, transcript: transcript, streams: map[string]*stream{}}, nil
}

// Stream returns the writer for "stdout" or "stderr". Its writes never fail,
// and are discarded after Close.
func (w *Writer) Stream(name string) io.Writer {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.streams[name] == nil {
		w.streams[name] = newStream(w, name)
	}
	return w.streams[name]
}

// Event adds to the transcript.
func (w *Writer) Event(event adapter.Event) {
	event.Text = w.clean(event.Text, maxText)
	if event.Tool != nil {
		event.Tool = w.cleanCall(*event.Tool)
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return
	}
	w.entries++
	entry := Entry{Seq: w.entries, At: now(), Event: event}
	w.transcript.append(entry.Seq, entry)
	if w.live.Entry != nil {
		w.live.Entry(entry)
	}
}

// Tail returns the last few kilobytes of a stream. Until Close, it lacks any final
// bytes that could be the start of a secret.
func (w *Writer) Tail(name string) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.streams[name] == nil {
		return ""
	}
	return w.streams[name].tail
}

// Size returns the offset of the log's end, which counts a dropped middle too.
func (w *Writer) Size() int64 { return w.size.Load() }

// Close writes what the streams held back, and reports the first failure to write
// each file. It may be called again.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.closed {
		for _, s := range w.streams {
			s.flush()
		}
		w.closed = true
	}
	return errors.Join(w.log.close(), w.transcript.close())
}

// addChunk requires w.mu.
func (w *Writer) addChunk(stream, text string) {
	w.chunks++
	chunk := Chunk{TS: now(), Stream: stream, Chunk: text, Seq: w.chunks}
	w.size.Add(w.log.append(w.size.Load(), chunk))
	if w.live.Chunk != nil {
		w.live.Chunk(chunk)
	}
}

// clean redacts before it clips, so that a cut cannot leave half of a secret.
// It keeps both ends, as a command's output tends to finish with what matters.
func (w *Writer) clean(text string, limit int) string {
	text = validUTF8(w.redactor.String(text))
	if len(text) <= limit {
		return text
	}
	head, tail := firstBytes(text, limit/2), lastBytes(text, limit/2)
	return fmt.Sprintf("%s [… %d bytes left out …] %s", head, len(text)-len(head)-len(tail), tail)
}

func now() string { return time.Now().UTC().Format(adapter.TimeFormat) }
