package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/paperclip-desktop/paperclip-desktop/internal/instance"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

// credentialSource finds what a live trial uses for one provider.
type credentialSource func(context.Context, provider.ID) (trial.Credential, error)

// grantedFrom prefers the instance's own accounts, whose keys the trial then never sees.
func (t *trialRun) grantedFrom(client *trial.Client) credentialSource {
	return func(ctx context.Context, id provider.ID) (trial.Credential, error) {
		accounts, err := client.KeyAccounts(ctx)
		if err != nil {
			return trial.Credential{}, err
		}
		if account, found := accounts[id]; found {
			t.cmd.Printf("For %s it uses your account “%s”.\n", id.Name(), account.Name)
			return trial.Credential{AccountID: account.ID}, nil
		}
		key, err := askForKey(ctx, id)
		return trial.Credential{Key: key}, err
	}
}

// borrowedFrom prefers the real instance's keys. It tries each with its provider at once, since
// the story needs the second only after it has spent on the first.
func (t *trialRun) borrowedFrom(own realData, config instance.Config) credentialSource {
	return func(ctx context.Context, id provider.ID) (trial.Credential, error) {
		providers, err := provider.NewClient(config.ProviderURLs)
		if err != nil {
			return trial.Credential{}, err
		}
		var name string
		var key secret.Value
		if !config.MemoryKeychain {
			name, key, err = own.key(ctx, id)
		}
		if err != nil {
			t.cmd.Printf("Your %s key cannot be read: %v\n", id.Name(), err)
		}
		if key.Reveal() != "" {
			t.cmd.Printf("For %s it uses your account “%s”, from the keychain.\n", id.Name(), name)
		} else if key, err = askForKey(ctx, id); err != nil {
			return trial.Credential{}, err
		}
		return trial.Credential{Key: key}, providers.CheckKey(ctx, id, key)
	}
}

func askForKey(ctx context.Context, id provider.ID) (secret.Value, error) {
	key, err := askHidden(ctx, id.Name()+" API key (hidden, and not kept): ")
	switch {
	case errors.Is(err, errNoTerminal):
		return key, fmt.Errorf("a live trial needs an %s API key, and %w: connect an account in the app, or run this in a terminal", id.Name(), err)
	case err == nil && key.Reveal() == "":
		return key, fmt.Errorf("no %s key was given, and a live trial needs one for each provider", id.Name())
	default:
		return key, err
	}
}
