package run

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/cost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/gateway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// openAccount lets the run's program reach its provider, and returns what ends that. A key is
// used through the gateway; a subscription's login is the program's own business.
func (p *performance) openAccount(ctx context.Context) (revoke func()) {
	if !p.metered() {
		if p.account.Provider != "" {
			p.request.Subscription = &adapter.Subscription{ConfigDir: p.Accounts.LoginDir(p.account.Account)}
		}
		return func() {}
	}
	pass := p.Gateway.Issue(gateway.Grant{
		Provider: p.account.Provider, Key: p.key, Upstream: p.upstream,
		Admit: func() error { return p.admitCall(ctx) },
		Report: func(call gateway.Call) {
			defer p.endCall()
			p.book(cost.Call{Model: call.Model, Usage: call.Usage, Estimated: call.Estimated, Billing: cost.MeteredAPI, Listed: p.terms.RateOf(call.Model)})
			if p.calls.observe(call) {
				p.slot.stop(errProvider)
			}
		},
	})
	p.request.GatewayToken = pass.Token()
	p.request.Dialect = p.upstream.Endpoint(p.account.Provider).Dialect
	p.request.ContextTokens, p.request.OutputTokens = p.terms.Listed.ContextTokens, p.terms.Listed.OutputTokens
	return pass.Revoke
}

func (p *performance) book(call cost.Call) {
	if call.Usage == (provider.Usage{}) {
		return
	}
	call.Provider = p.account.Provider
	p.record("book a model call", func(ctx context.Context, tx *store.Tx) error { return work.BookCall(ctx, tx, p.row.ID, call) })
}
