package api

import (
	"context"
	"encoding/json"
	"path/filepath"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/cost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/opener"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/settings"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

type health struct {
	Status                string `json:"status"`
	Version               string `json:"version"`
	ServerVersion         string `json:"serverVersion"`
	DeploymentMode        string `json:"deploymentMode"`
	DeploymentExposure    string `json:"deploymentExposure"`
	AuthReady             bool   `json:"authReady"`
	BootstrapStatus       string `json:"bootstrapStatus"`
	BootstrapInviteActive bool   `json:"bootstrapInviteActive"`
}

type instanceStatus struct {
	Version           string          `json:"version"`
	DataDir           string          `json:"dataDir"`
	Paused            bool            `json:"paused"`
	MaxConcurrentRuns int64           `json:"maxConcurrentRuns"`
	Keychain          keychain.Status `json:"keychain"`
	Programs          []programStatus `json:"programs"`
	Capabilities      capabilities    `json:"capabilities"`
}

type programStatus struct {
	AdapterType    string  `json:"adapterType" enum:"claude_local,codex_local"`
	Name           string  `json:"name"`
	Path           *string `json:"path" doc:"Null if the program is not installed."`
	InstallCommand string  `json:"installCommand"`
}

type capabilities struct {
	Window bool `json:"window"`
}

type user struct {
	ID    string  `json:"id"`
	Name  string  `json:"name"`
	Email *string `json:"email"`
}

type identity struct {
	User            user     `json:"user"`
	UserID          string   `json:"userId"`
	IsInstanceAdmin bool     `json:"isInstanceAdmin"`
	CompanyIDs      []string `json:"companyIds"`
}

type link struct {
	URL string `json:"url" minLength:"1" maxLength:"8000"`
}

func (s *Server) instanceRoutes() {
	// The listener opens only after recovery, so an instance that answers is ready.
	call(s, on("GET /health", "getHealth", "Say that the instance is up"), func(context.Context, actor.Actor, *struct{}) (health, error) {
		return health{
			Status: "ok", Version: s.Version, ServerVersion: s.Version,
			DeploymentMode: "local_trusted", DeploymentExposure: "private", AuthReady: true, BootstrapStatus: "ready",
		}, nil
	})
	document := sync.OnceValues(s.Document)
	call(s, on("GET /openapi.json", "getOpenApi", "Describe this API"), func(context.Context, actor.Actor, *struct{}) (json.RawMessage, error) {
		return document()
	})
	inTx(s, on("GET /cli-auth/me", "getIdentity", "Describe the board"), withNothing(describeBoard))

	call(s, on("GET /instance", "getInstance", "Report the instance's settings, keychain and agent programs"),
		func(ctx context.Context, by actor.Actor, _ *struct{}) (instanceStatus, error) {
			return s.status(ctx, by)
		})
	call(s, on("PATCH /instance", "updateInstance", "Pause everything, or change the cap on runs"),
		func(ctx context.Context, by actor.Actor, in *struct{ Body settings.Change }) (instanceStatus, error) {
			if err := s.Store.Write(ctx, func(tx *store.Tx) error { return settings.Update(ctx, tx, by, in.Body) }); err != nil {
				return instanceStatus{}, err
			}
			return s.status(ctx, by)
		})
	call(s, on("POST /instance/keychain/unlock", "unlockKeychain", "Show the system's prompt to unlock the keychain"),
		func(ctx context.Context, by actor.Actor, _ *struct{}) (keychain.Status, error) {
			return s.Accounts.Unlock(ctx, by)
		})
	call(s, on("POST /instance/keychain/memory", "useMemoryKeychain", "Hold new keys in memory until the app quits"),
		func(ctx context.Context, by actor.Actor, _ *struct{}) (keychain.Status, error) {
			return s.Accounts.UseMemory(ctx, by)
		})

	inTx(s, on("GET /instance/prices", "listPrices", "List what each model is charged"), withNothing(cost.Prices))
	inTx(s, on("PUT /instance/prices", "setPrice", "Override a model's price"), withBody(cost.SetPrice))
	inTx(s, on("DELETE /instance/prices", "resetPrice", "Remove a price override"), withParams(cost.ResetPrice))

	call(s, on("POST /desktop/open", "openLink", "Open a web or mail link with the system's own program"),
		func(ctx context.Context, by actor.Actor, in *struct{ Body link }) (acknowledged, error) {
			if err := by.RequireBoard(); err != nil {
				return acknowledge(err)
			}
			if filepath.IsAbs(in.Body.URL) {
				return acknowledge(fault.New(fault.Refused, "Only web and mail links can be opened."))
			}
			return acknowledge(opener.Open(ctx, in.Body.URL))
		})
}

func describeBoard(ctx context.Context, tx *store.Tx, by actor.Actor) (identity, error) {
	companies, err := company.List(ctx, tx, by)
	described := identity{User: user{ID: by.UserID, Name: "Board"}, UserID: by.UserID, IsInstanceAdmin: true, CompanyIDs: []string{}}
	for _, one := range companies {
		described.CompanyIDs = append(described.CompanyIDs, one.ID)
	}
	return described, err
}

func (s *Server) status(ctx context.Context, by actor.Actor) (instanceStatus, error) {
	if err := by.RequireBoard(); err != nil {
		return instanceStatus{}, err
	}
	stored, err := store.Value(ctx, s.Store.Read, func(tx *store.Tx) (db.Instance, error) { return tx.GetInstance(ctx) })
	current := instanceStatus{
		Version: s.Version, DataDir: string(s.Dir), Paused: stored.Paused, MaxConcurrentRuns: stored.MaxConcurrentRuns,
		Keychain: s.Accounts.Keychain.Status(ctx), Capabilities: capabilities{Window: s.Window},
	}
	for _, program := range registry.Programs() {
		found, _ := s.SearchPath.Find(ctx, program.Command, "") // A null path says that it is missing.
		current.Programs = append(current.Programs, programStatus{
			AdapterType: program.AdapterType, Name: program.Name, Path: optional.Of(found), InstallCommand: program.InstallCommand(),
		})
	}
	return current, err
}
