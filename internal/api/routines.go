package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/jsonguard"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/routine"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

const (
	webhookPrefix   = "/api/routine-triggers/public/"
	webhookSuffix   = "/fire"
	maxWebhookBytes = 1 << 20
)

type historyQuery struct {
	ByID
	routine.HistoryPage
}

func (s *Server) routineRoutes() {
	inTx(s, on("GET /companies/{companyId}/routines", "listRoutines", "List routines"), forCompany(routine.List))
	inTx(s, on("POST /companies/{companyId}/routines", "createRoutine", "Create a routine; an agent's waits for the board").creating(), forCompanyWith(routine.Create))
	inTx(s, on("GET /routines/{id}", "getRoutine", "Read a routine"), forID(routine.Get))
	inTx(s, on("PATCH /routines/{id}", "updateRoutine", "Change, pause, resume or archive a routine"), forIDWith(work.UpdateRoutine))
	call(s, on("DELETE /routines/{id}", "deleteRoutine", "Delete a routine and its history, but not its tasks"),
		func(ctx context.Context, by actor.Actor, in *ByID) (acknowledged, error) {
			return acknowledge(s.Accounts.DeleteRoutine(ctx, by, in.ID))
		})
	inTx(s, on("POST /routines/{id}/run", "runRoutine", "Fire a routine now").answering(http.StatusAccepted), forIDWith(routine.Fire))
	inTx(s, on("GET /routines/{id}/runs", "listRoutineRuns", "List a routine's firings, newest first"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *historyQuery) ([]routine.Run, error) {
			return routine.Runs(ctx, tx, by, in.ID, in.HistoryPage)
		})
	call(s, on("POST /routines/{id}/triggers", "addRoutineTrigger", "Add a trigger. Only this reply shows a webhook's secret").creating(),
		func(ctx context.Context, by actor.Actor, in *idBody[routine.NewTrigger]) (routine.SavedTrigger, error) {
			saved, err := s.Accounts.AddTrigger(ctx, by, in.ID, in.Body)
			return withWebhookURL(ctx, saved), err
		})
	inTx(s, on("PATCH /routine-triggers/{id}", "updateRoutineTrigger", "Change a trigger"), forIDWith(routine.UpdateTrigger))
	call(s, on("DELETE /routine-triggers/{id}", "deleteRoutineTrigger", "Delete a trigger"),
		func(ctx context.Context, by actor.Actor, in *ByID) (acknowledged, error) {
			return acknowledge(s.Accounts.DeleteTrigger(ctx, by, in.ID))
		})
	call(s, on("POST /routine-triggers/{id}/rotate-secret", "rotateWebhookSecret", "Replace a webhook's secret. Only this reply shows it"),
		func(ctx context.Context, by actor.Actor, in *ByID) (routine.SavedTrigger, error) {
			saved, err := s.Accounts.RotateWebhookSecret(ctx, by, in.ID)
			return withWebhookURL(ctx, saved), err
		})
	call(s, on("GET /schedule-preview", "previewSchedule", "Say a cron expression in words, with its next firings"),
		func(_ context.Context, _ actor.Actor, in *routine.PreviewQuery) (routine.Preview, error) {
			return routine.PreviewSchedule(*in, time.Now())
		})
}

// withWebhookURL adds a webhook's address, on the listener that the request came in on.
func withWebhookURL(ctx context.Context, saved routine.SavedTrigger) routine.SavedTrigger {
	if id := saved.Trigger.PublicID; id != nil {
		material := optional.Value(saved.SecretMaterial)
		material.WebhookURL = fmt.Sprint("http://", ctx.Value(http.LocalAddrContextKey), webhookPrefix, *id, webhookSuffix)
		saved.SecretMaterial = &material
	}
	return saved
}

// webhookOf returns the public id of the webhook that a request calls, if it calls one.
func webhookOf(r *http.Request) (publicID string, isCall bool) {
	rest, hasPrefix := strings.CutPrefix(r.URL.Path, webhookPrefix)
	publicID, hasSuffix := strings.CutSuffix(rest, webhookSuffix)
	return publicID, r.Method == http.MethodPost && hasPrefix && hasSuffix
}

// serveWebhook stands apart from the other routes: its caller is no actor, and its signature covers
// the body's exact bytes. A webhook with no secret is open only to those who could be the board.
func (s *Server) serveWebhook(w http.ResponseWriter, r *http.Request, from *client, publicID string) error {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxWebhookBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return fault.New(fault.TooLarge, "A webhook's body can be at most 1 MB.")
	}
	if err != nil {
		return fault.New(fault.Invalid, "The request's body ended early.")
	}
	if err := jsonguard.Request.Check(body); err != nil {
		return err
	}
	delivery := routine.Delivery{Header: r.Header, Body: body}
	fired, err := s.Accounts.Deliver(context.WithoutCancel(r.Context()), publicID, delivery, func() error {
		// A sender's own Authorization means nothing here, but an agent that gives its token is not the board.
		if token, given := tokenOf(r); given {
			if by, err := s.authenticate(r, token); err == nil {
				return by.RequireBoard()
			}
		}
		return from.checkPeer(s.Runs, s.Workers)
	})
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusAccepted)
	_ = json.NewEncoder(w).Encode(fired.RoutineRun) // The caller has gone if this fails.
	return nil
}
