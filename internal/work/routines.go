package work

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/routine"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// UpdateRoutine is routine.Update. It also answers an agent's request to turn the routine on, if
// the change settles that.
func UpdateRoutine(ctx context.Context, tx *store.Tx, by actor.Actor, id string, change routine.Change) (routine.Routine, error) {
	updated, err := routine.Update(ctx, tx, by, id, change)
	if err != nil || updated.PendingApprovalID == nil || updated.Status == routine.Paused {
		return updated, err
	}
	status := approval.Cancelled
	if updated.Status == routine.Active {
		status = approval.Approved
	}
	err = closeRoutineRequest(ctx, tx, by, *updated.PendingApprovalID, status)
	updated.PendingApprovalID = nil
	return updated, err
}

func closeRoutineRequest(ctx context.Context, tx *store.Tx, by actor.Actor, id, status string) error {
	asked, err := tx.GetApproval(ctx, id)
	if err != nil {
		return err
	}
	// An agent that withdraws its own request needs no news of that.
	if by.IsAgent() {
		return approval.Close(ctx, tx, by, &asked, status, nil)
	}
	return closeApproval(ctx, tx, by, &asked, status, nil)
}

// DeleteRoutine is routine.Delete, with the webhooks' secrets and any pending approval.
func (a *Accounts) DeleteRoutine(ctx context.Context, by actor.Actor, id string) error {
	return a.Discarding(ctx, func(ctx context.Context, tx *store.Tx) error {
		doomed, err := routine.Get(ctx, tx, by, id)
		if err == nil {
			err = routine.Delete(ctx, tx, by, id)
		}
		if err != nil || doomed.PendingApprovalID == nil {
			return err
		}
		return closeRoutineRequest(ctx, tx, by, *doomed.PendingApprovalID, approval.Cancelled)
	})
}

// DeleteTrigger is routine.DeleteTrigger, with a webhook's secret.
func (a *Accounts) DeleteTrigger(ctx context.Context, by actor.Actor, id string) error {
	return a.Discarding(ctx, func(ctx context.Context, tx *store.Tx) error { return routine.DeleteTrigger(ctx, tx, by, id) })
}

// AddTrigger is routine.AddTrigger. A webhook gets a secret, which only this reply shows.
func (a *Accounts) AddTrigger(ctx context.Context, by actor.Actor, routineID string, input routine.NewTrigger) (routine.SavedTrigger, error) {
	if input.Kind == routine.Webhook && input.SigningMode != routine.Unsigned {
		return a.withWebhookSecret(ctx, by, func(ctx context.Context, tx *store.Tx, item db.StrayKey) (routine.SavedTrigger, error) {
			return routine.AddTrigger(ctx, tx, by, routineID, input, &item)
		})
	}
	return store.Value(ctx, a.Store.Write, func(tx *store.Tx) (routine.SavedTrigger, error) {
		return routine.AddTrigger(ctx, tx, by, routineID, input, nil)
	})
}

// RotateWebhookSecret is for the board. Only this reply shows the new secret.
func (a *Accounts) RotateWebhookSecret(ctx context.Context, by actor.Actor, triggerID string) (routine.SavedTrigger, error) {
	return a.withWebhookSecret(ctx, by, func(ctx context.Context, tx *store.Tx, item db.StrayKey) (routine.SavedTrigger, error) {
		return routine.RotateSecret(ctx, tx, by, triggerID, item)
	})
}

func (a *Accounts) withWebhookSecret(ctx context.Context, by actor.Actor, claim Claimer[routine.SavedTrigger]) (routine.SavedTrigger, error) {
	if err := by.RequireBoard(); err != nil {
		return routine.SavedTrigger{}, err
	}
	made := strings.ToLower(rand.Text() + rand.Text())
	saved, err := Keep(ctx, a, secret.New(made), claim)
	saved.SecretMaterial = &routine.SecretMaterial{WebhookSecret: made}
	return saved, err
}

// Deliver answers a call of a webhook. admitUnsigned says whether the caller may use one that has no secret.
func (a *Accounts) Deliver(ctx context.Context, publicID string, delivery routine.Delivery, admitUnsigned func() error) (routine.Run, error) {
	trigger, err := store.Value(ctx, a.Store.Read, func(tx *store.Tx) (db.RoutineTrigger, error) { return routine.FindWebhook(ctx, tx, publicID) })
	if err != nil {
		return routine.Run{}, err
	}
	fired, err := a.deliver(ctx, trigger, delivery, admitUnsigned)
	if fault.KindOf(err) != fault.Internal {
		why := err.Error()
		if err := a.Store.Write(ctx, func(tx *store.Tx) error { return routine.NoteRefusal(ctx, tx, trigger.ID, why) }); err != nil {
			slog.Warn("a webhook's refusal is not recorded", "error", err)
		}
	}
	return fired, err
}

func (a *Accounts) deliver(ctx context.Context, trigger db.RoutineTrigger, delivery routine.Delivery, admitUnsigned func() error) (routine.Run, error) {
	var key secret.Value
	var err error
	if routine.Signed(trigger) {
		key, err = a.Item(ctx, "The webhook's secret", trigger.KeyID, trigger.KeyStore)
	} else {
		err = admitUnsigned()
	}
	if err != nil && !errors.Is(err, keychain.ErrNotFound) {
		return routine.Run{}, err
	}
	return store.Value(ctx, a.Store.Write, func(tx *store.Tx) (routine.Run, error) {
		current, err := routine.FindWebhook(ctx, tx, *trigger.PublicID)
		if err != nil {
			return routine.Run{}, err
		}
		if optional.Value(current.KeyID) != optional.Value(trigger.KeyID) || routine.Signed(current) != routine.Signed(trigger) {
			return routine.Run{}, fault.New(fault.Conflict, "The webhook was changed during the call. Send it again.")
		}
		return routine.Receive(ctx, tx, current, key, delivery)
	})
}
