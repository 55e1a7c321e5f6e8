package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

const (
	keyPrefix = "pcp_"
	keyBytes  = 24
)

// ErrBadToken is the answer to a token that is wrong, revoked or over.
var ErrBadToken = fault.New(fault.Unauthenticated, "The token is not valid. A run's token ends with its run.")

// NewKey describes an API key to create for an agent.
type NewKey struct {
	Name string `json:"name,omitempty" maxLength:"200"`
}

// Key is an agent's API key. Only its hash is stored.
type Key struct {
	db.AgentKey
	Scope KeyScope `json:"scope"`
	Token string   `json:"token,omitempty" doc:"Shown once, when the key is created."`
}

// KeyScope says what a key may do.
type KeyScope struct {
	Kind string `json:"kind" enum:"standard"`
}

// CreateKey is for the board.
func CreateKey(ctx context.Context, tx *store.Tx, by actor.Actor, ref Ref, input NewKey) (Key, error) {
	row, err := FindForBoard(ctx, tx, by, ref)
	if err != nil {
		return Key{}, err
	}
	if err := RequireEmployed(row); err != nil {
		return Key{}, err
	}
	random := make([]byte, keyBytes)
	_, _ = rand.Read(random) // It cannot fail.
	token := keyPrefix + hex.EncodeToString(random)
	key := showKey(db.AgentKey{
		ID: store.NewID(), AgentID: row.ID, Name: cmp.Or(strings.TrimSpace(input.Name), "default"),
		TokenHash: hashToken(token), ResponsibleUserID: by.UserID, CreatedAt: tx.Now,
	})
	key.Token = token
	return key, saveKey(ctx, tx, by, "agent.key_created", row, key.AgentKey)
}

// Keys is for the board.
func Keys(ctx context.Context, tx *store.Tx, by actor.Actor, ref Ref) ([]Key, error) {
	row, err := FindForBoard(ctx, tx, by, ref)
	if err != nil {
		return nil, err
	}
	rows, err := tx.ListAgentKeys(ctx, row.ID)
	keys := make([]Key, len(rows))
	for i, key := range rows {
		keys[i] = showKey(key)
	}
	return keys, err
}

// RevokeKey is for the board.
func RevokeKey(ctx context.Context, tx *store.Tx, by actor.Actor, ref Ref, keyID string) error {
	row, err := FindForBoard(ctx, tx, by, ref)
	if err != nil {
		return err
	}
	key, err := tx.GetAgentKey(ctx, db.GetAgentKeyParams{ID: keyID, AgentID: row.ID})
	if err != nil || key.RevokedAt != nil {
		return store.NotFound(err, true, "Key")
	}
	key.RevokedAt = &tx.Now
	return saveKey(ctx, tx, by, "agent.key_revoked", row, key)
}

// Authenticate returns the actor for an agent's API key. runID, if given, must be one of its runs.
func Authenticate(ctx context.Context, tx *store.Tx, token, runID string) (actor.Actor, error) {
	key, err := tx.GetAgentKeyByHash(ctx, hashToken(token))
	if store.Missing(err) {
		return actor.Actor{}, ErrBadToken
	}
	if err != nil {
		return actor.Actor{}, err
	}
	row, err := tx.GetAgent(ctx, key.AgentID)
	if err != nil {
		return actor.Actor{}, err
	}
	if RequireEmployed(row) != nil {
		return actor.Actor{}, ErrBadToken
	}
	if runID != "" {
		named, err := store.Maybe(tx.GetRun(ctx, runID))
		if err != nil {
			return actor.Actor{}, err
		}
		if named == nil || named.AgentID != row.ID {
			return actor.Actor{}, fault.New(fault.Forbidden, "X-Paperclip-Run-Id does not name one of this agent's runs.")
		}
	}
	return actor.Actor{Type: actor.TypeAgent, AgentID: row.ID, CompanyID: row.CompanyID, RunID: runID, UserID: key.ResponsibleUserID}, nil
}

func saveKey(ctx context.Context, tx *store.Tx, by actor.Actor, action string, owner db.Agent, key db.AgentKey) error {
	if err := tx.SaveAgentKey(ctx, db.SaveAgentKeyParams(key)); err != nil {
		return err
	}
	return log(ctx, tx, by, action, owner, column.Object{"keyId": key.ID, "keyName": key.Name})
}

func showKey(row db.AgentKey) Key { return Key{AgentKey: row, Scope: KeyScope{Kind: "standard"}} }

func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
