// Package api is the HTTP face of an instance. It works out who is calling, decodes, calls the
// rules and encodes. Permission checks are in the rules, not here.
package api

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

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
	huma        huma.API
	largeBodies turns
	// describesReplies is set only for Document. Serving needs no reply's schema, and they are slow to make.
	describesReplies bool
}

// New registers every route.
func New(config Config) *Server { return newServer(config, false) }

func newServer(config Config, describesReplies bool) *Server {
	configureHuma()
	s := &Server{Config: config, mux: http.NewServeMux(), largeBodies: make(turns, 2), describesReplies: describesReplies}
	s.huma = humago.New(s.mux, huma.Config{
		OpenAPI: &huma.OpenAPI{
			Info:       &huma.Info{Title: "Paperclip Desktop", Version: cmp.Or(config.Version, "1")},
			Components: &huma.Components{Schemas: newSchemas()},
		},
		Formats:       map[string]huma.Format{"application/json": {Marshal: encodeReply, Unmarshal: unmarshal}},
		DefaultFormat: "application/json",
	})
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
	finishSchemas(s.huma.OpenAPI().Components.Schemas)
	return s
}

// Document returns the OpenAPI document.
func (s *Server) Document() ([]byte, error) {
	return json.MarshalIndent(newServer(s.Config, true).huma.OpenAPI(), "", "  ")
}

func unknownRoute(w http.ResponseWriter, r *http.Request) {
	writeError(w, r, fault.New(fault.NotFound, "There is no route %s %s.", r.Method, text.Clip(r.URL.Path, 200)))
}
