package api

import (
	"cmp"
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/run"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/vault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

type newSecretValue struct {
	Value work.SecretValue `json:"value" writeOnly:"true"`
}

type secretKeyPath struct {
	Key string `path:"key"`
}

func (s *Server) secretRoutes() {
	inTx(s, on("GET /companies/{companyId}/secrets", "listSecrets", "List secrets and who uses them, without their values"), forCompany(vault.List))
	call(s, on("POST /companies/{companyId}/secrets", "createSecret", "Keep a secret in the keychain").creating(),
		func(ctx context.Context, by actor.Actor, in *companyBody[work.NewSecret]) (vault.Secret, error) {
			return s.Accounts.CreateSecret(ctx, by, in.CompanyID, in.Body)
		})
	inTx(s, on("PATCH /secrets/{id}", "updateSecret", "Rename a secret, or turn it off or on"), forIDWith(vault.Update))
	call(s, on("POST /secrets/{id}/rotate", "rotateSecret", "Replace a secret's value"),
		func(ctx context.Context, by actor.Actor, in *idBody[newSecretValue]) (vault.Secret, error) {
			return s.Accounts.RotateSecret(ctx, by, in.ID, in.Body.Value.Value)
		})
	call(s, on("DELETE /secrets/{id}", "deleteSecret", "Delete a secret"),
		func(ctx context.Context, by actor.Actor, in *ByID) (acknowledged, error) {
			return acknowledge(s.Accounts.DeleteSecret(ctx, by, in.ID))
		})
	call(s, on("GET /agents/me/secrets", "listOwnSecrets", "List the secrets that the calling run was given"),
		func(_ context.Context, by actor.Actor, _ *struct{}) (run.OwnSecrets, error) {
			return s.Scheduler.Secrets(by)
		})
	call(s, on("POST /agents/me/secrets/{key}/value", "revealOwnSecret", "Read a secret that the calling run was given"),
		func(_ context.Context, by actor.Actor, in *secretKeyPath) (run.RevealedSecret, error) {
			return s.Scheduler.RevealSecret(by, in.Key)
		})
}

// screen refuses a request that would put an account's key into an agent's variables. It comes
// before the request's transaction, because it may have to ask the keychain.
func (s *Server) screen(ctx context.Context, request any) error {
	switch in := request.(type) {
	case *companyBody[agent.NewAgent]:
		return s.Accounts.ScreenSettings(ctx, in.Body.AdapterConfig)
	case *companyBody[work.HireRequest]:
		return s.Accounts.ScreenSettings(ctx, in.Body.AdapterConfig)
	case *agentBody[agent.Change]:
		return s.Accounts.ScreenSettings(ctx, in.Body.AdapterConfig)
	case *companyBody[work.NewApproval]:
		return s.screenPayload(ctx, in.Body.Payload)
	case *idBody[work.Resubmission]:
		return s.screenPayload(ctx, in.Body.Payload)
	default:
		return nil
	}
}

// screenPayload covers the approvals that hold a hire or a change.
func (s *Server) screenPayload(ctx context.Context, payload column.Object) error {
	var asked struct {
		AdapterConfig column.Object
		Change        struct{ AdapterConfig column.Object }
	}
	_ = payload.Decode(&asked) // A payload of another shape sets no variables.
	return cmp.Or(s.Accounts.ScreenSettings(ctx, asked.AdapterConfig), s.Accounts.ScreenSettings(ctx, asked.Change.AdapterConfig))
}
