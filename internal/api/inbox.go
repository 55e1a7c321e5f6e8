package api

import (
	"context"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/dashboard"
	"github.com/paperclip-desktop/paperclip-desktop/internal/inbox"
	"github.com/paperclip-desktop/paperclip-desktop/internal/interaction"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

type inboxQuery struct {
	InCompany
	inbox.Query
}

type cardBody[T any] struct {
	task.CardRef
	Body T
}

func forCardWith[Body any](rule func(context.Context, *store.Tx, actor.Actor, task.CardRef, Body) (db.Interaction, error)) func(context.Context, *store.Tx, actor.Actor, *cardBody[Body]) (db.Interaction, error) {
	return func(ctx context.Context, tx *store.Tx, by actor.Actor, in *cardBody[Body]) (db.Interaction, error) {
		return rule(ctx, tx, by, in.CardRef, in.Body)
	}
}

func (s *Server) inboxRoutes() {
	inTx(s, on("GET /companies/{companyId}/inbox", "getBoardInbox", "List all that needs the board, newest first"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *inboxQuery) (inbox.Page, error) {
			return inbox.List(ctx, tx, by, in.CompanyID, in.Query)
		})
	inTx(s, on("GET /companies/{companyId}/dashboard", "getDashboard", "Sum a company up"), forCompany(dashboard.Get))

	const card = "POST /issues/{id}/interactions/{interactionId}"
	inTx(s, on("POST /issues/{id}/interactions", "createInteraction", "Ask for an answer on a card; 200 if it repeats one").creating(), forIDWith(task.Ask))
	inTx(s, on(card+"/respond", "respondToInteraction", "Answer a card's questions"), forCardWith(task.Respond))
	inTx(s, on(card+"/accept", "acceptInteraction", "Confirm, or create the suggested tasks"), forCardWith(task.Accept))
	inTx(s, on(card+"/reject", "rejectInteraction", "Decline a card"), forCardWith(task.Reject))
	inTx(s, on(card+"/withdraw", "withdrawInteraction", "Take a card back"), forCardWith(task.Withdraw))
}

// describeCardShapes documents a card's payload and result, which are open objects in its record.
func describeCardShapes(schemas huma.Registry) {
	ref := func(value any) *huma.Schema { return schemas.Schema(reflect.TypeOf(value), true, "") }
	card := schemas.SchemaFromRef(ref(db.Interaction{}).Ref)
	card.Properties["result"].Extensions = map[string]any{"x-shape": ref(interaction.Result{})}
	card.Properties["payload"].Extensions = map[string]any{"x-shape-by-kind": map[string]*huma.Schema{
		interaction.KindQuestions: ref(interaction.Questions{}), interaction.KindConfirmation: ref(interaction.Confirmation{}),
		interaction.KindChecklist: ref(interaction.Checklist{}), interaction.KindSuggestions: ref(interaction.Suggestions{}),
	}}
}

// listedCompany carries the sidebar's count, which would otherwise cost every page a request.
type listedCompany struct {
	company.Company
	InboxCount int64 `json:"inboxCount,omitempty" doc:"How many things need the board. Left out when there are none."`
}

func listCompanies(ctx context.Context, tx *store.Tx, by actor.Actor) ([]listedCompany, error) {
	companies, err := company.List(ctx, tx, by)
	if err != nil {
		return nil, err
	}
	return store.Each(companies, func(row company.Company) (listedCompany, error) {
		count, err := inbox.Count(ctx, tx, row.ID)
		return listedCompany{Company: row, InboxCount: count}, err
	})
}
