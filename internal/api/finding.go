package api

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/search"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

type groupsQuery struct {
	InCompany
	task.GroupFilter
}

type groupPageQuery struct {
	InCompany
	Group string `path:"group" doc:"A status."`
	task.PageFilter
}

type searchQuery struct {
	InCompany
	search.Request
}

// findingRoutes are those that deal with many tasks at once.
func (s *Server) findingRoutes() {
	inTx(s, on("GET /companies/{companyId}/issue-groups", "listIssueGroups", "Count the tasks in each status, and list the first of them"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *groupsQuery) ([]task.Group, error) {
			return task.Groups(ctx, tx, by, in.CompanyID, in.GroupFilter)
		})
	inTx(s, on("GET /companies/{companyId}/issue-groups/{group}", "getIssueGroupPage", "List more of the tasks in one status"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *groupPageQuery) (task.Page, error) {
			return task.GroupPage(ctx, tx, by, in.CompanyID, in.Group, in.PageFilter)
		})
	inTx(s, on("PATCH /companies/{companyId}/issues", "updateIssues", "Change several tasks, all or none"), forCompanyWith(task.UpdateMany))
	inTx(s, on("GET /companies/{companyId}/search", "search", "Search tasks, comments, documents, agents and projects"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *searchQuery) (search.Response, error) {
			return search.Find(ctx, tx, by, in.CompanyID, in.Request)
		})
}
