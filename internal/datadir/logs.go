package datadir

// Logs holds the app's own log.
func (d Dir) Logs() string { return d.join("logs") }
