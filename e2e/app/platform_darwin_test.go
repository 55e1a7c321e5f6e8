package app_test

import "path/filepath"

// setsid begins a shell command that runs in a session of its own. macOS has no program for that.
const setsid = `/usr/bin/perl -MPOSIX -e 'setsid; exec @ARGV'`

func defaultDataDir(home string) string {
	return filepath.Join(home, "Library", "Application Support", "Paperclip Desktop")
}
