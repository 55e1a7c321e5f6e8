package pluginsdk

import (
	"encoding/json"
	"strings"
)

// Matches reports whether the subscription covers an event.
func (s Subscription) Matches(event Event) bool {
	prefix, open := strings.CutSuffix(s.Pattern, "*")
	if s.Pattern != event.Type && (!open || !strings.HasSuffix(prefix, ".") || !strings.HasPrefix(event.Type, prefix)) {
		return false
	}
	if s.Filter == (EventFilter{}) {
		return true
	}
	var about EventFilter
	_ = json.Unmarshal(event.Payload, &about) // A payload of another shape is about no project or agent.
	switch event.EntityType {
	case "project":
		about.ProjectID = event.EntityID
	case "agent":
		about.AgentID = event.EntityID
	}
	allows := func(wanted, actual string) bool { return wanted == "" || wanted == actual }
	return allows(s.Filter.CompanyID, event.CompanyID) && allows(s.Filter.ProjectID, about.ProjectID) && allows(s.Filter.AgentID, about.AgentID)
}
