package tool

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// toolReceipts is the member of a run's result that holds a receipt for each idempotency key.
const toolReceipts = "semanticToolReceipts"

// Keyed is in the arguments of each tool that must not act twice. huma reads only exported embedded types.
type Keyed struct {
	IdempotencyKey string `json:"idempotencyKey" minLength:"1" maxLength:"240" doc:"A name of your choice for this action. Sending it again with the same arguments repeats the result, not the action."`
}

func (k Keyed) key() string { return k.IdempotencyKey }

type keyed interface{ key() string }

// receipt says that a call took effect. Its arguments, which can be long, are kept as a digest.
type receipt struct {
	OperationID string `json:"operationId"`
	InputDigest string `json:"inputDigest"`
	Result      any    `json:"result"`
}

func digest(parts ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(parts) // They were decoded from JSON.
	return hex.EncodeToString(hash.Sum(nil))
}

// receiptsOf returns the receipts under one member of a run's result.
func receiptsOf(run db.Run, member string) (map[string]receipt, error) {
	all := map[string]receipt{}
	stored, _ := run.ResultJSON[member].(map[string]any)
	if stored == nil {
		return all, nil
	}
	return all, column.Object(stored).Decode(&all)
}

// saveReceipt reads the run afresh, since the call's own effect may have changed it.
func saveReceipt(ctx context.Context, tx *store.Tx, runID, member, key string, made receipt) error {
	run, err := tx.GetRun(ctx, runID)
	if err != nil {
		return err
	}
	all, err := receiptsOf(run, member)
	if err != nil {
		return err
	}
	all[key] = made
	if run.ResultJSON == nil {
		run.ResultJSON = column.Object{}
	}
	run.ResultJSON[member] = all
	return tx.SaveRun(ctx, db.SaveRunParams(run))
}

func conflict(key, used string) error {
	return fault.New(fault.Conflict, "The key %q was already used for %s. A different action needs a new idempotencyKey.", key, used).WithCode(CodeConflict)
}

// replay returns the result that a run got for the same call, or nil if the key is new to it.
func (c *Call) replay(run db.Run, in keyed) (result any, err error) {
	all, err := receiptsOf(run, toolReceipts)
	earlier, used := all[in.key()]
	switch {
	case err != nil || !used:
		return result, err
	case earlier.OperationID != c.tool.Name:
		return nil, conflict(in.key(), earlier.OperationID)
	case earlier.InputDigest != digest(in):
		return nil, conflict(in.key(), earlier.OperationID+" with other arguments")
	default:
		return earlier.Result, nil
	}
}

func (c *Call) keep(ctx context.Context, tx *store.Tx, in keyed, result any) error {
	return saveReceipt(ctx, tx, c.Run.ID, toolReceipts, in.key(), receipt{OperationID: c.tool.Name, InputDigest: digest(in), Result: result})
}

// once makes a Handler whose effect and receipt commit together. A call that fails leaves neither,
// so its key stays free.
func once[In keyed](act rule[In]) Handler {
	return writing(func(ctx context.Context, tx *store.Tx, call *Call, in In) (any, error) {
		if result, err := call.replay(call.Run, in); err != nil || result != nil {
			return result, err
		}
		result, err := act(ctx, tx, call, in)
		if err != nil {
			return nil, err
		}
		return result, call.keep(ctx, tx, in, result)
	})
}
