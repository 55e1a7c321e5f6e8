package instance

import "log/slog"

// keepLog needs the data folder's lock, since two processes must not rotate the same files.
func (i *Instance) keepLog() {
	if i.config.Log == nil {
		return
	}
	stop := i.config.Log.KeepIn(i.dir.Logs())
	i.onClose(func() {
		slog.Info("the app stopped")
		stop()
	})
}

// logStart writes to the file alone: whoever called Start tells the user.
func (i *Instance) logStart(err error) {
	switch {
	case i.config.Log == nil:
	case err != nil:
		slog.Info("the app did not start", "version", i.config.Version, "error", err)
	default:
		slog.Info("the app started", "version", i.config.Version, "address", i.URL, "window", i.config.Desktop != nil)
	}
}
