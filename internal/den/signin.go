package den

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	// HostedAddress is the vendor's own service.
	HostedAddress = "https://app.openworklabs.com"
	locateTimeout = 2 * time.Second
	maxNameBytes  = 200
)

// ParseAddress reads the web address of a server as people type it, with or without https://.
func ParseAddress(address string) (*url.URL, error) {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	// An address that is copied from a browser often ends with these.
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	return provider.ParseSecureBase("The server's address", address)
}

// SignInURL is the page that ends by offering a link to copy.
func SignInURL(web *url.URL) string {
	return web.String() + "?mode=sign-in&desktopAuth=1&desktopScheme=openwork"
}

// Locate returns the API base of the server at a web address. It sends no credential.
func (c Client) Locate(ctx context.Context, web *url.URL) string {
	ctx, cancel := context.WithTimeout(ctx, locateTimeout)
	defer cancel()
	var config struct {
		Base string `json:"denApiUrl"`
	}
	if c.request(ctx, Session{Base: web.String()}, "/api/runtime-config", nil, &config) == nil {
		if base, err := provider.ParseSecureBase("It", config.Base); err == nil {
			return base.String()
		}
	}
	switch {
	case strings.HasPrefix(web.Host, "api.") || strings.HasSuffix(web.Path, "/api/den"):
		return web.String()
	case web.String() == HostedAddress:
		return "https://api." + web.Host
	default:
		return web.String() + "/api/den"
	}
}

// Link is what the sign-in page hands over.
type Link struct {
	Grant secret.Value
	// Base is the server that the link names. It is nil for a bare code.
	Base *url.URL
}

var grantShape = regexp.MustCompile(`^[\w-]{12,128}$`)

// ParseLink reads a pasted link, or only its code.
func ParseLink(pasted secret.Value) (link Link, err error) {
	grant := pasted.Reveal()
	if parsed, parseErr := url.Parse(grant); parseErr == nil && parsed.Scheme != "" {
		query := parsed.Query()
		if grant = query.Get("grant"); query.Get("denBaseUrl") != "" {
			link.Base, err = provider.ParseSecureBase("The server that the link names", query.Get("denBaseUrl"))
		}
	}
	if !grantShape.MatchString(grant) {
		return Link{}, fault.New(fault.Invalid, "This is not a sign-in link. Copy the one that the page shows after you sign in, which begins with openwork://den-auth.")
	}
	link.Grant = secret.New(grant)
	return link, err
}

// Organisation is one that the member belongs to.
type Organisation struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

func (o Organisation) tidy() Organisation {
	return Organisation{ID: o.ID, Name: cmp.Or(text.Line(o.Name, maxNameBytes), "Unnamed organisation")}
}

// Member is who has signed in.
type Member struct {
	// Session has no organisation yet.
	Session Session
	Email   string
	// Active is the organisation that the browser had open, if any.
	Active *Organisation
}

// Exchange spends a link's grant.
func (c Client) Exchange(ctx context.Context, base string, grant secret.Value) (Member, error) {
	var reply struct {
		Token        string
		User         struct{ Email string }
		Organization *Organisation
	}
	server := Session{Base: base}
	err := c.request(ctx, server, "/v1/auth/desktop-handoff/exchange", map[string]string{"grant": grant.Reveal()}, &reply)
	if fault.CodeOf(err) == CodeNotFound {
		return Member{}, fault.New(fault.Refused, "This link has been used or has expired: each works once, for five minutes. Sign in again for a new one.").WithCode("grant_not_found")
	}
	if err != nil {
		return Member{}, err
	}
	session, err := NewSession(base, secret.New(reply.Token), "")
	if err != nil {
		return Member{}, errNonsense(server)
	}
	member := Member{Session: session, Email: text.Line(reply.User.Email, maxNameBytes)}
	if active := reply.Organization; active != nil && provider.FitsHeader(active.ID) {
		member.Active = new(active.tidy())
	}
	return member, nil
}

// Organisations lists those that the member belongs to.
func (c Client) Organisations(ctx context.Context, session Session) ([]Organisation, error) {
	var reply struct{ Orgs []Organisation }
	// A member who has left the chosen one can still choose another.
	session.OrgID = ""
	if err := c.request(ctx, session, "/v1/me/orgs", nil, &reply); err != nil {
		return nil, err
	}
	if reply.Orgs == nil {
		return nil, errNonsense(session)
	}
	for at, organisation := range reply.Orgs {
		reply.Orgs[at] = organisation.tidy()
	}
	return slices.DeleteFunc(reply.Orgs, func(organisation Organisation) bool { return !provider.FitsHeader(organisation.ID) }), nil
}
