// Command notify is a plugin that posts to a webhook when a task needs the user. It is also the
// example of a whole plugin: `make plugins` builds it into a folder that the app can install.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

const (
	// A notice that could not be posted is tried again for this long, and this many are kept.
	retryFor  = 24 * time.Hour
	maxUnsent = 100
	// addressLifetime keeps a burst of notices within the host's limit on reading secrets.
	addressLifetime = 10 * time.Second
)

func main() {
	n := &notifier{addresses: map[pluginsdk.SecretRef]knownAddress{}}
	pluginsdk.Main(pluginsdk.Plugin{
		// Each use reads its own company's settings, so there is nothing to mix up.
		MultiCompanyConfig: true,
		ConfigChanged:      n.forgetAddresses,
		Events:             []pluginsdk.Subscription{{Pattern: "inbox.item.created", Handle: n.announce}},
		Jobs:               map[string]func(context.Context, *pluginsdk.Host, pluginsdk.Job) error{"retry": n.retry},
	})
}

type settings struct {
	Webhook pluginsdk.SecretRef `json:"webhookUrl"`
	Format  string              `json:"format"`
}

type notifier struct {
	// mu lets one notice be sent at a time, which also guards the stored list of unsent ones.
	mu        sync.Mutex
	addresses map[pluginsdk.SecretRef]knownAddress
}

type knownAddress struct {
	url    string
	readAt time.Time
}

func (n *notifier) forgetAddresses(context.Context, *pluginsdk.Host, pluginsdk.ConfigChange) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	clear(n.addresses)
	return nil
}

func (n *notifier) announce(ctx context.Context, host *pluginsdk.Host, event pluginsdk.Event) error {
	var next notice
	if err := json.Unmarshal(event.Payload, &next); err != nil {
		return err
	}
	company, err := host.Company(ctx, event.CompanyID)
	if err != nil || company == nil {
		return err
	}
	if next.Company = company.Name; next.Identifier != "" {
		next.Link = "paperclip-desktop://task/" + next.Identifier
	}
	return n.flush(ctx, host, event.CompanyID, next)
}

func (n *notifier) retry(ctx context.Context, host *pluginsdk.Host, _ pluginsdk.Job) error {
	companies, err := host.Companies(ctx)
	for _, company := range companies {
		err = errors.Join(err, n.flush(ctx, host, company.ID))
	}
	return err
}

// flush posts a company's unsent notices and then the new ones, and keeps those that it could not.
func (n *notifier) flush(ctx context.Context, host *pluginsdk.Host, companyID string, fresh ...notice) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	var config settings
	if err := host.Config(ctx, companyID, &config); err != nil || config.Webhook.ID == "" {
		return err
	}
	key := pluginsdk.StateKey{ScopeKind: "company", ScopeID: companyID, Key: "unsent"}
	var unsent []notice
	hadAny, err := host.State(ctx, key, &unsent)
	if err != nil {
		return err
	}
	unsent = append(slices.DeleteFunc(unsent, func(old notice) bool { return time.Since(old.Since) > retryFor }), fresh...)
	for ; len(unsent) > 0; unsent = unsent[1:] {
		if err := n.post(ctx, host, companyID, config, unsent[0]); err != nil {
			return errors.Join(err, host.SetState(ctx, key, unsent[max(len(unsent)-maxUnsent, 0):]))
		}
		host.Logger().InfoContext(ctx, "Posted: "+unsent[0].heading())
	}
	if !hadAny {
		return nil
	}
	return host.DeleteState(ctx, key)
}

func (n *notifier) post(ctx context.Context, host *pluginsdk.Host, companyID string, config settings, next notice) error {
	address := n.addresses[config.Webhook]
	if time.Since(address.readAt) > addressLifetime {
		url, err := host.Secret(ctx, companyID, config.Webhook)
		if err != nil {
			return err
		}
		address = knownAddress{url: url, readAt: time.Now()}
		n.addresses[config.Webhook] = address
	}
	body, err := json.Marshal(next.as(config.Format))
	if err != nil {
		return err
	}
	response, err := host.Fetch(ctx, address.url, pluginsdk.Request{Method: "POST", Headers: map[string]string{"Content-Type": "application/json"}, Body: string(body)})
	if err == nil && response.Status/100 != 2 {
		err = fmt.Errorf("the webhook answered with status %d", response.Status)
	}
	return err
}
