package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const pasteAgain = "Open Accounts in the app, and paste its key again."

// checkKeychain fails only if something is kept there. The app starts without a keychain.
func (d *Doctor) checkKeychain(ctx context.Context, known records) Check {
	kept := 0
	for _, item := range known.items {
		if optional.Is(item.KeyStore, string(keychain.ModeOS)) {
			kept++
		}
	}
	status := d.Accounts.Keychain.Status(ctx)
	if status.State == keychain.StateReady {
		if d.Accounts.MemoryOnly && kept > 0 {
			return failed(fmt.Sprintf("--keychain memory puts the %s in this computer’s keychain out of reach.", text.Count(kept, "item", "items")), "Start the app without that flag.")
		}
		return passed("%s", status.Message)
	}
	cause, fix, _ := strings.Cut(status.Message, ". ")
	if kept == 0 {
		return warned(cause+".", fix)
	}
	return failed(fmt.Sprintf("%s. The app has %s in it.", cause, text.Count(kept, "item", "items")), fix)
}

// accountProbes leaves out simulated accounts, which have no key or provider.
func (d *Doctor) accountProbes(known records) []probe {
	var probes []probe
	for _, account := range known.accounts {
		if account.Status == connection.Revoked || account.Simulated {
			continue
		}
		title := fmt.Sprintf("%s account “%s”", provider.ID(account.Provider).Name(), account.Name)
		if !provider.ID(account.Provider).BuiltIn() {
			probes = append(probes, probe{"account:" + account.ID, "Provider “" + account.Name + "”", func(ctx context.Context) Check { return d.checkProvider(ctx, account) }})
			continue
		}
		probes = append(probes, probe{"account:" + account.ID, title, func(ctx context.Context) Check {
			var check Check
			if account.Method == connection.Subscription {
				check = d.checkSignIn(ctx, account)
			} else {
				check = d.checkKey(ctx, account)
			}
			// Runs stay away from a flagged account, whatever the provider says of it now.
			if check.Status != Failed && account.Status == connection.NeedsAttention {
				return failed(optional.Value(account.StatusReason), "Once that is put right, open Accounts in the app and check the account again.")
			}
			return check
		}})
	}
	if len(probes) > 0 {
		return probes
	}
	none := skipped("None is connected yet.")
	if known.unread {
		none = skipped("They cannot be checked until the app can open the database.")
	}
	return []probe{{"accounts", "Accounts", func(context.Context) Check { return none }}}
}

// checkProvider only warns of an endpoint that does not answer, since a local server is often off.
func (d *Doctor) checkProvider(ctx context.Context, account db.Account) Check {
	const remedy = "Open Accounts in the app, and see its Providers."
	if account.Status == connection.NeedsAttention {
		return failed(optional.Value(account.StatusReason), remedy)
	}
	key, err := d.Accounts.Key(ctx, account)
	if err == nil {
		err = d.Accounts.CheckKey(ctx, account, key)
	}
	if err == nil {
		return passed("It answers.")
	}
	cause, _, _ := strings.Cut(err.Error(), ". ")
	if fault.CodeOf(err) == provider.CodeKeyRefused {
		return failed(text.Sentence(cause), remedy)
	}
	return warned(text.Sentence(cause), remedy)
}

func (d *Doctor) checkKey(ctx context.Context, account db.Account) Check {
	if d.URL == "" && optional.Is(account.KeyStore, string(keychain.ModeMemory)) {
		if _, running := d.otherProcess(); running {
			return skipped("Its key is in the memory of the running app, whose Health tab can check it.")
		}
		return failed("Its key was held in memory until the app quit.", pasteAgain)
	}
	key, err := d.Accounts.Key(ctx, account)
	if errors.Is(err, keychain.ErrNotFound) {
		return failed("Its key is not in the keychain.", pasteAgain)
	}
	if err != nil {
		return failed("Its key cannot be read. "+text.Sentence(err.Error()), "Put the keychain right first. Tasks then go on by themselves.")
	}
	name := provider.ID(account.Provider).Name()
	err = d.Accounts.CheckKey(ctx, account, key)
	if err == nil {
		return passed("%s accepts its key.", name)
	}
	if fault.CodeOf(err) == provider.CodeKeyRefused {
		return failed(name+" refuses its key.", "Make a new key with "+name+". Then open Accounts in the app, and paste it.")
	}
	cause, _, _ := strings.Cut(err.Error(), ". ")
	return warned(text.Sentence(cause), "Check your connection and any proxy, and try again. The key may well be good.")
}

func (d *Doctor) checkSignIn(ctx context.Context, account db.Account) Check {
	signedOut := failed("It is signed out.", "Open Accounts in the app, and sign in again.")
	path, err := d.Accounts.Programs.ForProvider(ctx, provider.ID(account.Provider))
	if err != nil {
		return failed(err.Error(), "Install it from the App tab of Settings.")
	}
	// Asking would create the folder.
	if folder := d.Accounts.LoginDir(account); folder != "" {
		if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
			return signedOut
		}
	}
	signedIn, err := d.Accounts.SignedIn(ctx, account, path)
	switch {
	case err != nil:
		return warned(text.Sentence(err.Error()), "Run "+path+" in a terminal, to see what holds it up.")
	case !signedIn:
		return signedOut
	}
	return passed("It is signed in.")
}
