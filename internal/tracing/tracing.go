// Package tracing records OpenTelemetry spans, and only while the user has given an endpoint.
package tracing

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

const (
	serviceName  = "paperclip-desktop"
	batchDelay   = time.Second
	flushTimeout = 2 * time.Second
)

// Tracing is safe for concurrent use.
type Tracing struct {
	Transport http.RoundTripper
	Version   string

	mu       sync.Mutex
	provider *sdktrace.TracerProvider
	exporter *exporter
}

// TracesURL returns where a collector at endpoint takes spans.
func TracesURL(endpoint string) (string, error) {
	base, err := provider.ParseBase("The collector's address", endpoint)
	if err != nil {
		return "", err
	}
	return strings.TrimSuffix(base.String(), "/v1/traces") + "/v1/traces", nil
}

// ExportTo sends later spans to a collector's traces URL, or nowhere if that is empty. It first
// sends those that were waiting.
func (t *Tracing) ExportTo(url string) {
	t.mu.Lock()
	before := t.provider
	t.provider, t.exporter = nil, nil
	if url != "" {
		t.exporter = &exporter{url: url, transport: t.Transport}
		t.provider = sdktrace.NewTracerProvider(
			sdktrace.WithBatcher(t.exporter, sdktrace.WithBatchTimeout(batchDelay)),
			sdktrace.WithResource(resource.NewSchemaless(attribute.String("service.name", serviceName), attribute.String("service.version", t.Version))),
		)
	}
	t.mu.Unlock()
	if before != nil {
		ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
		defer cancel()
		_ = before.Shutdown(ctx) // A collector that is down must not hold up a quit.
	}
}

// Close sends the spans that are waiting, and stops.
func (t *Tracing) Close() { t.ExportTo("") }

// Tracer does nothing while there is no endpoint.
func (t *Tracing) Tracer() trace.Tracer {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.provider == nil {
		return noop.Tracer{}
	}
	return t.provider.Tracer(serviceName)
}

// Problem says why the latest export failed, and is empty if it did not.
func (t *Tracing) Problem() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.exporter == nil {
		return ""
	}
	problem, _ := t.exporter.problem.Load().(string)
	return problem
}

// Traceparent returns the W3C header for ctx's span, or "" if that is not being recorded.
func Traceparent(ctx context.Context) string {
	span := trace.SpanContextFromContext(ctx)
	if !span.IsSampled() {
		return ""
	}
	return "00-" + span.TraceID().String() + "-" + span.SpanID().String() + "-" + span.TraceFlags().String()
}
