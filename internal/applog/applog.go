// Package applog is the app's own log. Warnings and errors go to the terminal, and everything to a
// rotating file. Both are bounded however often an error repeats, and neither can fail a caller.
package applog

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// maxValue clips each message and value, so that one record cannot take a whole file.
const maxValue = 4 << 10

// Log takes records from any number of goroutines.
type Log struct {
	terminal io.Writer

	mu       sync.Mutex
	file     *rotating // nil while there is no data folder
	throttle throttle
	// tally reports what was held back. It is set only while there is something to report.
	tally *time.Timer
}

// New returns a log that has no file yet.
func New(terminal io.Writer) *Log { return &Log{terminal: terminal} }

// Install makes l the destination of the packages slog and log.
func (l *Log) Install() {
	// Only net/http uses log, and only for trouble.
	slog.SetLogLoggerLevel(slog.LevelWarn)
	slog.SetDefault(slog.New(l.Handler()))
}

// Handler returns the way into l.
func (l *Log) Handler() slog.Handler {
	return handler{log: l, derive: plain}
}

// KeepIn writes to files in folder until stop is called. Only one process may do so at a time.
func (l *Log) KeepIn(folder string) (stop func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.file = &rotating{folder: folder}
	stopCatching := catchCrashes(folder)
	return func() {
		l.report()
		l.mu.Lock()
		defer l.mu.Unlock()
		stopCatching()
		l.file = nil
	}
}

// handler remembers With and WithGroup as a function, to apply them to each format.
type handler struct {
	log    *Log
	derive func(slog.Handler) slog.Handler
}

func plain(base slog.Handler) slog.Handler { return base }

func (handler) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return handler{h.log, func(base slog.Handler) slog.Handler { return h.derive(base).WithAttrs(attrs) }}
}

func (h handler) WithGroup(name string) slog.Handler {
	return handler{h.log, func(base slog.Handler) slog.Handler { return h.derive(base).WithGroup(name) }}
}

func (h handler) Handle(ctx context.Context, record slog.Record) error {
	timeless := record
	timeless.Time = time.Time{}
	var line bytes.Buffer
	_ = h.derive(slog.NewTextHandler(&line, clipped)).Handle(ctx, timeless) // A buffer cannot fail.

	l := h.log
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.throttle.admit(time.Now(), text.Clip(record.Message, maxValue), line.String()) {
		l.write(ctx, record, h.derive)
	} else if l.tally == nil {
		l.tally = time.AfterFunc(window, l.report)
	}
	return nil
}

var clipped = &slog.HandlerOptions{ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
	if kind := attr.Value.Kind(); kind == slog.KindString || kind == slog.KindAny {
		attr.Value = slog.StringValue(text.Clip(attr.Value.String(), maxValue))
	}
	return attr
}}

// write requires l.mu.
func (l *Log) write(ctx context.Context, record slog.Record, derive func(slog.Handler) slog.Handler) {
	terminal := slog.NewTextHandler(l.terminal, clipped)
	if record.Level >= slog.LevelWarn {
		_ = derive(terminal).Handle(ctx, record) // There is nowhere to report a closed terminal.
	}
	if l.file == nil {
		return
	}
	wasFailing := l.file.failing
	err := derive(slog.NewJSONHandler(l.file, clipped)).Handle(ctx, record)
	if l.file.failing = err != nil; err != nil && !wasFailing {
		slog.New(terminal).WarnContext(ctx, "the log file cannot be written, and the app goes on without it", "error", err)
	}
}

// report says how many records of each message were held back.
func (l *Log) report() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.tally != nil {
		l.tally.Stop()
		l.tally = nil
	}
	for _, message := range slices.Sorted(maps.Keys(l.throttle.held)) {
		record := slog.NewRecord(time.Now(), slog.LevelWarn, "repeats were left out of the log", 0)
		record.Add("of", message, "times", l.throttle.held[message])
		l.write(context.Background(), record, plain)
	}
	l.throttle.held = nil
}

// Read returns what is kept in folder, oldest first: the records, as lines of JSON, and Go's
// reports of crashes. What cannot be read is left out.
func Read(folder string) (records, crashes []byte) {
	read := func(path string) []byte {
		file, err := openRegular(path, os.O_RDONLY)
		if err != nil {
			return nil
		}
		defer file.Close()
		content, _ := io.ReadAll(io.LimitReader(file, 2*fileBytes))
		return content
	}
	for age := fileCount - 1; age >= 0; age-- {
		records = append(records, read(fileOfAge(folder, age))...)
	}
	return records, read(crashFile(folder))
}
