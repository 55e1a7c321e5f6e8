package pluginsdk

import (
	"context"
	"encoding/json"
	"log/slog"
	"strings"
)

// Logger returns one whose records the host shows in the plugin's log.
func (h *Host) Logger() *slog.Logger {
	return slog.New(slog.NewJSONHandler(logWriter{h}, &slog.HandlerOptions{Level: slog.LevelDebug}))
}

// logWriter relies on a JSON handler writing each record whole.
type logWriter struct{ host *Host }

func (w logWriter) Write(record []byte) (int, error) {
	var meta Object
	if err := json.Unmarshal(record, &meta); err != nil {
		return 0, err
	}
	level, _ := meta[slog.LevelKey].(string)
	params := Object{"level": strings.ToLower(level), "message": meta[slog.MessageKey], "meta": meta}
	for _, key := range []string{slog.TimeKey, slog.LevelKey, slog.MessageKey} {
		delete(meta, key)
	}
	return len(record), w.host.notify(context.Background(), "log", params)
}
