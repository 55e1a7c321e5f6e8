package api

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// route describes an operation: "METHOD /path" under /api, its id, and what it does.
type route struct {
	pattern, id, summary string
	// status is 200 unless set.
	status int
	// reply and upload are only for the OpenAPI document.
	reply  reflect.Type
	upload *huma.RequestBody
}

func on(pattern, id, summary string) route {
	return route{pattern: pattern, id: id, summary: summary, status: http.StatusOK}
}

func (r route) answering(status int) route {
	r.status = status
	return r
}

func (r route) creating() route { return r.answering(http.StatusCreated) }

func binary() *huma.Schema { return &huma.Schema{Type: huma.TypeString, Format: "binary"} }

// taking describes a body that the handler reads for itself.
func (r route) taking(mediaType string, schema *huma.Schema) route {
	r.upload = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{mediaType: {Schema: schema}}}
	return r
}

func (r route) operation() huma.Operation {
	method, path, _ := strings.Cut(r.pattern, " ")
	return huma.Operation{
		Method: method, Path: "/api" + path, OperationID: r.id, Summary: r.summary, DefaultStatus: r.status,
		// checkRequest has read and bounded it already.
		MaxBodyBytes: -1, BodyReadTimeout: -1,
	}
}

type reply struct {
	Status int
	Body   any
}

// acknowledged is the body of a reply that has nothing else to say.
type acknowledged struct {
	OK bool `json:"ok"`
}

func acknowledge(err error) (acknowledged, error) { return acknowledged{OK: true}, err }

// call registers a handler that opens its own transactions.
func call[In, Out any](s *Server, r route, handle func(context.Context, actor.Actor, *In) (Out, error)) {
	register(s, r, reflect.TypeFor[Out](), func(ctx context.Context, by actor.Actor, in *In) (any, error) { return handle(ctx, by, in) })
}

// inTx registers a handler that runs in one transaction: a reading one for GET, else a writing
// one. It is not abandoned when the caller hangs up, since it takes no time worth saving.
func inTx[In, Out any](s *Server, r route, handle func(context.Context, *store.Tx, actor.Actor, *In) (Out, error)) {
	register(s, r, reflect.TypeFor[Out](), func(ctx context.Context, by actor.Actor, in *In) (any, error) {
		return s.transact(ctx, r, in, func(ctx context.Context, tx *store.Tx) (any, error) { return handle(ctx, tx, by, in) })
	})
}

func (s *Server) transact(ctx context.Context, r route, in any, handle func(context.Context, *store.Tx) (any, error)) (any, error) {
	if err := s.screen(ctx, in); err != nil {
		return nil, err
	}
	within := s.Store.Write
	if strings.HasPrefix(r.pattern, http.MethodGet) {
		within = s.Store.Read
	}
	ctx = context.WithoutCancel(ctx)
	return store.Value(ctx, within, func(tx *store.Tx) (any, error) { return handle(ctx, tx) })
}

// register takes the reply's type as a value, since a copy of this code for each would swell the program.
func register[In any](s *Server, r route, out reflect.Type, handle func(context.Context, actor.Actor, *In) (any, error)) {
	r.reply = out
	mount(s, r, func(ctx context.Context, in *In) (*reply, error) {
		body, err := handle(ctx, callerOf(ctx), in)
		if err != nil {
			return nil, err
		}
		return &reply{Status: cmp.Or(statusOf(body), r.status), Body: body}, nil
	})
}

// statusOf returns the status of a reply that differs from its route's usual one, or zero.
func statusOf(body any) int {
	var differs bool
	status := http.StatusOK
	switch result := body.(type) {
	case task.Created:
		differs = result.Deduplicated
	case task.Asked:
		differs = result.Deduplicated
	case work.Requested:
		differs = result.Deduplicated
	case work.Hired:
		differs = result.Idempotent
	case work.ChangedAgent:
		differs, status = result.Approval != nil, http.StatusAccepted
	case writtenDocument:
		differs, status = result.LatestRevisionNumber == 1, http.StatusCreated
	}
	if !differs {
		return 0
	}
	return status
}

// InCompany is the path of a company's routes. huma reads only exported embedded types.
type InCompany struct {
	CompanyID string `path:"companyId"`
}

// ByID is the path of one record's routes.
type ByID struct {
	ID string `path:"id"`
}

type companyBody[T any] struct {
	InCompany
	Body T
}

type idBody[T any] struct {
	ByID
	Body T
}

type agentBody[T any] struct {
	agent.Ref
	Body T
}

// The adapters below fit a rule's own signature to a route, for the usual shapes of request.

func forCompany[Out any](rule func(context.Context, *store.Tx, actor.Actor, string) (Out, error)) func(context.Context, *store.Tx, actor.Actor, *InCompany) (Out, error) {
	return func(ctx context.Context, tx *store.Tx, by actor.Actor, in *InCompany) (Out, error) {
		return rule(ctx, tx, by, in.CompanyID)
	}
}

func forCompanyWith[Body, Out any](rule func(context.Context, *store.Tx, actor.Actor, string, Body) (Out, error)) func(context.Context, *store.Tx, actor.Actor, *companyBody[Body]) (Out, error) {
	return func(ctx context.Context, tx *store.Tx, by actor.Actor, in *companyBody[Body]) (Out, error) {
		return rule(ctx, tx, by, in.CompanyID, in.Body)
	}
}

func forID[Out any](rule func(context.Context, *store.Tx, actor.Actor, string) (Out, error)) func(context.Context, *store.Tx, actor.Actor, *ByID) (Out, error) {
	return func(ctx context.Context, tx *store.Tx, by actor.Actor, in *ByID) (Out, error) {
		return rule(ctx, tx, by, in.ID)
	}
}

func forIDWith[Body, Out any](rule func(context.Context, *store.Tx, actor.Actor, string, Body) (Out, error)) func(context.Context, *store.Tx, actor.Actor, *idBody[Body]) (Out, error) {
	return func(ctx context.Context, tx *store.Tx, by actor.Actor, in *idBody[Body]) (Out, error) {
		return rule(ctx, tx, by, in.ID, in.Body)
	}
}

func forAgentWith[Body, Out any](rule func(context.Context, *store.Tx, actor.Actor, agent.Ref, Body) (Out, error)) func(context.Context, *store.Tx, actor.Actor, *agentBody[Body]) (Out, error) {
	return func(ctx context.Context, tx *store.Tx, by actor.Actor, in *agentBody[Body]) (Out, error) {
		return rule(ctx, tx, by, in.Ref, in.Body)
	}
}

func withParams[In, Out any](rule func(context.Context, *store.Tx, actor.Actor, In) (Out, error)) func(context.Context, *store.Tx, actor.Actor, *In) (Out, error) {
	return func(ctx context.Context, tx *store.Tx, by actor.Actor, in *In) (Out, error) {
		return rule(ctx, tx, by, *in)
	}
}

func withBody[Body, Out any](rule func(context.Context, *store.Tx, actor.Actor, Body) (Out, error)) func(context.Context, *store.Tx, actor.Actor, *struct{ Body Body }) (Out, error) {
	return func(ctx context.Context, tx *store.Tx, by actor.Actor, in *struct{ Body Body }) (Out, error) {
		return rule(ctx, tx, by, in.Body)
	}
}

func withNothing[Out any](rule func(context.Context, *store.Tx, actor.Actor) (Out, error)) func(context.Context, *store.Tx, actor.Actor, *struct{}) (Out, error) {
	return func(ctx context.Context, tx *store.Tx, by actor.Actor, _ *struct{}) (Out, error) {
		return rule(ctx, tx, by)
	}
}

// boardOnly guards an action on this computer, which belongs to no noun whose rules could.
func boardOnly[In, Out any](act func(context.Context, *In) (Out, error)) func(context.Context, actor.Actor, *In) (Out, error) {
	return func(ctx context.Context, by actor.Actor, in *In) (nothing Out, err error) {
		if err := by.RequireBoard(); err != nil {
			return nothing, err
		}
		return act(ctx, in)
	}
}
