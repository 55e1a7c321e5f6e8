package trial

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// SandboxName stands for the sandbox on this computer, unless an environment has that name.
const SandboxName = "sandbox"

// Listed is an environment as a list shows it.
type Listed struct {
	Environment
	Config struct{ Provider string }
}

// IsRemote reports whether it is on another computer, where its agents' programs then are too.
func (l Listed) IsRemote() bool {
	return l.Driver != "local" && (l.Driver != "sandbox" || l.Config.Provider != "local")
}

// Loan is the environments of another instance, which a disposable one may copy.
type Loan struct {
	Names []string
	// Copy returns the request that creates the one at an index of Names, with its keys.
	Copy func(ctx context.Context, at int) (map[string]any, error)
}

// Stage is an environment that is ready for a trial's stories.
type Stage struct {
	Listed
	client *Client
	// holder is a company that is there because environments are listed and added through one. It
	// keeps the secrets of a copy.
	holder Company
	made   bool
}

// SetStage finds or adds the environment that name stands for, and tests it. After an error, nothing is left.
func SetStage(ctx context.Context, client *Client, name string, loan Loan) (*Stage, error) {
	s := &Stage{client: client}
	if err := client.change(ctx, http.MethodPost, "/companies", object{"name": "Trial's environment"}, &s.holder); err != nil {
		return nil, err
	}
	if err := s.set(ctx, name, loan); err != nil {
		return nil, errors.Join(err, s.Strike(ctx))
	}
	return s, nil
}

func (s *Stage) set(ctx context.Context, name string, loan Loan) error {
	route := "/companies/" + s.holder.ID + "/environments"
	own, err := get[[]Listed](ctx, s.client, route)
	if err != nil {
		return err
	}
	var names []string
	for _, one := range own {
		names = append(names, one.Name)
	}
	names = append(names, loan.Names...)
	var request object
	switch at := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) }); {
	case at >= len(own):
		request, err = loan.Copy(ctx, at-len(own))
	case at >= 0:
		s.Listed = own[at]
	case strings.EqualFold(name, SandboxName):
		// Two trials may play on one instance at once.
		request = object{"name": "Trial sandbox " + s.holder.IssuePrefix, "driver": "sandbox", "config": object{"provider": "local"}}
	default:
		return fault.New(fault.NotFound, "There is no environment called “%s”. Give “%s” for the sandbox on this computer, or one of these: “%s”.", name, SandboxName, strings.Join(names, "”, “"))
	}
	if err == nil && request != nil {
		err = s.client.change(ctx, http.MethodPost, route, request, &s.Listed)
		s.made = err == nil
	}
	if err == nil {
		err = s.probe(ctx)
	}
	if err != nil {
		return fmt.Errorf("the environment “%s” cannot be used: %w", name, err)
	}
	return nil
}

// probe is seen through, since it may make a machine, which it also deletes.
func (s *Stage) probe(ctx context.Context) error {
	var found struct {
		OK      bool
		Summary string
	}
	err := s.client.patient().change(ctx, http.MethodPost, "/environments/"+s.ID+"/probe?companyId="+s.holder.ID, nil, &found)
	if err == nil && !found.OK {
		return errors.New(found.Summary)
	}
	return err
}

// Clear deletes a story's company, with the machines and folders that its runs have left, even if ctx has ended.
func (s *Stage) Clear(ctx context.Context, played Company) error {
	ctx, client, route := context.WithoutCancel(ctx), s.client.patient(), "/companies/"+played.ID
	err := client.change(ctx, http.MethodPatch, route, object{"status": "archived"}, nil)
	if err == nil {
		err = client.change(ctx, http.MethodDelete, "/environments/"+s.ID+route, nil, nil)
	}
	if err := errors.Join(err, client.change(ctx, http.MethodDelete, route, nil, nil)); err != nil {
		return fmt.Errorf("delete what “%s” left in “%s”: %w", played.Name, s.Name, err)
	}
	return nil
}

// Strike deletes what SetStage added, even if ctx has ended.
func (s *Stage) Strike(ctx context.Context) (err error) {
	ctx, client := context.WithoutCancel(ctx), s.client.patient()
	if s.made {
		err = client.change(ctx, http.MethodDelete, "/environments/"+s.ID+"?destroyReusableSandboxLeases=true", nil, nil)
	}
	return errors.Join(err, client.change(ctx, http.MethodDelete, "/companies/"+s.holder.ID, nil, nil))
}
