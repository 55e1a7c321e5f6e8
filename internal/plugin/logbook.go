package plugin

import (
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/redact"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	keptLines    = 1000
	maxLineBytes = 4 << 10
	// announceEvery keeps a talkative plugin from flooding the open windows.
	announceEvery = 300 * time.Millisecond
	// shortestSecret keeps a value such as "1" from being struck out all over the log.
	shortestSecret = 4
)

// LogLine is one that a plugin wrote, or that the host wrote about it.
type LogLine struct {
	ID        int64         `json:"id"`
	Level     string        `json:"level" enum:"debug,info,warn,error,metric,stdout,stderr"`
	Message   string        `json:"message"`
	Meta      column.Object `json:"meta" nullable:"true"`
	CreatedAt column.Time   `json:"createdAt"`
}

// logbook keeps a plugin's latest lines in memory, without the secrets that it has been given.
type logbook struct {
	announce func()

	mu        sync.Mutex
	lines     []LogLine
	lastID    int64
	due       bool
	concealed []string
	redactor  *redact.Redactor
}

// Conceal implements service.Plugin.
func (l *logbook) Conceal(value string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(value) >= shortestSecret && !slices.Contains(l.concealed, value) {
		l.concealed = append(l.concealed, value)
		l.redactor = redact.New(l.concealed...)
	}
}

// Redact implements service.Plugin.
func (l *logbook) Redact(said string) string {
	l.mu.Lock()
	redactor := l.redactor
	l.mu.Unlock()
	return redactor.String(said)
}

// Log implements service.Plugin.
func (l *logbook) Log(level, message string, meta map[string]any) {
	line := LogLine{Level: level, Message: text.Clip(l.Redact(message), maxLineBytes), CreatedAt: column.At(time.Now())}
	if encoded, err := json.Marshal(meta); err == nil && len(meta) > 0 {
		line.Meta = keptMeta(l.Redact(string(encoded)))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lastID++
	line.ID = l.lastID
	l.lines = append(l.lines[max(len(l.lines)-keptLines+1, 0):], line)
	if !l.due {
		l.due = true
		time.AfterFunc(announceEvery, func() {
			l.mu.Lock()
			l.due = false
			l.mu.Unlock()
			l.announce()
		})
	}
}

// keptMeta leaves each member encoded, since small values take fifty times their length once decoded.
func keptMeta(encoded string) column.Object {
	var members map[string]json.RawMessage
	if len(encoded) > maxLineBytes || json.Unmarshal([]byte(encoded), &members) != nil {
		return column.Object{"text": text.Clip(encoded, maxLineBytes)}
	}
	meta := make(column.Object, len(members))
	for name, member := range members {
		meta[name] = member
	}
	return meta
}

// latest returns lines newest first, of one level unless that is empty.
func (l *logbook) latest(level string, limit int) []LogLine {
	l.mu.Lock()
	defer l.mu.Unlock()
	found := []LogLine{}
	for _, line := range slices.Backward(l.lines) {
		if len(found) < limit && (level == "" || line.Level == level) {
			found = append(found, line)
		}
	}
	return found
}

func (l *logbook) clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = nil
}
