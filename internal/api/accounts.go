package api

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

type connected struct {
	ConnectionID string `json:"connectionId"`
	GrantID      string `json:"grantId"`
}

func showConnected(granted connection.Granted, err error) (connected, error) {
	return connected{ConnectionID: granted.Account.ID, GrantID: granted.Grant.ID}, err
}

type defaultChoice struct {
	GrantID string `json:"grantId" minLength:"1"`
}

// InCompanyByID is the path of a record under its company.
type InCompanyByID struct {
	InCompany
	ByID
}

type companyIDBody[T any] struct {
	InCompanyByID
	Body T
}

type grantPath struct {
	ByID
	GrantID string `path:"grantId"`
}

type signInCode struct {
	Code work.PastedKey `json:"code" writeOnly:"true"`
}

func (s *Server) accountRoutes() {
	inTx(s, on("GET /companies/{companyId}/ai-connections", "listConnections", "List a company's accounts"), forCompany(work.ListAccounts))
	call(s, on("POST /companies/{companyId}/ai-connections", "connectAccount", "Check an API key and keep it in the keychain").creating(),
		func(ctx context.Context, by actor.Actor, in *companyBody[work.NewAccount]) (connected, error) {
			return showConnected(s.Accounts.Connect(ctx, by, in.CompanyID, in.Body))
		})
	inTx(s, on("PATCH /companies/{companyId}/ai-connections/{id}", "updateAccount", "Rename an account, or change its number of leases"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *companyIDBody[connection.Change]) (connected, error) {
			return showConnected(connection.Update(ctx, tx, by, in.CompanyID, in.ID, in.Body))
		})
	inTx(s, on("POST /companies/{companyId}/ai-connections/{id}/grant", "reuseAccount", "Use another company's account here too"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *InCompanyByID) (connected, error) {
			return showConnected(work.ReuseAccount(ctx, tx, by, in.CompanyID, in.ID))
		})
	call(s, on("POST /companies/{companyId}/ai-connections/{id}/check", "checkAccount", "Try an account's key or sign-in again"),
		func(ctx context.Context, by actor.Actor, in *InCompanyByID) (connected, error) {
			return showConnected(s.Accounts.Recheck(ctx, by, in.CompanyID, in.ID))
		})
	inTx(s, on("PUT /companies/{companyId}/ai-connections/default", "setDefaultAccount", "Choose a provider's default account"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *companyBody[defaultChoice]) (acknowledged, error) {
			return acknowledge(work.SetDefaultAccount(ctx, tx, by, in.CompanyID, in.Body.GrantID))
		})
	call(s, on("DELETE /tool-connections/{id}/grants/{grantId}", "removeAccount", "Take an account away from a company"),
		func(ctx context.Context, by actor.Actor, in *grantPath) (acknowledged, error) {
			return acknowledge(s.Accounts.Remove(ctx, by, in.ID, in.GrantID))
		})

	inTx(s, on("GET /connection-intents/{id}/setup-options", "getCardOptions", "Read what a connection card can offer"), forID(s.Accounts.CardOptions))
	inTx(s, on("POST /connection-intents/{id}/complete", "completeCard", "Answer a connection card with an account"), forIDWith(work.CompleteCard))
	inTx(s, on("POST /connection-intents/{id}/decline", "declineCard", "Turn a connection card down"), forID(work.DeclineCard))
}

func (s *Server) subscriptionRoutes() {
	const local = "/companies/{companyId}/ai-connections/local"
	call(s, on("POST "+local+"/check", "checkLocalSignIn", "Ask the vendor's program whether it is signed in on this computer"),
		func(ctx context.Context, by actor.Actor, in *companyBody[work.NewSubscription]) (work.LocalSignIn, error) {
			return s.Accounts.CheckLocal(ctx, by, in.CompanyID, in.Body)
		})
	call(s, on("POST "+local, "useLocalSignIn", "Use the sign-in that is already on this computer").creating(),
		func(ctx context.Context, by actor.Actor, in *companyBody[work.NewSubscription]) (connected, error) {
			return showConnected(s.Accounts.UseLocal(ctx, by, in.CompanyID, in.Body))
		})
	call(s, on("POST "+local+"/attempts", "startSignIn", "Start the vendor program's own sign-in").creating(),
		func(ctx context.Context, by actor.Actor, in *companyBody[work.NewSignIn]) (work.SignIn, error) {
			return s.Accounts.StartSignIn(ctx, by, in.CompanyID, in.Body)
		})
	call(s, on("GET "+local+"/attempts/{id}", "getSignIn", "Read where a sign-in stands"),
		func(_ context.Context, by actor.Actor, in *InCompanyByID) (work.SignIn, error) {
			return s.Accounts.SignIn(by, in.CompanyID, in.ID)
		})
	call(s, on("POST "+local+"/attempts/{id}/code", "submitSignInCode", "Give a sign-in the code from the vendor's page"),
		func(_ context.Context, by actor.Actor, in *companyIDBody[signInCode]) (work.SignIn, error) {
			return s.Accounts.SubmitSignInCode(by, in.CompanyID, in.ID, in.Body.Code)
		})
	call(s, on("DELETE "+local+"/attempts/{id}", "cancelSignIn", "Cancel a sign-in"),
		func(_ context.Context, by actor.Actor, in *InCompanyByID) (work.SignIn, error) {
			return s.Accounts.CancelSignIn(by, in.CompanyID, in.ID)
		})
}
