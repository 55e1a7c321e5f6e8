package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/catalog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
	"github.com/paperclip-desktop/paperclip-desktop/internal/worktree"
)

// job is one run, with all that it has gathered so far.
type job struct {
	slot    *slot
	row     db.Run
	agent   db.Agent
	config  agent.Config
	adapter adapter.Adapter
	account connection.Choice
	// key and upstream are for the gateway, which a subscription bypasses.
	key      secret.Value
	upstream *provider.Client
	terms    catalog.Terms
	// place is where the run works, and lease its hold on that once it is claimed.
	place db.Environment
	lease db.EnvironmentLease
	// projectID is set if the folder is a project's.
	folder, projectID string
	loan              *worktree.Loan
	// program is the path of the agent's program, and is empty for a service.
	program string
	// companion is the path of the program that it drives, if any.
	companion string
	// loaded says that the agent, its settings and its account could be read.
	loaded bool
	// briefing is read as the run is claimed.
	briefing briefing
}

func (j *job) actor() actor.Actor { return actorOf(j.row) }

func (j *job) metered() bool {
	return j.account.Account.Method == connection.APIKey || j.account.Account.Method == connection.Keyless
}

func actorOf(row db.Run) actor.Actor {
	return actor.Actor{Type: actor.TypeAgent, AgentID: row.AgentID, CompanyID: row.CompanyID, RunID: row.ID, UserID: row.ResponsibleUserID}
}

// prepare gathers what a run needs before it is claimed, and returns the outcome that stops it
// if something is missing. One whose sequel is delay leaves the run queued.
func (s *Scheduler) prepare(ctx context.Context, j *job) *outcome {
	var wasOffline bool
	err := s.Store.Read(ctx, func(tx *store.Tx) (err error) {
		wasOffline, err = j.load(ctx, tx)
		return err
	})
	if err != nil {
		return new(misconfigured(err))
	}
	j.loaded = true
	if obstacle := s.diskFull(); obstacle != nil {
		return obstacle
	}
	if j.account.Trouble != "" {
		return new(failure("configuration_incomplete", j.account.Trouble, needAccount))
	}
	if j.place.Status != site.Active {
		return new(siteFailure(j.place, fault.New(fault.Refused, "It is archived.")))
	}
	if err := cmp.Or(j.adapter.Validate(j.config.Config), s.chooseFolder(j)); err != nil {
		return new(misconfigured(err))
	}
	if obstacle := s.fetchSecrets(ctx, j); obstacle != nil {
		return obstacle
	}
	if err := s.borrowWorktree(ctx, j); err != nil {
		return new(misconfigured(err))
	}
	if obstacle := s.findProgram(ctx, j); obstacle != nil || j.account.Provider == "" {
		return obstacle
	}
	if j.metered() {
		return s.fetchKey(ctx, j, wasOffline)
	}
	return s.checkLogin(ctx, j)
}

// checkLogin keeps a subscription's run from being billed to a key that has taken the login's place.
func (s *Scheduler) checkLogin(ctx context.Context, j *job) *outcome {
	signedIn, err := s.Accounts.SignedIn(ctx, j.account.Account, cmp.Or(j.companion, j.program))
	switch {
	case err != nil:
		return new(failure("adapter_failed", err.Error(), retry))
	case !signedIn:
		return new(signedOut(j.account.Account.Name))
	default:
		return nil
	}
}

func (j *job) load(ctx context.Context, tx *store.Tx) (wasOffline bool, err error) {
	if j.agent, err = tx.GetAgent(ctx, j.slot.agentID); err != nil {
		return false, err
	}
	if j.config, _, err = agent.Settings(j.agent); err != nil {
		return false, err
	}
	if j.adapter, err = registry.Lookup(j.agent.AdapterType, j.config.Config); err != nil {
		return false, err
	}
	if j.place, err = placeOf(ctx, tx, j.agent, j.adapter); err != nil {
		return false, err
	}
	if j.account, err = work.AccountFor(ctx, tx, j.agent); err != nil || j.slot.issueID == "" {
		return false, err
	}
	issue, err := tx.GetIssue(ctx, j.slot.issueID)
	if err != nil {
		return false, err
	}
	if j.slot.folder != "" {
		j.folder, j.projectID = j.slot.folder, optional.Value(issue.ProjectID)
	}
	waiting, err := store.Maybe(tx.GetWait(ctx, issue.ID))
	return waiting != nil && waiting.Kind == wait.Offline, err
}

// placeOf keeps a service on this computer, since it starts no program anywhere.
func placeOf(ctx context.Context, tx *store.Tx, row db.Agent, kind adapter.Adapter) (db.Environment, error) {
	if _, isProgram := kind.(adapter.Program); !isProgram {
		return tx.GetEnvironment(ctx, site.LocalID)
	}
	return site.Of(ctx, tx, row)
}

// chooseFolder prefers the project's folder, then the agent's setting, then a folder of its own.
func (s *Scheduler) chooseFolder(j *job) (err error) {
	if j.folder == "" && j.config.Cwd == "" {
		j.folder = s.Dir.Workspace(j.agent.ID)
		return os.MkdirAll(j.folder, 0o700)
	}
	if j.folder == "" {
		if j.folder, err = datadir.Expand(j.config.Cwd); err != nil {
			return err
		}
	}
	if info, err := os.Stat(j.folder); err != nil || !info.IsDir() {
		return fault.New(fault.Refused, "The folder %s is missing.", j.folder)
	}
	return nil
}

func (s *Scheduler) findProgram(ctx context.Context, j *job) *outcome {
	if _, isProgram := j.adapter.(adapter.Program); !isProgram || site.IsRemote(j.place) {
		return nil
	}
	if j.config.Command != "" {
		var err error
		if j.program, err = s.Programs.Find(ctx, j.config.Command, j.folder); err != nil {
			return new(misconfigured(err))
		}
	}
	for at, vendor := range registry.ProgramsOf(j.agent.AdapterType, j.config.Config) {
		path := []*string{&j.program, &j.companion}[at]
		if at == 0 && j.config.Command != "" {
			continue
		}
		if *path = s.Programs.Locate(ctx, vendor); *path == "" {
			return new(delayed("program_missing", wait.Program, fmt.Sprintf("Waiting for %s to be installed.", vendor.Name)))
		}
		if err := s.Programs.CheckNode(ctx, vendor, *path); err != nil {
			return new(delayed("program_missing", wait.Program, err.Error()))
		}
	}
	return nil
}

func (s *Scheduler) fetchKey(ctx context.Context, j *job, wasOffline bool) *outcome {
	var err error
	j.key, err = s.Accounts.Key(ctx, j.account.Account)
	if errors.Is(err, keychain.ErrNotFound) {
		return new(accountFailure("configuration_incomplete", connection.KeyMissing, "%s", work.LostKey(j.account.Account, "is no longer in the keychain").Message))
	}
	if err != nil {
		return new(delayed("keychain_unavailable", wait.Keychain, text.Sentence(err.Error())))
	}
	if j.upstream, err = s.Accounts.Upstream(ctx, j.account.Account); err != nil {
		return new(misconfigured(err))
	}
	if j.terms, err = s.Models.Terms(ctx, j.account, j.config.Model); err != nil {
		return new(misconfigured(err))
	}
	// While offline, a free request finds out whether the provider is back, with no run to show for it.
	if wasOffline && s.unreachable(ctx, j) {
		return new(offline(j.account.Name))
	}
	return nil
}

func (s *Scheduler) unreachable(ctx context.Context, j *job) bool {
	return fault.CodeOf(s.Accounts.CheckKey(ctx, j.account.Account, j.key)) == provider.CodeUnreachable
}
