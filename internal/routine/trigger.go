package routine

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/schedule"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// The kinds of trigger, which are also the sources of their firings.
const (
	Schedule = "schedule"
	Webhook  = "webhook"
	API      = "api"
)

const (
	maxTriggers         = 20
	defaultReplayWindow = 300
)

// NewTrigger describes a trigger to add. Members that belong to another kind are ignored.
type NewTrigger struct {
	Kind            string  `json:"kind" doc:"schedule, webhook or api."`
	Label           *string `json:"label,omitempty" maxLength:"120"`
	Enabled         *bool   `json:"enabled,omitempty"`
	CronExpression  string  `json:"cronExpression,omitempty" maxLength:"500"`
	Timezone        string  `json:"timezone,omitempty" doc:"An IANA name. The default is UTC."`
	SigningMode     string  `json:"signingMode,omitempty" enum:"bearer,hmac_sha256,github_hmac,none"`
	ReplayWindowSec int64   `json:"replayWindowSec,omitempty" minimum:"30" maximum:"86400"`
}

// TriggerChange lists what to alter in a trigger. Members that belong to another kind are ignored.
type TriggerChange struct {
	Label           optional.Field[string] `json:"label,omitzero"`
	Enabled         *bool                  `json:"enabled,omitempty"`
	CronExpression  *string                `json:"cronExpression,omitempty" maxLength:"500"`
	Timezone        *string                `json:"timezone,omitempty"`
	SigningMode     *string                `json:"signingMode,omitempty" enum:"bearer,hmac_sha256,github_hmac,none"`
	ReplayWindowSec *int64                 `json:"replayWindowSec,omitempty" minimum:"30" maximum:"86400"`
}

// SavedTrigger is a trigger after it was added or given a new secret.
type SavedTrigger struct {
	Trigger        Trigger         `json:"trigger"`
	SecretMaterial *SecretMaterial `json:"secretMaterial"`
	Revision       Revision        `json:"revision"`
}

// SecretMaterial is what a webhook's sender needs. It is shown once.
type SecretMaterial struct {
	WebhookURL    string `json:"webhookUrl"`
	WebhookSecret string `json:"webhookSecret"`
}

// Revision names a state of a routine and its triggers.
type Revision struct {
	ID             string `json:"id"`
	RevisionNumber int64  `json:"revisionNumber"`
}

var errWebhookIsBoards = fault.New(fault.Forbidden, "Only the board can add or change a webhook.")

// AddTrigger is for the board, and for the agent of a routine that is not active. item is the
// keychain item that holds a webhook's secret, or nil.
func AddTrigger(ctx context.Context, tx *store.Tx, by actor.Actor, routineID string, input NewTrigger, item *db.StrayKey) (SavedTrigger, error) {
	owner, err := findManaged(ctx, tx, by, routineID)
	if err != nil {
		return SavedTrigger{}, err
	}
	row, err := draftTrigger(tx, by, owner, input)
	if err != nil {
		return SavedTrigger{}, err
	}
	existing, err := tx.ListRoutineTriggers(ctx, routineID)
	switch {
	case err != nil:
		return SavedTrigger{}, err
	case by.IsAgent() && owner.Status == Active:
		return SavedTrigger{}, errIsOn
	case len(existing) >= maxTriggers:
		return SavedTrigger{}, fault.New(fault.Refused, "A routine can have at most %d triggers.", maxTriggers)
	case item != nil:
		row.KeyID, row.KeyStore, row.LastRotatedAt = &item.KeyID, &item.KeyStore, &tx.Now
	}
	return saveTrigger(ctx, tx, by, owner, row, "routine.trigger_created")
}

func draftTrigger(tx *store.Tx, by actor.Actor, owner db.Routine, input NewTrigger) (db.RoutineTrigger, error) {
	row := db.RoutineTrigger{
		ID: store.NewID(), CompanyID: owner.CompanyID, RoutineID: owner.ID, Kind: input.Kind, Label: input.Label,
		Enabled: !optional.Is(input.Enabled, false), CreatedAt: tx.Now,
	}
	switch input.Kind {
	case Schedule:
		row.CronExpression, row.Timezone = &input.CronExpression, new(cmp.Or(input.Timezone, "UTC"))
	case Webhook:
		row.PublicID, row.SigningMode = new(strings.ToLower(rand.Text())), new(cmp.Or(input.SigningMode, Bearer))
		row.ReplayWindowSec = new(cmp.Or(input.ReplayWindowSec, defaultReplayWindow))
	}
	err := validateTrigger(by, &row)
	return row, err
}

func validateTrigger(by actor.Actor, row *db.RoutineTrigger) error {
	switch {
	case row.Kind == Schedule:
		row.CronExpression = new(strings.Join(strings.Fields(*row.CronExpression), " "))
		row.Timezone = new(cmp.Or(strings.TrimSpace(*row.Timezone), "UTC"))
		_, err := scheduleOf(*row)
		return err
	case row.Kind != Webhook:
		return oneOf("kind", row.Kind, Schedule, Webhook, API)
	case by.IsAgent():
		return errWebhookIsBoards
	case *row.ReplayWindowSec < 30 || *row.ReplayWindowSec > 86400:
		return fault.New(fault.Invalid, "replayWindowSec must be between 30 and 86400.")
	default:
		return oneOf("signingMode", *row.SigningMode, Bearer, HMAC, GitHubHMAC, Unsigned)
	}
}

// UpdateTrigger has the rules of AddTrigger, except that an agent may always turn a schedule off.
func UpdateTrigger(ctx context.Context, tx *store.Tx, by actor.Actor, id string, change TriggerChange) (Trigger, error) {
	owner, row, err := findTrigger(ctx, tx, by, id)
	if err != nil {
		return Trigger{}, err
	}
	change.Label.Apply(&row.Label)
	optional.Apply(&row.Enabled, change.Enabled)
	switch row.Kind {
	case Schedule:
		row.CronExpression, row.Timezone = cmp.Or(change.CronExpression, row.CronExpression), cmp.Or(change.Timezone, row.Timezone)
	case Webhook:
		row.SigningMode, row.ReplayWindowSec = cmp.Or(change.SigningMode, row.SigningMode), cmp.Or(change.ReplayWindowSec, row.ReplayWindowSec)
		row.LastRefusal = nil
	}
	if err := validateTrigger(by, &row); err != nil {
		return Trigger{}, err
	}
	if by.IsAgent() && owner.Status == Active && row.Enabled {
		return Trigger{}, errIsOn
	}
	saved, err := saveTrigger(ctx, tx, by, owner, row, "routine.trigger_updated")
	return saved.Trigger, err
}

// RotateSecret is for the board. The old secret stops working at once, and becomes a stray key.
func RotateSecret(ctx context.Context, tx *store.Tx, by actor.Actor, id string, item db.StrayKey) (SavedTrigger, error) {
	owner, row, err := findTrigger(ctx, tx, by, id)
	if err := cmp.Or(err, by.RequireBoard()); err != nil {
		return SavedTrigger{}, err
	}
	if !Signed(row) {
		return SavedTrigger{}, fault.New(fault.Refused, "Only a webhook that checks its calls has a secret.")
	}
	row.KeyID, row.KeyStore, row.LastRotatedAt, row.LastRefusal = &item.KeyID, &item.KeyStore, &tx.Now, nil
	return saveTrigger(ctx, tx, by, owner, row, "routine.trigger_secret_rotated")
}

// DeleteTrigger is for the board and the routine's agent. A webhook is the board's alone.
func DeleteTrigger(ctx context.Context, tx *store.Tx, by actor.Actor, id string) error {
	owner, row, err := findTrigger(ctx, tx, by, id)
	if err != nil {
		return err
	}
	if by.IsAgent() && row.Kind == Webhook {
		return errWebhookIsBoards
	}
	if err := tx.DeleteRoutineTrigger(ctx, id); err != nil {
		return err
	}
	return revise(ctx, tx, by, &owner, "routine.trigger_deleted", column.Object{"kind": row.Kind})
}

func findTrigger(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (db.Routine, db.RoutineTrigger, error) {
	row, err := tx.GetRoutineTrigger(ctx, id)
	if err := store.NotFound(err, by.Sees(row.CompanyID), "Trigger"); err != nil {
		return db.Routine{}, row, err
	}
	owner, err := findManaged(ctx, tx, by, row.RoutineID)
	return owner, row, err
}

func saveTrigger(ctx context.Context, tx *store.Tx, by actor.Actor, owner db.Routine, row db.RoutineTrigger, action string) (SavedTrigger, error) {
	if err := revise(ctx, tx, by, &owner, action, column.Object{"kind": row.Kind}, row); err != nil {
		return SavedTrigger{}, err
	}
	row, err := tx.GetRoutineTrigger(ctx, row.ID)
	return SavedTrigger{Trigger: showTrigger(by, row), Revision: Revision{owner.LatestRevisionID, owner.LatestRevisionNumber}}, err
}

// arm stores a trigger, with its next firing counted from now.
func arm(ctx context.Context, tx *store.Tx, owner db.Routine, row db.RoutineTrigger) error {
	row.NextRunAt, row.UpdatedAt = nil, tx.Now
	if row.Kind == Schedule && row.Enabled && owner.Status == Active {
		times, err := scheduleOf(row)
		if err != nil {
			return err
		}
		row.NextRunAt = new(column.At(times.Next(tx.Now.Time())))
	}
	return tx.SaveRoutineTrigger(ctx, db.SaveRoutineTriggerParams(row))
}

func scheduleOf(row db.RoutineTrigger) (schedule.Schedule, error) {
	return schedule.Parse(optional.Value(row.CronExpression), optional.Value(row.Timezone))
}

// wordsOf is nil for a trigger that is no schedule.
func wordsOf(row db.RoutineTrigger) *string {
	times, err := scheduleOf(row)
	if err != nil {
		return nil
	}
	return new(times.String())
}
