package fleet

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// plainKind is this computer, with no sandbox.
type plainKind struct{ *Fleet }

func (plainKind) prepare(_ context.Context, _ actor.Actor, t *target, _ bool) error {
	if len(t.Config) > 0 {
		return fault.New(fault.Invalid, "The local environment takes no config.")
	}
	return nil
}

func (plainKind) probe(context.Context, target) (Probe, error) {
	return Probe{OK: true, Summary: "Agents run on this computer, as you."}, nil
}

func (k plainKind) open(_ context.Context, _ target, _ *db.EnvironmentLease, request site.Request) (site.Site, error) {
	return siteHere{Environment: k.Local, layout: request.Here}, nil
}

func (plainKind) release(context.Context, target, db.EnvironmentLease, bool) error { return nil }

// siteHere works in the folder itself, so there is nothing to bring back.
type siteHere struct {
	environment.Environment
	layout site.Layout
}

func (s siteHere) Layout() site.Layout                    { return s.layout }
func (siteHere) Finish(context.Context) ([]string, error) { return nil, nil }
func (siteHere) Close()                                   {}
