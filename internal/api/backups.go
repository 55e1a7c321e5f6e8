package api

import (
	"context"
	"mime"
	"net/http"
	"path/filepath"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/paperclip-desktop/paperclip-desktop/internal/backup"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

const backupUploadPath = "/api/instance/backups/upload"

type backupName struct {
	Name string `path:"name"`
}

type backupUpload struct{ request *http.Request }

// Resolve keeps the request, so that the archive can be streamed to disk.
func (u *backupUpload) Resolve(ctx huma.Context) []error {
	u.request, _ = humago.Unwrap(ctx)
	return nil
}

type restoreRequest struct {
	Path string `json:"path" minLength:"1" doc:"The full path of a backup on this computer."`
}

type restoreStarted struct {
	ID string `json:"id"`
}

type restoreState struct {
	Last *backup.Restore `json:"last,omitempty"`
}

func (s *Server) backupRoutes() {
	call(s, on("GET /instance/backups", "listBackups", "List the backups in the data folder"),
		boardOnly(func(context.Context, *struct{}) (backup.Status, error) { return s.Backups.Status(), nil }))
	call(s, on("POST /instance/backups", "takeBackup", "Take a backup now").creating(),
		boardOnly(func(ctx context.Context, _ *struct{}) (backup.Backup, error) {
			return s.Backups.TakeNow(ctx, backup.Manual)
		}))
	call(s, on("DELETE /instance/backups/{name}", "deleteBackup", "Delete a backup"),
		boardOnly(func(ctx context.Context, in *backupName) (acknowledged, error) {
			return acknowledge(s.Backups.Delete(ctx, in.Name))
		}))

	upload := on("POST /instance/backups/upload", "uploadBackup", "Check a backup from elsewhere and add it to the list").creating()
	call(s, upload.taking("application/octet-stream", binary()), boardOnly(func(ctx context.Context, in *backupUpload) (backup.Backup, error) {
		return s.Backups.Upload(ctx, uploadReader{in.request.Body})
	}))
	mount(s, on("GET /instance/backups/{name}", "downloadBackup", "Download a backup"),
		func(_ context.Context, in *backupName) (*huma.StreamResponse, error) {
			return &huma.StreamResponse{Body: func(ctx huma.Context) {
				r, w := humago.Unwrap(ctx)
				if err := s.sendBackup(w, r, in.Name); err != nil {
					writeError(w, r, err)
				}
			}}, nil
		})

	call(s, on("POST /instance/restore", "restoreBackup", "Check a backup, then stop the runs and replace all data with it").answering(http.StatusAccepted),
		boardOnly(func(ctx context.Context, in *struct{ Body restoreRequest }) (restoreStarted, error) {
			if !filepath.IsAbs(in.Body.Path) {
				return restoreStarted{}, fault.New(fault.Refused, "Give the backup's full path, starting with /.")
			}
			id, err := s.Backups.Restore(ctx, in.Body.Path)
			return restoreStarted{ID: id}, err
		}))
	call(s, on("GET /instance/restore", "getLastRestore", "Say how the latest restore ended"),
		boardOnly(func(context.Context, *struct{}) (restoreState, error) { return restoreState{Last: s.LastRestore}, nil }))
}

func (s *Server) sendBackup(w http.ResponseWriter, r *http.Request, name string) error {
	if err := callerOf(r.Context()).RequireBoard(); err != nil {
		return err
	}
	found, err := s.Backups.Find(name)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/zip")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": found.Name}))
	http.ServeFile(w, r, found.Path)
	return nil
}
