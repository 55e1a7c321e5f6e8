package trial

import (
	"context"
	"net/http"

	"github.com/paperclip-desktop/paperclip-desktop/internal/install"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// Programs says which agent programs an instance has, and whether it can install the others.
type Programs struct {
	NPM  bool
	List []Program `json:"programs"`
}

// Program is a vendor's agent program.
type Program struct {
	AdapterType, Name, Version string
	// Path is empty if the program is missing.
	Path                   string
	GuideURL, Instructions string
	Install                install.Status
	Optional               bool
	// Problem says why it cannot run, although it is there.
	Problem string
}

// Programs looks at the instance's disk afresh.
func (c *Client) Programs(ctx context.Context) (Programs, error) {
	return get[Programs](ctx, c, "/instance")
}

// Install starts to install a program. Programs tells how that goes.
func (c *Client) Install(ctx context.Context, program Program) error {
	return c.change(ctx, http.MethodPost, "/instance/programs/"+program.AdapterType+"/install", nil, nil)
}

// KeyAccounts returns a working API-key account for each provider that has one, a company's default
// if possible. Subscriptions are left out, since their calls do not pass the gateway and its cap.
func (c *Client) KeyAccounts(ctx context.Context) (map[provider.ID]Account, error) {
	companies, err := get[[]Company](ctx, c, "/companies")
	if err != nil {
		return nil, err
	}
	chosen := map[provider.ID]Account{}
	for _, company := range where(companies, func(company Company) bool { return !company.Simulated }) {
		list, err := get[accountList](ctx, c, "/companies/"+company.ID+"/ai-connections")
		if err != nil {
			return nil, err
		}
		for _, account := range list.Connections {
			earlier, found := chosen[account.Provider]
			if account.Method == apiKey && account.Status == "connected" && (!found || (account.IsDefault && !earlier.IsDefault)) {
				chosen[account.Provider] = account
			}
		}
	}
	return chosen, nil
}
