package api

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

type connectionList struct {
	CurrentUserID string                  `json:"currentUserId"`
	Connections   []connection.Connection `json:"connections"`
}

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

type accountPath struct {
	InCompany
	ByID
}

type grantPath struct {
	ByID
	GrantID string `path:"grantId"`
}

func (s *Server) accountRoutes() {
	inTx(s, on("GET /companies/{companyId}/ai-connections", "listConnections", "List a company's accounts"), forCompany(listConnections))
	call(s, on("POST /companies/{companyId}/ai-connections", "connectAccount", "Check an API key and keep it in the keychain").creating(),
		func(ctx context.Context, by actor.Actor, in *companyBody[work.NewAccount]) (connected, error) {
			return showConnected(s.Accounts.Connect(ctx, by, in.CompanyID, in.Body))
		})
	call(s, on("POST /companies/{companyId}/ai-connections/{id}/check", "checkAccount", "Try an account's stored key again"),
		func(ctx context.Context, by actor.Actor, in *accountPath) (connected, error) {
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
}

func listConnections(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) (connectionList, error) {
	all, err := connection.List(ctx, tx, by, companyID)
	list := connectionList{CurrentUserID: by.UserID, Connections: make([]connection.Connection, len(all))}
	for i, granted := range all {
		list.Connections[i] = connection.Show(granted)
	}
	return list, err
}
