// Package datadir knows where an instance keeps things, and lets one process at a time in.
package datadir

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// Dir is the absolute path of a data folder. The folder can be moved: see work.Arrive.
type Dir string

// Default returns the platform's place for this app's data.
func Default() (string, error) {
	if base := os.Getenv("XDG_DATA_HOME"); runtime.GOOS != "darwin" && filepath.IsAbs(base) {
		return filepath.Join(base, "paperclip-desktop"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("find the data folder (give one with --data-dir): %w", err)
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "Paperclip Desktop"), nil
	}
	return filepath.Join(home, ".local", "share", "paperclip-desktop"), nil
}

func (d Dir) join(parts ...string) string {
	return filepath.Join(append([]string{string(d)}, parts...)...)
}

// Database is the SQLite file.
func (d Dir) Database() string { return d.join("paperclip.db") }

// DatabaseFiles lists the SQLite file, and those that SQLite keeps beside it.
func (d Dir) DatabaseFiles() []string {
	return []string{d.Database(), d.Database() + "-wal", d.Database() + "-shm", d.Database() + "-journal"}
}

// Backups holds the backups that the app keeps.
func (d Dir) Backups() string { return d.join("backups") }

// Agents holds a folder for each agent, named by its id.
func (d Dir) Agents() string { return d.join("agents") }

// Agent holds an agent's instructions and its programs' own folders.
func (d Dir) Agent(agentID string) string { return d.join("agents", agentID) }

// Instructions holds an agent's instruction files.
func (d Dir) Instructions(agentID string) string { return d.join("agents", agentID, "instructions") }

// ProgramConfig is the folder that an agent's program treats as its own.
func (d Dir) ProgramConfig(agentID, adapterType string) string {
	return d.join("agents", agentID, adapterType)
}

// SandboxHome is an agent's home folder in the sandbox, where its tools keep their caches.
func (d Dir) SandboxHome(agentID string) string { return d.join("agents", agentID, "sandbox-home") }

// Workspace is where an agent works when neither its project nor its settings name a folder.
func (d Dir) Workspace(agentID string) string { return d.join("workspaces", agentID) }

// Worktrees holds the git worktree of each task that has its own branch.
func (d Dir) Worktrees() string { return d.join("worktrees") }

// Attachments holds one file for each attachment, named by its id.
func (d Dir) Attachments() string { return d.join("attachments") }

// RunLog holds a run's output and transcript.
func (d Dir) RunLog(runID string) string { return d.join("runs", runID) }

// Plugins holds a folder for each plugin that was installed by name.
func (d Dir) Plugins() string { return d.join("plugins") }

// PluginSupervision is Supervision for plugins' workers.
func (d Dir) PluginSupervision() string { return d.join("plugin-supervision") }

// Programs holds the agent programs that the app installed.
func (d Dir) Programs() string { return d.join("programs") }

// Logins holds a folder for each subscription that was signed in from the app, named by the
// account's id. Only the vendor's program reads what is inside.
func (d Dir) Logins() string { return d.join("accounts") }

// Supervision is where the local environment notes what it has started.
func (d Dir) Supervision() string { return d.join("supervision") }

// RemoteRuns notes the runs on other computers that are not known to have ended.
func (d Dir) RemoteRuns() string { return d.join("remote-runs") }

// OpenRoot creates a folder if need be, and opens it so that no name can lead out of it.
func OpenRoot(folder string) (*os.Root, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	return os.OpenRoot(folder)
}

// Expand resolves a folder that the user typed, which must be absolute or start with "~/".
func Expand(folder string) (string, error) {
	if folder == "~" || strings.HasPrefix(folder, "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fault.New(fault.Refused, "The folder %s cannot be found, because there is no home folder.", folder)
		}
		folder = home + folder[1:]
	}
	if !filepath.IsAbs(folder) || strings.ContainsRune(folder, 0) {
		return "", fault.New(fault.Refused, "Give the folder's full path, starting with / or ~/, in place of %q.", folder)
	}
	return filepath.Clean(folder), nil
}
