package api

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"regexp"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// problem is the body of every error reply.
type problem struct {
	status  int
	Message string `json:"error"`
	Code    string `json:"code,omitempty"`
	Details any    `json:"details,omitempty"`
	// Said repeats Message for a plugin's failure, and FieldErrors a detail, where Paperclip's clients look.
	Said        string `json:"message,omitempty"`
	FieldErrors any    `json:"fieldErrors,omitempty"`
}

func (p *problem) Error() string  { return p.Message }
func (p *problem) GetStatus() int { return p.status }

var statusOfKind = map[fault.Kind]int{
	fault.Invalid:         http.StatusBadRequest,
	fault.Unauthenticated: http.StatusUnauthorized,
	fault.Forbidden:       http.StatusForbidden,
	fault.NotFound:        http.StatusNotFound,
	fault.Conflict:        http.StatusConflict,
	fault.TooLarge:        http.StatusRequestEntityTooLarge,
	fault.Refused:         http.StatusUnprocessableEntity,
	fault.Unavailable:     http.StatusServiceUnavailable,
}

// present shows a fault as it is, and names trouble with the disk or the database. Anything else
// is logged, and the caller learns only that it failed.
func present(ctx context.Context, request string, err error) *problem {
	if failure, ok := errors.AsType[*pluginrpc.Error](err); ok {
		return presentPluginFailure(failure)
	}
	known, isFault := errors.AsType[*fault.Error](store.Explain("the data folder", err))
	if !isFault || known.Kind == fault.Internal {
		if ctx.Err() != nil {
			return &problem{status: http.StatusServiceUnavailable, Message: "The request was cut off, as happens when the app quits or restores a backup."}
		}
		slog.Error("a request failed", "request", request, "error", err)
		return &problem{status: http.StatusInternalServerError, Message: "Something went wrong inside the app. Its log has the details."}
	}
	if fault.KindOf(err) == fault.Internal {
		slog.Error("a request met trouble with the data folder", "request", request, "error", err)
	}
	shown := &problem{status: statusOfKind[known.Kind], Message: text.Clip(known.Message, maxMessageBytes), Code: known.Code, FieldErrors: known.Details["fieldErrors"]}
	if known.Code == datadir.CodeDiskFull {
		shown.status = http.StatusInsufficientStorage
	}
	if known.Code != "" {
		known = known.With("code", known.Code)
	}
	if known.Details != nil {
		shown.Details = known.Details
	}
	return shown
}

func writeError(w http.ResponseWriter, r *http.Request, err error) {
	shown := present(r.Context(), r.Method+" "+r.URL.Path, err)
	if inOpenWork(r.URL.Path) {
		writeJSON(w, shown.status, shown.asOpenWork())
		return
	}
	writeJSON(w, shown.status, shown)
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The caller has gone if this fails.
}

// Refusing returns a server that answers every request with err, for an instance whose data is closed.
func Refusing(err error) *http.Server {
	return gate(func(http.ResponseWriter, *http.Request, *client) error {
		return fault.New(fault.Unavailable, "%s", err)
	})
}

// violation is one way in which a request misses its schema. It never repeats a value, which could be a key.
type violation struct {
	Code    string   `json:"code"`
	Path    []string `json:"path"`
	Message string   `json:"message"`
}

// These keep a refusal short, whatever it quotes of the request.
const (
	maxViolations   = 50
	maxMessageBytes = 4 << 10
)

var (
	missingProperty = regexp.MustCompile(`^expected required property (\S+) to be present$`)
	// undecodable is what the decoder says of a value that its schema let through.
	undecodable = regexp.MustCompile(`^json: cannot unmarshal (\w+).* into Go (?:value|struct field \w*\.(\S*)) of type (\S+)`)
)

// decodingProblem words huma's own errors as Paperclip does, where a schema failure is a 400.
func decodingProblem(status int, message string, causes ...error) huma.StatusError {
	if len(causes) == 0 || status >= http.StatusInternalServerError {
		return &problem{status: status, Message: message}
	}
	causes = causes[:min(len(causes), maxViolations)]
	violations := make([]violation, len(causes))
	for i, cause := range causes {
		found := violation{Code: "invalid_value", Path: []string{}, Message: cause.Error()}
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			found.Path, found.Message = strings.Split(detail.Location, ".")[1:], detail.Message
		}
		if missing := missingProperty.FindStringSubmatch(found.Message); missing != nil {
			found = violation{Code: "invalid_type", Path: append(found.Path, missing[1]), Message: "Required"}
		}
		if misfit := undecodable.FindStringSubmatch(found.Message); misfit != nil {
			found = misfitViolation(misfit[1], misfit[2], misfit[3])
		}
		found.Message = text.Clip(found.Message, maxMessageBytes)
		violations[i] = found
	}
	return &problem{status: http.StatusBadRequest, Message: "Validation error", Details: violations}
}

func misfitViolation(given, field, goType string) violation {
	found := violation{Code: "invalid_type", Path: strings.FieldsFunc(field, func(r rune) bool { return r == '.' }), Message: "cannot be this " + given}
	switch {
	case given == "number" && strings.HasPrefix(goType, "int"):
		found.Message = "expected a whole number of at most 18 digits, with no point or exponent"
	case given == "number":
		found.Message = "expected a number that fits in 64 bits"
	}
	return found
}
