// Package pluginrpc is the framing that a plugin's worker and its host share: JSON-RPC 2.0 in both
// directions, one message on each line, with an invocation beside the params.
package pluginrpc

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/paperclip-desktop/paperclip-desktop/internal/jsonguard"
)

// MaxLineBytes is the largest message in either direction.
const MaxLineBytes = 64 << 20

// ErrLineTooLong ends a connection whose peer has passed MaxLineBytes.
var ErrLineTooLong = fmt.Errorf("a line is longer than the limit of %d MB", MaxLineBytes>>20)

// The protocol's error codes.
const (
	CodeParse             = -32700
	CodeInvalidRequest    = -32600
	CodeMethodNotFound    = -32601
	CodeInvalidParams     = -32602
	CodeInternal          = -32603
	CodeWorkerUnavailable = -32000
	CodeCapabilityDenied  = -32001
	CodeWorkerError       = -32002
	CodeTimeout           = -32003
	CodeNotImplemented    = -32004
	CodeScopeDenied       = -32005
	CodeCrossTenantConfig = -32006
	// CodeUnreachable is this app's own.
	CodeUnreachable = -32050
)

// Error is a refusal that keeps its code across the connection.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an Error with a formatted message.
func Errorf(code int, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code of the Error in err's chain, or zero.
func CodeOf(err error) int {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	return 0
}

// Invocation is the host's record of one call, as the worker is told it.
type Invocation struct {
	ID    string `json:"id"`
	Scope struct {
		CompanyID string `json:"companyId"`
	} `json:"scope"`
	Traceparent string `json:"traceparent,omitempty"`
}

// Message is a request, a notification or a response.
type Message struct {
	Version string `json:"jsonrpc"`
	// ID is a string or a number, and is absent from a notification.
	ID     json.RawMessage `json:"id,omitempty"`
	Method string          `json:"method,omitempty"`
	Params json.RawMessage `json:"params,omitempty"`
	// Result holds null, and is not left out, for a call that returns nothing.
	Result json.RawMessage `json:"result,omitempty"`
	Error  *Error          `json:"error,omitempty"`
	// Invocation goes to the worker, and InvocationID comes back on what that call causes.
	Invocation   *Invocation `json:"paperclipInvocation,omitempty"`
	InvocationID string      `json:"paperclipInvocationId,omitempty"`
}

// NewMessage returns a request or notification that has no id yet.
func NewMessage(method string, params any) (Message, error) {
	if params == nil {
		params = struct{}{}
	}
	encoded, err := json.Marshal(params)
	if err != nil {
		return Message{}, Errorf(CodeInvalidParams, "The params of %s cannot be written as JSON: %v.", method, err)
	}
	return Message{Method: method, Params: encoded}, nil
}

// Decode reads the params into target. Absent ones leave it as it is.
func (m Message) Decode(target any) error {
	if len(m.Params) == 0 {
		return nil
	}
	if err := decode(m.Params, target); err != nil {
		return Errorf(CodeInvalidParams, "The params of %s cannot be read: %v.", m.Method, err)
	}
	return nil
}

// decode bounds the number of values, unless they stay encoded.
func decode(encoded json.RawMessage, target any) error {
	if _, staysEncoded := target.(*json.RawMessage); !staysEncoded && jsonguard.Bulk.CheckValues(encoded) != nil {
		return fmt.Errorf("the limit is %d,000 values", jsonguard.Bulk)
	}
	return json.Unmarshal(encoded, target)
}

func (m Message) hasID() bool { return len(m.ID) > 0 && string(m.ID) != "null" }

// parse reports false for a line that is no message. Each side numbers its own requests, so only
// the fields tell a response from a request.
func parse(line []byte) (message Message, ok bool) {
	if json.Unmarshal(line, &message) != nil || message.Version != "2.0" {
		return Message{}, false
	}
	if message.hasID() && (message.ID[0] == '{' || message.ID[0] == '[') {
		return Message{}, false
	}
	return message, message.Method != "" || message.Result != nil || message.Error != nil
}
