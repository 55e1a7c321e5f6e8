package standin

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"time"
)

// published is a custom provider, as its author sent it. Members' ids are their email addresses.
type published struct {
	id, orgID, creator, updatedAt string

	Name       string            `json:"name"`
	Config     object            `json:"customConfig"`
	APIKey     *string           `json:"apiKey"`
	APIKeys    map[string]string `json:"apiKeys"`
	AllMembers bool              `json:"allMembers"`
	MemberIDs  []string          `json:"memberIds"`
	TeamIDs    []string          `json:"teamIds"`
	// MemberCredential stands for a provider that is keyed for each member.
	MemberCredential object `json:"memberCredential"`
}

// visit is a member's request to their organisation.
type visit struct {
	*http.Request
	email, orgID string
	// subject is the provider that the path names.
	subject *published
}

func (s *Server) providerRoutes() {
	const all = " /api/den/v1/llm-providers"
	s.forMembers("GET"+all, func(v visit) (int, any) {
		listed := []object{}
		for _, candidate := range slices.Backward(s.providers) {
			if candidate.orgID == v.orgID && s.mayUse(candidate, v.email) {
				listed = append(listed, candidate.show())
			}
		}
		return http.StatusOK, object{"llmProviders": listed}
	})
	s.forMembers("GET"+all+"/{id}/connect", func(v visit) (int, any) {
		if !s.mayUse(v.subject, v.email) {
			return refuse(http.StatusForbidden, "forbidden")
		}
		shown := v.subject.show()
		maps.Copy(shown, object{"apiKey": v.subject.APIKey, "apiKeys": v.subject.APIKeys, "memberCredential": v.subject.MemberCredential})
		return http.StatusOK, object{"llmProvider": shown}
	})
	s.forMembers("POST"+all, func(v visit) (int, any) {
		return s.save(v, published{id: "lpr_" + rand.Text(), orgID: v.orgID, creator: v.email}, http.StatusCreated)
	})
	s.forMembers("PATCH"+all+"/{id}", func(v visit) (int, any) { return s.save(v, *v.subject, http.StatusOK) })
	s.forMembers("DELETE"+all+"/{id}", func(v visit) (int, any) {
		s.remove(v.subject.id)
		return http.StatusNoContent, nil
	})
}

func (s *Server) forMembers(pattern string, answer func(visit) (int, any)) {
	s.handle(pattern, func(r *http.Request) (int, any) {
		email, known := s.caller(r)
		v := visit{Request: r, email: email, orgID: r.Header.Get("X-Openwork-Org-Id")}
		if !known {
			return refuse(http.StatusUnauthorized, "unauthorized")
		}
		if organisation := s.orgs[v.orgID]; organisation == nil || !slices.Contains(organisation.Members, email) {
			return refuse(http.StatusNotFound, "organization_not_found")
		}
		if id := r.PathValue("id"); id != "" {
			at := slices.IndexFunc(s.providers, func(candidate *published) bool { return candidate.id == id && candidate.orgID == v.orgID })
			if at < 0 {
				return refuse(http.StatusNotFound, "llm_provider_not_found")
			}
			if v.subject = s.providers[at]; r.Method != http.MethodGet && v.subject.creator != email {
				return refuse(http.StatusForbidden, "forbidden")
			}
		}
		return answer(v)
	})
}

func (s *Server) mayUse(subject *published, email string) bool {
	inTeam := func(team string) bool { return slices.Contains(s.orgs[subject.orgID].Teams[team], email) }
	return subject.AllMembers || subject.creator == email || slices.Contains(subject.MemberIDs, email) || slices.ContainsFunc(subject.TeamIDs, inTeam)
}

// save replaces all but the key, which stays if the body has none.
func (s *Server) save(v visit, before published, status int) (int, any) {
	after := &published{id: before.id, orgID: before.orgID, creator: before.creator, updatedAt: time.Now().UTC().Format(time.RFC3339Nano)}
	if json.NewDecoder(v.Body).Decode(after) != nil || after.Name == "" || after.Config["models"] == nil {
		return refuse(http.StatusBadRequest, "invalid_custom_provider_config")
	}
	if after.APIKey == nil && after.APIKeys == nil {
		after.APIKey, after.APIKeys = before.APIKey, before.APIKeys
	}
	s.remove(after.id)
	s.providers = append(s.providers, after)
	return status, object{"llmProvider": after.show()}
}

func (s *Server) remove(id string) {
	s.providers = slices.DeleteFunc(s.providers, func(candidate *published) bool { return candidate.id == id })
}

func (p *published) show() object {
	config, models := maps.Clone(p.Config), []object{}
	written, _ := config["models"].([]any)
	for _, model := range written {
		details, isObject := model.(object)
		if !isObject {
			details = object{"id": model, "name": model}
		}
		models = append(models, object{"id": details["id"], "name": details["name"], "config": details})
	}
	delete(config, "models")
	return object{
		"id": p.id, "organizationId": p.orgID, "source": "custom", "providerId": config["id"], "name": p.Name,
		"providerConfig": config, "models": models, "hasApiKey": p.APIKey != nil || p.APIKeys != nil, "updatedAt": p.updatedAt,
	}
}
