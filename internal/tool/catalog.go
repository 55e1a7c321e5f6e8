package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// operation is one entry of the OpenAPI document, as search_api shows it.
type operation struct {
	ID          string      `json:"operationId"`
	Summary     string      `json:"summary"`
	Parameters  []parameter `json:"parameters,omitempty"`
	ContentType string      `json:"contentType,omitempty"`
	Body        any         `json:"body,omitempty"`
	// Refused says why call_api never makes it.
	Refused string `json:"refused,omitempty"`

	refusal      *fault.Error
	method, path string
	// headline and detail are what a search looks in, in lower case.
	headline, detail string
}

type parameter struct {
	Name     string `json:"name"`
	In       string `json:"in"`
	Required bool   `json:"required,omitempty"`
	Schema   any    `json:"schema"`
}

func (o *operation) writes() bool { return o.method != http.MethodGet }

// catalog holds the API's operations in the order of their ids.
type catalog []*operation

func readCatalog(api API) (catalog, error) {
	encoded, err := api.Document()
	if err != nil {
		return nil, err
	}
	var document struct {
		Components struct{ Schemas map[string]any }
		Paths      map[string]map[string]struct {
			Summary     string
			Parameters  []parameter
			RequestBody struct {
				Content map[string]struct{ Schema any }
			}
		}
	}
	if err := json.Unmarshal(encoded, &document); err != nil {
		return nil, err
	}
	var all catalog
	for path, methods := range document.Paths {
		for method, described := range methods {
			method = strings.ToUpper(method)
			entry := &operation{ID: method + " " + path, Summary: described.Summary, method: method, path: path, refusal: errUnclassified}
			all = append(all, entry)
			if class := classOf(entry.ID); class != nil {
				entry.refusal = class.refusal
			}
			if entry.refusal != nil {
				entry.Refused = entry.refusal.Message
				continue
			}
			entry.Parameters = slices.DeleteFunc(described.Parameters, func(p parameter) bool { return p.In == "header" || p.Name == "companyId" })
			for contentType, content := range described.RequestBody.Content {
				entry.ContentType, entry.Body = contentType, inline(content.Schema, document.Components.Schemas, nil)
			}
			detail, err := encode([]any{entry.Parameters, entry.Body})
			if err != nil {
				return nil, err
			}
			entry.headline = strings.ToLower(strings.ReplaceAll(entry.ID, "/companies/{companyId}/", "/") + " " + entry.Summary)
			entry.detail = strings.ToLower(detail)
		}
	}
	slices.SortFunc(all, func(a, b *operation) int { return cmp.Compare(a.ID, b.ID) })
	return all, nil
}

func (c catalog) find(id string) *operation {
	if index := slices.IndexFunc(c, func(o *operation) bool { return o.ID == id }); index >= 0 {
		return c[index]
	}
	return nil
}

// synonyms gives the API's word for some that a model may use.
var synonyms = map[string]string{
	"task": "issue", "ticket": "issue", "subtask": "issue", "employee": "agent", "actor": "agent", "recruit": "hire", "hiring": "hire",
	"create": "post", "add": "post", "update": "patch", "edit": "patch", "remove": "delete", "upload": "attach", "tag": "label",
}

var fillers = []string{"a", "an", "the", "to", "of", "for", "in", "on", "my", "api"}

// search returns the one operation that query names, or else the callable ones that match, best first.
func (c catalog) search(query string) catalog {
	if exact := c.find(strings.TrimSpace(query)); exact != nil {
		return catalog{exact}
	}
	words := strings.FieldsFunc(strings.ToLower(query), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(fillers, word) })
	scores := map[*operation]int{}
	found := catalog{}
	for _, entry := range c {
		for _, word := range words {
			stem := cmp.Or(strings.TrimSuffix(word, "s"), word)
			holds := func(text string) bool {
				return strings.Contains(text, stem) || strings.Contains(text, cmp.Or(synonyms[stem], stem))
			}
			if holds(entry.headline) {
				scores[entry] += 5
			} else if holds(entry.detail) {
				scores[entry]++
			}
		}
		if scores[entry] > 0 {
			found = append(found, entry)
		}
	}
	// Of equal matches, the one that takes fewer words to describe is the more general.
	slices.SortStableFunc(found, func(a, b *operation) int { return cmp.Or(scores[b]-scores[a], len(a.Summary)-len(b.Summary)) })
	return found
}

type apiSearch struct {
	Query  string `json:"query" minLength:"1" maxLength:"500" doc:"A few words, or an exact operationId."`
	Limit  int    `json:"limit,omitempty" minimum:"1" maximum:"10" doc:"The default is 5."`
	Cursor string `json:"cursor,omitempty" doc:"The nextCursor of the same search."`
}

func searchAPI(_ context.Context, _ *store.Tx, call *Call, in apiSearch) (any, error) {
	all, err := call.server.catalog()
	if err != nil {
		return nil, err
	}
	found := all.search(in.Query)
	start, err := strconv.Atoi(cmp.Or(in.Cursor, "0"))
	if err != nil || start < 0 || start > len(found) {
		return nil, invalid("The cursor is not one of this search's. Search again without it.")
	}
	end := min(start+cmp.Or(in.Limit, 5), len(found))
	result := object{
		"results": found[start:end], "total": len(found), "nextCursor": nil,
		"guidance": "Pass an operationId to call_api, which fills in companyId. Tasks are called issues here. Prefer a dedicated tool where there is one.",
	}
	if end < len(found) {
		result["nextCursor"] = strconv.Itoa(end)
	}
	return result, nil
}
