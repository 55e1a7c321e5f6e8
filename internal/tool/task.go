package tool

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

func taskTools() []Tool {
	return []Tool{{
		Name: "get_task_context", Handler: reading(taskContext),
		Description: "Read who you are, your company, this run and the task that it is for. Call it first.",
	}}
}

func taskContext(ctx context.Context, tx *store.Tx, call *Call, _ struct{}) (any, error) {
	company, err := tx.GetCompany(ctx, call.By.CompanyID)
	return object{
		"company": object{"id": company.ID, "name": company.Name},
		"run":     object{"id": call.Run.ID, "status": call.Run.Status, "invocationSource": call.Run.InvocationSource},
	}, err
}
