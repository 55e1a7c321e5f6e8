package plugin

import (
	"cmp"
	"context"
	"log/slog"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/tracing"
)

// TraceSettings say where the spans of plugins' calls go.
type TraceSettings struct {
	Endpoint string `json:"endpoint" maxLength:"2000" doc:"An OTLP/HTTP collector, such as http://localhost:4318. Empty turns tracing off."`
}

// TraceState is TraceSettings with what comes of them.
type TraceState struct {
	TraceSettings
	// FromEnvironment is the endpoint that the app was started with, which is used while none is saved.
	FromEnvironment *string `json:"fromEnvironment"`
	Problem         *string `json:"problem" doc:"Why the latest spans were not delivered."`
}

// environmentURL follows OpenTelemetry's own variables, of which the first is a whole address.
func (h *Host) environmentURL() string {
	whole, base := h.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"), h.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT")
	if whole == "" && base == "" {
		return ""
	}
	url, err := tracing.TracesURL(cmp.Or(whole, base))
	if err != nil {
		slog.Warn("OpenTelemetry's endpoint variable is ignored", "error", err)
		return ""
	}
	return cmp.Or(whole, url)
}

func (h *Host) applyTracing(ctx context.Context, tx *store.Tx) error {
	endpoint, err := tx.GetTracingEndpoint(ctx)
	url, _ := tracing.TracesURL(endpoint) // An empty endpoint has none.
	h.Tracing.ExportTo(cmp.Or(url, h.environmentURL()))
	return err
}

// TraceState is for the board.
func (h *Host) TraceState(ctx context.Context, by actor.Actor) (TraceState, error) {
	if err := by.RequireBoard(); err != nil {
		return TraceState{}, err
	}
	endpoint, err := store.Value(ctx, h.Store.Read, func(tx *store.Tx) (string, error) { return tx.GetTracingEndpoint(ctx) })
	return TraceState{TraceSettings{endpoint}, optional.Of(h.environmentURL()), optional.Of(h.Tracing.Problem())}, err
}

// SetTracing is for the board. It takes effect at once.
func (h *Host) SetTracing(ctx context.Context, by actor.Actor, settings TraceSettings) (TraceState, error) {
	err := by.RequireBoard()
	endpoint := strings.TrimSpace(settings.Endpoint)
	if err == nil && endpoint != "" {
		_, err = tracing.TracesURL(endpoint)
	}
	if err == nil {
		err = h.Store.Write(ctx, func(tx *store.Tx) error { return tx.SetTracingEndpoint(ctx, endpoint) })
	}
	if err == nil {
		err = h.Store.Read(ctx, func(tx *store.Tx) error { return h.applyTracing(ctx, tx) })
	}
	if err != nil {
		return TraceState{}, err
	}
	return h.TraceState(ctx, by)
}
