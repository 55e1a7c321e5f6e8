// Package api is the HTTP face of an instance. It works out who is calling, decodes, calls the
// rules and encodes. Permission checks are in the rules, not here.
package api

import (
	"io/fs"
	"net/http"

	"github.com/paperclip-desktop/paperclip-desktop/internal/backup"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/desktop"
	"github.com/paperclip-desktop/paperclip-desktop/internal/doctor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fleet"
	"github.com/paperclip-desktop/paperclip-desktop/internal/organisation"
	"github.com/paperclip-desktop/paperclip-desktop/internal/peer"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin"
	"github.com/paperclip-desktop/paperclip-desktop/internal/programs"
	"github.com/paperclip-desktop/paperclip-desktop/internal/run"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/tool"
	"github.com/paperclip-desktop/paperclip-desktop/internal/transfer"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
	"github.com/paperclip-desktop/paperclip-desktop/internal/worktree"
)

// Config is what the API serves.
type Config struct {
	Version   string
	Store     *store.Store
	Dir       datadir.Dir
	Accounts  *work.Accounts
	Models    *work.ModelLists
	Scheduler *run.Scheduler
	Programs  *programs.Finder
	Transfers *transfer.Service
	Worktrees *worktree.Keeper
	Trials    *trial.Player
	Doctor    *doctor.Doctor
	Backups   *backup.Service
	ToolLimit tool.Limit
	// Organisation is the sign-in that brings managed providers.
	Organisation *organisation.Service
	// LastRestore is nil if the data folder has had none.
	LastRestore *backup.Restore
	// Runs tells which processes belong to a run.
	Runs peer.Runs
	// Workers does the same for Plugins.
	Workers peer.Runs
	Plugins *plugin.Host
	Fleet   *fleet.Fleet
	// Interface holds the built front end.
	Interface fs.FS
	// Desktop is nil unless the app has a window of its own.
	Desktop *desktop.Shell
}

// Server holds the routes. Board and Agents put a gate in front of them.
type Server struct {
	Config

	mux         *http.ServeMux
	endpoints   []endpoint
	largeBodies turns
}

// New registers every route.
func New(config Config) *Server {
	s := &Server{Config: config, mux: http.NewServeMux(), largeBodies: make(turns, 2)}
	s.instanceRoutes()
	s.healthRoutes()
	s.desktopRoutes()
	s.companyRoutes()
	s.projectRoutes()
	s.costRoutes()
	s.budgetRoutes()
	s.accountRoutes()
	s.subscriptionRoutes()
	s.modelRoutes()
	s.organisationRoutes()
	s.openWorkRoutes()
	s.routineRoutes()
	s.secretRoutes()
	s.trialRoutes()
	s.agentRoutes()
	s.deletionRoutes()
	s.issueRoutes()
	s.labelRoutes()
	s.findingRoutes()
	s.attachmentRoutes()
	s.runRoutes()
	s.permissionRoutes()
	s.toolRoutes()
	s.pluginRoutes()
	s.environmentRoutes()
	s.transferRoutes()
	s.backupRoutes()
	s.mux.HandleFunc("GET /api/companies/{companyId}/events/ws", s.serveEvents)
	s.mux.HandleFunc("GET /api/events/ws", s.serveEvents)
	s.mux.HandleFunc("/", unknownRoute)
	return s
}

func unknownRoute(w http.ResponseWriter, r *http.Request) {
	writeError(w, r, fault.New(fault.NotFound, "There is no route %s %s.", r.Method, text.Clip(r.URL.Path, 200)))
}
