package pluginsdk

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"sync"
	"time"
)

// Tracer adds spans to the host's trace of a call. The zero Tracer does nothing.
type Tracer struct{ host *Host }

// Tracer returns one that records. It needs environment.drivers.register.
func (h *Host) Tracer() Tracer { return Tracer{h} }

// Span is a timed step. One that is not being recorded does nothing, at almost no cost.
type Span struct {
	// record is nil for such a span.
	record func(params Object)
	start  time.Time

	mu         sync.Mutex
	params     Object
	attributes Object
}

// Start begins a span. It is recorded only if the host is tracing the call that ctx belongs to.
func (t Tracer) Start(ctx context.Context, name string) *Span {
	if t.host == nil || invocationOf(ctx).Traceparent == "" {
		return &Span{}
	}
	return &Span{start: time.Now(), params: Object{"name": name}, attributes: Object{}, record: func(params Object) {
		// A lost span must not fail the work that it describes.
		_ = t.host.Call(context.WithoutCancel(ctx), "span.record", params, nil)
	}}
}

// Set gives the span an attribute. A value other than a string, a boolean or a finite number is written as text.
func (s *Span) Set(key string, value any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.record == nil {
		return
	}
	switch held := reflect.ValueOf(value); {
	case held.Kind() == reflect.Bool, held.CanInt(), held.CanUint():
	case held.CanFloat() && !math.IsNaN(held.Float()) && !math.IsInf(held.Float(), 0):
	default:
		value = fmt.Sprint(value)
	}
	s.attributes[key] = value
}

// Fail marks the span as failed, unless err is nil.
func (s *Span) Fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.record != nil && err != nil {
		const statusError = 2
		s.params["status"] = Object{"code": statusError, "message": err.Error()}
	}
}

// End sends the span. Call it before the handler returns. Later calls do nothing.
func (s *Span) End() {
	s.mu.Lock()
	record := s.record
	s.record = nil
	s.mu.Unlock()
	if record == nil {
		return
	}
	// The monotonic clock keeps the end after the start, even if the date is changed between them.
	s.params["startTimeMs"], s.params["endTimeMs"] = s.start.UnixMilli(), s.start.Add(time.Since(s.start)).UnixMilli()
	s.params["attributes"] = s.attributes
	record(s.params)
}
