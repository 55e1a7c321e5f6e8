package transfer

import (
	"context"
	"errors"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// ImportRequest says what to import, and where to.
type ImportRequest struct {
	Source            Source                      `json:"source,omitzero" doc:"Not used with an upload."`
	Target            ImportTarget                `json:"target,omitzero" doc:"The default is a new company."`
	Include           Include                     `json:"include,omitzero" doc:"The default is everything."`
	Agents            any                         `json:"agents,omitempty" doc:"\"all\", or the slugs of the agents to import."`
	SelectedFiles     []string                    `json:"selectedFiles,omitempty" doc:"Imports only the records whose own files are listed."`
	CollisionStrategy string                      `json:"collisionStrategy,omitempty" enum:"rename,skip,replace" doc:"For an agent, project or routine whose name the company has already. replace is refused."`
	AdapterOverrides  map[string]AdapterOverride  `json:"adapterOverrides,omitempty" doc:"By the agent's slug."`
	PauseAutomations  *bool                       `json:"pauseAutomations,omitempty" doc:"Agents arrive paused unless this is false. If it is true, routines do too."`
	SecretValues      map[string]work.SecretValue `json:"secretValues,omitempty" writeOnly:"true" doc:"Variables' values, by NAME or agent:slug:NAME."`
	Digest            string                      `json:"digest,omitempty" doc:"From the preview. A package that has changed since is refused."`
	// UploadID takes the place of Source.
	UploadID string `json:"-"`
}

// ImportTarget is the company that takes a package.
type ImportTarget struct {
	Mode           string  `json:"mode" enum:"new_company,existing_company"`
	NewCompanyName *string `json:"newCompanyName,omitempty" maxLength:"200"`
	CompanyID      string  `json:"companyId,omitempty"`
}

// AdapterOverride makes an agent another program than its package says.
type AdapterOverride struct {
	AdapterType   string        `json:"adapterType"`
	AdapterConfig column.Object `json:"adapterConfig,omitempty"`
}

// IntoCompany returns the request aimed at an existing company.
func (r ImportRequest) IntoCompany(id string) ImportRequest {
	r.Target = ImportTarget{Mode: "existing_company", CompanyID: id}
	return r
}

func (r ImportRequest) isNewCompany() bool { return r.Target.Mode != "existing_company" }
func (r ImportRequest) pausesAgents() bool { return !optional.Is(r.PauseAutomations, false) }

var errOnlyPreview = errors.New("a preview is rolled back")

// Preview says what Import would do, by doing it in a transaction that is never committed.
func (s *Service) Preview(ctx context.Context, by actor.Actor, request ImportRequest) (ImportPreview, error) {
	s.importing.Lock()
	defer s.importing.Unlock()
	files, contents, err := s.open(ctx, by, request)
	if err != nil {
		return ImportPreview{}, err
	}
	var preview ImportPreview
	err = s.Store.Write(ctx, func(tx *store.Tx) error {
		i := newImporter(tx, by, request)
		if err := i.run(ctx, contents); err != nil {
			return err
		}
		preview = i.preview(files, contents)
		return errOnlyPreview
	})
	if !errors.Is(err, errOnlyPreview) {
		return ImportPreview{}, err
	}
	return preview, nil
}

// Import adds a package's records and files, or on any error none of them.
func (s *Service) Import(ctx context.Context, by actor.Actor, request ImportRequest) (ImportResult, error) {
	s.importing.Lock()
	defer s.importing.Unlock()
	_, contents, err := s.open(ctx, by, request)
	if err != nil {
		return ImportResult{}, err
	}
	ctx = context.WithoutCancel(ctx)
	defer s.Recover(ctx)
	done, err := store.Value(ctx, s.Store.Write, func(tx *store.Tx) (*importer, error) {
		i := newImporter(tx, by, request)
		if err := i.run(ctx, contents); err != nil {
			return nil, err
		}
		return i, i.pending.write(s.Dir)
	})
	if err != nil {
		return ImportResult{}, err
	}
	s.uploads.drop(func(open *upload) bool { return open.id == request.UploadID })
	done.storeSecretValues(ctx, s.Accounts)
	return done.result(), nil
}

// open checks the request and reads its package, outside any transaction that writes.
func (s *Service) open(ctx context.Context, by actor.Actor, request ImportRequest) (pack.Files, pack.Package, error) {
	files, err := s.read(ctx, by, request)
	if err != nil {
		return nil, pack.Package{}, err
	}
	if request.Digest != "" && request.Digest != files.Digest() {
		return nil, pack.Package{}, fault.New(fault.Conflict, "The package has changed since its preview. Preview it again.")
	}
	contents, err := pack.Parse(files)
	if err != nil {
		return nil, pack.Package{}, err
	}
	return files, contents, s.screenVariables(ctx, request, &contents)
}

func (s *Service) read(ctx context.Context, by actor.Actor, request ImportRequest) (pack.Files, error) {
	if err := by.RequireBoard(); err != nil {
		return nil, err
	}
	if !request.isNewCompany() {
		if _, err := store.Value(ctx, s.Store.Read, func(tx *store.Tx) (db.Company, error) { return tx.RequireCompany(ctx, by, request.Target.CompanyID) }); err != nil {
			return nil, err
		}
		if request.CollisionStrategy == "replace" {
			return nil, fault.New(fault.Refused, "An import never overwrites what a company has. Choose rename or skip.")
		}
	}
	if request.UploadID == "" {
		return request.Source.read()
	}
	uploaded, err := s.uploads.find(by, request.UploadID)
	if err != nil {
		return nil, err
	}
	return uploaded.read()
}
