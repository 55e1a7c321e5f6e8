// Package settings holds the choices that apply to the whole instance.
package settings

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// Change lists the settings to alter.
type Change struct {
	Paused            *bool  `json:"paused,omitempty" doc:"Stops every run. They resume when this is false again."`
	MaxConcurrentRuns *int64 `json:"maxConcurrentRuns,omitempty" minimum:"1" maximum:"200"`
	MaxUnattendedRuns *int64 `json:"maxUnattendedRuns,omitempty" minimum:"1" maximum:"1000" doc:"The bound on work that agents cause with no word from the user."`
}

// Updated is the live event for any change in the instance's settings or health.
const Updated = "instance.updated"

// Update is for the board.
func Update(ctx context.Context, tx *store.Tx, by actor.Actor, change Change) error {
	if err := by.RequireBoard(); err != nil {
		return err
	}
	current, err := tx.GetInstance(ctx)
	if err != nil {
		return err
	}
	optional.Apply(&current.Paused, change.Paused)
	optional.Apply(&current.MaxConcurrentRuns, change.MaxConcurrentRuns)
	optional.Apply(&current.MaxUnattendedRuns, change.MaxUnattendedRuns)
	if current.Paused {
		if err := wake.Stop(ctx, tx, wake.Scope{}, wake.StopPaused); err != nil {
			return err
		}
	}
	tx.Publish("", Updated, struct{}{})
	return tx.SaveInstance(ctx, db.SaveInstanceParams{Paused: current.Paused, MaxConcurrentRuns: current.MaxConcurrentRuns, MaxUnattendedRuns: current.MaxUnattendedRuns})
}

// Retention says how long things are kept.
type Retention struct {
	RunLogDays int64 `json:"runLogDays" minimum:"0" maximum:"3650" doc:"How many days a run's log is kept after the run ends. 0 keeps it for good."`
}

// Retain is for the board.
func Retain(ctx context.Context, tx *store.Tx, by actor.Actor, retention Retention) error {
	if err := by.RequireBoard(); err != nil {
		return err
	}
	return tx.SetRunLogDays(ctx, retention.RunLogDays)
}
