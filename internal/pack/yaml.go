package pack

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

const (
	maxDepth = 64
	// maxValues bounds all the YAML of a package. The library takes a few hundred bytes for each.
	maxValues = 3_000_000
)

var errTooManyValues = fault.New(fault.TooLarge, "A package's YAML can hold at most 3,000,000 values.")

// Paperclip does not use a YAML library. It writes each string as JSON, and reads little else:
// no block scalars, no quoted keys, and only indents of two. So we read any YAML, after mending
// the strings that are JSON but not YAML, and write that one dialect ourselves.
var (
	// unprintable matches what JSON allows raw in a string, and YAML refuses or folds.
	unprintable = regexp.MustCompile(`[\x{7f}-\x{9f}\x{2028}\x{2029}\x{feff}\x{fffe}\x{ffff}]`)
	surrogate   = regexp.MustCompile(`(?i)\\ud[89a-f]`)
	quotedValue = regexp.MustCompile(`^([^"]*(?:-|:) )(".*")\s*$`)
	plainKey    = regexp.MustCompile(`^\w[\w./-]{0,200}$`)
)

// readYAML returns the mapping in source, as JSON would hold it.
func (p *parser) readYAML(source string) (map[string]any, error) {
	if p.values += mostValues(source); p.values > maxValues {
		return nil, errTooManyValues
	}
	var mended strings.Builder
	mended.Grow(len(source))
	for line := range strings.Lines(source) {
		mended.WriteString(mend(line))
	}
	var document yaml.Node
	if err := yaml.NewDecoder(strings.NewReader(mended.String())).Decode(&document); err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if len(document.Content) == 0 {
		return nil, nil
	}
	value, err := valueOf(document.Content[0], 1)
	mapping, isMapping := value.(map[string]any)
	if err == nil && value != nil && !isMapping {
		err = errors.New("expected lines of the form name: value")
	}
	return mapping, err
}

// mostValues counts the marks that can begin a value. Those inside a text count too, since only parsing tells them apart.
func mostValues(source string) (count int) {
	for at := range len(source) {
		switch source[at] {
		case ',', '[', '{':
			count++
		case ':', '-', '?':
			if next := source[at+1:]; next == "" || next[0] <= ' ' || next[0] >= utf8.RuneSelf {
				count++
			}
		}
	}
	return count
}

func mend(line string) string {
	if !unprintable.MatchString(line) && !surrogate.MatchString(line) {
		return line
	}
	var value string
	parts := quotedValue.FindStringSubmatch(line)
	if parts == nil || json.Unmarshal([]byte(parts[2]), &value) != nil {
		return line
	}
	return parts[1] + flow(value) + "\n"
}

// valueOf keeps times as text. It takes linear time, which the library's check for repeated
// keys does not, and expands no alias, so the result is no larger than the file.
func valueOf(node *yaml.Node, depth int) (any, error) {
	switch {
	case depth > maxDepth:
		return nil, fmt.Errorf("line %d: values can be nested at most %d deep", node.Line, maxDepth)
	case node.Kind == yaml.AliasNode:
		return nil, fmt.Errorf("line %d: write the value of *%s out, since aliases are not read", node.Line, clip(node.Value))
	case node.Kind == yaml.MappingNode:
		return mappingOf(node, depth)
	case node.Kind == yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			var err error
			if list[i], err = valueOf(item, depth+1); err != nil {
				return nil, err
			}
		}
		return list, nil
	case !slices.Contains([]string{"!!null", "!!bool", "!!int", "!!float"}, node.ShortTag()):
		return node.Value, nil
	}
	var value any
	err := node.Decode(&value)
	if number, isFloat := value.(float64); err != nil || (isFloat && (math.IsNaN(number) || math.IsInf(number, 0))) {
		return nil, fmt.Errorf("line %d: %s is not a usable value", node.Line, clip(node.Value))
	}
	return value, nil
}

func mappingOf(node *yaml.Node, depth int) (map[string]any, error) {
	mapping := make(map[string]any, len(node.Content)/2)
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		if _, repeated := mapping[key.Value]; repeated {
			return nil, fmt.Errorf("line %d: %s is given twice", key.Line, clip(key.Value))
		}
		var err error
		if mapping[key.Value], err = valueOf(pair[1], depth+1); err != nil {
			return nil, err
		}
	}
	return mapping, nil
}

// writeYAML writes the JSON form of a struct or map, with its keys in order.
func writeYAML(record any) (string, error) {
	encoded, err := json.Marshal(record)
	if err != nil {
		return "", err
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return "", err
	}
	var out strings.Builder
	writeBlock(&out, value, "")
	return out.String(), nil
}

func writeBlock(out *strings.Builder, value any, indent string) {
	member := func(label string, value any) {
		if !isBlock(value) {
			fmt.Fprintf(out, "%s%s %s\n", indent, label, flow(value))
			return
		}
		fmt.Fprintf(out, "%s%s\n", indent, label)
		writeBlock(out, value, indent+"  ")
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			member("-", item)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			member(key+":", value[key])
		}
	}
}

func isBlock(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) > 0
	case map[string]any:
		for key := range value {
			if !plainKey.MatchString(key) {
				return false
			}
		}
		return len(value) > 0
	default:
		return false
	}
}

// flow writes a value that came from JSON on one line, as both JSON and YAML.
func flow(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // What was decoded can be encoded.
	return unprintable.ReplaceAllStringFunc(strings.TrimSuffix(out.String(), "\n"), func(character string) string {
		return fmt.Sprintf(`\u%04x`, []rune(character)[0])
	})
}
