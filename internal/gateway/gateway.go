// Package gateway stands between agents and the model providers. An agent holds a token that
// is good for one provider's model routes; the gateway swaps it for the real key, passes the
// reply on as it arrives, and reports what each call used and how it ended.
package gateway

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
)

// Prefix is the path at which a Gateway is mounted. Requests must keep it.
const Prefix = "/gateway/"

// routes lists all that a token may ask for, and says whether it is a model call.
var routes = map[provider.Dialect]map[string]bool{
	provider.Chat: {
		"POST /v1/chat/completions": true,
		"GET /v1/models":            false,
	},
	provider.Messages: {
		"POST /v1/messages":              true,
		"POST /v1/messages/count_tokens": false,
		"GET /v1/models":                 false,
	},
	provider.Responses: {
		"POST /v1/responses":              true,
		"POST /v1/responses/compact":      true,
		"POST /v1/responses/input_tokens": false,
		"GET /v1/models":                  false,
	},
}

// finalStatus is the status at which each dialect's programs stop at once and do not retry.
var finalStatus = map[provider.Dialect]int{
	provider.Messages: http.StatusPaymentRequired, provider.Responses: http.StatusBadRequest, provider.Chat: http.StatusBadRequest,
}

// BaseURL returns the address that the provider's SDK needs in order to use the gateway
// mounted at origin.
func BaseURL(origin string, id provider.ID) string {
	base := strings.TrimRight(origin, "/") + Prefix + string(id)
	if id != provider.Anthropic {
		return base + "/v1"
	}
	return base
}

// Gateway is the http.Handler that agents call in place of their provider.
type Gateway struct {
	// Now is the wall clock. It may be replaced before the first call.
	Now func() time.Time

	client *provider.Client

	mu sync.Mutex
	// Keyed by digest, so that the time a look-up takes says nothing about any token.
	passes map[[sha256.Size]byte]*Pass
}

// New returns a gateway that accepts no token yet.
func New(client *provider.Client) *Gateway {
	return &Gateway{Now: time.Now, client: client, passes: map[[sha256.Size]byte]*Pass{}}
}

// Grant is what a Pass gives access to.
type Grant struct {
	Provider provider.ID
	Key      secret.Value
	// Upstream, if set, is asked in place of the gateway's own client.
	Upstream *provider.Client
	// Admit, if set, is called before each model call. An error refuses the call, in its words.
	Admit func() error
	// Report is called once for each model call, before the agent sees the end of the reply.
	// Calls can overlap. Revoke waits for Report, so Report may only start it in a goroutine.
	Report func(Call)
}

// Pass is one run's access to one account.
type Pass struct {
	gateway *Gateway
	grant   Grant
	token   string
	// valid ends when the pass is revoked.
	valid  context.Context
	cancel context.CancelFunc
	calls  sync.WaitGroup
}

// Issue returns a pass that works until it is revoked.
func (g *Gateway) Issue(grant Grant) *Pass {
	pass := &Pass{gateway: g, grant: grant, token: "pcgw_" + rand.Text()}
	pass.valid, pass.cancel = context.WithCancel(context.Background())
	g.mu.Lock()
	defer g.mu.Unlock()
	g.passes[sha256.Sum256([]byte(pass.token))] = pass
	return pass
}

// Token is what the agent sends in place of a key.
func (p *Pass) Token() string { return p.token }

// Revoke refuses further calls, cuts those in flight, and returns once each has been
// reported. It is safe to call twice.
func (p *Pass) Revoke() {
	p.gateway.mu.Lock()
	delete(p.gateway.passes, sha256.Sum256([]byte(p.token)))
	p.gateway.mu.Unlock()
	p.cancel()
	p.calls.Wait()
}

// admit returns the request's pass with one more call counted on it, or nil.
func (g *Gateway) admit(header http.Header) *Pass {
	token := cmp.Or(header.Get("X-Api-Key"), strings.TrimPrefix(header.Get("Authorization"), "Bearer "))
	g.mu.Lock()
	defer g.mu.Unlock()
	pass := g.passes[sha256.Sum256([]byte(token))]
	if pass != nil {
		pass.calls.Add(1)
	}
	return pass
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	pass := g.admit(r.Header)
	if pass == nil {
		refuse(w, http.StatusUnauthorized, "authentication_error", "This token is not known, or its run has ended.")
		return
	}
	defer pass.calls.Done()

	client := cmp.Or(pass.grant.Upstream, g.client)
	endpoint := client.Endpoint(pass.grant.Provider)
	route, own := strings.CutPrefix(r.URL.Path, Prefix+string(endpoint.ID))
	metered, allowed := routes[endpoint.Dialect][r.Method+" "+route]
	if !own || !allowed {
		refuse(w, http.StatusForbidden, "permission_error",
			fmt.Sprintf("This token is for %s's model routes alone, not for %s %s.", endpoint.Name, r.Method, r.URL.Path))
		return
	}
	if metered && pass.grant.Admit != nil {
		if err := pass.grant.Admit(); err != nil {
			refuse(w, finalStatus[endpoint.Dialect], "invalid_request_error", err.Error())
			return
		}
	}
	call := &exchange{client: client, endpoint: endpoint, grant: pass.grant, now: g.Now, w: w, unreported: metered}
	call.serve(pass.valid, r, route)
}

// refuse answers with an error that asking again would not change.
func refuse(w http.ResponseWriter, status int, kind, message string) {
	w.Header().Set(shouldRetryHeader, "false")
	writeError(w, status, kind, message)
}

// writeError uses a shape that both providers' clients read.
func writeError(w http.ResponseWriter, status int, kind, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{
		"type":  "error",
		"error": map[string]string{"type": kind, "message": message},
	})
}
