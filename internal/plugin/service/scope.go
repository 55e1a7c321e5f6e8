package service

import (
	"context"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// configured returns the companies that a request with no invocation may name: those whose saved
// config the worker has not shut out.
func (s scoped) configured(ctx context.Context) ([]string, error) {
	configs, err := s.tx.ListPluginConfigs(ctx, s.PluginID)
	var ids []string
	for _, config := range configs {
		if !config.ShutOut {
			ids = append(ids, config.CompanyID)
		}
	}
	return ids, err
}

// company returns the one that a request acts in, given the one that it names, if any. A plugin
// from before configs were kept for each company names none, and gets the only one that there is.
func (s scoped) company(ctx context.Context, named string) (string, error) {
	switch {
	case s.Stale():
		return "", s.denied("the worker referenced a missing, expired, or unknown invocation scope")
	case s.Invocation != nil && named != "" && named != s.Invocation.CompanyID:
		return "", s.denied("requested company %q but the current invocation is scoped to company %q", text.Clip(named, 100), s.Invocation.CompanyID)
	case s.Invocation != nil:
		return s.Invocation.CompanyID, nil
	}
	configured, err := s.configured(ctx)
	switch {
	case err != nil:
		return "", err
	case named == "" && len(configured) == 1:
		return configured[0], nil
	case slices.Contains(configured, named):
		return named, nil
	default:
		return "", s.denied("company context is required")
	}
}

// own hides another company's record as if there were none.
func (s scoped) own(companyID string, err error, what string) error {
	if err == nil && companyID != s.companyID {
		return store.NotFound(nil, false, what)
	}
	return err
}

// orNull is for the methods that answer null where there is no such record.
func orNull(record any, err error) (any, error) {
	if fault.KindOf(err) == fault.NotFound {
		return nil, nil
	}
	return record, err
}

// scope is the record that a plugin's own data is kept under.
type scope struct{ ScopeKind, ScopeID string }

// owner returns the company of a scope's record, or nil for the instance and for an id that is not
// the app's. An invocation cannot reach another company's.
func (s scoped) owner(ctx context.Context, under scope) (companyID *string, err error) {
	var found string
	switch id := under.ScopeID; under.ScopeKind {
	case "instance":
		return nil, nil
	case "company":
		if id == "" {
			return nil, nil
		}
		if found, err = s.company(ctx, id); err == nil {
			_, err = s.tx.GetCompany(ctx, found)
		}
		return &found, store.NotFound(err, true, "Company")
	case "project":
		found, err = companyOf(s.tx.GetProject(ctx, id))
	case "project_workspace":
		found, err = companyOf(s.tx.GetProjectWorkspace(ctx, id))
	case "agent":
		found, err = companyOf(s.tx.GetAgent(ctx, id))
	case "issue":
		found, err = companyOf(s.tx.GetIssue(ctx, id))
	case "goal":
		found, err = companyOf(s.tx.GetGoal(ctx, id))
	case "run":
		found, err = companyOf(s.tx.GetRun(ctx, id))
	default:
		return nil, fault.New(fault.Invalid, "scopeKind must be instance, company, project, project_workspace, agent, issue, goal or run.")
	}
	if store.Missing(err) {
		return nil, nil
	}
	if err == nil && s.Invocation != nil && found != s.Invocation.CompanyID {
		err = s.denied("the %s is not in the company that the current invocation is scoped to", under.ScopeKind)
	}
	return &found, err
}

func companyOf(row any, err error) (string, error) {
	switch row := row.(type) {
	case db.Project:
		return row.CompanyID, err
	case db.ProjectWorkspace:
		return row.CompanyID, err
	case db.Agent:
		return row.CompanyID, err
	case db.Issue:
		return row.CompanyID, err
	case db.Goal:
		return row.CompanyID, err
	case db.Run:
		return row.CompanyID, err
	default:
		return "", err
	}
}
