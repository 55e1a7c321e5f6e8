package service

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

const (
	maxEventBytes    = 1 << 20
	maxActivityBytes = 64 << 10
)

func subscribe(ctx context.Context, s scoped, in struct {
	EventPattern string
	Filter       pluginsdk.EventFilter
},
) (any, error) {
	if in.EventPattern == "" {
		return nil, fault.New(fault.Invalid, "eventPattern cannot be empty.")
	}
	if in.Filter.CompanyID != "" {
		if _, err := s.company(ctx, in.Filter.CompanyID); err != nil {
			return nil, err
		}
	}
	return nil, s.Plugin.Subscribe(pluginsdk.Subscription{Pattern: in.EventPattern, Filter: in.Filter})
}

func emit(_ context.Context, s scoped, in struct {
	Name    string
	Payload json.RawMessage
},
) (any, error) {
	if strings.TrimSpace(in.Name) == "" || strings.HasPrefix(in.Name, "plugin.") || len(s.Params) > maxEventBytes {
		return nil, fault.New(fault.Invalid, "An event needs a name that does not begin with \"plugin.\", and can be at most 1 MB.")
	}
	s.Plugin.Emit(pluginsdk.Event{
		ID: store.NewID(), Type: "plugin." + s.Manifest.ID + "." + in.Name, OccurredAt: s.tx.Now.Time(), CompanyID: s.companyID,
		ActorType: "plugin", ActorID: s.Manifest.ID, Payload: in.Payload,
	})
	return nil, nil
}

// logActivity never takes the action from the plugin, which could otherwise forge the app's own.
func logActivity(ctx context.Context, s scoped, in struct {
	Message, EntityType, EntityID string
	Metadata                      column.Object
},
) (any, error) {
	if strings.TrimSpace(in.Message) == "" || len(s.Params) > maxActivityBytes {
		return nil, fault.New(fault.Invalid, "A line of activity needs a message, and can be at most %d kB.", maxActivityBytes>>10)
	}
	entity := activity.Entity{CompanyID: s.companyID, Type: cmp.Or(in.EntityType, "plugin"), ID: cmp.Or(in.EntityID, s.PluginID)}
	if slices.Contains([]string{"issue", "agent", "project", "goal"}, entity.Type) {
		owner, err := s.owner(ctx, scope{entity.Type, entity.ID})
		if err := store.Reference(err, owner == nil || *owner == s.companyID, entity.Type); err != nil {
			return nil, err
		}
	}
	// Activity is stored, and agents read it, so it must not hold the plugin's secrets.
	var metadata column.Object
	encoded, _ := json.Marshal(in.Metadata)                                 // It came from JSON.
	_ = json.Unmarshal([]byte(s.Plugin.Redact(string(encoded))), &metadata) // What that leaves unreadable is dropped.
	details := column.Object{"message": s.Plugin.Redact(in.Message), "name": s.Manifest.DisplayName, "metadata": metadata}
	return nil, activity.Log(ctx, s.tx, s.by, "plugin.activity", entity, details)
}

func writeMetric(_ context.Context, s scoped, in struct {
	Name  string
	Value float64
	Tags  map[string]any
},
) (any, error) {
	s.Plugin.Log("metric", fmt.Sprint(in.Name, " ", in.Value), in.Tags)
	return nil, nil
}

// track only logs, since the app sends no telemetry.
func track(_ context.Context, c *call, in struct {
	EventName  string
	Dimensions map[string]any
},
) (any, error) {
	c.Plugin.Log("debug", in.EventName, in.Dimensions)
	return nil, nil
}

const (
	maxSpanAttributes = 32
	maxSpanTextBytes  = 256
	// longestSpan is far longer than any call can last.
	longestSpan = 48 * time.Hour
)

type spanRecord struct {
	Name       string
	Attributes map[string]any
	Status     struct {
		Code    int
		Message string
	}
	StartTimeMs, EndTimeMs float64
}

// recordSpan takes the parent from the host's record of the invocation, and drops a span that has none.
func recordSpan(ctx context.Context, c *call, in spanRecord) (any, error) {
	if c.Invocation == nil || !c.Invocation.Span.IsSampled() {
		return nil, nil
	}
	start, end := in.times(time.Now())
	ctx = trace.ContextWithSpanContext(ctx, c.Invocation.Span)
	_, span := c.Tracing.Tracer().Start(ctx, cmp.Or(c.exportable(in.Name), "span"), trace.WithTimestamp(start))
	keys := slices.Sorted(maps.Keys(in.Attributes))
	for _, key := range keys[:min(len(keys), maxSpanAttributes)] {
		name := attribute.Key(c.exportable(key))
		switch value := in.Attributes[key].(type) {
		case bool:
			span.SetAttributes(name.Bool(value))
		case float64:
			if value == math.Trunc(value) && math.Abs(value) < 1<<53 {
				span.SetAttributes(name.Int64(int64(value)))
			} else {
				span.SetAttributes(name.Float64(value))
			}
		case string:
			if !agent.NamesCredential(key) {
				span.SetAttributes(name.String(c.exportable(value)))
			}
		}
	}
	span.SetAttributes(attribute.String("plugin.key", c.Manifest.ID))
	span.SetStatus(map[int]codes.Code{1: codes.Ok, 2: codes.Error}[in.Status.Code], c.exportable(in.Status.Message))
	span.End(trace.WithTimestamp(end))
	return nil, nil
}

func (c *call) exportable(value string) string {
	return text.Line(c.Plugin.Redact(value), maxSpanTextBytes)
}

// times replaces those that cannot be true with now.
func (r spanRecord) times(now time.Time) (start, end time.Time) {
	earliest, latest := float64(now.Add(-longestSpan).UnixMilli()), float64(now.Add(time.Minute).UnixMilli())
	if r.StartTimeMs < earliest || r.EndTimeMs < r.StartTimeMs || r.EndTimeMs > latest {
		return now, now
	}
	return time.UnixMicro(int64(r.StartTimeMs * 1000)), time.UnixMicro(int64(r.EndTimeMs * 1000))
}
