package fleet

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/environment/sandbox"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	readableKey, writableKey = "readableFolders", "writableFolders"
	maxAddedFolders          = 100
)

// sandboxKind is this computer, with only some of its folders in reach.
type sandboxKind struct{ *Fleet }

type sandboxConfig struct {
	Readable []string `json:"readableFolders"`
	Writable []string `json:"writableFolders"`
}

func (k sandboxKind) host(ctx context.Context) sandbox.Host {
	// The system's own comes first, since an agent may be able to write to a folder on the PATH.
	bubblewrap, err := k.Programs.Find(ctx, "/usr/bin/bwrap", "")
	if err != nil {
		bubblewrap, _ = k.Programs.Find(ctx, "bwrap", "") // The sandbox says how to get it.
	}
	return sandbox.Host{Outside: k.Local, Supervisor: k.Supervisor, Bubblewrap: bubblewrap, Private: sandbox.FindPrivate(string(k.Dir), os.Getenv)}
}

// addedFolders is asked before each use, since a folder can go, or become a link.
func addedFolders(stored column.Object, private sandbox.Private) (config sandboxConfig, err error) {
	for key := range stored {
		if key != "provider" && key != readableKey && key != writableKey {
			return config, fault.New(fault.Invalid, "The sandbox on this computer has no setting %q. It takes %s and %s.", text.Clip(key, 100), readableKey, writableKey)
		}
	}
	if stored.Decode(&config) != nil || len(config.Readable)+len(config.Writable) > maxAddedFolders {
		return config, fault.New(fault.Invalid, "%s and %s must be lists of paths, with at most %d in all.", readableKey, writableKey, maxAddedFolders)
	}
	if config.Readable, err = checkFolders(config.Readable, private, false); err == nil {
		config.Writable, err = checkFolders(config.Writable, private, true)
	}
	return config, err
}

func checkFolders(typed []string, private sandbox.Private, toWrite bool) ([]string, error) {
	folders := []string{}
	for _, entry := range typed {
		folder, err := datadir.Expand(entry)
		if err == nil {
			err = private.CheckAdded(folder, toWrite)
		}
		if err != nil {
			return nil, err
		}
		if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders, nil
}

func (k sandboxKind) prepare(_ context.Context, _ actor.Actor, t *target, _ bool) error {
	config, err := addedFolders(t.Config, sandbox.FindPrivate(string(k.Dir), os.Getenv))
	if err == nil {
		t.Config = column.Object{"provider": site.ThisComputer, readableKey: config.Readable, writableKey: config.Writable}
	}
	return err
}

func (k sandboxKind) probe(ctx context.Context, t target) (Probe, error) {
	host := k.host(ctx)
	config, err := addedFolders(t.Config, host.Private)
	if err != nil {
		return Probe{}, err
	}
	caveat, err := host.Probe(ctx, sandbox.Grants{Readable: config.Readable, Writable: config.Writable})
	k.sandboxWorks.Store(err == nil)
	if err != nil {
		return Probe{}, err
	}
	return Probe{OK: true, Summary: strings.TrimSpace("It works. Agents cannot reach your keychain, the app's data or your credential folders from this sandbox. " + caveat)}, nil
}

// available probes until the sandbox has been seen to work, so that putting it right needs no restart.
func (k sandboxKind) available(ctx context.Context) error {
	if k.sandboxWorks.Load() {
		return nil
	}
	_, err := k.probe(ctx, target{})
	return err
}

func (k sandboxKind) describe(ctx context.Context) SandboxProvider {
	described := SandboxProvider{
		Provider: site.ThisComputer, DisplayName: "Sandboxed on this computer", Available: true,
		Description: "Agents can write only in their own folders, and cannot reach your keychain, the app's data or your credentials.",
	}
	if err := k.available(ctx); err != nil {
		described.Available, described.Reason = false, new(text.Sentence(err.Error()))
	}
	return described
}

func (k sandboxKind) open(ctx context.Context, t target, _ *db.EnvironmentLease, request site.Request) (site.Site, error) {
	host, layout := k.host(ctx), request.Here
	config, err := addedFolders(t.Config, host.Private)
	if err := cmp.Or(err, k.available(ctx)); err != nil {
		return nil, err
	}
	home := k.Dir.SandboxHome(request.Run.AgentID)
	if err := cmp.Or(os.MkdirAll(home, 0o700), os.MkdirAll(layout.AgentHome, 0o700)); err != nil {
		return nil, err
	}
	grants := sandbox.Grants{Writable: []string{home, layout.AgentHome, layout.ConfigDir, layout.ScratchDir}}
	if request.Login != "" {
		// The program keeps its conversations there, and renews the login.
		grants.Writable = append(grants.Writable, request.Login)
	}
	for _, folder := range append(config.Writable, request.Root) {
		// A repository in the agent's own folder is of its own making.
		if folder != layout.AgentHome {
			if err := grants.AddCheckout(folder); err != nil {
				return nil, err
			}
		}
	}
	var tools []string
	layout.Variables, tools = host.Private.Tools(layout.Variables, home, layout.Program, layout.Companion)
	grants.Readable = slices.Concat(grants.Readable, tools, config.Readable, request.Related, []string{layout.Instructions, k.Dir.Programs()})
	box, err := host.New(grants)
	if err != nil {
		return nil, err
	}
	k.signCommits(ctx, layout)
	layout.Confined = true
	return siteHere{Environment: box, layout: layout}, nil
}

// signCommits passes on who the user is. The rest of their git settings can hold tokens, or call
// for a signing key.
func (k sandboxKind) signCommits(ctx context.Context, layout site.Layout) {
	program, err := k.git(ctx)
	if err != nil {
		return
	}
	name, email := program.Identity(ctx, layout.Folder)
	for variable, value := range map[string]string{"GIT_AUTHOR_NAME": name, "GIT_AUTHOR_EMAIL": email, "GIT_COMMITTER_NAME": name, "GIT_COMMITTER_EMAIL": email} {
		layout.Variables[variable] = cmp.Or(layout.Variables[variable], value)
	}
}

func (sandboxKind) release(context.Context, target, db.EnvironmentLease, bool) error { return nil }
