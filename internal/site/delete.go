package site

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// What can stand in the way of deleting an environment.
const (
	blockedLocal    = "managed_local"
	blockedDefault  = "instance_default"
	blockedAgents   = "agent_default"
	blockedInUse    = "active_lease"
	blockedReusable = "reusable_sandbox_lease"
	blockedCleanup  = "pending_sandbox_cleanup"
)

// BlastRadius is what deleting an environment would affect.
type BlastRadius struct {
	CanDelete        bool     `json:"canDelete"`
	BlockedReasons   []string `json:"deleteBlockedReasons" enum:"managed_local,instance_default,agent_default,active_lease,reusable_sandbox_lease,pending_sandbox_cleanup"`
	Explanation      string   `json:"explanation"`
	StaticReferences struct {
		AgentDefaultCount int  `json:"agentDefaultCount"`
		IsInstanceDefault bool `json:"isInstanceDefault"`
	} `json:"staticReferences"`
	ActiveRuntimeUse struct {
		ActiveLeaseCount int `json:"activeLeaseCount"`
	} `json:"activeRuntimeUse"`
	PendingCleanupLeaseCount  int `json:"pendingCleanupLeaseCount"`
	ReusableSandboxLeaseCount int `json:"reusableSandboxLeaseCount"`
}

// OnlyMachines reports whether nothing is in the way but machines that can be deleted first.
func (b BlastRadius) OnlyMachines() bool {
	return !slices.ContainsFunc(b.BlockedReasons, func(reason string) bool { return reason != blockedReusable && reason != blockedCleanup })
}

// Radius is for the board. Agents that name the environment block it, since they would otherwise
// move to this computer without a word.
func Radius(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (radius BlastRadius, err error) {
	shown, err := Get(ctx, tx, by, id)
	leases, leasesErr := Unfinished(ctx, tx, id)
	if err := cmp.Or(err, leasesErr); err != nil {
		return radius, err
	}
	counts := map[string]int{}
	for _, lease := range leases {
		counts[lease.Status]++
	}
	names := make([]string, len(shown.Agents))
	for at, agent := range shown.Agents {
		names[at] = agent.Name
	}
	radius.StaticReferences.AgentDefaultCount, radius.StaticReferences.IsInstanceDefault = len(names), shown.IsDefault
	radius.ActiveRuntimeUse.ActiveLeaseCount, radius.PendingCleanupLeaseCount, radius.ReusableSandboxLeaseCount = counts[Active], counts[PendingCleanup], counts[Retained]
	radius.BlockedReasons = []string{}
	block := func(applies bool, reason, why string) {
		if applies {
			radius.BlockedReasons, radius.Explanation = append(radius.BlockedReasons, reason), cmp.Or(radius.Explanation, why)
		}
	}
	block(shown.Driver == Local, blockedLocal, "The local environment is always there.")
	block(shown.IsDefault, blockedDefault, "It is the default. Choose another first.")
	block(len(names) > 0, blockedAgents, "Give these agents another environment first: "+strings.Join(names, ", ")+".")
	block(counts[Active] > 0, blockedInUse, "A run is using it. Stop the run first.")
	block(counts[Retained] > 0, blockedReusable, "It has machines that are kept for later runs, which would have to be deleted too.")
	block(counts[PendingCleanup] > 0, blockedCleanup, "It has machines that could not be deleted yet.")
	radius.CanDelete = len(radius.BlockedReasons) == 0
	return radius, nil
}

// Delete is for the board. Its leases go with it, and its key becomes stray.
func Delete(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (db.Environment, error) {
	row, findErr := Find(ctx, tx, by, id)
	radius, err := Radius(ctx, tx, by, id)
	if err := cmp.Or(findErr, err); err != nil {
		return row, err
	}
	if !radius.CanDelete {
		return row, fault.New(fault.Conflict, "“%s” cannot be deleted. %s", row.Name, radius.Explanation).
			WithCode(radius.BlockedReasons[0]).With("deleteBlockedReasons", radius.BlockedReasons)
	}
	tx.Publish("", Updated, struct{}{})
	return row, errors.Join(discardKey(ctx, tx, row), tx.DeleteEnvironment(ctx, id))
}
