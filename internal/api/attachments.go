package api

import (
	"context"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"path"
	"slices"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

// multipartOverhead is the room that a form's boundaries and other fields get beside the file.
const multipartOverhead = 1 << 20

// shownInline lists the types that a browser can show without running anything.
var shownInline = []string{"image/png", "image/jpeg", "image/gif", "image/webp", "text/plain"}

type uploadRequest struct {
	InCompanyByID
	request *http.Request
}

// Resolve keeps the request, so that the file can be streamed and need not be held in memory.
func (u *uploadRequest) Resolve(ctx huma.Context) []error {
	u.request, _ = humago.Unwrap(ctx)
	return nil
}

type contentQuery struct {
	ByID
	Download bool `query:"download"`
}

func (s *Server) attachmentRoutes() {
	upload := on("POST /companies/{companyId}/issues/{id}/attachments", "addAttachment", "Attach a file to a task").creating()
	form := &huma.Schema{Type: huma.TypeObject, Required: []string{"file"}, Properties: map[string]*huma.Schema{"file": binary()}}
	call(s, upload.taking("multipart/form-data", form), s.addAttachment)
	inTx(s, on("GET /issues/{id}/attachments", "listAttachments", "List a task's attachments"), forID(task.Attachments))
	inTx(s, on("DELETE /attachments/{id}", "deleteAttachment", "Remove an attachment"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *ByID) (acknowledged, error) {
			return acknowledge(task.DeleteAttachment(ctx, tx, s.Dir, by, in.ID))
		})
	mount(s, on("GET /attachments/{id}/content", "getAttachmentContent", "Download an attachment"),
		func(_ context.Context, in *contentQuery) (*huma.StreamResponse, error) {
			return &huma.StreamResponse{Body: func(ctx huma.Context) {
				r, w := humago.Unwrap(ctx)
				if err := s.sendAttachment(w, r, in); err != nil {
					writeError(w, r, err)
				}
			}}, nil
		})
}

func (s *Server) addAttachment(ctx context.Context, by actor.Actor, in *uploadRequest) (task.Attachment, error) {
	if in.request.ContentLength > task.MaxAttachmentBytes+multipartOverhead {
		return task.Attachment{}, task.ErrAttachmentTooLarge
	}
	form, err := in.request.MultipartReader()
	for err == nil {
		var part *multipart.Part
		if part, err = form.NextPart(); err == nil && part.FormName() == "file" {
			upload := task.Upload{Name: part.FileName(), ContentType: contentTypeOf(part), Content: uploadReader{part}}
			return task.Attach(ctx, s.Store, s.Dir, by, in.CompanyID, in.ID, upload)
		}
	}
	return task.Attachment{}, fault.New(fault.Invalid, "Send the file as multipart/form-data, in a field named file.")
}

// uploadReader blames the sender, not the app, for a file that stops short.
type uploadReader struct{ io.Reader }

func (u uploadReader) Read(buffer []byte) (int, error) {
	n, err := u.Reader.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fault.New(fault.Invalid, "The upload ended before the file did.")
	}
	return n, err
}

func contentTypeOf(part *multipart.Part) string {
	const unknown = "application/octet-stream"
	for _, candidate := range []string{part.Header.Get("Content-Type"), mime.TypeByExtension(path.Ext(part.FileName()))} {
		if mediaType, _, err := mime.ParseMediaType(candidate); err == nil && mediaType != unknown {
			return mediaType
		}
	}
	return unknown
}

// sendAttachment never lets a file act as a page of the app, where it would be the board.
func (s *Server) sendAttachment(w http.ResponseWriter, r *http.Request, in *contentQuery) error {
	ctx := r.Context()
	row, err := store.Value(ctx, s.Store.Read, func(tx *store.Tx) (db.Attachment, error) {
		return task.FindAttachment(ctx, tx, callerOf(ctx), in.ID)
	})
	if err != nil {
		return err
	}
	file, err := task.OpenAttachment(s.Dir, row)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	disposition := "attachment"
	if !in.Download && slices.Contains(shownInline, row.ContentType) {
		disposition = "inline"
	}
	if row.ContentType == "text/plain" {
		row.ContentType += "; charset=utf-8"
	}
	w.Header().Set("Content-Type", row.ContentType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": row.OriginalFilename}))
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
	http.ServeContent(w, r, "", row.CreatedAt.Time(), file)
	return nil
}
