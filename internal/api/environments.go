package api

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fleet"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// InEnvironment is the path of an environment's routes.
type InEnvironment struct {
	ByID
	CompanyID string `query:"companyId" doc:"The company that keeps a pasted secret, and for which a plugin is called. The default is the first."`
}

type probedSettings struct {
	fleet.Settings
	EnvironmentID string `json:"environmentId,omitempty" doc:"A stored environment whose config and key the given ones are laid over."`
}

func (s *Server) environmentRoutes() {
	const all = "/companies/{companyId}/environments"
	inTx(s, on("GET "+all, "listEnvironments", "List the places where agents can run"), forCompany(site.List))
	call(s, on("POST "+all, "createEnvironment", "Add an environment").creating(),
		func(ctx context.Context, by actor.Actor, in *companyBody[fleet.NewEnvironment]) (site.Environment, error) {
			return s.Fleet.Create(ctx, by, in.CompanyID, in.Body)
		})
	call(s, on("GET "+all+"/capabilities", "getEnvironmentCapabilities", "List the kinds of environment that work here"),
		func(ctx context.Context, by actor.Actor, in *InCompany) (fleet.Capabilities, error) {
			return s.Fleet.Capabilities(ctx, by, in.CompanyID)
		})
	call(s, on("POST "+all+"/probe-config", "probeEnvironmentConfig", "Test settings that are not saved"),
		func(ctx context.Context, by actor.Actor, in *companyBody[probedSettings]) (fleet.Probe, error) {
			return s.Fleet.ProbeSettings(ctx, by, in.CompanyID, in.Body.EnvironmentID, in.Body.Settings)
		})

	inTx(s, on("GET /environments/{id}", "getEnvironment", "Read an environment"), forID(site.Get))
	call(s, on("PATCH /environments/{id}", "updateEnvironment", "Change an environment"), func(ctx context.Context, by actor.Actor, in *struct {
		InEnvironment
		Body fleet.EnvironmentChange
	},
	) (site.Environment, error) {
		return s.Fleet.Update(ctx, by, in.ID, in.CompanyID, in.Body)
	})
	call(s, on("POST /environments/{id}/probe", "probeEnvironment", "Test an environment"),
		func(ctx context.Context, by actor.Actor, in *InEnvironment) (fleet.Probe, error) {
			return s.Fleet.Probe(ctx, by, in.ID, in.CompanyID)
		})
	inTx(s, on("POST /environments/{id}/default", "setDefaultEnvironment", "Run the agents that name no environment in this one"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *ByID) (acknowledged, error) {
			return acknowledge(work.SetDefaultEnvironment(ctx, tx, by, in.ID))
		})
	inTx(s, on("GET /environments/{id}/delete-blast-radius", "getEnvironmentBlastRadius", "Read what stands in the way of deleting an environment"), forID(site.Radius))
	call(s, on("DELETE /environments/{id}", "deleteEnvironment", "Delete an environment"), func(ctx context.Context, by actor.Actor, in *struct {
		ByID
		Destroy bool `query:"destroyReusableSandboxLeases" doc:"Deletes its machines first."`
	},
	) (db.Environment, error) {
		return s.Fleet.Delete(ctx, by, in.ID, in.Destroy)
	})
	call(s, on("DELETE /environments/{id}/companies/{companyId}", "clearEnvironment", "Delete the machines and folders that an archived company has left in an environment"),
		func(ctx context.Context, by actor.Actor, in *struct {
			ByID
			InCompany
		},
		) (acknowledged, error) {
			return acknowledge(s.Fleet.Clear(ctx, by, in.ID, in.CompanyID))
		})

	inTx(s, on("GET /environments/{id}/secret-refs", "listEnvironmentSecrets", "List the secrets that an environment's config names"), forID(plugin.EnvironmentSecrets))
	inTx(s, on("GET /environments/{id}/leases", "listLeases", "List an environment's latest leases"), forID(site.Leases))
	inTx(s, on("GET /environment-leases/{id}", "getLease", "Read a lease"), forID(site.FindLease))
}
