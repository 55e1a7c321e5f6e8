package run

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/gateway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/workdir"
)

// takeLease records the run's hold on its environment, before any machine is made for it.
func (j *job) takeLease(ctx context.Context, tx *store.Tx) (err error) {
	if j.lease, err = site.Lease(ctx, tx, j.actor(), j.place, j.row); err == nil {
		j.row.ContextSnapshot[environmentKey] = column.Object{"id": j.place.ID, "name": j.place.Name, "driver": j.place.Driver, "leaseId": j.lease.ID}
	}
	return err
}

// environmentKey holds, in a run's snapshot, its environment and its lease.
const environmentKey = "paperclipEnvironment"

func letGoOfLease(ctx context.Context, tx *store.Tx, row db.Run) error {
	described, _ := row.ContextSnapshot[environmentKey].(map[string]any)
	leaseID, _ := described["leaseId"].(string)
	return site.LetGo(ctx, tx, actorOf(row), leaseID)
}

// siteRequest describes the run as it would be on this computer.
func (p *performance) siteRequest(ctx context.Context) *site.Request {
	request := &site.Request{
		Run: p.row, Environment: p.place, Lease: p.lease, Root: p.folder, Command: p.config.Command, Programs: registry.ProgramsOf(p.agent.AdapterType, p.config.Config),
		Notice: func(words string) { p.emit(adapter.Event{Kind: adapter.KindNotice, Text: words}) },
		Here: site.Layout{
			Folder: p.folder, ConfigDir: p.Dir.ProgramConfig(p.agent.ID, configName(p.row)), ScratchDir: p.ScratchDir(p.row.ID),
			Instructions: p.Dir.Instructions(p.agent.ID), AgentHome: p.Dir.Workspace(p.agent.ID), Program: p.program, Companion: p.companion,
			Origin: p.Origin, Variables: p.Programs.Variables(ctx, p.program), AsRoot: os.Geteuid() == 0, Files: workdir.Folder(p.folder),
		},
	}
	if p.loan != nil {
		request.Root, request.Related = p.loan.Root, slices.Sorted(maps.Values(p.loan.Related))
	}
	if p.request.Subscription != nil {
		request.Login = p.request.Subscription.ConfigDir
	}
	return request
}

// performAtSite has the agent work where it belongs, and brings its work back. trouble is what the
// site has to add to the agent's own account. ctx is the app's, and runCtx the run's own. agentDone
// is called once, as soon as the agent has nothing more to do.
func (p *performance) performAtSite(ctx, runCtx context.Context, agentDone func()) (result adapter.Result, trouble *outcome, err error) {
	agentDone = sync.OnceFunc(agentDone)
	defer agentDone()
	finishing, finished := outlasting(ctx)
	defer finished()
	request := p.siteRequest(runCtx)
	if err := makeFolders(request.Here); err != nil {
		return result, nil, err
	}
	// A machine that has been resumed may hold an earlier run's work.
	holdsWork := p.lease.ProviderLeaseID != nil
	defer func() { p.Sites.Release(finishing, *request, holdsWork) }()
	if p.site, err = p.Sites.Open(runCtx, request); err != nil {
		return result, new(siteFailure(p.place, err)), nil
	}
	defer p.site.Close()
	p.slot.site.Store(&p.site)
	if err := p.settleIn(p.site.Layout()); err != nil {
		return result, nil, err
	}
	remote, run := site.IsRemote(p.place), stray{issueID: p.slot.issueID, agentID: p.agent.ID, environmentID: p.place.ID}
	if remote {
		if err := p.strays.watch(run); err != nil {
			return result, nil, err
		}
	}
	result, err = p.converse(runCtx)
	agentDone()
	if remote && p.endUnseen {
		p.strays.lose(run)
	} else if remote {
		p.strays.forget(run)
	}
	notes, finishErr := p.site.Finish(finishing)
	if holdsWork = finishErr != nil; holdsWork {
		trouble = new(siteFailure(p.place, finishErr))
		notes = append(notes, "This run's changes have not come back from “"+p.place.Name+"”. "+text.Sentence(finishErr.Error())+" "+p.agent.Name+"’s next run on this task fetches them.")
	}
	p.tell(notes)
	return result, trouble, err
}

// quitPatience is how long a site may take to finish once the app is quitting.
const quitPatience = 5 * time.Second

// outlasting returns a context that ends a little after the app's.
func outlasting(app context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(app))
	stop := context.AfterFunc(app, func() { time.AfterFunc(quitPatience, cancel) })
	return ctx, func() { stop(); cancel() }
}

func makeFolders(here site.Layout) error {
	if err := os.MkdirAll(here.ConfigDir, 0o700); err != nil {
		return err
	}
	return os.Mkdir(here.ScratchDir, 0o700)
}

// settleIn tells the adapter where things are.
func (p *performance) settleIn(layout site.Layout) error {
	instructions, err := agent.Instructions{Dir: p.Dir}.Entry(p.agent)
	request := &p.request
	p.layout = layout
	request.RunID, request.AgentID, request.Config, request.Context = p.row.ID, p.agent.ID, p.config.Config, p.row.ContextSnapshot
	request.Instructions, request.SessionID = p.briefing.standingOrders(instructions, layout.Instructions), p.briefing.sessionID
	request.Folder, request.Workspace, request.Tools = layout.Folder, layout.Files, p.toolServer()
	request.Companion, request.AsRoot, request.Confined = layout.Companion, layout.AsRoot, layout.Confined
	request.ConfigDir, request.ScratchDir = layout.ConfigDir, layout.ScratchDir
	if p.metered() {
		request.GatewayURL = gateway.BaseURL(layout.Origin, p.account.Provider)
	}
	return err
}

// tell puts notes in the transcript, and in the task's thread, where the user looks.
func (p *performance) tell(notes []string) {
	if len(notes) == 0 {
		return
	}
	said := p.redactor.String(strings.Join(notes, "\n\n"))
	p.emit(adapter.Event{Kind: adapter.KindNotice, Text: said})
	if p.briefing.issue != nil {
		p.record("note what came back", func(ctx context.Context, tx *store.Tx) error {
			issue, err := store.Maybe(tx.GetIssue(ctx, p.briefing.issue.ID))
			if err != nil || issue == nil {
				return err
			}
			return task.Note(ctx, tx, actor.System(), *issue, said)
		})
	}
}

// siteFailure waits out what may pass by itself, and leaves the rest to the user.
func siteFailure(place db.Environment, err error) outcome {
	said := text.Sentence(err.Error())
	switch code := fault.CodeOf(err); {
	case code == environment.CodeUnreachable:
		return delayed(code, wait.Offline, "“"+place.Name+"” cannot be reached. "+said+" The task goes on when it is back.")
	case strings.HasPrefix(code, "keychain_"):
		return delayed("keychain_unavailable", wait.Keychain, said)
	case fault.KindOf(err) == fault.Internal || fault.KindOf(err) == fault.Unavailable:
		return failure("environment_failed", "“"+place.Name+"” failed. "+said, retry)
	default:
		ended := failure("environment_unusable", "“"+place.Name+"” cannot be used. "+said, giveUp)
		ended.waitKind = wait.Environment
		return ended
	}
}

// ReadRemote reads a file under the folder of a live run that is on another computer. It reports
// false for any other run.
func (s *Scheduler) ReadRemote(ctx context.Context, runID, name string) (content []byte, remote bool, err error) {
	s.mu.Lock()
	live := s.slots[runID]
	s.mu.Unlock()
	if live == nil || live.site.Load() == nil {
		return nil, false, nil
	}
	layout := (*live.site.Load()).Layout()
	if _, here := layout.Files.(workdir.Folder); here {
		return nil, false, nil
	}
	content, err = layout.Files.ReadFile(ctx, filepath.Join(layout.Folder, name))
	return content, true, err
}
