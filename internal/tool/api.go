package tool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	// maxAPIBytes bounds both a request and a reply.
	maxAPIBytes = 10 << 20
	apiTimeout  = 30 * time.Second
	maxChanges  = 512
	// apiReceipts is the member of a run's result that holds a receipt for each change through call_api.
	apiReceipts = "apiToolReceipts"
	// receiptBytes is the most of a reply that its receipt keeps, since the run's record holds them all.
	receiptBytes = 4 << 10
)

// API is the app's HTTP API, as call_api reaches it.
type API interface {
	// Document returns the OpenAPI document.
	Document() ([]byte, error)
	// ServeAs answers a request as if it had come with by's token.
	ServeAs(by actor.Actor, w http.ResponseWriter, r *http.Request)
}

func apiTools() []Tool {
	return []Tool{{
		Name: "search_api", Switch: APITools, Handler: reading(searchAPI),
		Description: "Find the operations of the company's API that call_api can make, with their parameters. Use it for what no other tool does.",
	}, {
		Name: "call_api", Switch: APITools, Handler: withStatus(Typed(callAPI)),
		Description: "Make one operation that search_api found, as yourself. If a change's outcome is unknown, read to find out whether it happened.",
	}, {
		Name: "read_api_artifact", Switch: APITools, Handler: reading(readArtifact),
		Description: "Read on in a text reply that was too long for call_api to return.",
	}}
}

// apiResult is call_api's result.
type apiResult struct {
	OK          bool    `json:"ok"`
	Status      int     `json:"status"`
	OperationID string  `json:"apiOperationId,omitempty"`
	ContentType string  `json:"contentType,omitempty"`
	RetryAfter  *string `json:"retryAfter"`
	// Outcome is "unknown" for a change that may or may not have been made.
	Outcome  string    `json:"outcome,omitempty"`
	Error    string    `json:"error,omitempty"`
	Data     any       `json:"data,omitempty"`
	Artifact *artifact `json:"artifact,omitempty"`
	Preview  string    `json:"preview,omitempty"`
}

const unknown = "unknown"

func (r apiResult) withUnknownOutcome() apiResult {
	r.Outcome, r.Error = unknown, "The change may or may not have been made, and will not be sent again. Read the record to find out."
	return r
}

var refusalStatus = map[fault.Kind]int{
	fault.Invalid: http.StatusBadRequest, fault.Forbidden: http.StatusForbidden, fault.NotFound: http.StatusNotFound,
	fault.Conflict: http.StatusConflict, fault.TooLarge: http.StatusRequestEntityTooLarge, fault.Refused: http.StatusUnprocessableEntity,
}

// withStatus gives call_api's own refusals the shape of the API's, and makes both the tool's errors.
func withStatus(handler Handler) Handler {
	run := handler.Run
	handler.Run = func(ctx context.Context, call *Call, arguments json.RawMessage) (any, error) {
		result, err := run(ctx, call, arguments)
		if status, isRefusal := refusalStatus[fault.KindOf(err)]; isRefusal {
			return Failure{apiResult{Status: status, Error: explain(ctx, call.tool.Name, err)}}, nil
		}
		if reply, _ := result.(apiResult); err == nil && !reply.OK {
			return Failure{reply}, nil
		}
		return result, err
	}
	return handler
}

func callAPI(ctx context.Context, call *Call, in apiRequest) (any, error) {
	all, err := call.server.catalog()
	if err != nil {
		return nil, err
	}
	if err := in.resolve(all, call.By.CompanyID); err != nil {
		return nil, err
	}
	address, err := in.address(call.By.CompanyID)
	if err != nil {
		return nil, err
	}
	body, contentType, err := in.content(ctx, call)
	if err != nil {
		return nil, err
	}
	request := &http.Request{
		Method: in.operation.method, URL: address, Header: http.Header{"Content-Type": {contentType}},
		Body: io.NopCloser(bytes.NewReader(body)), ContentLength: int64(len(body)),
	}
	if in.operation.writes() {
		// Once a change is on its way its outcome is recorded, whether or not the caller still listens.
		return change(context.WithoutCancel(ctx), call, in, request)
	}
	if err := call.Read(ctx, func(tx *store.Tx) error { return in.admit(ctx, tx, call.Binding) }); err != nil {
		return nil, err
	}
	return call.dispatch(ctx, in.OperationID, request), nil
}

// change sends a request at most once. Its receipt says "unknown" from before it leaves until the reply is in.
func change(ctx context.Context, call *Call, in apiRequest, request *http.Request) (apiResult, error) {
	key := cmp.Or(in.IdempotencyKey, call.ID, store.NewID())
	in.IdempotencyKey = ""
	made := receipt{OperationID: in.OperationID, InputDigest: digest(in), Result: apiResult{OperationID: in.OperationID}.withUnknownOutcome()}
	var earlier *apiResult
	err := call.Write(ctx, func(tx *store.Tx) (err error) {
		if err := in.admit(ctx, tx, call.Binding); err != nil {
			return err
		}
		if earlier, err = call.sentBefore(key, made); err != nil || earlier != nil {
			return err
		}
		return saveReceipt(ctx, tx, call.Run.ID, apiReceipts, key, made)
	})
	if err != nil || earlier != nil {
		return optional.Value(earlier), err
	}

	result := call.dispatch(ctx, in.OperationID, request)
	if class := result.Status / 100; result.Status == http.StatusRequestTimeout || (class != 2 && class != 4) {
		result = result.withUnknownOutcome()
	}
	made.Result = result.abridged()
	err = call.server.Store.Write(ctx, func(tx *store.Tx) error {
		if err := saveReceipt(ctx, tx, call.Run.ID, apiReceipts, key, made); err != nil {
			return err
		}
		return call.logChange(ctx, tx, in.operation, result)
	})
	// The model must still hear what happened, or it would try again.
	if err != nil && !store.Missing(err) {
		slog.Error("a change through call_api was not recorded", "operation", in.OperationID, "error", err)
	}
	return result, nil
}

// sentBefore returns the result of the change that a new one repeats, or nil if it may be sent.
func (c *Call) sentBefore(key string, made receipt) (earlier *apiResult, err error) {
	all, err := receiptsOf(c.Run, apiReceipts)
	if err != nil {
		return nil, err
	}
	if same, used := all[key]; used && same.InputDigest != made.InputDigest {
		return nil, conflict(key, "another request, to "+same.OperationID)
	}
	for otherKey, other := range all {
		result, _ := other.Result.(map[string]any)
		if otherKey == key || (other.InputDigest == made.InputDigest && result["outcome"] == unknown) {
			err := column.Object(result).Decode(&earlier)
			return earlier, err
		}
	}
	if len(all) >= maxChanges {
		err = fault.New(fault.Refused, "A run can make at most %d changes through call_api. Yield, and go on in the next run.", maxChanges)
	}
	return earlier, err
}

func (r apiResult) abridged() apiResult {
	if encoded, _ := encode(r.Data); len(encoded) > receiptBytes {
		r.Data, r.Preview = nil, text.Clip(encoded, previewBytes)
	}
	return r
}

// logChange records no argument, since any could be private.
func (c *Call) logChange(ctx context.Context, tx *store.Tx, made *operation, result apiResult) error {
	entity, details := activity.Agent(c.Agent), column.Object{"operationId": made.ID, "status": result.Status, "ok": result.OK, "outcome": optional.Of(result.Outcome)}
	if c.Standing == InCompany {
		details["name"] = c.Agent.Name
	} else {
		entity, details["identifier"], details["title"] = activity.Issue(c.Task), c.Task.Identifier, c.Task.Title
	}
	return activity.Log(ctx, tx, c.By, "runner.api_called", entity, details)
}
