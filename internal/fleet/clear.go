package fleet

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/outpost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// Clear is for the board. It deletes what a company's runs have left in an environment: machines,
// or folders on an SSH host. The company must be archived, since a run that saw its files vanish
// would bring that back as its work.
func (f *Fleet) Clear(ctx context.Context, by actor.Actor, id, companyID string) error {
	f.sweeping.Lock()
	defer f.sweeping.Unlock()
	var row db.Environment
	leases, err := store.Value(ctx, f.Store.Read, func(tx *store.Tx) (leases []db.EnvironmentLease, err error) {
		row, err = site.Find(ctx, tx, by, id)
		owner, ownerErr := tx.RequireCompany(ctx, by, companyID)
		leases, leasesErr := site.Unfinished(ctx, tx, id)
		if err := cmp.Or(err, ownerErr, leasesErr); err != nil {
			return nil, err
		}
		leases = slices.DeleteFunc(leases, func(lease db.EnvironmentLease) bool { return lease.CompanyID != companyID })
		if owner.Status != "archived" || slices.ContainsFunc(leases, func(lease db.EnvironmentLease) bool { return lease.Status == site.Active }) {
			return nil, fault.New(fault.Conflict, "Archive the company, and let its runs end, before its files in “%s” are deleted.", row.Name)
		}
		return leases, nil
	})
	if err != nil {
		return err
	}
	if row.Driver == site.SSH {
		return f.clearHost(ctx, row, companyID)
	}
	for _, lease := range leases {
		if failure := f.settleLease(ctx, row, lease, false); failure != nil {
			f.SweepSoon()
			machine := cmp.Or(optional.Value(lease.ProviderLeaseID), "of the lease "+lease.ID)
			err = errors.Join(err, fault.New(fault.Conflict, "The machine %s could not be deleted. %s", machine, text.Sentence(text.Line(failure.Error(), 500))))
		}
	}
	return err
}

func (f *Fleet) clearHost(ctx context.Context, row db.Environment, companyID string) error {
	t, err := f.targetOf(ctx, row, companyID)
	if err != nil {
		return err
	}
	shell, base, err := sshKind{f}.dial(ctx, t)
	if err != nil {
		return err
	}
	defer shell.Close()
	return outpost.RemoveMirrors(ctx, shell, base, mirrorPrefix(companyID))
}

// mirrorPrefix begins the name of each of a company's mirrors.
func mirrorPrefix(companyID string) string {
	const randomEnd = 12
	return companyID[max(len(companyID)-randomEnd, 0):] + "-"
}
