package app_test

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// shape is what a schema and an example say of one value in a request.
type shape struct {
	// at is the way to it, such as body.source.path.
	at, name string
	// kind is its JSON type, or empty for any.
	kind   string
	schema gjson.Result
	// always marks a member that is in every request.
	always bool
	// example is a well-formed value, as JSON with placeholders. An object or an array has members instead.
	example string
	members []*shape
}

// shaper reads the schemas of one document.
type shaper struct {
	t        *testing.T
	document gjson.Result
}

var idName = regexp.MustCompile(`[a-z]I[dD]s?$`)

// read joins a schema with an example, either of which may be missing. What the example has is always sent.
func (s shaper) read(at, name string, schema, example gjson.Result) *shape {
	s.t.Helper()
	if alternatives := cmp.Or(schema.Get("oneOf.0").Raw, schema.Get("anyOf.0").Raw); alternatives != "" {
		schema = gjson.Parse(alternatives)
	}
	if reference := schema.Get("$ref").Str; reference != "" {
		schema = s.document.Get(path.Base(reference))
	}
	made := &shape{at: at, name: name, schema: schema, always: example.Exists()}
	if !example.Exists() && !schema.Get("enum").Exists() {
		example = gjson.Parse(memberExamples[name])
	}
	types := slices.DeleteFunc(schema.Get("type").Array(), func(kind gjson.Result) bool { return kind.Str == "null" })
	if made.kind = kindOf(example); len(types) > 0 {
		made.kind = types[0].Str
	}
	if made.kind == "array" && !example.IsArray() {
		example = gjson.Parse("[" + example.Raw + "]")
	}
	switch made.kind {
	case "object":
		properties, given := schema.Get("properties").Map(), example.Map()
		names := slices.Concat(slices.Collect(maps.Keys(properties)), slices.Collect(maps.Keys(given)))
		slices.Sort(names)
		for _, member := range slices.Compact(names) {
			inner := s.read(strings.TrimPrefix(at+"."+member, "."), member, properties[member], given[member])
			inner.always = inner.always || slices.ContainsFunc(schema.Get("required").Array(), func(required gjson.Result) bool { return required.Str == member })
			made.members = append(made.members, inner)
		}
	case "array":
		made.members = []*shape{s.read(at+".0", "", schema.Get("items"), example.Get("0"))}
	default:
		made.example = cmp.Or(example.Raw, usualValue(made.kind, schema))
	}
	if idName.MatchString(name) && !made.always && memberExamples[name] == "" {
		s.t.Errorf("memberExamples must say what kind of record %s names", at)
	}
	return made
}

func kindOf(example gjson.Result) string {
	switch {
	case example.IsObject():
		return "object"
	case example.IsArray():
		return "array"
	case example.IsBool():
		return "boolean"
	default:
		return map[gjson.Type]string{gjson.String: "string", gjson.Number: "number"}[example.Type]
	}
}

func usualValue(kind string, schema gjson.Result) string {
	switch {
	case schema.Get("enum").Exists():
		return schema.Get("enum.0").Raw
	case schema.Get("format").Str == "date-time":
		return aTime
	case kind == "integer" || kind == "number":
		return cmp.Or(schema.Get("default").Raw, strconv.FormatInt(max(schema.Get("minimum").Int(), 1), 10))
	case kind == "boolean":
		return "true"
	default:
		return `"<text>"`
	}
}

// all returns the shape and everything in it.
func (s *shape) all() []*shape {
	found := []*shape{s}
	for _, member := range s.members {
		found = append(found, member.all()...)
	}
	return found
}

// record returns the kind of record that the value is the id of, if it is one.
func (s *shape) record() string {
	name := strings.Trim(s.example, `"<>`)
	if recordKinds[name].read == "" {
		return ""
	}
	return name
}

// absent stands for a member that is left out.
const absent = "absent"

// changes holds JSON, with placeholders, to put in the place of well-formed values.
type changes map[*shape]string

// render returns a well-formed value, apart from the changes. It has only the members that it needs.
func (s *shape) render(changed changes) string {
	if value, isChanged := changed[s]; isChanged {
		return value
	}
	if s.example != "" {
		return s.example
	}
	var members []string
	for _, member := range s.members {
		needed := s.kind == "array" || member.always || slices.ContainsFunc(member.all(), func(inner *shape) bool { return changed[inner] != "" })
		if !needed || changed[member] == absent {
			continue
		}
		if value := member.render(changed); s.kind == "array" {
			members = append(members, value)
		} else {
			members = append(members, `"`+member.name+`":`+value)
		}
	}
	if s.kind == "array" {
		return "[" + strings.Join(members, ",") + "]"
	}
	return "{" + strings.Join(members, ",") + "}"
}
