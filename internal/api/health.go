package api

import (
	"context"
	"mime"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/doctor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/settings"
	"github.com/paperclip-desktop/paperclip-desktop/internal/storage"
)

type bundleFile struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func (s *Server) healthRoutes() {
	call(s, on("GET /instance/doctor", "examineInstance", "Check the data folder, keychain, programs and accounts"),
		func(ctx context.Context, by actor.Actor, _ *struct{}) (doctor.Report, error) {
			return s.Doctor.Examine(ctx, by)
		})
	call(s, on("GET /instance/storage", "getStorage", "Say what takes the space in the data folder"),
		func(ctx context.Context, by actor.Actor, _ *struct{}) (storage.Usage, error) {
			return storage.Report(ctx, s.Store, s.Dir, by)
		})
	call(s, on("PATCH /instance/storage", "setRetention", "Change how long run logs are kept, and prune the older ones"),
		func(ctx context.Context, by actor.Actor, in *struct{ Body settings.Retention }) (storage.Usage, error) {
			if err := storage.Retain(ctx, s.Store, s.Dir, by, in.Body); err != nil {
				return storage.Usage{}, err
			}
			return storage.Report(ctx, s.Store, s.Dir, by)
		})

	download := on("GET /instance/support-bundle", "downloadSupportBundle", "Download a redacted support bundle as a zip archive")
	mount(s, download, func(ctx context.Context, _ *struct{}) (*bundleFile, error) {
		bundle, err := s.Doctor.Bundle(ctx, callerOf(ctx))
		if err != nil {
			return nil, err
		}
		disposition := mime.FormatMediaType("attachment", map[string]string{"filename": bundle.Name})
		return &bundleFile{ContentType: "application/zip", Disposition: disposition, Body: bundle.Content}, nil
	})
}
