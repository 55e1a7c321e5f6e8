package site

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Request is what a run needs of its site.
type Request struct {
	Run         db.Run
	Environment db.Environment
	Lease       db.EnvironmentLease
	// Here is the run as it would be on this computer. Its programs are not looked for if the site is remote.
	Here Layout
	// Root is the top of the task's worktree, or else Here.Folder.
	Root string
	// Related are other tasks' worktrees, which the run may read.
	Related []string
	// Login is the folder of a subscription that was signed in from the app, or empty.
	Login string
	// Command is the agent's own, which replaces the first of Programs.
	Command  string
	Programs []registry.Program
	// Notice adds a line to the run's transcript.
	Notice func(string)
}

// Layout is where a run's program finds things.
type Layout struct {
	Folder, ConfigDir, ScratchDir string
	// Instructions holds the files that the agent's instructions mention, and AgentHome is its own folder.
	Instructions, AgentHome string
	Program, Companion      string
	// Origin leads to the app's API and gateway.
	Origin string
	// Variables are those that the program inherits.
	Variables map[string]string
	AsRoot    bool
	// Confined says that the site is a sandbox, in which a program's own is not needed.
	Confined bool
	Files    adapter.Workspace
}

// Site is the place that one run has.
type Site interface {
	environment.Environment
	Layout() Layout
	// Finish brings the run's work back, and returns what the user should be told of that. After
	// an error, the work is still there.
	Finish(ctx context.Context) (notes []string, err error)
	// Close ends whatever still runs there.
	Close()
}

// Opener gives runs their sites.
type Opener interface {
	// Open may record a machine in the request's lease. Whatever comes of it, Release must follow.
	Open(ctx context.Context, request *Request) (Site, error)
	// Release lets go of a run's machine, if it has one. holdsWork keeps one that would otherwise be deleted.
	Release(ctx context.Context, request Request, holdsWork bool)
}
