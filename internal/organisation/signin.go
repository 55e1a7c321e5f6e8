package organisation

import (
	"cmp"
	"context"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/den"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// CodeConfirmServer marks the refusal of a link that names a server which the user did not.
const CodeConfirmServer = "confirm_server"

// Server names an organisation's server.
type Server struct {
	Address string `json:"address,omitempty" maxLength:"2000" doc:"Its web address. The default is OpenWork's hosted service."`
}

// SignInPage is where to send the user's browser.
type SignInPage struct {
	URL string `json:"url"`
}

// BeginSignIn is for the board. It stores nothing, and makes sure that a token could be stored.
func (s *Service) BeginSignIn(ctx context.Context, by actor.Actor, server Server) (SignInPage, error) {
	web, err := den.ParseAddress(cmp.Or(server.Address, den.HostedAddress))
	if err := cmp.Or(by.RequireBoard(), err); err != nil {
		return SignInPage{}, err
	}
	return SignInPage{URL: den.SignInURL(web)}, s.requireKeychain(ctx)
}

// requireKeychain comes before a link is spent, since a link works only once.
func (s *Service) requireKeychain(ctx context.Context) error {
	return s.accounts.Keychain.Status(ctx).Err()
}

// Handoff is what the user brings back from the browser.
type Handoff struct {
	Server
	Link work.PastedKey `json:"link" writeOnly:"true" doc:"The link that the sign-in page offers, or only its code."`
	// ConfirmedServer answers a refusal with CodeConfirmServer.
	ConfirmedServer string `json:"confirmedServer,omitempty" doc:"The details.server of a confirm_server refusal, once the user has agreed to it."`
}

// SignIn is for the board. A member of several organisations has to Choose one afterwards.
func (s *Service) SignIn(ctx context.Context, by actor.Actor, handoff Handoff) (State, error) {
	if err := by.RequireBoard(); err != nil {
		return State{}, err
	}
	link, err := den.ParseLink(handoff.Link.Value)
	if err != nil {
		return State{}, err
	}
	base, err := s.baseFor(ctx, link, handoff)
	if err = cmp.Or(err, s.requireKeychain(ctx)); err != nil {
		return State{}, err
	}
	ctx = context.WithoutCancel(ctx)
	member, err := s.client.Exchange(ctx, base, link.Grant)
	if err != nil {
		return State{}, err
	}
	// The link is spent, so the sign-in is kept even if the choices cannot be read yet.
	var chosen den.Organisation
	if all, err := s.client.Organisations(ctx, member.Session); len(all) == 1 {
		chosen = all[0]
	} else if err != nil && member.Active != nil {
		chosen = *member.Active
	}
	member.Session.OrgID = chosen.ID
	if err := s.replace(ctx, by, member.Session, chosen.Name, member.Email); err != nil {
		return State{}, err
	}
	return s.State(ctx, by)
}

// baseFor trusts the link only about the server that the user named, or has agreed to.
func (s *Service) baseFor(ctx context.Context, link den.Link, handoff Handoff) (string, error) {
	if link.Base != nil && link.Base.String() == handoff.ConfirmedServer {
		return handoff.ConfirmedServer, nil
	}
	if handoff.Address != "" || link.Base == nil {
		web, err := den.ParseAddress(cmp.Or(handoff.Address, den.HostedAddress))
		if err != nil {
			return "", err
		}
		if link.Base != nil && link.Base.Scheme == web.Scheme && link.Base.Host == web.Host {
			return link.Base.String(), nil
		}
		if base := s.client.Locate(ctx, web); link.Base == nil || link.Base.String() == base {
			return base, nil
		}
	}
	return "", fault.New(fault.Conflict, "This link signs you in to %s. That server will decide where your agents' work is sent, so go on only if it is your organisation's.", link.Base.Host).
		WithCode(CodeConfirmServer).With("server", link.Base.String())
}

// Choices is for the board. It asks the server which organisations the member belongs to.
func (s *Service) Choices(ctx context.Context, by actor.Actor) ([]den.Organisation, error) {
	if err := by.RequireBoard(); err != nil {
		return nil, err
	}
	_, session, err := s.session(ctx)
	if err != nil {
		return nil, err
	}
	return s.client.Organisations(ctx, session)
}

// Choice is one of Choices.
type Choice struct {
	OrgID string `json:"orgId" minLength:"1"`
}

// Choose is for the board. What another organisation brought is removed.
func (s *Service) Choose(ctx context.Context, by actor.Actor, choice Choice) (State, error) {
	all, err := s.Choices(ctx, by)
	if err != nil {
		return State{}, err
	}
	at := slices.IndexFunc(all, func(organisation den.Organisation) bool { return organisation.ID == choice.OrgID })
	if at < 0 {
		return State{}, fault.New(fault.Refused, "You are not a member of that organisation.")
	}
	member, session, err := s.session(ctx)
	if err == nil && session.OrgID != choice.OrgID {
		session.OrgID = choice.OrgID
		err = s.replace(ctx, by, session, all[at].Name, member.Email)
	}
	if err != nil {
		return State{}, err
	}
	return s.State(ctx, by)
}

// Adopt is for the board. It takes a session that another program has made. The same one again starts nothing.
func (s *Service) Adopt(ctx context.Context, by actor.Actor, wanted den.Session) error {
	if err := by.RequireBoard(); err != nil {
		return err
	}
	_, present, err := s.session(ctx)
	if err == nil && present.Base == wanted.Base && present.OrgID == wanted.OrgID && present.Token.Reveal() == wanted.Token.Reveal() {
		return nil
	}
	return s.replace(ctx, by, wanted, "", "")
}
