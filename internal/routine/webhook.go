package routine

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// How a webhook's sender proves who it is.
const (
	Bearer     = "bearer"
	HMAC       = "hmac_sha256"
	GitHubHMAC = "github_hmac"
	Unsigned   = "none"
)

const maxIdempotencyKey = 255

// Delivery is one call of a webhook.
type Delivery struct {
	Header http.Header
	// Body holds the bytes as they were sent, which is what is signed.
	Body []byte
}

// Signed reports whether a trigger is a webhook that checks its calls.
func Signed(row db.RoutineTrigger) bool {
	return row.Kind == Webhook && !optional.Is(row.SigningMode, Unsigned)
}

// FindWebhook returns the trigger with a public id.
func FindWebhook(ctx context.Context, tx *store.Tx, publicID string) (db.RoutineTrigger, error) {
	row, err := tx.GetRoutineTriggerByPublicID(ctx, &publicID)
	return row, store.NotFound(err, true, "Webhook")
}

// Receive checks a delivery against key, the trigger's secret, and fires its routine. A delivery
// with the idempotency key of an earlier one returns that one's firing.
func Receive(ctx context.Context, tx *store.Tx, trigger db.RoutineTrigger, key secret.Value, delivery Delivery) (Run, error) {
	signature, err := delivery.verify(trigger, key.Reveal(), tx.Now.Time())
	if err != nil {
		return Run{}, err
	}
	row, err := tx.GetRoutine(ctx, trigger.RoutineID)
	if err != nil {
		return Run{}, err
	}
	f := newFiring(tx, actor.System(), row, Webhook)
	if f.run.TriggerPayload, err = delivery.payload(); err != nil {
		return Run{}, err
	}
	f.values, f.run.TriggerID, f.run.SignatureHash = valuesIn(f.run.TriggerPayload), &trigger.ID, optional.Of(signature)
	f.run.IdempotencyKey = optional.Of(cmp.Or(delivery.Header.Get("Idempotency-Key"), delivery.Header.Get("X-GitHub-Delivery")))
	if len(optional.Value(f.run.IdempotencyKey)) > maxIdempotencyKey {
		return Run{}, fault.New(fault.Invalid, "An idempotency key can be at most %d bytes.", maxIdempotencyKey)
	}
	if earlier, err := f.repeats(ctx, tx); err != nil || earlier != nil {
		return optional.Value(earlier), err
	}
	replayed, err := store.Maybe(tx.GetRoutineRunBySignature(ctx, db.GetRoutineRunBySignatureParams{TriggerID: &trigger.ID, SignatureHash: f.run.SignatureHash}))
	switch {
	case err != nil:
		return Run{}, err
	case replayed != nil:
		return Run{}, fault.New(fault.Conflict, "This signed call was received before. Sign a new call with a new timestamp.")
	case !trigger.Enabled:
		return Run{}, errTriggerOff
	case row.Status != Active:
		return Run{}, errNotActive(row)
	}
	return f.onRequest(ctx, tx)
}

// NoteRefusal shows on a webhook why its last call was refused, since senders seldom do.
func NoteRefusal(ctx context.Context, tx *store.Tx, triggerID, why string) error {
	row, err := store.Maybe(tx.GetRoutineTrigger(ctx, triggerID))
	if row == nil || optional.Is(row.LastRefusal, why) {
		return err
	}
	row.LastRefusal = &why
	announce(tx, row.CompanyID, row.RoutineID)
	return tx.SaveRoutineTrigger(ctx, db.SaveRoutineTriggerParams(*row))
}

// verify returns a hash of the signature, if that is of a kind that may be used only once.
func (d Delivery) verify(trigger db.RoutineTrigger, key string, now time.Time) (string, error) {
	switch mode := optional.Value(trigger.SigningMode); {
	case mode == Unsigned:
		return "", nil
	case key == "":
		return "", fault.New(fault.Unauthenticated, "This webhook has no secret. Make a new one on the routine's page.")
	case mode == Bearer:
		scheme, token, _ := strings.Cut(d.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") || !hmac.Equal([]byte(strings.TrimSpace(token)), []byte(key)) {
			return "", fault.New(fault.Unauthenticated, "The Authorization header does not hold the webhook's secret.")
		}
		return "", nil
	case mode == GitHubHMAC:
		if !matches(cmp.Or(d.Header.Get("X-Hub-Signature-256"), d.Header.Get("X-Paperclip-Signature")), sign(key, "", d.Body)) {
			return "", fault.New(fault.Unauthenticated, "X-Hub-Signature-256 is missing, or does not match the body and the webhook's secret.")
		}
		return "", nil
	}
	timestamp := d.Header.Get("X-Paperclip-Timestamp")
	expected := sign(key, timestamp+".", d.Body)
	if !matches(d.Header.Get("X-Paperclip-Signature"), expected) {
		return "", fault.New(fault.Unauthenticated, "X-Paperclip-Signature is missing, or does not match the timestamp, the body and the webhook's secret.")
	}
	window := optional.Value(trigger.ReplayWindowSec)
	if now.Sub(momentOf(timestamp)).Abs() > time.Duration(window)*time.Second {
		return "", fault.New(fault.Unauthenticated, "X-Paperclip-Timestamp is not a Unix time within %d seconds of now.", window)
	}
	sum := sha256.Sum256(expected)
	return hex.EncodeToString(sum[:]), nil
}

func sign(key, prefix string, body []byte) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(prefix))
	mac.Write(body)
	return mac.Sum(nil)
}

func matches(header string, expected []byte) bool {
	given, err := hex.DecodeString(strings.TrimPrefix(strings.TrimSpace(header), "sha256="))
	return err == nil && hmac.Equal(given, expected)
}

// momentOf reads Unix seconds or milliseconds. Anything else is 1970.
func momentOf(timestamp string) time.Time {
	count, _ := strconv.ParseInt(timestamp, 10, 64)
	if count > 1e12 {
		return time.UnixMilli(count)
	}
	return time.Unix(max(count, 0), 0)
}

// payload keeps numbers as they were written, since ids are often too long for a float.
func (d Delivery) payload() (column.Object, error) {
	body := bytes.TrimSpace(bytes.TrimPrefix(d.Body, []byte("\uFEFF")))
	if len(body) == 0 {
		return nil, nil
	}
	var payload column.Object
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if !json.Valid(body) || decoder.Decode(&payload) != nil {
		return nil, fault.New(fault.Invalid, "A webhook's body must be a JSON object, or empty. On GitHub, set the content type to application/json.")
	}
	return payload, nil
}
