package api

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/catalog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/den"
	"github.com/paperclip-desktop/paperclip-desktop/internal/organisation"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

func (s *Server) modelRoutes() {
	call(s, on("GET /models", "listModels", "List every model, and why any cannot be chosen"),
		func(ctx context.Context, by actor.Actor, in *catalog.Filter) (catalog.Catalogue, error) {
			return s.Models.Catalogue(ctx, by, *in)
		})
	call(s, on("POST /models/refresh", "refreshModels", "Ask every account and endpoint for its models now"),
		func(ctx context.Context, by actor.Actor, _ *struct{}) (acknowledged, error) {
			return acknowledge(s.Models.Refresh(ctx, by))
		})

	inTx(s, on("GET /model-providers", "listProviders", "List the endpoints and the managed providers"), withNothing(catalog.List))
	call(s, on("POST /model-providers", "addEndpoint", "Add an OpenAI-compatible endpoint").creating(),
		func(ctx context.Context, by actor.Actor, in *struct{ Body work.NewEndpoint }) (catalog.Provider, error) {
			return s.Accounts.AddEndpoint(ctx, by, in.Body)
		})
	call(s, on("PATCH /model-providers/{id}", "updateEndpoint", "Change an endpoint"),
		func(ctx context.Context, by actor.Actor, in *idBody[work.EndpointChange]) (catalog.Provider, error) {
			return s.Accounts.UpdateEndpoint(ctx, by, in.ID, in.Body)
		})
	call(s, on("POST /model-providers/{id}/check", "checkProvider", "Try a provider again"),
		func(ctx context.Context, by actor.Actor, in *ByID) (catalog.Provider, error) {
			return s.Accounts.RecheckProvider(ctx, by, in.ID)
		})
	call(s, on("DELETE /model-providers/{id}", "removeEndpoint", "Remove an endpoint and its key"),
		func(ctx context.Context, by actor.Actor, in *ByID) (acknowledged, error) {
			return acknowledge(s.Accounts.RemoveEndpoint(ctx, by, in.ID))
		})
}

func (s *Server) organisationRoutes() {
	call(s, on("GET /organisation", "getOrganisation", "Read the sign-in to an organisation"),
		func(ctx context.Context, by actor.Actor, _ *struct{}) (organisation.State, error) {
			return s.Organisation.State(ctx, by)
		})
	call(s, on("POST /organisation/sign-in-page", "beginOrganisationSignIn", "Find the page on which to sign in"),
		func(ctx context.Context, by actor.Actor, in *struct{ Body organisation.Server }) (organisation.SignInPage, error) {
			return s.Organisation.BeginSignIn(ctx, by, in.Body)
		})
	call(s, on("POST /organisation/session", "signInToOrganisation", "Sign in with the link from that page"),
		func(ctx context.Context, by actor.Actor, in *struct{ Body organisation.Handoff }) (organisation.State, error) {
			return s.Organisation.SignIn(ctx, by, in.Body)
		})
	call(s, on("DELETE /organisation/session", "signOutOfOrganisation", "Sign out, and remove the organisation's providers and keys"),
		func(ctx context.Context, by actor.Actor, _ *struct{}) (acknowledged, error) {
			return acknowledge(s.Organisation.SignOut(ctx, by))
		})
	call(s, on("GET /organisation/choices", "listOrganisations", "Ask which organisations the member belongs to"),
		func(ctx context.Context, by actor.Actor, _ *struct{}) ([]den.Organisation, error) {
			return s.Organisation.Choices(ctx, by)
		})
	call(s, on("PUT /organisation/choice", "chooseOrganisation", "Choose one of them"),
		func(ctx context.Context, by actor.Actor, in *struct{ Body organisation.Choice }) (organisation.State, error) {
			return s.Organisation.Choose(ctx, by, in.Body)
		})
	call(s, on("POST /organisation/sync", "syncOrganisation", "Bring the organisation's providers up to date"),
		func(_ context.Context, by actor.Actor, _ *struct{}) (organisation.SyncResult, error) {
			return s.Organisation.Sync(by)
		})
}
