package app_test

import "path/filepath"

// setsid begins a shell command that runs in a session of its own.
const setsid = "setsid -w"

func defaultDataDir(home string) string {
	return filepath.Join(home, ".local", "share", "paperclip-desktop")
}
