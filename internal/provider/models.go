package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// MaxModels is how many of one provider's models are kept.
const MaxModels = 2000

const (
	listTimeout  = 20 * time.Second
	maxPages     = 100
	maxPageBytes = 32 << 20
	maxNameBytes = 200
	// maxPrice is in dollars for a million tokens. A higher one is a mistake.
	maxPrice = 100_000
)

// CodeNoModelList is the fault code for a server that answers, but not with a list of models.
const CodeNoModelList = "no_model_list"

// NoTools is why most unfit models are.
const NoTools = "It cannot call tools, which agents need."

// Model is what a provider says of one of its models.
type Model struct {
	ID, Name string
	// ContextTokens and OutputTokens are its limits, or zero where they are unknown.
	ContextTokens, OutputTokens int64
	// Price is nil if it is unknown.
	Price *Price
	// Unfit says why an agent cannot work on it, and is empty if one can.
	Unfit string
}

// Price is in dollars for a million tokens.
type Price struct{ Input, Output, CacheRead, CacheWrite float64 }

// NewPrice returns nil unless input and output are believable. Cached tokens that have no such
// price of their own cost as much as input.
func NewPrice(input, output, cacheRead, cacheWrite *float64) *Price {
	believable := func(price *float64) bool { return price != nil && *price >= 0 && *price <= maxPrice }
	if !believable(input) || !believable(output) {
		return nil
	}
	price := Price{Input: *input, Output: *output, CacheRead: *input, CacheWrite: *input}
	if believable(cacheRead) {
		price.CacheRead = *cacheRead
	}
	if believable(cacheWrite) {
		price.CacheWrite = *cacheWrite
	}
	return &price
}

// ValidModelID reports whether a model's id can be given to an agent's program. OpenCode would
// put a file or a variable in the place of braces.
func ValidModelID(id string) bool {
	unfit := func(r rune) bool { return r == '{' || r == '}' || !unicode.IsPrint(r) }
	return id != "" && len(id) <= maxNameBytes && id == strings.TrimSpace(id) && !strings.ContainsFunc(id, unfit)
}

// Tidy makes a list from outside fit to keep: each valid id once, with a short name, in order of id.
func Tidy(models []Model) []Model {
	models = slices.DeleteFunc(slices.Clone(models), func(model Model) bool { return !ValidModelID(model.ID) })
	for at, model := range models {
		models[at].Name = cmp.Or(text.Line(model.Name, maxNameBytes), model.ID)
		models[at].ContextTokens, models[at].OutputTokens = max(model.ContextTokens, 0), max(model.OutputTokens, 0)
	}
	slices.SortStableFunc(models, func(a, b Model) int { return strings.Compare(a.ID, b.ID) })
	models = slices.CompactFunc(models, func(a, b Model) bool { return a.ID == b.ID })
	return models[:min(len(models), MaxModels)]
}

// ListModels asks a provider for all its pages of models. Its errors are those of CheckKey, or a
// fault with CodeNoModelList.
func (c *Client) ListModels(ctx context.Context, id ID, key secret.Value) ([]Model, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	var models []Model
	var query string
	for range maxPages {
		page, err := c.readPage(ctx, id, key, query)
		if err != nil {
			return nil, err
		}
		for _, entry := range page.Data {
			if id != OpenAI || !notForAgents.MatchString(entry.ID) {
				models = append(models, entry.model(id, key))
			}
		}
		next := page.nextQuery(c.endpoints[id].Dialect)
		if next == "" || next == query || len(models) >= MaxModels {
			break
		}
		query = next
	}
	return Tidy(models), nil
}

// OpenAI lists every model that it has, and only their names tell which hold a conversation.
var notForAgents = regexp.MustCompile(`embedding|tts|whisper|dall-e|image|moderation|audio|realtime|transcribe|davinci|babbage|sora|search|instruct`)

func (c *Client) readPage(ctx context.Context, id ID, key secret.Value, query string) (page modelPage, err error) {
	name := c.Endpoint(id).Name
	response, err := c.get(ctx, id, key, "/v1/models?"+query)
	if err != nil {
		return page, refused(CodeUnreachable, "%s", Unreachable(name, key, err))
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxPageBytes))
	switch status := response.StatusCode; {
	case err != nil:
		return page, refused(CodeUnreachable, "%s", Unreachable(name, key, err))
	case status == http.StatusUnauthorized && key.Reveal() == "":
		return page, refused(CodeKeyRefused, "%s asks for a key.", name)
	case status == http.StatusUnauthorized:
		return page, errKeyRefused(name)
	case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests:
		return page, refused(CodeUnreachable, "%s is not answering properly (status %d).", name, status)
	case status != http.StatusOK:
		return page, refused(CodeNoModelList, "%s did not list its models (status %d).", name, status)
	}
	// Servers differ in the types of the optional fields, which then stay empty. A server that has
	// no model yet may give null for its data.
	if _ = json.Unmarshal(body, &page); page.Data == nil && page.Object != "list" {
		return page, refused(CodeNoModelList, "%s answered with something other than a list of models.", name)
	}
	return page, nil
}

type modelPage struct {
	Object  string       `json:"object"`
	Data    []modelEntry `json:"data"`
	HasMore bool         `json:"has_more"`
	Links   struct {
		Next string `json:"next"`
	} `json:"links"`
}

// nextQuery takes only the query of a link, so that the key stays with its own address.
func (p modelPage) nextQuery(dialect Dialect) string {
	if link, err := url.Parse(p.Links.Next); err == nil && link.RawQuery != "" {
		return link.Query().Encode()
	}
	if !p.HasMore || len(p.Data) == 0 {
		return ""
	}
	cursor := "after"
	if dialect == Messages {
		cursor = "after_id"
	}
	return url.Values{cursor: {p.Data[len(p.Data)-1].ID}}.Encode()
}

// modelEntry has Anthropic's fields and OpenRouter's. Other servers give little but the id.
type modelEntry struct {
	ID            string `json:"id"`
	Name          string `json:"name"`
	DisplayName   string `json:"display_name"`
	ContextLength int64  `json:"context_length"`
	TopProvider   struct {
		OutputTokens int64 `json:"max_completion_tokens"`
	} `json:"top_provider"`
	Parameters []string `json:"supported_parameters"`
	// Pricing is in dollars for one token.
	Pricing map[string]json.RawMessage `json:"pricing"`
}

func (e modelEntry) model(id ID, key secret.Value) Model {
	model := Model{
		ID: Redact(e.ID, key), Name: Redact(cmp.Or(e.DisplayName, e.Name), key),
		ContextTokens: e.ContextLength, OutputTokens: e.TopProvider.OutputTokens,
	}
	if e.Parameters != nil && !slices.Contains(e.Parameters, "tools") {
		model.Unfit = NoTools
	}
	// Other servers use the same names for other units.
	if id == OpenRouter {
		model.Price = NewPrice(e.price("prompt"), e.price("completion"), e.price("input_cache_read"), e.price("input_cache_write"))
	}
	return model
}

func (e modelEntry) price(kind string) *float64 {
	var perToken float64
	if written := strings.Trim(string(e.Pricing[kind]), `"`); written == "null" || json.Unmarshal([]byte(written), &perToken) != nil {
		return nil
	}
	return new(perToken * 1e6)
}
