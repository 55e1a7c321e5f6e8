package api

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/desktop"
)

type desktopStatus struct {
	Window        bool `json:"window" doc:"Whether the app has a window of its own."`
	StartsAtLogin bool `json:"startsAtLogin"`
}

type desktopChange struct {
	StartsAtLogin bool `json:"startsAtLogin"`
}

type folderChoice struct {
	Start string `json:"start,omitempty" maxLength:"4096" doc:"Where the dialog starts."`
}

// onDesktop registers a route that only the board may call, and only an app with a window can serve.
func onDesktop[Body, Out any](s *Server, r route, act func(context.Context, Body) (Out, error)) {
	call(s, r, boardOnly(func(ctx context.Context, in *struct{ Body Body }) (nothing Out, err error) {
		if s.Desktop == nil {
			return nothing, desktop.ErrNoWindow
		}
		return act(ctx, in.Body)
	}))
}

func (s *Server) desktopRoutes() {
	status := func() desktopStatus {
		return desktopStatus{Window: s.Desktop != nil, StartsAtLogin: s.Desktop != nil && s.Desktop.StartsAtLogin()}
	}
	call(s, on("GET /desktop", "getDesktop", "Say whether the app has a window, and starts at login"),
		boardOnly(func(context.Context, *struct{}) (desktopStatus, error) { return status(), nil }))
	onDesktop(s, on("PATCH /desktop", "updateDesktop", "Start the app at login, or not"), func(_ context.Context, change desktopChange) (desktopStatus, error) {
		err := s.Desktop.SetStartsAtLogin(change.StartsAtLogin)
		return status(), err
	})
	onDesktop(s, on("POST /desktop/show", "showWindow", "Raise the window, on a task if a link is given"), func(_ context.Context, summons desktop.Summons) (acknowledged, error) {
		return acknowledge(s.Desktop.Answer(summons))
	})
	onDesktop(s, on("PUT /desktop/page", "reportPage", "Say what the window shows, and whether it is in front"), func(_ context.Context, report desktop.Report) (acknowledged, error) {
		s.Desktop.Observe(report)
		return acknowledge(nil)
	})
	onDesktop(s, on("POST /desktop/folder", "chooseFolder", "Ask for a folder with the system's dialog"), func(_ context.Context, choice folderChoice) (desktop.Chosen, error) {
		return s.Desktop.ChooseFolder(choice.Start)
	})
	onDesktop(s, on("POST /desktop/save", "saveFile", "Save a route's reply where the user chooses, with the system's dialog"), func(ctx context.Context, download desktop.Download) (desktop.Chosen, error) {
		return s.Desktop.Save(ctx, download)
	})
	call(s, on("POST /desktop/quit", "quit", "Stop the runs so that they resume at the next start, and quit"), boardOnly(func(context.Context, *struct{}) (acknowledged, error) {
		if s.Desktop == nil {
			return acknowledge(desktop.ErrNoWindow)
		}
		s.Desktop.Quit()
		return acknowledge(nil)
	}))
}
