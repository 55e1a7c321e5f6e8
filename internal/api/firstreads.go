package api

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path"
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

// readerOf returns who asks for a page, unless the API would refuse them.
func (s *Server) readerOf(r *http.Request) (by actor.Actor, admitted bool) {
	if checkSite(r) != nil {
		return by, false
	}
	from, _ := r.Context().Value(connectionKey{}).(*client)
	by, err := s.identify(r, from, true)
	return by, err == nil
}

// sendWithReads sends the top of the page before it makes the reads, so that the scripts load meanwhile.
// A write fails only if the caller has gone.
func (s *Server) sendWithReads(w http.ResponseWriter, r *http.Request, by actor.Actor, page []byte) {
	w.Header().Set("Cache-Control", "no-store")
	top, rest, _ := bytes.Cut(page, []byte("</body>"))
	_, _ = fmt.Fprintf(w, "%s%s", top, s.preloadOf(r.URL.Path))
	_ = http.NewResponseController(w).Flush()
	// Marshal escapes every "<", so no record's text can end the element. The screen asks for what is absent.
	if encoded, err := json.Marshal(s.firstReadsOf(r, by)); err == nil {
		_, _ = fmt.Fprintf(w, `<script type="application/json" id="first-reads">%s</script>`, encoded)
	}
	_, _ = fmt.Fprintf(w, "</body>%s", rest)
}

// screenScripts holds the script of each screen that has reads of its own. frontend/vite.config.ts names them.
var screenScripts = map[string]string{"/*/issues": "assets/list-*.js", "/*/issues/*": "assets/task-*.js"}

// preloadOf returns the element that fetches a screen's script before the entry asks for it, or nothing.
func (s *Server) preloadOf(address string) string {
	for screen, script := range screenScripts {
		// These fail only for a malformed pattern.
		if isShown, _ := path.Match(screen, address); isShown {
			if found, _ := fs.Glob(s.Interface, script); len(found) == 1 {
				return `<link rel="modulepreload" crossorigin href="/` + found[0] + `">`
			}
		}
	}
	return ""
}

func (s *Server) firstReadsOf(r *http.Request, by actor.Actor) *firstReads {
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

// readScreen makes the reads of the screen whose path is page. Only those that are always quick belong here:
// none may wait for the keychain, git or another program.
func readScreen(page string, read func(address string) json.RawMessage) {
	prefix, screen, _ := strings.Cut(strings.Trim(page, "/"), "/")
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
