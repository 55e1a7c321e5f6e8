package api

import (
	"context"
	"encoding/json"
	"net/http"
	"path/filepath"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/cost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/opener"
	"github.com/paperclip-desktop/paperclip-desktop/internal/programs"
	"github.com/paperclip-desktop/paperclip-desktop/internal/settings"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

type health struct {
	Status                string   `json:"status"`
	Version               string   `json:"version"`
	ServerVersion         string   `json:"serverVersion"`
	DeploymentMode        string   `json:"deploymentMode"`
	DeploymentExposure    string   `json:"deploymentExposure"`
	AuthReady             bool     `json:"authReady"`
	BootstrapStatus       string   `json:"bootstrapStatus"`
	BootstrapInviteActive bool     `json:"bootstrapInviteActive"`
	LocalAILoginSupported bool     `json:"localAiLoginSupported"`
	Features              features `json:"features"`
	StartupRecovery       recovery `json:"startupRecovery"`
	Warnings              []string `json:"warnings"`
}

type features struct {
	CompanyDeletionEnabled bool `json:"companyDeletionEnabled"`
}

type recovery struct {
	Phase string `json:"phase"`
}

type boardSession struct {
	Session sessionOwner `json:"session"`
	User    user         `json:"user"`
}

type sessionOwner struct {
	ID     string `json:"id"`
	UserID string `json:"userId"`
}

var boardUser = user{ID: actor.BoardUserID, Name: "Board"}

type instanceStatus struct {
	Version           string                   `json:"version"`
	DataDir           string                   `json:"dataDir"`
	Paused            bool                     `json:"paused"`
	MaxConcurrentRuns int64                    `json:"maxConcurrentRuns"`
	MaxUnattendedRuns int64                    `json:"maxUnattendedRuns"`
	Keychain          keychain.Status          `json:"keychain"`
	Programs          []programs.ProgramStatus `json:"programs"`
	NPM               bool                     `json:"npm" doc:"Whether the app can install a program."`
	Capabilities      capabilities             `json:"capabilities"`
}

type pause struct {
	Paused bool `json:"paused"`
}

type programPath struct {
	AdapterType string `path:"adapterType"`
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
			LocalAILoginSupported: true, StartupRecovery: recovery{Phase: "ready"}, Warnings: []string{}, Features: features{CompanyDeletionEnabled: true},
		}, nil
	})
	document := sync.OnceValues(s.Document)
	call(s, on("GET /openapi.json", "getOpenApi", "Describe this API"), func(context.Context, actor.Actor, *struct{}) (json.RawMessage, error) {
		return document()
	})
	inTx(s, on("GET /cli-auth/me", "getIdentity", "Describe the board"), withNothing(describeBoard))
	call(s, on("GET /auth/get-session", "getSession", "Describe the board's standing session"), boardOnly(func(context.Context, *struct{}) (boardSession, error) {
		return boardSession{Session: sessionOwner{ID: boardUser.ID, UserID: boardUser.ID}, User: boardUser}, nil
	}))

	call(s, on("GET /instance", "getInstance", "Report the instance's settings, keychain and agent programs"),
		func(ctx context.Context, by actor.Actor, _ *struct{}) (instanceStatus, error) {
			return s.status(ctx, by)
		})
	inTx(s, on("GET /instance/pause", "getPause", "Say whether everything is paused, without waiting for the keychain"), withNothing(describePause))
	call(s, on("PATCH /instance", "updateInstance", "Pause everything, or change the limits on runs"),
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
		boardOnly(func(ctx context.Context, in *struct{ Body link }) (acknowledged, error) {
			if filepath.IsAbs(in.Body.URL) {
				return acknowledge(fault.New(fault.Refused, "Only web and mail links can be opened."))
			}
			return acknowledge(opener.Open(ctx, in.Body.URL))
		}))
	call(s, on("POST /instance/programs/{adapterType}/install", "installProgram", "Install an agent program into the data folder").answering(http.StatusAccepted),
		boardOnly(func(ctx context.Context, in *programPath) (acknowledged, error) {
			return acknowledge(s.Programs.Install(ctx, in.AdapterType))
		}))
}

func describeBoard(ctx context.Context, tx *store.Tx, by actor.Actor) (identity, error) {
	companies, err := company.List(ctx, tx, by)
	described := identity{User: boardUser, UserID: by.UserID, IsInstanceAdmin: true, CompanyIDs: []string{}}
	for _, one := range companies {
		described.CompanyIDs = append(described.CompanyIDs, one.ID)
	}
	return described, err
}

func describePause(ctx context.Context, tx *store.Tx, by actor.Actor) (pause, error) {
	if err := by.RequireBoard(); err != nil {
		return pause{}, err
	}
	stored, err := tx.GetInstance(ctx)
	return pause{Paused: stored.Paused}, err
}

func (s *Server) status(ctx context.Context, by actor.Actor) (instanceStatus, error) {
	if err := by.RequireBoard(); err != nil {
		return instanceStatus{}, err
	}
	stored, err := store.Value(ctx, s.Store.Read, func(tx *store.Tx) (db.Instance, error) { return tx.GetInstance(ctx) })
	return instanceStatus{
		Version: s.Version, DataDir: string(s.Dir), Paused: stored.Paused, MaxConcurrentRuns: stored.MaxConcurrentRuns, MaxUnattendedRuns: stored.MaxUnattendedRuns,
		Keychain: s.Accounts.Keychain.Status(ctx), Programs: s.Programs.Statuses(ctx), NPM: s.Programs.HasNPM(ctx),
		Capabilities: capabilities{Window: s.Desktop != nil},
	}, err
}
