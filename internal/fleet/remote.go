package fleet

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git"
	"github.com/paperclip-desktop/paperclip-desktop/internal/outpost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/programs"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// remoteSite is a run's place on another computer, whatever leads there.
type remoteSite struct {
	*outpost.Client
	layout    site.Layout
	workspace *workspace
	// hangUp closes the connection to the machine.
	hangUp func()
	server *http.Server
}

// launch starts an outpost under base, a folder on the machine.
func (f *Fleet) launch(ctx context.Context, machine outpost.Machine, base string, notice func(string)) (*outpost.Client, error) {
	return outpost.Launch{Machine: machine, Base: base, Binary: f.supervisorFor, Patience: f.Patience, Notice: notice}.Start(ctx)
}

func (f *Fleet) supervisorFor(arch string) ([]byte, error) {
	name, err := runnerd.ForLinux(f.Supervisor, arch)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(name)
}

// probeMachine goes as far as a run would before it needs a workspace.
func (f *Fleet) probeMachine(ctx context.Context, machine outpost.Machine, base string) (Probe, error) {
	client, err := f.launch(ctx, machine, base, func(string) {})
	if err != nil {
		return Probe{}, err
	}
	defer client.Close()
	summary := "It works. Agents' files will be under " + text.Line(client.Info.Base, 300) + "."
	if lacks := client.Info.Lacks; len(lacks) > 0 {
		summary += " Most agents also need these, which were not found there: " + text.Line(strings.Join(lacks, ", "), 100) + "."
	}
	return Probe{OK: true, Summary: summary}, nil
}

// openRemote sends the workspace out and finds the programs. It calls hangUp when the site closes, or if it fails.
func (f *Fleet) openRemote(ctx context.Context, request site.Request, machine outpost.Machine, base string, hangUp func()) (_ site.Site, err error) {
	client, err := f.launch(ctx, machine, base, request.Notice)
	if err != nil {
		hangUp()
		return nil, err
	}
	s := &remoteSite{Client: client, hangUp: hangUp, server: f.relay()}
	go func() { _ = s.server.Serve(client.Listener()) }() // It returns when the link closes.
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	instance, err := store.Value(ctx, f.Store.Read, func(tx *store.Tx) (db.Instance, error) { return tx.GetInstance(ctx) })
	if err != nil {
		return nil, err
	}
	key := keyOf(instance.ID, request, request.Root)
	// The earlier runs are ended even if the task has moved to another folder since.
	if err := client.TakeOver(ctx, keyOf(instance.ID, request, "")); err != nil {
		return nil, err
	}
	mirrors := path.Join(client.Info.Base, outpost.MirrorsFolder, key)
	pair := outpost.Pair{Client: client, Here: request.Root, There: path.Join(mirrors, "workspace"), Git: f.git, Scratch: request.Here.ScratchDir}
	s.workspace = &workspace{Pair: pair, record: filepath.Join(f.Dir.Agent(request.Run.AgentID), "mirrors", key), request: request}
	if err := s.workspace.send(ctx); err != nil {
		return nil, err
	}
	within, _ := filepath.Rel(request.Root, request.Here.Folder)
	s.layout = site.Layout{
		Folder: path.Join(pair.There, within), ScratchDir: client.Info.Scratch, Instructions: path.Join(mirrors, "instructions"),
		// A conversation belongs to one task, and goes when its mirror does.
		ConfigDir: path.Join(mirrors, "config", filepath.Base(request.Here.ConfigDir)),
		Origin:    client.Info.Origin, Variables: maps.Clone(client.Info.Variables), AsRoot: client.Info.IsRoot,
	}
	s.layout.AgentHome, s.layout.Files = s.layout.Folder, outpost.Files{Client: client, Folder: s.layout.Folder}
	if _, err := os.Stat(request.Here.Instructions); err == nil {
		pair.Here, pair.There = request.Here.Instructions, s.layout.Instructions
		if _, err := pair.Push(ctx); err != nil {
			return nil, err
		}
	}
	// Programs expect their folder to exist.
	keep := outpost.Files{Client: client, Folder: mirrors}
	if err := cmp.Or(keep.WriteFile(ctx, path.Join(s.layout.ConfigDir, ".keep"), nil), s.provide(ctx, request)); err != nil {
		return nil, err
	}
	return s, nil
}

// keyOf is the same for each run of one agent on one task and folder, so its conversation and its ignored files are found again.
func keyOf(instanceID string, request site.Request, folder string) string {
	var issueID string
	if request.Run.IssueID != nil {
		issueID = *request.Run.IssueID
	}
	sum := sha256.Sum256([]byte(strings.Join([]string{instanceID, request.Environment.ID, request.Run.AgentID, issueID, folder}, "\x00")))
	return fmt.Sprintf("%s%x", mirrorPrefix(request.Run.CompanyID), sum[:10])
}

func (f *Fleet) git(ctx context.Context) (git.Program, error) {
	found, err := f.Programs.Find(ctx, "git", "")
	if err != nil {
		return git.Program{}, fault.New(fault.Refused, "The workspace has git history to carry, and git is not installed on this computer.")
	}
	return git.NewProgram(ctx, found, programs.Entries(f.Programs.Variables(ctx, found)))
}

func (s *remoteSite) provide(ctx context.Context, request site.Request) (err error) {
	wanted := make([]outpost.Program, max(len(request.Programs), 1))
	for at, program := range request.Programs {
		wanted[at] = outpost.Program{Name: program.Name, Command: program.Command, Package: program.Package, Version: program.Version, Node: program.Node, Lean: program.Lean}
	}
	if request.Command != "" {
		wanted[0] = outpost.Program{Command: request.Command}
	}
	for at, program := range wanted {
		found := []*string{&s.layout.Program, &s.layout.Companion}[at]
		if *found, err = s.Provide(ctx, program, s.layout.Folder, request.Notice); err != nil {
			return err
		}
	}
	if s.layout.Variables == nil {
		s.layout.Variables = map[string]string{}
	}
	s.layout.Variables["PATH"] += ":" + path.Dir(s.layout.Program)
	return nil
}

// relay passes on what programs there ask of the app. Any user of that computer can reach its
// port, so nothing passes that does not at least claim a run's token.
func (f *Fleet) relay() *http.Server {
	origin, _ := url.Parse(f.Origin) // The app made it.
	quiet := log.New(io.Discard, "", 0)
	proxy := &httputil.ReverseProxy{
		Rewrite: func(request *httputil.ProxyRequest) { request.SetURL(origin) }, FlushInterval: -1, ErrorLog: quiet,
		Transport: &http.Transport{DisableKeepAlives: true, DisableCompression: true},
	}
	return &http.Server{ReadHeaderTimeout: time.Minute, ErrorLog: quiet, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "" && r.Header.Get("X-Api-Key") == "" {
			http.Error(w, "Send the run's token.", http.StatusUnauthorized)
			return
		}
		proxy.ServeHTTP(w, r)
	})}
}

func (s *remoteSite) Layout() site.Layout { return s.layout }

func (s *remoteSite) Finish(ctx context.Context) ([]string, error) { return s.workspace.bringBack(ctx) }

func (s *remoteSite) Close() {
	s.Client.Close()
	_ = s.server.Close()
	s.hangUp()
}
