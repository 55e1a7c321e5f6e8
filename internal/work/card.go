package work

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/catalog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/interaction"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// ForCard names the connection card, if any, that a new account answers. Both then commit together.
type ForCard struct {
	InteractionID string `json:"interactionId,omitempty" doc:"Completes this connection card with the account."`
}

func (f ForCard) check(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, id provider.ID) error {
	if f.InteractionID == "" {
		return nil
	}
	card, err := findCard(ctx, tx, by, f.InteractionID)
	if err == nil && (card.CompanyID != companyID || interaction.ProviderOf(card) != id) {
		return errWrongAccount(card)
	}
	return err
}

// answer makes the card's agent use an account. A card that was withdrawn meanwhile needs no answer.
func (f ForCard) answer(ctx context.Context, tx *store.Tx, by actor.Actor, granted connection.Granted) error {
	card, err := store.Maybe(tx.GetInteraction(ctx, f.InteractionID))
	switch {
	case err != nil || card == nil:
		return err
	case card.Status == interaction.Pending:
		return assignAccount(ctx, tx, by, optional.Value(card.CreatedByAgentID), granted)
	case card.Status == interaction.Accepted && card.Result["connectionId"] != granted.Account.ID:
		return errResolved(*card)
	default:
		return nil
	}
}

// assignAccount changes what led an agent to an unusable account: its own binding, or else the default.
func assignAccount(ctx context.Context, tx *store.Tx, by actor.Actor, agentID string, granted connection.Granted) error {
	row, err := tx.GetAgent(ctx, agentID)
	if err != nil {
		return err
	}
	current, err := AccountFor(ctx, tx, row)
	if err != nil || current.Grant.ID == granted.Grant.ID || string(current.Provider) != granted.Account.Provider {
		return err
	}
	config, settings, err := agent.Settings(row)
	if err != nil {
		return err
	}
	binding := settings.AIConnection
	// A subscription that this agent cannot use stays the default for the others.
	if unfit, err := cannotUse(ctx, tx, row, config, current.Account); err != nil {
		return err
	} else if unfit != "" {
		binding = &agent.Binding{Provider: current.Provider, Mode: agent.ModeShared}
	}
	if binding == nil || binding.Mode == agent.ModeResponsibleUser {
		return connection.SetDefault(ctx, tx, by, row.CompanyID, granted.Grant.ID)
	}
	binding.Method, binding.ConnectionID, binding.GrantID = granted.Account.Method, granted.Account.ID, granted.Grant.ID
	row.RuntimeConfig["aiConnection"] = binding
	return agent.Save(ctx, tx, by, &row, "agent.updated", nil)
}

func findCard(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (db.Interaction, error) {
	if err := by.RequireBoard(); err != nil {
		return db.Interaction{}, err
	}
	card, err := tx.GetInteraction(ctx, id)
	return card, store.NotFound(err, card.Kind == interaction.KindConnection, "Card")
}

func errWrongAccount(card db.Interaction) error {
	if !interaction.ProviderOf(card).BuiltIn() {
		return fault.New(fault.Refused, "This card waits for %s, which no account can stand in for.", serviceName(card))
	}
	return fault.New(fault.Refused, "This card asks for an %s account in its own company.", serviceName(card))
}

func serviceName(card db.Interaction) string {
	name, _ := card.Payload["serviceName"].(string)
	return cmp.Or(name, interaction.ProviderOf(card).Name())
}

func errResolved(card db.Interaction) error {
	what := map[string]string{interaction.Accepted: "answered with another account", interaction.Rejected: "declined"}[card.Status]
	return fault.New(fault.Conflict, "This card was already %s.", cmp.Or(what, "withdrawn")).WithCode("interaction_already_resolved")
}

// CardAnswer is the account chosen in a card.
type CardAnswer struct {
	ConnectionID string `json:"connectionId" minLength:"1"`
}

// CompleteCard is for the board. The account may be another company's. Repeating it is harmless.
func CompleteCard(ctx context.Context, tx *store.Tx, by actor.Actor, id string, answer CardAnswer) (db.Interaction, error) {
	card, err := findCard(ctx, tx, by, id)
	if err != nil || card.Result["connectionId"] == answer.ConnectionID {
		return card, err
	}
	if card.Status != interaction.Pending {
		return card, errResolved(card)
	}
	granted, err := reuse(ctx, tx, by, card.CompanyID, answer.ConnectionID)
	switch {
	case err != nil:
		return card, err
	case granted.Account.Provider != string(interaction.ProviderOf(card)):
		return card, errWrongAccount(card)
	case connection.Status(granted) != connection.Connected:
		return card, fault.New(fault.Conflict, "%s", optional.Value(granted.Account.StatusReason))
	}
	if err := assignAccount(ctx, tx, by, optional.Value(card.CreatedByAgentID), granted); err != nil {
		return card, err
	}
	if err := ReviewAccountWaits(ctx, tx, by); err != nil {
		return card, err
	}
	return tx.GetInteraction(ctx, id)
}

// DeclineCard is for the board. The task keeps waiting, and still resumes if an account is connected.
func DeclineCard(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (db.Interaction, error) {
	card, err := findCard(ctx, tx, by, id)
	if err != nil || card.Status == interaction.Rejected {
		return card, err
	}
	if card.Status != interaction.Pending {
		return card, errResolved(card)
	}
	issue, err := tx.GetIssue(ctx, card.IssueID)
	if err != nil {
		return card, err
	}
	if err := interaction.CloseCard(ctx, tx, by, issue, interaction.Rejected, "declined"); err != nil {
		return card, err
	}
	return tx.GetInteraction(ctx, id)
}

// SetupOptions is what a card can offer.
type SetupOptions struct {
	Service             CardService             `json:"service"`
	RequestedAgentID    string                  `json:"requestedAgentId"`
	ExistingConnections []connection.Connection `json:"existingConnections" doc:"Working accounts of the provider, other companies' included."`
	AIConnection        *agent.Binding          `json:"aiConnection"`
	AIRepair            *CardRepair             `json:"aiRepair"`
	SampleKey           *string                 `json:"sampleKey" doc:"The made-up key that a simulated company takes."`
}

// CardService is the provider that a card asks for.
type CardService struct {
	Slug   provider.ID `json:"slug"`
	Name   string      `json:"name"`
	Source string      `json:"source" enum:"account,openrouter,endpoint,managed" doc:"The last two take no account: the card ends when their provider works."`
}

// CardRepair is the agent's own account, when that needs attention.
type CardRepair struct {
	Connection connection.Connection `json:"connection"`
}

// CardOptions is for the board.
func (a *Accounts) CardOptions(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (SetupOptions, error) {
	card, err := findCard(ctx, tx, by, id)
	if err != nil {
		return SetupOptions{}, err
	}
	requester, agentErr := tx.GetAgent(ctx, optional.Value(card.CreatedByAgentID))
	company, companyErr := tx.GetCompany(ctx, card.CompanyID)
	listed, err := ListAccounts(ctx, tx, by, card.CompanyID)
	if err := errors.Join(agentErr, companyErr, err); err != nil {
		return SetupOptions{}, err
	}
	_, settings, settingsErr := agent.Settings(requester)
	current, err := AccountFor(ctx, tx, requester)
	wanted := interaction.ProviderOf(card)
	options := SetupOptions{
		Service: CardService{Slug: wanted, Name: serviceName(card), Source: catalog.SourceOf(wanted)}, RequestedAgentID: requester.ID,
		ExistingConnections: []connection.Connection{}, AIConnection: settings.AIConnection,
	}
	if company.Simulated {
		options.SampleKey = new(a.Simulation.Key.Reveal())
	}
	for _, account := range slices.Concat(listed.Connections, listed.Available) {
		switch {
		case account.Provider != string(wanted):
		case account.Status == connection.Connected:
			options.ExistingConnections = append(options.ExistingConnections, account)
		case account.Status == connection.NeedsAttention && account.GrantID != "" && account.GrantID == current.Grant.ID:
			options.AIRepair = &CardRepair{Connection: account}
		}
	}
	return options, errors.Join(settingsErr, err)
}

// ConnectionList is a company's accounts, and those that it could use too.
type ConnectionList struct {
	CurrentUserID string                  `json:"currentUserId"`
	Connections   []connection.Connection `json:"connections"`
	Available     []connection.Connection `json:"available" doc:"Other companies' accounts. Their grantId and companyId are empty."`
}

// ListAccounts is for the board.
func ListAccounts(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) (ConnectionList, error) {
	own, err := connection.List(ctx, tx, by, companyID)
	if err != nil {
		return ConnectionList{}, err
	}
	available, err := connection.Available(ctx, tx, by, companyID)
	if err != nil {
		return ConnectionList{}, err
	}
	shown, err := connection.Show(ctx, tx, slices.Concat(own, available))
	if err != nil {
		return ConnectionList{}, err
	}
	return ConnectionList{CurrentUserID: by.UserID, Connections: shown[:len(own)], Available: shown[len(own):]}, nil
}
