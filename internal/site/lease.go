package site

import (
	"cmp"
	"context"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// A lease is Active while its run has it, and then one of these.
const (
	Released = "released"
	// Retained keeps a machine for a later run.
	Retained = "retained"
	// PendingCleanup has a machine that is still to be deleted.
	PendingCleanup = "pending_cleanup"
)

// The policies of a lease.
const (
	Ephemeral = "ephemeral"
	Reusable  = "reuse_by_environment"
	// RetainOnFailure marks a machine that is kept only because it holds work that has not come back.
	RetainOnFailure = "retain_on_failure"
)

// HasMachines reports whether an environment's leases stand for machines that a plugin makes, which cost money.
func HasMachines(row db.Environment) bool { return IsRemote(row) && row.Driver != SSH }

// Unfinished returns the leases that are active, retained or still to be cleaned up, oldest first:
// of one environment, or of all if that is empty.
func Unfinished(ctx context.Context, tx *store.Tx, environmentID string) ([]db.EnvironmentLease, error) {
	all, err := tx.ListUnfinishedLeases(ctx)
	slices.SortFunc(all, func(a, b db.EnvironmentLease) int { return cmp.Compare(a.ID, b.ID) })
	return slices.DeleteFunc(all, func(lease db.EnvironmentLease) bool {
		return environmentID != "" && lease.EnvironmentID != environmentID
	}), err
}

// Lease records that a run takes an environment, before any machine exists. It takes over a machine
// that was kept for the same agent, and prefers one that was on the same task.
func Lease(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Environment, run db.Run) (db.EnvironmentLease, error) {
	lease := db.EnvironmentLease{
		ID: store.NewID(), CompanyID: run.CompanyID, EnvironmentID: row.ID, AgentID: run.AgentID, IssueID: run.IssueID, HeartbeatRunID: &run.ID,
		Status: Active, LeasePolicy: Ephemeral, Provider: ProviderOf(row), AcquiredAt: tx.Now, CreatedAt: tx.Now,
	}
	if HasMachines(row) {
		if row.Config["reuseLease"] == true {
			lease.LeasePolicy = Reusable
		}
		if err := takeOver(ctx, tx, &lease); err != nil {
			return lease, err
		}
	}
	return lease, cmp.Or(SaveLease(ctx, tx, &lease), logLease(ctx, tx, by, "environment.lease_acquired", row, lease))
}

func takeOver(ctx context.Context, tx *store.Tx, lease *db.EnvironmentLease) error {
	unfinished, err := Unfinished(ctx, tx, lease.EnvironmentID)
	var kept *db.EnvironmentLease
	for _, other := range unfinished {
		sameTask := optional.Value(other.IssueID) == optional.Value(lease.IssueID)
		if other.Status == Retained && other.AgentID == lease.AgentID && (sameTask || (kept == nil && other.LeasePolicy == Reusable)) {
			kept = &other
		}
	}
	if err != nil || kept == nil {
		return err
	}
	lease.ProviderLeaseID, lease.Metadata, lease.ExpiresAt, kept.Status = kept.ProviderLeaseID, kept.Metadata, kept.ExpiresAt, Released
	return SaveLease(ctx, tx, kept)
}

// SaveLease stores a lease.
func SaveLease(ctx context.Context, tx *store.Tx, lease *db.EnvironmentLease) error {
	lease.LastUsedAt, lease.UpdatedAt = tx.Now, tx.Now
	if lease.Status != Active {
		lease.ReleasedAt = cmp.Or(lease.ReleasedAt, &tx.Now)
	}
	if lease.EnvironmentID != LocalID {
		tx.Publish("", Updated, struct{}{})
	}
	return tx.SaveLease(ctx, db.SaveLeaseParams(*lease))
}

// LetGo ends a run's hold on a lease, unless that has been done. One with a machine is left for the sweep.
func LetGo(ctx context.Context, tx *store.Tx, by actor.Actor, leaseID string) error {
	lease, err := store.Maybe(tx.GetLease(ctx, leaseID))
	if err != nil || lease == nil {
		return err
	}
	row, err := tx.GetEnvironment(ctx, lease.EnvironmentID)
	if err == nil && lease.Status == Active {
		if lease.Status = Released; HasMachines(row) {
			lease.Status, lease.CleanupStatus = PendingCleanup, new("pending")
		}
		err = SaveLease(ctx, tx, lease)
	}
	return cmp.Or(err, logLease(ctx, tx, by, "environment.lease_released", row, *lease))
}

// logLease is silent about this computer, where a lease is only a record.
func logLease(ctx context.Context, tx *store.Tx, by actor.Actor, action string, row db.Environment, lease db.EnvironmentLease) error {
	if !IsRemote(row) {
		return nil
	}
	entity := activity.Entity{CompanyID: lease.CompanyID, Type: "environment_lease", ID: lease.ID}
	return activity.Log(ctx, tx, by, action, entity, column.Object{"environmentId": row.ID, "name": row.Name, "provider": lease.Provider, "status": lease.Status})
}

// Leases is for the board. It returns an environment's latest, newest first.
func Leases(ctx context.Context, tx *store.Tx, by actor.Actor, environmentID string) ([]db.EnvironmentLease, error) {
	const most = 200
	if _, err := Find(ctx, tx, by, environmentID); err != nil {
		return nil, err
	}
	return tx.ListLeases(ctx, db.ListLeasesParams{EnvironmentID: environmentID, Limit: most})
}

// FindLease is for the board.
func FindLease(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (db.EnvironmentLease, error) {
	lease, err := tx.GetLease(ctx, id)
	return lease, cmp.Or(by.RequireBoard(), store.NotFound(err, true, "Lease"))
}
