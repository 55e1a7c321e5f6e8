package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Choose is connection.Choose for a provider that is not built in.
func Choose(ctx context.Context, tx *store.Tx, companyID string, id provider.ID) (connection.Choice, error) {
	company, companyErr := tx.GetCompany(ctx, companyID)
	stored, err := Lookup(ctx, tx, id)
	choice := connection.Choice{Provider: id, Name: id.Name()}
	if err := errors.Join(companyErr, err); err != nil {
		return choice, err
	}
	if stored == nil {
		choice.Trouble, err = absence(ctx, tx, id)
		return choice, err
	}
	choice.Account, choice.Name, choice.Trouble = stored.Account, stored.Account.Name, obstacle(*stored, company)
	if choice.Trouble == "" && stored.Provider.BaseURL == "" {
		choice.Trouble = noAddress(choice.Name)
	}
	return choice, nil
}

func noAddress(name string) string {
	return fmt.Sprintf("“%s” has no endpoint address to send model calls to. Ask your organisation's admin to add one.", name)
}

// obstacle says why a company's agents cannot be given a provider's models, if they cannot.
func obstacle(stored Stored, company db.Company) string {
	if company.Simulated {
		return fmt.Sprintf("This company is simulated, so it cannot use “%s”.", stored.Account.Name)
	}
	return optional.Value(stored.Account.StatusReason)
}

// absence explains a provider that an agent names and that is not here.
func absence(ctx context.Context, tx *store.Tx, id provider.ID) (string, error) {
	if !id.Managed() {
		return fmt.Sprintf("There is no provider “%s” on this computer. Add it, or choose another model.", id), nil
	}
	member, err := store.Maybe(tx.GetMembership(ctx))
	switch {
	case member == nil || member.KeyID == nil || member.OrgID == "":
		return "This model is an organisation's, and you are not signed in to it. Sign in, or choose another model.", err
	case member.Refusal != "":
		return member.Refusal, nil
	default:
		return cmp.Or(member.OrgName, "Your organisation") + " does not offer you this model's provider. Ask an admin for access, or choose another model.", nil
	}
}
