package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

// playOnStage is play, in the environment that was asked for, if any.
func (t *trialRun) playOnStage(ctx context.Context, client *trial.Client, source credentialSource, loan trial.Loan) (err error) {
	if t.environment == "" {
		return t.play(ctx, client, source)
	}
	t.cmd.Printf("Testing the environment “%s”…\n", printable(t.environment))
	if t.stage, err = trial.SetStage(ctx, client, t.environment, loan); errors.Is(err, context.Canceled) {
		return err
	} else if err != nil {
		return errors.New(printable(err.Error()))
	}
	if t.stage.IsRemote() && t.stage.Driver != site.SSH {
		t.cmd.Println("Its provider may charge for the machines, which the trial deletes when it ends.")
	}
	return errors.Join(t.play(ctx, client, source), t.stage.Strike(ctx))
}

// lendEnvironments offers those that the user has added. Without useKeychain, none that has a key can be copied.
func (r realData) lendEnvironments(ctx context.Context, useKeychain bool) (loan trial.Loan, err error) {
	var rows []db.Environment
	err = r.read(func(queries *db.Queries) (err error) {
		rows, err = queries.ListEnvironments(ctx)
		return err
	})
	rows = slices.DeleteFunc(rows, func(row db.Environment) bool { return row.Driver == site.Local })
	for _, row := range rows {
		loan.Names = append(loan.Names, row.Name)
	}
	loan.Copy = func(ctx context.Context, at int) (map[string]any, error) {
		row := rows[at]
		request := map[string]any{"name": row.Name, "driver": row.Driver, "status": row.Status, "config": row.Config, "envVars": row.EnvVars}
		return request, r.read(func(queries *db.Queries) error { return revealKeys(ctx, queries, row, useKeychain) })
	}
	return loan, err
}

// revealKeys puts an environment's keys into its config, as if they had been pasted.
func revealKeys(ctx context.Context, queries *db.Queries, row db.Environment, useKeychain bool) error {
	stored, err := queries.GetInstance(ctx)
	if err != nil {
		return err
	}
	keys := keychain.OS(stored.ID)
	defer keys.Close()
	reveal := func(into map[string]any, field string, keyID, keyStore *string) error {
		if !useKeychain || !optional.Is(keyStore, string(keychain.ModeOS)) {
			return fmt.Errorf("its %s cannot be borrowed from the keychain; play on the running app with --url", field)
		}
		key, err := keys.Get(ctx, optional.Value(keyID))
		into[field] = key.Reveal()
		return err
	}
	driverConfig, _ := row.Config["driverConfig"].(map[string]any)
	for _, config := range []map[string]any{row.Config, driverConfig} {
		for field, value := range config {
			if reference, ok := value.(map[string]any); ok {
				value = reference["secretId"]
			}
			id, _ := value.(string)
			kept, err := store.Maybe(queries.GetSecret(ctx, id))
			if err == nil && kept != nil {
				err = reveal(config, field, kept.KeyID, kept.KeyStore)
			}
			if err != nil {
				return err
			}
		}
	}
	if row.KeyID == nil {
		return nil
	}
	return reveal(row.Config, "privateKey", row.KeyID, row.KeyStore)
}
