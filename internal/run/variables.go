package run

import (
	"encoding/json"
	"maps"

	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/programs"
)

// variables builds a run's whole environment: the site's allow list, then its environment's
// variables, then the agent's own, then the run's, then the adapter's.
func (p *performance) variables(fromAdapter map[string]string) []string {
	all := maps.Clone(p.layout.Variables)
	var shared map[string]agent.EnvValue
	_ = p.place.EnvVars.Decode(&shared) // They were checked when they were saved.
	for name, value := range shared {
		all[name] = value.Text
	}
	for name, value := range p.config.Env {
		all[name] = value.Text
	}
	for _, given := range p.slot.givenSecrets() {
		all[given.Variable] = given.Value.Reveal()
	}
	maps.Copy(all, p.runVariables())
	maps.Copy(all, fromAdapter)
	return programs.Entries(all)
}

func (p *performance) runVariables() map[string]string {
	b, scratch := p.briefing, p.request.ScratchDir
	payload, _ := json.Marshal(b.payload()) // It holds only what came from JSON or from rows.
	set := map[string]string{
		"PAPERCLIP_RUN_ID": p.row.ID, "PAPERCLIP_AGENT_ID": p.row.AgentID, "PAPERCLIP_COMPANY_ID": p.row.CompanyID,
		"PAPERCLIP_WAKE_REASON": b.wake.Reason, "PAPERCLIP_WAKE_PAYLOAD_JSON": string(payload),
		"PAPERCLIP_WAKE_COMMENT_ID": optional.Value(b.wake.CommentID),
		"PAPERCLIP_WORKSPACE_CWD":   p.layout.Folder, "PAPERCLIP_WORKSPACE_SOURCE": p.folderSource(),
		"AGENT_HOME":                p.layout.AgentHome,
		"PAPERCLIP_RUN_SCRATCH_DIR": scratch, "PAPERCLIP_TASK_SCRATCH_DIR": scratch, "PAPERCLIP_SCRATCH_DIR": scratch,
		"PAPERCLIP_TMPDIR": scratch, "TMPDIR": scratch,
	}
	if !b.native {
		set["PAPERCLIP_API_URL"], set["PAPERCLIP_API_KEY"] = p.layout.Origin, p.slot.token
	}
	if b.issue != nil {
		set["PAPERCLIP_TASK_ID"], set["PAPERCLIP_ISSUE_WORK_MODE"] = b.issue.ID, b.issue.WorkMode
	}
	if b.approval != nil {
		set["PAPERCLIP_APPROVAL_ID"], set["PAPERCLIP_APPROVAL_STATUS"] = b.approval.ID, b.approval.Status
		set["PAPERCLIP_LINKED_ISSUE_IDS"] = set["PAPERCLIP_TASK_ID"]
	}
	maps.DeleteFunc(set, func(_, value string) bool { return value == "" })
	return set
}
