package api

import (
	"context"
	"mime"
	"net/http"
	"reflect"
	"regexp"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/transfer"
)

// maxImportBytes is Paperclip's limit for a package inside JSON. Larger ones arrive as uploads.
const maxImportBytes = 64 << 20

var (
	errImportTooLarge = fault.New(fault.TooLarge, "A package inside a request can be at most 64 MB. Upload it as a zip archive, or give its path.")

	inlineImport = regexp.MustCompile(`^/api/companies/(import(/preview)?|[^/]+/imports/(preview|apply))$`)
	uploadPart   = regexp.MustCompile(`^/api/companies/import/transfers/[^/]+/parts/[^/]+$`)
)

type partRequest struct {
	ByID
	Index   int `path:"index"`
	request *http.Request
}

// Resolve keeps the request, so that the part can be streamed to disk.
func (p *partRequest) Resolve(ctx huma.Context) []error {
	p.request, _ = humago.Unwrap(ctx)
	return nil
}

type archiveQuery struct {
	InCompany
	Projects    bool `query:"projects" default:"true"`
	Issues      bool `query:"issues" default:"true"`
	Attachments bool `query:"attachments" default:"true"`
}

// packageFile describes transfer.File.
type packageFile struct{}

func (packageFile) Schema(schemas huma.Registry) *huma.Schema {
	return &huma.Schema{OneOf: []*huma.Schema{{Type: huma.TypeString}, schemas.Schema(reflect.TypeFor[transfer.BinaryFile](), true, "")}}
}

// importRoutes registers the three ways to hand a package to a rule: whole, for one company, and uploaded.
func importRoutes[Out any](s *Server, whole, forCompany, uploaded route, rule func(context.Context, actor.Actor, transfer.ImportRequest) (Out, error)) {
	call(s, whole, func(ctx context.Context, by actor.Actor, in *struct{ Body transfer.ImportRequest }) (Out, error) {
		return rule(ctx, by, in.Body)
	})
	call(s, forCompany, func(ctx context.Context, by actor.Actor, in *companyBody[transfer.ImportRequest]) (Out, error) {
		return rule(ctx, by, in.Body.IntoCompany(in.CompanyID))
	})
	call(s, uploaded, func(ctx context.Context, by actor.Actor, in *idBody[transfer.ImportRequest]) (Out, error) {
		in.Body.UploadID = in.ID
		return rule(ctx, by, in.Body)
	})
}

func (s *Server) transferRoutes() {
	importRoutes(s,
		on("POST /companies/import/preview", "previewImport", "Say what importing a package would do"),
		on("POST /companies/{companyId}/imports/preview", "previewImportIntoCompany", "Say what adding a package to a company would do"),
		on("POST /companies/import/transfers/{id}/preview", "previewUpload", "Say what importing an uploaded zip archive would do"),
		s.Transfers.Preview)
	importRoutes(s,
		on("POST /companies/import", "importCompany", "Import a package, all of it or nothing"),
		on("POST /companies/{companyId}/imports/apply", "importIntoCompany", "Add a package to a company"),
		on("POST /companies/import/transfers/{id}/apply", "importUpload", "Import an uploaded zip archive"),
		s.Transfers.Import)

	call(s, on("POST /companies/import/transfers", "startUpload", "Announce a zip archive to upload"),
		func(_ context.Context, by actor.Actor, in *struct{ Body transfer.NewUpload }) (transfer.StartedUpload, error) {
			return s.Transfers.StartUpload(by, in.Body)
		})
	part := on("PUT /companies/import/transfers/{id}/parts/{index}", "putUploadPart", "Upload one part of a zip archive")
	call(s, part.taking("application/octet-stream", binary()), func(_ context.Context, by actor.Actor, in *partRequest) (acknowledged, error) {
		return acknowledge(s.Transfers.PutPart(by, in.ID, in.Index, uploadReader{in.request.Body}))
	})
	s.exportRoutes()
}

func (s *Server) exportRoutes() {
	call(s, on("POST /companies/{companyId}/export", "exportCompany", "Export a company as a package"),
		func(ctx context.Context, by actor.Actor, in *companyBody[transfer.ExportRequest]) (transfer.InlineExport, error) {
			exported, err := s.Transfers.Export(ctx, by, in.CompanyID, in.Body)
			if err != nil {
				return transfer.InlineExport{}, err
			}
			return exported.Inline()
		})
	export := func(ctx context.Context, by actor.Actor, in *archiveQuery) (transfer.Export, error) {
		include := transfer.Include{Projects: &in.Projects, Issues: &in.Issues}
		return s.Transfers.Export(ctx, by, in.CompanyID, transfer.ExportRequest{Include: include, WithoutAttachments: !in.Attachments})
	}
	call(s, on("GET /companies/{companyId}/export/summary", "summarizeExport", "Say what a company's zip archive would hold"),
		func(ctx context.Context, by actor.Actor, in *archiveQuery) (transfer.ExportSummary, error) {
			exported, err := export(ctx, by, in)
			return exported.ExportSummary, err
		})
	archive := on("GET /companies/{companyId}/export/zip", "downloadExport", "Download a company as a zip archive")
	mount(s, archive, func(ctx context.Context, in *archiveQuery) (*huma.StreamResponse, error) {
		exported, err := export(ctx, callerOf(ctx), in)
		if err != nil {
			return nil, err
		}
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			ctx.SetHeader("Content-Type", "application/zip")
			ctx.SetHeader("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": exported.RootPath + ".zip"}))
			_ = exported.Files.WriteZip(ctx.BodyWriter(), exported.RootPath) // The caller has gone if this fails.
		}}, nil
	})
}
