package work

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/catalog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/interaction"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// AccountFor returns the account that an agent would run on. Its Provider is empty if the agent
// needs none.
func AccountFor(ctx context.Context, tx *store.Tx, row db.Agent) (connection.Choice, error) {
	config, settings, err := agent.Settings(row)
	if err != nil {
		return connection.Choice{}, err
	}
	kind, err := registry.Lookup(row.AdapterType, config.Config)
	if err != nil || kind.Provider() == "" {
		return connection.Choice{}, err
	}
	if !kind.Provider().BuiltIn() {
		return catalog.Choose(ctx, tx, row.CompanyID, kind.Provider())
	}
	var grantID string
	if binding := settings.AIConnection; binding != nil && binding.Mode != agent.ModeResponsibleUser {
		grantID = binding.GrantID
	}
	choice, err := connection.Choose(ctx, tx, row.CompanyID, kind.Provider(), grantID)
	unfit, unfitErr := cannotUse(ctx, tx, row, config, choice.Account)
	choice.Trouble = cmp.Or(unfit, choice.Trouble)
	return choice, errors.Join(err, unfitErr)
}

// cannotUse says why an agent cannot use a subscription that others can, if it cannot.
func cannotUse(ctx context.Context, tx *store.Tx, row db.Agent, config agent.Config, account db.Account) (string, error) {
	signsIn := func(program registry.Program) bool { return program.SignsIn != "" }
	if account.Method == connection.Subscription && !slices.ContainsFunc(registry.ProgramsOf(row.AdapterType, config.Config), signsIn) {
		return fmt.Sprintf("“%s” is a subscription, which %s's program cannot use. It needs an API key.", account.Name, row.Name), nil
	}
	return outOfPlace(ctx, tx, row, account)
}

// SetDefaultAccount is for the board. Tasks that waited because of the old default resume.
func SetDefaultAccount(ctx context.Context, tx *store.Tx, by actor.Actor, companyID, grantID string) error {
	if err := connection.SetDefault(ctx, tx, by, companyID, grantID); err != nil {
		return err
	}
	return ReviewAccountWaits(ctx, tx, by)
}

// ReuseAccount is for the board. It gives a company an account that another has, with no key pasted.
func ReuseAccount(ctx context.Context, tx *store.Tx, by actor.Actor, companyID, accountID string) (connection.Granted, error) {
	granted, err := reuse(ctx, tx, by, companyID, accountID)
	if err != nil {
		return granted, err
	}
	return granted, ReviewAccountWaits(ctx, tx, by)
}

func reuse(ctx context.Context, tx *store.Tx, by actor.Actor, companyID, accountID string) (connection.Granted, error) {
	available, err := connection.Available(ctx, tx, by, companyID)
	if err != nil {
		return connection.Granted{}, err
	}
	for _, other := range available {
		if other.Account.ID == accountID {
			return connection.Grant(ctx, tx, by, companyID, other.Account, "ai_connection.connected")
		}
	}
	granted, err := connection.Find(ctx, tx, by, companyID, accountID)
	return granted, store.NotFound(err, connection.Status(granted) != connection.Revoked, "Account")
}

// activate stores a working account, grants it, and resumes what waited for it.
func activate(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, account db.Account, card ForCard) (connection.Granted, error) {
	action := "ai_connection.reconnected"
	if account.CreatedAt == 0 {
		action, account.CreatedAt = "ai_connection.connected", tx.Now
	}
	if err := connection.Save(ctx, tx, &account, connection.Connected, connection.Problem{}); err != nil {
		return connection.Granted{}, err
	}
	granted, err := connection.Grant(ctx, tx, by, companyID, account, action)
	if err != nil {
		return granted, err
	}
	if err := card.answer(ctx, tx, by, granted); err != nil {
		return granted, err
	}
	return granted, ReviewAccountWaits(ctx, tx, by)
}

// ReviewAccountWaits resumes every task whose agent now has a working account. Each of the others
// says what it lacks now, and one whose agent has moved to another provider gets that one's card.
func ReviewAccountWaits(ctx context.Context, tx *store.Tx, by actor.Actor) error {
	return eachWaiting(ctx, tx, wait.Account, func(issue db.Issue) error {
		assignee, err := tx.GetAgent(ctx, *issue.AssigneeAgentID)
		if err != nil {
			return err
		}
		choice, err := AccountFor(ctx, tx, assignee)
		if err != nil {
			return err
		}
		if choice.Trouble != "" {
			return restate(ctx, tx, by, issue, choice)
		}
		if err := interaction.SettleCard(ctx, tx, by, issue, choice.Provider, choice.Account.ID); err != nil {
			return err
		}
		return task.Resume(ctx, tx, by, issue, wake.AccountConnected)
	})
}

func restate(ctx context.Context, tx *store.Tx, by actor.Actor, issue db.Issue, choice connection.Choice) error {
	waiting, err := tx.GetWait(ctx, issue.ID)
	switch {
	case err != nil || waiting.Message == choice.Trouble:
		return err
	case !optional.Is(waiting.Provider, string(choice.Provider)):
		return task.Resume(ctx, tx, by, issue, wake.Retried)
	}
	reason := wait.Reason{Kind: wait.Account, Provider: string(choice.Provider), Message: choice.Trouble}
	return errors.Join(interaction.Reword(ctx, tx, issue, choice.Provider, choice.Trouble), wait.Set(ctx, tx, issue.CompanyID, issue.ID, reason))
}

// requireProvider refuses a model whose provider is unknown, unless the agent had it before.
func requireProvider(ctx context.Context, tx *store.Tx, before, after db.Agent) error {
	if id := agent.ProviderOf(after); id != agent.ProviderOf(before) {
		return catalog.RequireKnown(ctx, tx, id)
	}
	return nil
}

// eachWaiting visits the tasks of agents that have a wait of one kind.
func eachWaiting(ctx context.Context, tx *store.Tx, kind string, visit func(db.Issue) error) error {
	waits, err := tx.ListWaitsOfKind(ctx, kind)
	if err != nil {
		return err
	}
	for _, waiting := range waits {
		issue, err := tx.GetIssue(ctx, waiting.IssueID)
		if err == nil && issue.AssigneeAgentID != nil {
			err = visit(issue)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
