package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/jsonguard"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const schemaPrefix = "#/components/schemas/"

// input is the schema of a type of arguments, which is read from the same tags as the API's.
type input struct {
	registry huma.Registry
	schema   *huma.Schema
	// shown has no references, which not every model's provider follows.
	shown any
}

func inputOf[In any]() input {
	registry := huma.NewMapRegistry(schemaPrefix, huma.DefaultSchemaNamer)
	schema := huma.SchemaFromType(registry, reflect.TypeFor[In]())
	plain, err := column.ObjectOf(map[string]any{"schema": schema, "named": registry.Map()})
	if err != nil {
		panic(err) // Only a type that JSON cannot describe gets here.
	}
	named, _ := plain["named"].(map[string]any)
	shown, _ := inline(plain["schema"], named, nil).(map[string]any)
	if shown["properties"] == nil {
		shown["properties"] = map[string]any{}
	}
	return input{registry: registry, schema: schema, shown: shown}
}

// inline returns a copy of a schema in which each reference is replaced by what it names. within
// lists the references being replaced, so that a recursive one ends as any object.
func inline(schema any, named map[string]any, within []string) any {
	switch node := schema.(type) {
	case []any:
		items := make([]any, len(node))
		for i, item := range node {
			items[i] = inline(item, named, within)
		}
		return items
	case map[string]any:
		if ref, isRef := node["$ref"].(string); isRef {
			if slices.Contains(within, ref) {
				return map[string]any{"type": "object"}
			}
			return inline(named[strings.TrimPrefix(ref, schemaPrefix)], named, append(slices.Clip(within), ref))
		}
		members := make(map[string]any, len(node))
		for name, member := range node {
			members[name] = inline(member, named, within)
		}
		return members
	default:
		return schema
	}
}

func invalid(format string, args ...any) error {
	return fault.New(fault.Invalid, format, args...).WithCode(CodeInputInvalid)
}

// decode fills target, or names every way in which the arguments miss the schema.
func (in input) decode(arguments json.RawMessage, target any) error {
	members := map[string]any{}
	if len(arguments) > 0 && json.Unmarshal(arguments, &members) != nil {
		return invalid("The arguments must be a JSON object.")
	}
	// Decoding ignores case, so an unknown name could otherwise stand in for a checked one.
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if in.schema.Properties[name] == nil {
			known := strings.Join(slices.Sorted(maps.Keys(in.schema.Properties)), ", ")
			return invalid("There is no argument %q. This tool takes: %s.", text.Clip(name, 100), cmp.Or(known, "none"))
		}
	}
	var result huma.ValidateResult
	huma.Validate(in.registry, in.schema, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, members, &result)
	if len(result.Errors) > 0 {
		return invalid("Correct the arguments and call again: %s.", describe(result.Errors))
	}
	if err := jsonguard.Twins(arguments, target); err != nil && len(members) > 0 {
		return invalid("Correct the arguments and call again: %v.", err)
	}
	err := column.Object(members).Decode(target)
	if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return invalid("Correct the arguments and call again: %s cannot be the %s.", misfit.Field, misfit.Value)
	}
	if err != nil {
		return invalid("Correct the arguments and call again: %v.", err)
	}
	return nil
}

// describe leaves out the values, which may be long.
func describe(violations []error) string {
	const most = 10
	var all []string
	for _, violation := range violations[:min(len(violations), most)] {
		if detail, ok := errors.AsType[*huma.ErrorDetail](violation); ok {
			all = append(all, strings.TrimPrefix(detail.Location+": "+detail.Message, ": "))
		}
	}
	return strings.Join(all, "; ")
}

// Typed makes a Handler of a function that opens its own transactions. In gives the schema.
func Typed[In any](run func(context.Context, *Call, In) (any, error)) Handler {
	described := sync.OnceValue(inputOf[In])
	return Handler{
		Schema: func() any { return described().shown },
		Run: func(ctx context.Context, call *Call, arguments json.RawMessage) (any, error) {
			var in In
			if err := described().decode(arguments, &in); err != nil {
				return nil, err
			}
			return run(ctx, call, in)
		},
	}
}

// rule is a tool's work within one transaction.
type rule[In any] func(ctx context.Context, tx *store.Tx, call *Call, in In) (any, error)

// reading makes a Handler that runs in one reading transaction.
func reading[In any](read rule[In]) Handler {
	handler := Typed(func(ctx context.Context, call *Call, in In) (any, error) {
		return store.Value(ctx, call.Read, func(tx *store.Tx) (any, error) { return read(ctx, tx, call, in) })
	})
	handler.ReadOnly = true
	return handler
}

// writing makes a Handler that runs in one writing transaction, which a caller that hangs up does not abandon.
func writing[In any](act rule[In]) Handler {
	return Typed(func(ctx context.Context, call *Call, in In) (any, error) {
		ctx = context.WithoutCancel(ctx)
		return store.Value(ctx, call.Write, func(tx *store.Tx) (any, error) { return act(ctx, tx, call, in) })
	})
}

func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// object is a tool's result.
type object = map[string]any
