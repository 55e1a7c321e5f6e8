// Package den is a client for Den, OpenWork's organisation server. Nothing that the server sends
// is trusted: it is read into our own types, and whatever does not fit them is dropped.
package den

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
)

// The codes of a request's faults.
const (
	// CodeRefused says that the server knows the sign-in and turns it away.
	CodeRefused = "den_refused"
	// CodeNotFound is for a record that the server does not have.
	CodeNotFound = "den_not_found"
	// CodeFailed says nothing about the member: the server was not reached, or made no sense.
	CodeFailed = "den_request_failed"
)

const (
	// DefaultTimeout is how long one request may take.
	DefaultTimeout = 8 * time.Second
	maxReplyBytes  = 16 << 20
)

// Client is safe for concurrent use.
type Client struct {
	// Transport must follow no redirect, so that a token goes to its own server alone.
	Transport http.RoundTripper
	Timeout   time.Duration
}

// Session is one member's sign-in to one organisation.
type Session struct {
	// Base is the server's API base, without a final slash.
	Base  string
	Token secret.Value
	// OrgID is empty until one is chosen.
	OrgID string
}

// NewSession checks the parts of a session.
func NewSession(base string, token secret.Value, orgID string) (Session, error) {
	const maxToken, maxID = 8192, 200
	parsed, err := provider.ParseSecureBase("The server's address", base)
	switch {
	case err != nil:
		return Session{}, err
	case !provider.FitsHeader(token.Reveal()) || len(token.Reveal()) > maxToken:
		return Session{}, fault.New(fault.Invalid, "The token must be one word of plain characters.")
	case (orgID != "" && !provider.FitsHeader(orgID)) || len(orgID) > maxID:
		return Session{}, fault.New(fault.Invalid, "The organisation's id must be one word of plain characters.")
	}
	return Session{Base: parsed.String(), Token: token, OrgID: orgID}, nil
}

// Host names the server for people.
func (s Session) Host() string {
	parsed, err := url.Parse(s.Base)
	if err != nil {
		return "The organisation's server"
	}
	return parsed.Host
}

// request sends body, if it is not nil, and decodes a 200 reply into reply. Its faults hold none of
// the server's own words, which could quote a credential.
func (c Client) request(ctx context.Context, session Session, route string, body, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	request, err := newRequest(ctx, session, route, body)
	if err != nil {
		return err
	}
	response, err := c.Transport.RoundTrip(request)
	if err != nil {
		return failed("%s", provider.Unreachable(session.Host(), session.Token, err))
	}
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	switch {
	case err != nil:
		return failed("%s", provider.Unreachable(session.Host(), session.Token, err))
	case len(content) > maxReplyBytes:
		return failed("%s sent a reply larger than the limit of %d MB.", session.Host(), maxReplyBytes>>20)
	case response.StatusCode != http.StatusOK:
		return explain(session.Host(), response, content)
	case json.Unmarshal(content, reply) != nil:
		return errNonsense(session)
	default:
		return nil
	}
}

func newRequest(ctx context.Context, session Session, route string, body any) (*http.Request, error) {
	method, content := http.MethodGet, []byte(nil)
	if body != nil {
		var err error
		if content, err = json.Marshal(body); err != nil {
			return nil, err
		}
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, session.Base+route, bytes.NewReader(content))
	if err != nil {
		return nil, fmt.Errorf("build a request to the organisation's server: %w", err)
	}
	request.Header.Set("Accept", "application/json")
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if token := session.Token.Reveal(); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	if session.OrgID != "" {
		request.Header.Set("X-Openwork-Org-Id", session.OrgID)
		request.Header.Set("X-Openwork-Legacy-Org-Id", session.OrgID)
	}
	return request, nil
}

// explain takes a web page for a proxy's or a hotel's, whatever its status, so that it costs no keys.
func explain(host string, response *http.Response, content []byte) error {
	var reply struct{ Error string }
	_ = json.Unmarshal(content, &reply) // Any other body has no code.
	refusal := func(format string) error {
		return fault.New(fault.Refused, format, host).WithCode(CodeRefused).With("status", response.StatusCode)
	}
	switch status := response.StatusCode; {
	case strings.HasPrefix(response.Header.Get("Content-Type"), "text/html"):
		return failed("A web page answered in place of %s (status %d).", host, status)
	case status == http.StatusUnauthorized:
		return refusal("%s no longer accepts your sign-in. Sign in again.")
	case status == http.StatusForbidden:
		return refusal("%s refuses you access to this organisation. Sign in again, or ask an admin.")
	case status == http.StatusNotFound && reply.Error == "organization_not_found":
		return refusal("%s no longer has you as a member of this organisation. Ask an admin, or sign in to another.")
	case status == http.StatusNotFound && reply.Error != "":
		return fault.New(fault.Refused, "%s does not have what was asked for (status 404).", host).WithCode(CodeNotFound)
	case status/100 == 3:
		return failed("%s answered with a redirect, which is never followed with a sign-in.", host)
	default:
		return failed("%s is not answering properly (status %d).", host, status)
	}
}

func errNonsense(session Session) error {
	return failed("%s sent a reply that is not what an organisation's server sends.", session.Host())
}

func failed(format string, args ...any) error {
	return fault.New(fault.Refused, format, args...).WithCode(CodeFailed)
}
