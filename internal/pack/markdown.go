package pack

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

var (
	foreignLineEnd = regexp.MustCompile(`\r+\n|\r`)
	fence          = regexp.MustCompile(`(?m)^---[ \t]*$`)
)

// AsText returns a file's text without a byte order mark and with \n line ends, and reports
// whether the file is text at all.
func AsText(content []byte) (string, bool) {
	decoded := content
	if !utf8.Valid(content) {
		var err error
		if decoded, _, err = transform.Bytes(utf.BOMOverride(transform.Nop), content); err != nil || !utf8.Valid(decoded) {
			return "", false
		}
	}
	if bytes.ContainsRune(decoded, '\r') {
		decoded = foreignLineEnd.ReplaceAll(decoded, []byte("\n"))
	}
	return strings.TrimLeft(string(decoded), "\uFEFF"), true
}

// frontMatter is the head of any record's Markdown file.
type frontMatter struct {
	Name        word     `json:"name,omitempty"`
	Title       word     `json:"title,omitempty"`
	Slug        word     `json:"slug,omitempty"`
	Description word     `json:"description,omitempty"`
	Schema      word     `json:"schema,omitempty"`
	Kind        word     `json:"kind,omitempty"`
	Role        word     `json:"role,omitempty"`
	ReportsTo   word     `json:"reportsTo,omitempty"`
	Owner       word     `json:"owner,omitempty"`
	Assignee    word     `json:"assignee,omitempty"`
	Project     word     `json:"project,omitempty"`
	Recurring   bool     `json:"recurring,omitempty"`
	Skills      []string `json:"skills,omitempty"`
	Includes    []any    `json:"includes,omitempty"`
}

// word is text that its author may have left unquoted although it looks like a number.
type word string

func (w *word) UnmarshalJSON(data []byte) error {
	var value string
	if strings.ContainsRune(`"[{n`, rune(data[0])) {
		if err := json.Unmarshal(data, &value); err != nil {
			return err
		}
	} else {
		value = string(data)
	}
	*w = word(strings.TrimSpace(value))
	return nil
}

// splitPage returns a Markdown file's front matter and its body.
func (p *parser) splitPage(source string) (map[string]any, string, error) {
	source = strings.TrimLeft(source, "\n")
	fences := fence.FindAllStringIndex(source, 2)
	switch {
	case len(fences) == 0 || fences[0][0] != 0:
		return nil, strings.TrimSpace(source), nil
	case len(fences) == 1:
		return nil, "", errors.New("its front matter has no closing ---")
	}
	// The opening fence stays, so that an error's line number is the file's.
	head, err := p.readYAML(source[:fences[1][0]])
	return head, strings.TrimSpace(source[fences[1][1]:]), err
}

const openingFence = "---\n"

func writePage(front, body string) []byte {
	page := openingFence + front + "---\n"
	if body = tidy(body); body != "" {
		page += "\n" + body + "\n"
	}
	return []byte(page)
}

// writeText writes what AsText will read back unchanged.
func writeText(content string) []byte {
	normal, _ := AsText([]byte(strings.ToValidUTF8(content, "\uFFFD")))
	return []byte(normal)
}

// tidy returns prose as a page holds it, with nothing invisible around it.
func tidy(prose string) string {
	return strings.TrimFunc(string(writeText(prose)), func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
}

func errMalformed(file string, cause error) error {
	if fault.KindOf(cause) == fault.TooLarge {
		return cause
	}
	return fault.New(fault.Refused, "%s cannot be read: %v.", clip(file), cause)
}

// decode fills a struct from a mapping, and returns the keys that say something it has no field for.
func decode[T any](value any, target *T) (unread []string, err error) {
	encoded, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(encoded, target)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		parts := slices.DeleteFunc(strings.Split(mismatch.Field, "."), func(part string) bool { return part == "Work" || part == "Blob" })
		return nil, fmt.Errorf("%s cannot be this %s", strings.Join(append([]string{"its"}, parts...), " "), mismatch.Value)
	}
	mapping, _ := value.(map[string]any)
	mapping = maps.Clone(mapping)
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		delete(mapping, name)
	}
	maps.DeleteFunc(mapping, func(_ string, value any) bool {
		return slices.Contains([]string{"null", "false", `""`, "[]", "{}"}, flow(value))
	})
	return slices.Sorted(maps.Keys(mapping)), err
}
