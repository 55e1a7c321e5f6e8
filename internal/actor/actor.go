// Package actor says who is acting, and holds the checks that every rule shares.
package actor

import (
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
)

// BoardUserID is the one user of a local instance.
const BoardUserID = "local-board"

// Type is a kind of actor, named as in activity records.
type Type string

// The kinds of actor.
const (
	TypeUser   Type = "user"
	TypeAgent  Type = "agent"
	TypeSystem Type = "system"
)

// Actor is who does something. The zero Actor may do nothing.
type Actor struct {
	Type Type
	// UserID is the user who acts, or on whose behalf the others do.
	UserID string
	// AgentID and CompanyID are set for an agent only.
	AgentID   string
	CompanyID string
	// RunID is the run that the action belongs to, if any.
	RunID string
	// Plugin is the key of the plugin that acts, or that speaks for the user.
	Plugin string
}

// Board returns the person at this computer.
func Board() Actor { return Actor{Type: TypeUser, UserID: BoardUserID} }

// System returns the app itself.
func System() Actor { return Actor{Type: TypeSystem, UserID: BoardUserID} }

// Plugin returns the app as it acts for a plugin, whose capabilities have been checked.
func Plugin(key string) Actor { return Actor{Type: TypeSystem, UserID: BoardUserID, Plugin: key} }

// IsAgent reports whether an agent is acting.
func (a Actor) IsAgent() bool { return a.Type == TypeAgent }

// IsUser reports whether a person is acting.
func (a Actor) IsUser() bool { return a.Type == TypeUser }

// ID returns the actor's own id.
func (a Actor) ID() string {
	switch a.Type {
	case TypeAgent:
		return a.AgentID
	case TypeUser:
		return a.UserID
	default:
		return string(TypeSystem)
	}
}

// AsAgent and AsUser give the two author columns of a record, of which at most one is set.
func (a Actor) AsAgent() *string { return optional.Of(a.AgentID) }

// AsUser is described at AsAgent.
func (a Actor) AsUser() *string {
	if !a.IsUser() {
		return nil
	}
	return &a.UserID
}

func (a Actor) trusted() bool { return a.Type == TypeUser || a.Type == TypeSystem }

// Sees reports whether the actor may know of a company's records.
func (a Actor) Sees(companyID string) bool {
	return a.trusted() || (a.IsAgent() && a.CompanyID == companyID)
}

// RequireBoard refuses an agent.
func (a Actor) RequireBoard() error {
	if !a.trusted() {
		return fault.New(fault.Forbidden, "Only the board can do this.")
	}
	return nil
}

// RequireAgent refuses anyone but an agent.
func (a Actor) RequireAgent() error {
	if !a.IsAgent() {
		return fault.New(fault.Unauthenticated, "This needs an agent's token.")
	}
	return nil
}
