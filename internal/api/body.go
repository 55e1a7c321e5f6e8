package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	maxJSONBytes = 10 << 20
	maxJSONDepth = 64
)

var errBodyTooLarge = fault.New(fault.TooLarge, "A request's body can be at most 10 MB.")

// checkRequest refuses text that is not UTF-8, and a body that is not JSON within the limits.
// The body is taken as JSON whatever its Content-Type, and an empty one as {}.
func checkRequest(w http.ResponseWriter, r *http.Request) error {
	query, err := url.QueryUnescape(r.URL.RawQuery)
	if err != nil || !utf8.ValidString(query) || !utf8.ValidString(r.URL.Path) {
		return fault.New(fault.Invalid, "The address is not valid UTF-8 with percent escapes.")
	}
	if r.Method == http.MethodGet || r.Method == http.MethodDelete || strings.HasSuffix(r.URL.Path, "/attachments") || uploadPart.MatchString(r.URL.Path) || r.URL.Path == backupUploadPath {
		return nil
	}
	limit, errTooLarge := int64(maxJSONBytes), errBodyTooLarge
	if inlineImport.MatchString(r.URL.Path) {
		limit, errTooLarge = maxImportBytes, errImportTooLarge
	}
	if r.ContentLength > limit {
		return errTooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return errTooLarge
	}
	if err != nil {
		return fault.New(fault.Invalid, "The request's body ended early.")
	}
	if body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF"))); len(body) == 0 {
		body = []byte("{}")
	}
	if err := checkJSON(body); err != nil {
		return err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	return nil
}

func checkJSON(body []byte) error {
	if !utf8.Valid(body) {
		return fault.New(fault.Invalid, "The request's body is not valid UTF-8.")
	}
	if depthOf(body) > maxJSONDepth {
		return fault.New(fault.Invalid, "JSON can be nested at most %d deep.", maxJSONDepth)
	}
	var members map[string]json.RawMessage
	if syntax, malformed := errors.AsType[*json.SyntaxError](json.Unmarshal(body, &members)); malformed {
		return fault.New(fault.Invalid, "The request's body is not valid JSON: %v, at byte %d.", syntax, syntax.Offset)
	}
	// Decoding ignores case, so the twin of a checked member could replace it unchecked.
	seen := make(map[string]bool, len(members))
	for name := range members {
		folded := strings.ToLower(strings.ToUpper(name))
		if seen[folded] {
			return fault.New(fault.Invalid, "The request's body has %q twice.", text.Clip(folded, 100))
		}
		seen[folded] = true
	}
	return nil
}

func depthOf(body []byte) int {
	var depth, deepest int
	var quoted bool
	for i := 0; i < len(body); i++ {
		switch c := body[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '{' || c == '[':
			depth++
			deepest = max(deepest, depth)
		case c == '}' || c == ']':
			depth--
		}
	}
	return deepest
}
