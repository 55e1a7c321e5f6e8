package vault

import (
	"cmp"
	"context"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// Use is an agent's variable that names a secret.
type Use struct {
	AgentID   string `json:"agentId"`
	AgentName string `json:"agentName"`
	Variable  string `json:"variable"`
}

// usage says what names each of a company's secrets, by the secret's id.
type usage struct {
	agents                map[string][]Use
	plugins, environments map[string][]string
}

func usesIn(ctx context.Context, tx *store.Tx, companyID string) (usage, error) {
	agents, err := agentUses(ctx, tx, companyID)
	plugins, pluginsErr := pluginUses(ctx, tx, companyID)
	environments, environmentsErr := environmentUses(ctx, tx)
	return usage{agents, plugins, environments}, cmp.Or(err, pluginsErr, environmentsErr)
}

func environmentUses(ctx context.Context, tx *store.Tx) (map[string][]string, error) {
	all, err := tx.ListEnvironments(ctx)
	uses := map[string][]string{}
	for _, row := range all {
		for _, value := range row.Config.Strings() {
			if !slices.Contains(uses[value], row.Name) {
				uses[value] = append(uses[value], row.Name)
			}
		}
	}
	return uses, err
}

func pluginUses(ctx context.Context, tx *store.Tx, companyID string) (map[string][]string, error) {
	configs, err := tx.ListCompanyPluginConfigs(ctx, companyID)
	uses := map[string][]string{}
	for _, config := range configs {
		for _, value := range config.ConfigJSON.Strings() {
			if !slices.Contains(uses[value], config.DisplayName) {
				uses[value] = append(uses[value], config.DisplayName)
			}
		}
	}
	return uses, err
}

func agentUses(ctx context.Context, tx *store.Tx, companyID string) (map[string][]Use, error) {
	agents, err := tx.ListAgents(ctx, companyID)
	uses := map[string][]Use{}
	for _, row := range agents {
		config, _, unreadable := agent.Settings(row)
		if unreadable != nil || row.Status == agent.Terminated {
			continue
		}
		for name, value := range config.Variables() {
			if value.SecretID != "" {
				uses[value.SecretID] = append(uses[value.SecretID], Use{AgentID: row.ID, AgentName: row.Name, Variable: name})
			}
		}
	}
	return uses, err
}
