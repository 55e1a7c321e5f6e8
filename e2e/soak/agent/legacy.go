package main

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"

	"github.com/paperclip-desktop/paperclip-desktop/e2e/soak/journal"
	"github.com/paperclip-desktop/paperclip-desktop/e2e/soak/rest"
)

// tokenDescriptor is the pipe on which the adapter sends the gateway's token.
const tokenDescriptor = 3

func runLegacy() error {
	_, promptErr := io.Copy(io.Discard, os.Stdin)
	token, tokenErr := io.ReadAll(os.NewFile(tokenDescriptor, "token"))
	events := json.NewEncoder(os.Stdout)
	if err := errors.Join(promptErr, tokenErr, events.Encode(rest.Object{"type": "system", "subtype": "init", "session_id": rand.Text()})); err != nil {
		return err
	}
	as := legacy{rest.Client{Base: os.Getenv("PAPERCLIP_API_URL") + "/api", Token: os.Getenv("PAPERCLIP_API_KEY")}}
	if err := work(as, rest.Client{Base: os.Getenv("ANTHROPIC_BASE_URL"), Token: string(token)}); err != nil {
		return err
	}
	return events.Encode(rest.Object{"type": "result", "subtype": "success", "result": "That is all."})
}

// legacy works through the API.
type legacy struct{ api rest.Client }

func (l legacy) comment(body string) error {
	_, err := call(l.api, http.MethodPost, "/issues/"+taskID+"/comments", rest.Object{"body": body})
	return err
}

func (l legacy) delegate(key, assigneeID string, blockers []string) (string, error) {
	made, err := call(l.api, http.MethodPost, "/companies/"+os.Getenv("PAPERCLIP_COMPANY_ID")+"/issues", rest.Object{
		"title": key, "idempotencyKey": key, "description": "work", "parentId": taskID, "assigneeAgentId": assigneeID,
		"blockedByIssueIds": append([]string{}, blockers...),
	})
	return made.Get("id").Str, err
}

func (l legacy) dependOn(blockers []string) error {
	return l.patch(rest.Object{"status": "blocked", "blockedByIssueIds": blockers})
}

func (legacy) yield() error { return nil }

func (l legacy) finish() error {
	words := "Finished in " + runID
	return acknowledged(journal.Comment, words, l.patch(rest.Object{"status": "done", "comment": words}))
}

func (l legacy) patch(change rest.Object) error {
	_, err := call(l.api, http.MethodPatch, "/issues/"+taskID, change)
	return err
}
