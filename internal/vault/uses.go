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
		addUser(uses, row.Name, row.Config.Strings())
	}
	return uses, err
}

func pluginUses(ctx context.Context, tx *store.Tx, companyID string) (map[string][]string, error) {
	configs, err := tx.ListCompanyPluginConfigs(ctx, companyID)
	uses := map[string][]string{}
	for _, config := range configs {
		addUser(uses, config.DisplayName, config.ConfigJSON.Strings())
	}
	return uses, err
}

// addUser notes name, once, under each text of its settings.
func addUser(uses map[string][]string, name string, texts []string) {
	for _, value := range texts {
		if !slices.Contains(uses[value], name) {
			uses[value] = append(uses[value], name)
		}
	}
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
