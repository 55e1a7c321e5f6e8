package tracing

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"sync/atomic"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
)

type object = map[string]any

// exporter speaks OTLP as JSON over HTTP. OpenTelemetry's own would link gRPC and protobuf into
// every copy of the app, for a feature that is off unless someone asks for it.
type exporter struct {
	url       string
	transport http.RoundTripper
	problem   atomic.Value
}

// ExportSpans keeps a failure for the settings screen, since the SDK would only print it.
func (e *exporter) ExportSpans(ctx context.Context, spans []sdktrace.ReadOnlySpan) error {
	if len(spans) == 0 {
		return nil
	}
	encoded := make([]object, len(spans))
	for at, span := range spans {
		encoded[at] = encodeSpan(span)
	}
	body, err := json.Marshal(object{"resourceSpans": []object{{
		"resource":   object{"attributes": encodeAttributes(spans[0].Resource().Attributes())},
		"scopeSpans": []object{{"scope": object{"name": serviceName}, "spans": encoded}},
	}}})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	e.problem.Store(e.send(request))
	return nil
}

func (e *exporter) send(request *http.Request) (problem string) {
	response, err := e.transport.RoundTrip(request)
	if err != nil {
		return provider.Unreachable("The collector", secret.Value{}, err)
	}
	_ = response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Sprintf("The collector did not take the spans (status %d).", response.StatusCode)
	}
	return ""
}

func (e *exporter) Shutdown(context.Context) error { return nil }

// OTLP numbers these two the other way round from the Go API.
var statusCodes = map[codes.Code]int{codes.Ok: 1, codes.Error: 2}

func encodeSpan(span sdktrace.ReadOnlySpan) object {
	encoded := object{
		"traceId": span.SpanContext().TraceID().String(), "spanId": span.SpanContext().SpanID().String(),
		"name": span.Name(), "kind": int(span.SpanKind()), "attributes": encodeAttributes(span.Attributes()),
		"startTimeUnixNano": strconv.FormatInt(span.StartTime().UnixNano(), 10), "endTimeUnixNano": strconv.FormatInt(span.EndTime().UnixNano(), 10),
		"status": object{"code": statusCodes[span.Status().Code], "message": span.Status().Description},
	}
	if span.Parent().IsValid() {
		encoded["parentSpanId"] = span.Parent().SpanID().String()
	}
	return encoded
}

func encodeAttributes(attributes []attribute.KeyValue) []object {
	encoded := make([]object, len(attributes))
	for at, pair := range attributes {
		var value object
		switch held := pair.Value.AsInterface().(type) {
		case bool:
			value = object{"boolValue": held}
		case int64:
			value = object{"intValue": strconv.FormatInt(held, 10)}
		case float64:
			value = object{"doubleValue": held}
		default:
			value = object{"stringValue": fmt.Sprint(held)}
		}
		encoded[at] = object{"key": string(pair.Key), "value": value}
	}
	return encoded
}
