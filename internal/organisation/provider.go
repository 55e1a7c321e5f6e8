package organisation

import (
	"context"
	"errors"
	"fmt"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/catalog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/den"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Why a provider is skipped. The first two are OpenWork's own.
const (
	skipNoCredentials = "missing_credentials"
	skipNeedsOwnKey   = "needs_key"
	skipBadKey        = "invalid_credentials"
	skipUnsupported   = "unsupported_api"
	skipBadEndpoint   = "invalid_endpoint"
	skipMalformed     = "invalid_response"
	skipNoAccess      = "no_access"
	skipUnreachable   = "unreachable"
)

const maxKeyBytes = 65535

// bring fetches one listed provider's key, and stores it or why it cannot be used.
func (p *pass) bring(ctx context.Context, listed den.Provider) (changed bool, err error) {
	if listed.ID == "" {
		p.leaveOut(listed, skipMalformed, fmt.Sprintf("The server's entry for “%s” has no valid id.", listed.Name))
		return false, nil
	}
	connected, err := p.client.Connect(ctx, p.session, listed.ID)
	switch code := fault.CodeOf(err); {
	case ctx.Err() != nil || code == den.CodeRefused:
		return false, errors.Join(ctx.Err(), err)
	case code == den.CodeNotFound:
		p.leaveOut(listed, skipNoAccess, fmt.Sprintf("The server lists “%s” but does not let you use it.", listed.Name))
		return false, p.withdraw(ctx, "", func(stored catalog.Stored) bool { return stored.Provider.ID == string(listed.ID) })
	case err != nil:
		return p.postpone(ctx, listed, err)
	}
	spec, key := p.judge(connected)
	return p.accounts.PutProvider(ctx, actor.System(), spec, key)
}

func (p *pass) leaveOut(listed den.Provider, reason, message string) {
	p.findings.Lock()
	defer p.findings.Unlock()
	p.unlisted = append(p.unlisted, skipped(string(listed.ID), listed.Name, reason, message))
}

// postpone leaves a provider that has worked as it is, with a note. A new one is listed without a key.
func (p *pass) postpone(ctx context.Context, listed den.Provider, cause error) (changed bool, err error) {
	known, err := store.Value(ctx, p.store.Write, func(tx *store.Tx) (bool, error) {
		stored, err := catalog.Lookup(ctx, tx, listed.ID)
		if err != nil || stored == nil {
			return false, err
		}
		row := stored.Provider
		row.SkipReason, row.SkipMessage = skipUnreachable, fmt.Sprintf("“%s” was not updated. %s", stored.Account.Name, cause)
		if row == stored.Provider {
			return true, nil
		}
		catalog.Announce(tx)
		return true, tx.SaveProvider(ctx, db.SaveProviderParams(row))
	})
	if err != nil || known {
		return false, err
	}
	spec := unusable(specOf(listed), skipUnreachable, "The key of “%s” has not arrived. %s", listed.Name, cause)
	return p.accounts.PutProvider(ctx, actor.System(), spec, secret.Value{})
}

func specOf(offered den.Provider) catalog.Spec {
	return catalog.Spec{Name: offered.Name, Models: offered.Models, Row: db.Provider{
		ID: string(offered.ID), Source: catalog.FromManaged, Dialect: string(offered.Dialect),
		Label: offered.Label, Origin: offered.Origin, RevisedAt: offered.RevisedAt,
	}}
}

func unusable(spec catalog.Spec, reason, format string, args ...any) catalog.Spec {
	spec.Row.SkipReason, spec.Row.SkipMessage = reason, fmt.Sprintf(format, args...)
	spec.Problem = connection.Problem{Code: connection.Unusable, Message: spec.Row.SkipMessage}
	return spec
}

// judge returns what to store for a provider. A key that could not be used is not kept.
func (p *pass) judge(offered den.Provider) (catalog.Spec, secret.Value) {
	spec, key := specOf(offered), offered.Key.Reveal()
	skip := func(reason, why string) (catalog.Spec, secret.Value) {
		return unusable(spec, reason, "%s", why), secret.Value{}
	}
	subject := "“" + offered.Name + "”"
	if offered.BaseURL != "" {
		base, err := provider.ParseSecureBase("The address of "+subject, offered.BaseURL)
		if err != nil {
			return skip(skipBadEndpoint, err.Error()+" Ask an admin to correct it.")
		}
		spec.Row.BaseURL = base.String()
	} else if offered.Vendor != "" {
		spec.Row.BaseURL = p.accounts.Providers.Endpoint(offered.Vendor).Base.String()
	}
	switch {
	case offered.Dialect == "":
		return skip(skipUnsupported, subject+" uses an API that this app does not speak.")
	case offered.NeedsOwnKey:
		return skip(skipNeedsOwnKey, subject+" needs a key of your own. Add it on your organisation's server.")
	case key == "" && offered.NeedsKey:
		return skip(skipNoCredentials, "Your organisation has not given "+subject+" a key. Ask an admin to add one.")
	case key != "" && (!provider.FitsHeader(key) || len(key) > maxKeyBytes):
		return skip(skipBadKey, "The key of "+subject+" is not one that a request can carry. Ask an admin to replace it.")
	}
	spec.Keyless = key == ""
	return spec, offered.Key
}
