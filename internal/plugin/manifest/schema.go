package manifest

import (
	"errors"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

type object = map[string]any

// FieldError is one way in which a value misses its schema.
type FieldError struct {
	// Field is a JSON pointer.
	Field   string `json:"field"`
	Message string `json:"message"`
}

// compile follows no reference out of the schema, which is a stranger's.
func compile(schema object) (*jsonschema.Schema, error) {
	const name = "plugin:schema"
	plain, err := column.ObjectOf(schema)
	if err != nil {
		return nil, err
	}
	if plain == nil {
		plain = column.Object{}
	}
	openSecrets(object(plain))
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft7)
	compiler.AssertFormat()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	// Patterns are written for JavaScript. One that Go cannot read is left to the plugin.
	compiler.UseRegexpEngine(func(pattern string) (jsonschema.Regexp, error) {
		if compiled, err := regexp.Compile(pattern); err == nil {
			return compiled, nil
		}
		return regexp.MustCompile(""), nil
	})
	if err := compiler.AddResource(name, object(plain)); err != nil {
		return nil, err
	}
	return compiler.Compile(name)
}

func isSecret(schema object) bool { return schema["format"] == "secret-ref" }

// openSecrets lets a secret's field hold any form of reference, whatever type it declares.
func openSecrets(node any) {
	switch node := node.(type) {
	case object:
		if isSecret(node) {
			clear(node)
		}
		for _, member := range node {
			openSecrets(member)
		}
	case []any:
		for _, item := range node {
			openSecrets(item)
		}
	}
}

// Check returns how a decoded JSON object misses a schema that Parse has passed.
func Check(schema, value object) []FieldError {
	compiled, err := compile(schema)
	if err == nil {
		err = compiled.Validate(value)
	}
	if failed, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		found := leaves(failed, message.NewPrinter(language.English))
		slices.SortStableFunc(found, func(a, b FieldError) int { return strings.Compare(a.Field, b.Field) })
		return found
	}
	if err != nil {
		return []FieldError{{Message: err.Error()}}
	}
	return nil
}

func leaves(failed *jsonschema.ValidationError, words *message.Printer) (found []FieldError) {
	for _, cause := range failed.Causes {
		found = append(found, leaves(cause, words)...)
	}
	if len(found) > 0 {
		return found
	}
	at := pointer(failed.InstanceLocation...)
	switch reason := failed.ErrorKind.(type) {
	case *kind.Required:
		for _, name := range reason.Missing {
			found = append(found, FieldError{at + pointer(name), "is required"})
		}
		return found
	// The library's own words for these two repeat the value.
	case *kind.Pattern:
		return []FieldError{{at, "must match the pattern " + reason.Want}}
	case *kind.Format:
		return []FieldError{{at, "must be a valid " + reason.Want}}
	case *kind.Minimum:
		return []FieldError{{at, "must be at least " + decimal(reason.Want)}}
	case *kind.Maximum:
		return []FieldError{{at, "must be at most " + decimal(reason.Want)}}
	case *kind.ExclusiveMinimum:
		return []FieldError{{at, "must be more than " + decimal(reason.Want)}}
	case *kind.ExclusiveMaximum:
		return []FieldError{{at, "must be less than " + decimal(reason.Want)}}
	case *kind.MinLength:
		return []FieldError{{at, "is too short: the least is " + strconv.Itoa(reason.Want)}}
	case *kind.MaxLength:
		return []FieldError{{at, "is too long: the most is " + strconv.Itoa(reason.Want)}}
	case *kind.MinItems:
		return []FieldError{{at, "has too few entries: the least is " + strconv.Itoa(reason.Want)}}
	case *kind.MaxItems:
		return []FieldError{{at, "has too many entries: the most is " + strconv.Itoa(reason.Want)}}
	case *kind.Type:
		return []FieldError{{at, "must be of the type " + strings.Join(reason.Want, " or ")}}
	default:
		return []FieldError{{at, reason.LocalizedString(words)}}
	}
}

func decimal(number *big.Rat) string {
	nearest, _ := number.Float64()
	return strconv.FormatFloat(nearest, 'f', -1, 64)
}

func pointer(path ...string) string {
	var written strings.Builder
	for _, step := range path {
		written.WriteString("/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(step))
	}
	return written.String()
}

// SecretField is a place in a config that its schema marks as a secret, and that is not empty.
type SecretField struct {
	// Path is a JSON pointer, and Title is what the schema calls the field.
	Path, Title string
	Value       any
	// WantsText says that the plugin expects a reference as a bare id, not as an object.
	WantsText bool
	// Set replaces the value in the config.
	Set func(any)
}

// Reference returns the id that the field holds, or its text, which may be a pasted secret.
func (f SecretField) Reference() string { return Reference(f.Value) }

// Reference reads either form of a reference to a secret. It returns "" for anything else.
func Reference(value any) string {
	if ref, isObject := value.(object); isObject && ref["type"] == "secret_ref" {
		value = ref["secretId"]
	}
	id, _ := value.(string)
	return id
}

// Secrets finds a config's secret fields, at any depth.
func Secrets(schema, config object) []SecretField {
	finder := secretFinder{root: schema}
	finder.visit(schema, config, nil, nil, 0)
	return finder.found
}

type secretFinder struct {
	root  object
	found []SecretField
}

// maxHops ends a schema that refers to itself without going deeper into the value.
const maxHops = 8

func (f *secretFinder) visit(node, value any, path []string, set func(any), hops int) {
	schema, _ := node.(object)
	at := pointer(path...)
	if schema == nil || hops > maxHops || value == nil || value == "" || slices.ContainsFunc(f.found, func(field SecretField) bool { return field.Path == at }) {
		return
	}
	if isSecret(schema) && set != nil {
		title, _ := schema["title"].(string)
		f.found = append(f.found, SecretField{Path: at, Title: title, Value: value, WantsText: schema["type"] == "string", Set: set})
		return
	}
	for _, alternative := range f.alternatives(schema) {
		f.visit(alternative, value, path, set, hops+1)
	}
	switch held := value.(type) {
	case object:
		properties, _ := schema["properties"].(object)
		for _, name := range slices.Sorted(maps.Keys(held)) {
			member, declared := properties[name]
			if !declared {
				member = schema["additionalProperties"]
			}
			f.visit(member, held[name], append(slices.Clip(path), name), func(next any) { held[name] = next }, 0)
		}
	case []any:
		for index, item := range held {
			f.visit(schema["items"], item, append(slices.Clip(path), strconv.Itoa(index)), func(next any) { held[index] = next }, 0)
		}
	}
}

// alternatives returns the other schemas that may describe the same value.
func (f *secretFinder) alternatives(schema object) (all []any) {
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		listed, _ := schema[keyword].([]any)
		all = append(all, listed...)
	}
	if ref, _ := schema["$ref"].(string); strings.HasPrefix(ref, "#/") {
		target := f.root
		for step := range strings.SplitSeq(ref[2:], "/") {
			target, _ = target[step].(object)
		}
		all = append(all, target)
	}
	return all
}
