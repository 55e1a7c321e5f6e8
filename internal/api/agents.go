package api

import (
	"context"
	"net/http"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/run"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

type agentQuery struct {
	InCompany
	IncludeTerminated bool `query:"includeTerminated"`
}

type keyPath struct {
	agent.Ref
	KeyID string `path:"keyId"`
}

type filePath struct {
	agent.Ref
	Path string `query:"path" required:"true"`
}

func (s *Server) agentRoutes() {
	inTx(s, on("GET /companies/{companyId}/agents", "listAgents", "List agents"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *agentQuery) ([]agent.Agent, error) {
			return agent.List(ctx, tx, by, in.CompanyID, in.IncludeTerminated)
		})
	inTx(s, on("POST /companies/{companyId}/agents", "createAgent", "Create an agent").creating(),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *companyBody[agent.NewAgent]) (agent.Agent, error) {
			return work.CreateAgent(ctx, tx, s.Dir, by, in.CompanyID, in.Body)
		})
	inTx(s, on("POST /companies/{companyId}/agent-hires", "hireAgent", "Hire an agent, with the board's approval where that is needed").creating(),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *companyBody[work.HireRequest]) (work.Hired, error) {
			return work.Hire(ctx, tx, s.Dir, by, in.CompanyID, in.Body)
		})
	inTx(s, on("GET /agents/{id}", "getAgent", "Read an agent"), withParams(agent.Get))
	inTx(s, on("PATCH /agents/{id}", "updateAgent", "Change an agent; 202 if the change waits for the board"), forAgentWith(work.UpdateAgent))
	inTx(s, on("PATCH /agents/{id}/permissions", "setAgentPermissions", "Change what an agent may do"), forAgentWith(agent.SetPermissions))
	inTx(s, on("GET /agents/me/inbox-lite", "getInbox", "List the calling agent's open tasks"), withNothing(task.Inbox))
	inTx(s, on("POST /agents/{id}/pause", "pauseAgent", "Pause an agent and stop its runs"), withParams(agent.Pause))
	inTx(s, on("POST /agents/{id}/resume", "resumeAgent", "Resume an agent"), withParams(agent.Resume))
	inTx(s, on("POST /agents/{id}/terminate", "terminateAgent", "End an agent for good"), withParams(work.Terminate))
	inTx(s, on("POST /agents/{id}/wakeup", "wakeAgent", "Ask for a run").answering(http.StatusAccepted), forAgentWith(run.Wake))

	inTx(s, on("GET /agents/{id}/keys", "listAgentKeys", "List an agent's API keys"), withParams(agent.Keys))
	inTx(s, on("POST /agents/{id}/keys", "createAgentKey", "Create an API key for an agent").creating(), forAgentWith(agent.CreateKey))
	inTx(s, on("DELETE /agents/{id}/keys/{keyId}", "revokeAgentKey", "Revoke an agent's API key"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *keyPath) (acknowledged, error) {
			return acknowledge(agent.RevokeKey(ctx, tx, by, in.Ref, in.KeyID))
		})

	files := agent.Instructions{Dir: s.Dir}
	inTx(s, on("GET /agents/{id}/instructions-bundle", "listInstructions", "List an agent's instruction files"), withParams(files.List))
	inTx(s, on("PUT /agents/{id}/instructions-bundle/file", "writeInstructions", "Write an instruction file"), forAgentWith(files.Write))
	inTx(s, on("GET /agents/{id}/instructions-bundle/file", "readInstructions", "Read an instruction file"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *filePath) (agent.BundleFileContent, error) {
			return files.Read(ctx, tx, by, in.Ref, in.Path)
		})
	inTx(s, on("DELETE /agents/{id}/instructions-bundle/file", "deleteInstructions", "Remove an instruction file"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *filePath) (acknowledged, error) {
			return acknowledge(files.Delete(ctx, tx, by, in.Ref, in.Path))
		})
}
