package api

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
)

// firstReads holds the replies that a screen would begin by asking for. They travel in its page, so that
// it is drawn at once. frontend/src/firstReads.ts takes them out, and asks for any that is absent.
type firstReads struct {
	// LastEvent came before the first of the reads. The page's socket is told if it has missed another.
	LastEvent int64 `json:"lastEvent"`
	// Replies holds the successful ones, by their address under /api.
	Replies map[string]json.RawMessage `json:"replies"`
}

// firstReadsOf returns nil for a request that the API would refuse.
func (s *Server) firstReadsOf(r *http.Request) *firstReads {
	from, _ := r.Context().Value(connectionKey{}).(*client)
	if checkSite(r) != nil {
		return nil
	}
	by, err := s.identify(r, from, true)
	if err != nil {
		return nil
	}
	reads := &firstReads{LastEvent: s.Store.Events.LastID(), Replies: map[string]json.RawMessage{}}
	readScreen(r.URL.Path, func(address string) json.RawMessage {
		body := s.getAs(r.Context(), by, address)
		if body != nil {
			reads.Replies[address] = body
		}
		return body
	})
	return reads
}

// readScreen makes the reads of the screen at path. Only those that are always quick belong here:
// none may wait for the keychain, git or another program.
func readScreen(path string, read func(address string) json.RawMessage) {
	prefix, screen, _ := strings.Cut(strings.Trim(path, "/"), "/")
	// A reply that is absent decodes to nothing, and so leads to no other read.
	var companies []struct{ ID, IssuePrefix string }
	_ = json.Unmarshal(read("/companies"), &companies)
	for _, company := range companies {
		if !strings.EqualFold(company.IssuePrefix, prefix) {
			continue
		}
		read("/instance/pause")
		read("/companies/" + company.ID + "/agents?includeTerminated=true")
		if screen == "issues" {
			read("/companies/" + company.ID + "/issue-groups?limit=50")
			read("/companies/" + company.ID + "/projects")
			read("/companies/" + company.ID + "/labels")
		} else if reference, isTask := strings.CutPrefix(screen, "issues/"); isTask {
			readTask("/issues/"+url.PathEscape(reference), read)
		}
	}
}

func readTask(address string, read func(address string) json.RawMessage) {
	var task struct{ ExecutionRunID string }
	_ = json.Unmarshal(read(address), &task)
	read(address + "/thread")
	if task.ExecutionRunID != "" {
		read("/heartbeat-runs/" + task.ExecutionRunID + "/transcript/end")
	}
}

// getAs returns the body of a route's reply, or nil unless it succeeds.
func (s *Server) getAs(ctx context.Context, by actor.Actor, address string) json.RawMessage {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "/api"+address, http.NoBody)
	if err != nil {
		return nil
	}
	kept := &keptReply{header: http.Header{}}
	s.ServeAs(by, kept, request)
	if kept.status != http.StatusOK {
		return nil
	}
	return kept.Bytes()
}

// keptReply is an http.ResponseWriter that writes to memory.
type keptReply struct {
	bytes.Buffer

	header http.Header
	status int
}

func (k *keptReply) Header() http.Header    { return k.header }
func (k *keptReply) WriteHeader(status int) { k.status = status }

// addTo returns page with the reads at the end of its body.
func (f *firstReads) addTo(page []byte) []byte {
	// Marshal escapes every "<", so no record's text can end the element.
	encoded, err := json.Marshal(f)
	if err != nil {
		return page
	}
	element := `<script type="application/json" id="first-reads">` + string(encoded) + `</script>`
	return bytes.Replace(page, []byte("</body>"), []byte(element+"</body>"), 1)
}
