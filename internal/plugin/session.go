package plugin

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/manifest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/service"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/source"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/worker"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
	"github.com/paperclip-desktop/paperclip-desktop/internal/programs"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// session is one life of a plugin's worker, with all that must not outlast it.
type session struct {
	*logbook
	host     *Host
	row      db.Plugin
	manifest manifest.Manifest
	worker   *worker.Worker
	// life ends just before the worker is stopped.
	life context.Context
	end  context.CancelCauseFunc
	// outbox holds what is to be sent to the worker, in order.
	outbox chan func()
	behind atomic.Bool
	// sessionSeq numbers the steps of conversations, and is used only from the outbox.
	sessionSeq int64
	eventSlots chan struct{}
	startedAt  column.Time

	mu            sync.Mutex
	working       sync.WaitGroup
	subscriptions []pluginsdk.Subscription
	// followed holds the conversations whose runs the worker is to hear of.
	followed map[string]bool
	// companies holds those whose config the worker was given, and whether it shut each out.
	companies   map[string]bool
	runningJobs map[string]bool
	// lastConfig is the last that the worker's guard let through.
	lastConfig pluginsdk.ConfigChange
	// multiCompany says that the worker has taken different configs for different companies.
	multiCompany bool
}

// codeFilesMissing marks a plugin from npm whose folder has gone.
const codeFilesMissing = "files_missing"

// outboxSize is how far a worker may fall behind before events are dropped.
const outboxSize = 4096

func (h *Host) packageOf(row db.Plugin) source.Package {
	if row.PackagePath != nil {
		return source.Package{Root: *row.PackagePath}
	}
	if place, isShipped := h.shipped(row.PackageName); isShipped && row.Folder == "" {
		return place
	}
	return source.InTree(filepath.Join(h.Dir.Plugins(), row.Folder), row.PackageName)
}

// start returns a worker that has been given every saved config.
func (r *runner) start(ctx context.Context) (*session, error) {
	h := r.host
	row, current, err := h.reread(ctx, r.row.ID)
	if err != nil {
		return nil, err
	}
	spec, err := h.spec(ctx, row, current)
	if err != nil {
		return nil, err
	}
	instance, err := store.Value(ctx, h.Store.Read, func(tx *store.Tx) (db.Instance, error) { return tx.GetInstance(ctx) })
	if err != nil {
		return nil, err
	}
	s := &session{
		logbook: r.log, host: h, row: row, manifest: current, outbox: make(chan func(), outboxSize),
		eventSlots: make(chan struct{}, eventsAtOnce), startedAt: column.At(time.Now()),
		followed: map[string]bool{}, companies: map[string]bool{}, runningJobs: map[string]bool{},
	}
	served := &service.Service{Shared: h.Shared, PluginID: row.ID, Manifest: current, Plugin: s}
	s.worker, err = worker.Start(ctx, worker.Config{
		Environment: h.Environment, Spec: spec, Limits: h.Policy.Limits, Tracing: h.Tracing, PluginKey: row.PluginKey, Serve: served.Serve, Log: s.Log,
	}, pluginsdk.Object{
		"manifest": current.Whole, "config": pluginsdk.Object{}, "apiVersion": 1, "databaseNamespace": nil,
		"instanceInfo": pluginsdk.Object{"instanceId": instance.ID, "hostVersion": h.Version},
	})
	if err != nil {
		return nil, s.explainStart(ctx, err)
	}
	s.life, s.end = context.WithCancelCause(ctx)
	if err = s.replay(ctx); err == nil {
		err = h.Store.Write(ctx, func(tx *store.Tx) error { return s.markStarted(ctx, tx) })
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// explainStart adds the likely cause to the failure of a plugin that names no company as it sets up.
func (s *session) explainStart(ctx context.Context, failure error) error {
	if pluginrpc.CodeOf(failure) != pluginrpc.CodeScopeDenied {
		return failure
	}
	configs, _ := store.Value(ctx, s.host.Store.Read, func(tx *store.Tx) ([]db.PluginConfig, error) { return tx.ListPluginConfigs(ctx, s.row.ID) })
	if len(configs) < 2 {
		return failure
	}
	return fault.New(fault.Refused, "%s It seems to serve only one company, and %d have settings for it. Remove those of all but one.", failure, len(configs))
}

// reread loads the manifest again, since a local plugin can have changed. It may not have become
// another plugin, or ask for more than the user agreed to.
func (h *Host) reread(ctx context.Context, id string) (row db.Plugin, current manifest.Manifest, err error) {
	if row, err = store.Value(ctx, h.Store.Read, func(tx *store.Tx) (db.Plugin, error) { return tx.FindPlugin(ctx, id) }); err != nil {
		return row, current, err
	}
	place := h.packageOf(row)
	if _, err := os.Stat(place.Root); errors.Is(err, os.ErrNotExist) && row.Folder != "" {
		return row, current, fault.New(fault.Refused, "Its files are not in this data folder, as happens after a restore. Upgrade it to fetch them again.").WithCode(codeFilesMissing)
	}
	if current, err = h.reader.Read(ctx, place); err != nil {
		return row, current, err
	}
	return row, current, checkSuccessor(row, current, nil)
}

// spec gives a worker none of the app's own variables but the time zone, and those that lead to a
// proxy, to certificates or to Node.js.
func (h *Host) spec(ctx context.Context, row db.Plugin, current manifest.Manifest) (environment.Spec, error) {
	root := h.packageOf(row).Root
	spec := environment.Spec{Path: filepath.Join(root, current.Entrypoints.Worker), Dir: root, Grace: 5 * time.Second}
	info, err := os.Stat(spec.Path)
	if err != nil || info.IsDir() {
		return spec, fault.New(fault.Refused, "Its worker, %s, is not in its folder. It may need to be built.", current.Entrypoints.Worker)
	}
	variables := map[string]string{
		"PATH": h.Programs.Value(ctx), "NODE_ENV": "production", "PAPERCLIP_PLUGIN_ID": row.PluginKey,
		"PAPERCLIP_DEPLOYMENT_MODE": "local_trusted", "PAPERCLIP_DEPLOYMENT_EXPOSURE": "private",
	}
	for name, value := range h.Programs.Variables(ctx, spec.Path) {
		if upper := strings.ToUpper(name); upper == "TZ" || strings.HasSuffix(upper, "_PROXY") || strings.Contains(upper, "CERT") {
			variables[name] = value
		}
	}
	if !current.NeedsNode() {
		if info.Mode()&0o111 == 0 {
			return spec, fault.New(fault.Refused, "Its worker, %s, is not executable.", current.Entrypoints.Worker)
		}
		spec.Env = programs.Entries(variables)
		return spec, nil
	}
	node, err := h.Programs.Node(ctx)
	for _, entry := range node.Variables {
		name, value, _ := strings.Cut(entry, "=")
		variables[name] = value
	}
	spec.Path, spec.Args, spec.Env = node.Path, []string{spec.Path}, programs.Entries(variables)
	return spec, err
}

func (s *session) markStarted(ctx context.Context, tx *store.Tx) error {
	row, err := tx.FindPlugin(ctx, s.row.ID)
	if err == nil && (row.Status != Ready || row.LastError != nil || !reflect.DeepEqual(row.ManifestJSON, s.manifest.Whole)) {
		row.Status, row.LastError, row.ManifestJSON = Ready, nil, s.manifest.Whole
		err = save(ctx, tx, &row)
	}
	return errors.Join(err, s.declareJobs(ctx, tx))
}

// serve starts the deliveries and the jobs.
func (s *session) serve() {
	s.spawn(s.scheduleJobs)
	s.spawn(func() {
		for {
			select {
			case <-s.life.Done():
				return
			case send := <-s.outbox:
				send()
			}
		}
	})
}

// spawn runs work that close waits for. It reports false, and runs nothing, once that has begun.
func (s *session) spawn(work func()) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return false
	}
	s.working.Go(work)
	return true
}

func (s *session) close() {
	s.mu.Lock()
	s.end(nil)
	s.mu.Unlock()
	patience := s.host.Policy.Shutdown
	if s.host.life.Err() != nil {
		patience = min(patience, quitPatience)
	}
	s.worker.Stop(patience)
	s.working.Wait()
}

// call refuses a company that the worker has shut out, which it would serve with another's config.
func (s *session) call(ctx context.Context, call worker.Call, result any) error {
	if s.shutsOut(call.CompanyID) {
		return fault.New(fault.Conflict, "%s", shutOutMessage(s.row))
	}
	return s.conceal(s.worker.Call(ctx, call, result))
}

func (s *session) shutsOut(companyID string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.companies[companyID]
}

const maxSubscriptions = 1000

// Subscribe implements service.Plugin.
func (s *session) Subscribe(subscription pluginsdk.Subscription) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	same := func(other pluginsdk.Subscription) bool {
		return other.Pattern == subscription.Pattern && other.Filter == subscription.Filter
	}
	if slices.ContainsFunc(s.subscriptions, same) {
		return nil
	}
	if len(s.subscriptions) >= maxSubscriptions {
		return fault.New(fault.Refused, "A plugin can have at most %d subscriptions.", maxSubscriptions)
	}
	s.subscriptions = append(s.subscriptions, subscription)
	return nil
}

// Emit implements service.Plugin.
func (s *session) Emit(event pluginsdk.Event) { s.host.news.deliver(event) }

// Follow implements service.Plugin.
func (s *session) Follow(sessionID string, following bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.followed[sessionID] = true; !following {
		delete(s.followed, sessionID)
	}
}
