package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/jsonguard"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	maxJSONBytes = 10 << 20
	// A body of more than largeBodyBytes takes its turn, and waits for at most turnPatience.
	largeBodyBytes = 256 << 10
	turnPatience   = time.Minute
)

var errBodyTooLarge = fault.New(fault.TooLarge, "A request's body can be at most 10 MB.")

// checkRequest refuses text that is not UTF-8, and a body that is not JSON within the limits.
// The body is taken as JSON whatever its Content-Type, and an empty one as {}.
func checkRequest(w http.ResponseWriter, r *http.Request) error {
	query, err := url.QueryUnescape(r.URL.RawQuery)
	if err != nil || !utf8.ValidString(query) || !utf8.ValidString(r.URL.Path) {
		return fault.New(fault.Invalid, "The address is not valid UTF-8 with percent escapes.")
	}
	if !takesJSON(r) {
		return nil
	}
	limit, values, errTooLarge := int64(maxJSONBytes), jsonguard.Request, errBodyTooLarge
	if inlineImport.MatchString(r.URL.Path) {
		limit, values, errTooLarge = maxImportBytes, jsonguard.Bulk, errImportTooLarge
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
	if err := checkJSON(body, values); err != nil {
		return err
	}
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	r.Header.Set("Content-Type", "application/json")
	return nil
}

func takesJSON(r *http.Request) bool {
	isUpload := strings.HasSuffix(r.URL.Path, "/attachments") || uploadPart.MatchString(r.URL.Path) || r.URL.Path == backupUploadPath
	return r.Method != http.MethodGet && r.Method != http.MethodDelete && !isUpload
}

// turns has large bodies handled a few at a time, since each takes many times its size in memory.
type turns chan struct{}

// take goes on without a turn rather than wait for ever, as behind a caller that has stopped reading its reply.
func (t turns) take(ctx context.Context) (done func()) {
	select {
	case t <- struct{}{}:
		return func() { <-t }
	case <-time.After(turnPatience):
	case <-ctx.Done():
	}
	return func() {}
}

func checkJSON(body []byte, values jsonguard.Limit) error {
	if !utf8.Valid(body) {
		return fault.New(fault.Invalid, "The request's body is not valid UTF-8.")
	}
	if err := values.Check(body); err != nil {
		return err
	}
	var members map[string]jsonguard.Unread
	if syntax, malformed := errors.AsType[*json.SyntaxError](json.Unmarshal(body, &members)); malformed {
		return fault.New(fault.Invalid, "The request's body is not valid JSON: %v, at byte %d.", syntax, syntax.Offset)
	}
	// This covers the routes that decode for themselves, and unmarshal the records within a body.
	seen := make(map[string]bool, len(members))
	for name := range members {
		folded := jsonguard.Fold(name)
		if seen[folded] {
			return fault.New(fault.Invalid, "The request's body has %q twice.", text.Clip(folded, 100))
		}
		seen[folded] = true
	}
	return nil
}

// unmarshal decodes the body of a route that has a schema.
func unmarshal(body []byte, target any) error {
	if err := json.Unmarshal(body, target); err != nil {
		return err
	}
	return jsonguard.Twins(body, target)
}
