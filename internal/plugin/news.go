package plugin

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/event"
	"github.com/paperclip-desktop/paperclip-desktop/internal/inbox"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/worker"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

const (
	// eventLife is how long work that an event's handler has started may still act for its company.
	eventLife = 15 * time.Minute
	// eventsAtOnce bounds the events that one worker is handling.
	eventsAtOnce = 16
	// needsUser is the app's own event, for each item that enters the inbox.
	needsUser = "inbox.item.created"
)

// news turns the app's live events into plugins'. Nothing is stored or delivered again.
type news struct {
	host    *Host
	queue   chan event.Event
	dropped atomic.Bool
	// inboxSeen holds, by company, the keys of the newest items when they were last read.
	inboxSeen map[string][]string
}

func newNews(h *Host) *news {
	return &news{host: h, queue: make(chan event.Event, outboxSize), inboxSeen: map[string][]string{}}
}

// heard lists the live events that can concern a plugin.
var heard = []string{
	"activity.logged", "agent.status", "cost.booked", "company.deleted", "issue.wait", "issue.worktree", "heartbeat.run.status", "heartbeat.run.transcript",
}

// observe is called with the bus locked, so it only queues.
func (n *news) observe(live event.Event) {
	if !slices.Contains(heard, live.Type) {
		return
	}
	sessions := n.host.sessions()
	// Transcripts are most of the traffic, and seldom wanted.
	if len(sessions) == 0 || (live.Type == "heartbeat.run.transcript" && !slices.ContainsFunc(sessions, (*session).follows)) {
		return
	}
	select {
	case n.queue <- live:
	default:
		n.dropped.Store(true)
	}
}

func (n *news) run(stopObserving func()) {
	ctx := n.host.life
	defer stopObserving()
	// The inboxes are read once a burst of events is over.
	changed := map[string]bool{}
	for {
		select {
		case <-ctx.Done():
			return
		case live := <-n.queue:
			n.translate(ctx, live)
			if live.CompanyID != "" && live.Type != "heartbeat.run.transcript" && live.Type != "cost.booked" {
				changed[live.CompanyID] = true
			}
		}
		if len(n.queue) > 0 {
			continue
		}
		for companyID := range changed {
			n.checkInbox(ctx, companyID)
		}
		clear(changed)
		if n.dropped.Swap(false) {
			slog.Warn("events came faster than they could be given to plugins, and some were dropped")
		}
	}
}

// eventTypes holds the protocol's names for actions, where they are not the actions' own.
var eventTypes = map[string]string{
	"company.created": "", "company.updated": "", "company.imported": "company.created",
	"project.created": "", "project.updated": "", "project.archived": "project.updated", "project.restored": "project.updated",
	"project.workspace_created": "", "project.workspace_updated": "", "project.workspace_deleted": "",
	"issue.created": "", "issue.updated": "", "issue.checked_out": "", "issue.released": "", "issue.comment_added": "issue.comment.created",
	"issue.document_created": "issue.document.created", "issue.document_updated": "issue.document.updated", "issue.document_deleted": "issue.document.deleted",
	"agent.created": "", "agent.hire_created": "agent.created", "agent.updated": "",
	"goal.created": "", "goal.updated": "",
	"approval.created": "", "approval.approved": "approval.decided", "approval.rejected": "approval.decided", "approval.revision_requested": "approval.decided",
	"budget.soft_threshold_crossed": "budget.incident.opened", "budget.hard_threshold_crossed": "budget.incident.opened", "budget.incident_resolved": "budget.incident.resolved",
}

var runEventTypes = map[string]string{
	"running": "agent.run.started", "succeeded": "agent.run.finished", "failed": "agent.run.failed", "timed_out": "agent.run.failed",
	"cancelled": "agent.run.cancelled", "interrupted": "agent.run.cancelled",
}

func (n *news) translate(ctx context.Context, live event.Event) {
	if row, isActivity := live.Payload.(db.Activity); isActivity {
		n.fromActivity(ctx, row)
		return
	}
	payload, _ := column.ObjectOf(live.Payload) // It is sent to the windows as JSON too.
	field := func(name string) string { value, _ := payload[name].(string); return value }
	send := func(eventType, entityType, entityID string) {
		n.nameProject(ctx, payload, field("issueId"))
		n.deliver(newEvent(eventType, live.CompanyID, live.CreatedAt, entityType, entityID, payload))
	}
	switch live.Type {
	case "agent.status":
		send("agent.status_changed", "agent", field("agentId"))
	case "cost.booked":
		send("cost_event.created", "agent", field("agentId"))
	case "heartbeat.run.status":
		if eventType := runEventTypes[field("status")]; eventType != "" {
			send(eventType, "heartbeat_run", field("runId"))
		}
	}
	for _, s := range n.host.sessions() {
		switch live.Type {
		case "company.deleted":
			delete(n.inboxSeen, field("companyId"))
			s.forget(field("companyId"))
		case "heartbeat.run.status", "heartbeat.run.transcript":
			s.relayRun(ctx, field("runId"), payload)
		}
	}
}

func newEvent(eventType, companyID string, at column.Time, entityType, entityID string, payload any) pluginsdk.Event {
	encoded, _ := json.Marshal(payload) // It came from JSON.
	return pluginsdk.Event{
		ID: store.NewID(), Type: eventType, OccurredAt: at.Time(), CompanyID: companyID, ActorType: "system", ActorID: "system",
		EntityType: entityType, EntityID: entityID, Payload: encoded,
	}
}

// nameProject adds a task's project to a payload, which is where a subscription's filter looks for it.
func (n *news) nameProject(ctx context.Context, payload column.Object, issueID string) {
	if _, named := payload["projectId"]; named || issueID == "" {
		return
	}
	issue, err := store.Value(ctx, n.host.Store.Read, func(tx *store.Tx) (db.Issue, error) { return tx.GetIssue(ctx, issueID) })
	if err == nil && issue.ProjectID != nil { // The task may have been deleted since.
		payload["projectId"] = *issue.ProjectID
	}
}

func (n *news) fromActivity(ctx context.Context, row db.Activity) {
	payload := column.Object{"action": row.Action, "agentId": row.AgentID, "runId": row.RunID, "responsibleUserId": row.ResponsibleUserID}
	maps.Copy(payload, row.Details)
	if row.EntityType == "issue" {
		n.nameProject(ctx, payload, row.EntityID)
	}
	types := []string{"activity.logged"}
	if renamed, known := eventTypes[row.Action]; known && renamed != "" {
		types = append(types, renamed)
	} else if known {
		types = append(types, row.Action)
	}
	for _, eventType := range types {
		next := newEvent(eventType, row.CompanyID, row.CreatedAt, row.EntityType, row.EntityID, payload)
		next.ActorType, next.ActorID = row.ActorType, row.ActorID
		if key, byPlugin := row.Details["pluginKey"].(string); byPlugin && row.ActorType == string(actor.TypeSystem) {
			next.ActorType, next.ActorID = "plugin", key
		}
		n.deliver(next)
	}
}

// checkInbox tells each plugin of the new items that came after it started.
func (n *news) checkInbox(ctx context.Context, companyID string) {
	listeners := slices.DeleteFunc(n.host.sessions(), func(s *session) bool { return !s.mayWant(needsUser) })
	if len(listeners) == 0 {
		return
	}
	page, err := store.Value(ctx, n.host.Store.Read, func(tx *store.Tx) (inbox.Page, error) {
		return inbox.List(ctx, tx, actor.System(), companyID, inbox.Query{Limit: 100})
	})
	if err != nil {
		return // The company has been deleted, or the next change will try again.
	}
	var keys []string
	for _, item := range slices.Backward(page.Items) {
		if keys = append(keys, item.Key); slices.Contains(n.inboxSeen[companyID], item.Key) {
			continue
		}
		issue := optional.Value(item.Issue)
		next := newEvent(needsUser, companyID, item.Since, "issue", issue.ID, struct {
			inbox.Headline
			ProjectID *string `json:"projectId"`
		}{item.Headline, issue.ProjectID})
		if item.Issue == nil {
			next.EntityType = ""
		}
		for _, s := range listeners {
			if item.Since >= s.startedAt {
				s.offer(next)
			}
		}
	}
	n.inboxSeen[companyID] = keys
}

func (n *news) deliver(next pluginsdk.Event) {
	for _, s := range n.host.sessions() {
		s.offer(next)
	}
}

func (s *session) mayWant(eventType string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.subscriptions, func(one pluginsdk.Subscription) bool {
		return pluginsdk.Subscription{Pattern: one.Pattern}.Matches(pluginsdk.Event{Type: eventType})
	})
}

// offer sends an event once, however many of the worker's subscriptions cover it. It is sent as a
// request, so that a handler's failure is logged and a hung worker is noticed.
func (s *session) offer(next pluginsdk.Event) {
	s.mu.Lock()
	wanted := !s.companies[next.CompanyID] && slices.ContainsFunc(s.subscriptions, func(one pluginsdk.Subscription) bool { return one.Matches(next) })
	s.mu.Unlock()
	if !wanted {
		return
	}
	s.post(func() {
		select {
		case s.eventSlots <- struct{}{}:
		case <-s.life.Done():
			return
		}
		// The next waits until this one is written, which keeps them in order.
		sent, markSent := context.WithCancel(s.life)
		defer func() { <-sent.Done() }()
		call := worker.Call{Method: "onEvent", Params: pluginsdk.Object{"event": next}, CompanyID: next.CompanyID, Linger: eventLife, Sent: markSent}
		s.spawn(func() {
			defer func() { <-s.eventSlots }()
			defer markSent()
			if err := s.call(s.life, call, nil); err != nil && s.life.Err() == nil {
				s.Log("error", "The handler of "+next.Type+" failed: "+err.Error(), nil)
			}
		})
	})
}

// post queues something to send, or drops it if the worker is too far behind.
func (s *session) post(send func()) {
	select {
	case s.outbox <- send:
		s.behind.Store(false)
	default:
		if !s.behind.Swap(true) {
			s.Log("warn", "The plugin is too far behind, so it is missing events.", nil)
		}
	}
}
