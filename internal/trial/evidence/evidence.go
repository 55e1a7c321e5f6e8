// Package evidence writes what a trial found, as JSON and as a page, with no key or token in either.
package evidence

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/atomicfile"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/redact"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

// The files that Write makes.
const (
	JSONFile = "evidence.json"
	PageFile = "evidence.html"
)

// Evidence is a whole trial.
type Evidence struct {
	Simulated bool        `json:"simulated"`
	State     trial.State `json:"state"`
	// Failure says why the trial did not pass.
	Failure    string         `json:"failure,omitempty"`
	Version    string         `json:"version"`
	StartedAt  time.Time      `json:"startedAt"`
	FinishedAt time.Time      `json:"finishedAt,omitzero"`
	CapUSD     float64        `json:"capUsd,omitempty"`
	SpentUSD   float64        `json:"spentUsd"`
	Stories    []trial.Report `json:"stories"`
}

// credentialShape matches the app's tokens and the providers' keys, also after a line break in JSON.
var credentialShape = regexp.MustCompile(`(\\[nrt]|\b)(?:pcr_|pcp_|pcgw_|sk-)[\w-]{8,}`)

// Redactor removes the keys that a trial was given, and whatever else looks like a key or a token.
// Agents write comments and programs write errors, so any text could hold one.
type Redactor struct{ keys *redact.Redactor }

// NewRedactor returns a Redactor that knows the keys.
func NewRedactor(keys ...secret.Value) Redactor {
	values := make([]string, len(keys))
	for i, key := range keys {
		values[i] = key.Reveal()
	}
	return Redactor{redact.New(values...)}
}

// String returns text with a mark in place of each.
func (r Redactor) String(text string) string {
	return credentialShape.ReplaceAllString(r.keys.String(text), "${1}"+redact.Mark)
}

// Write creates folder if need be, and replaces the two files in it.
func Write(folder string, found Evidence, redactor Redactor) error {
	encoded, err := json.MarshalIndent(found, "", "  ")
	if err != nil {
		return err
	}
	// The page is made from the redacted JSON, so it can show nothing that the JSON does not.
	encoded = []byte(redactor.String(string(encoded)) + "\n")
	var redacted Evidence
	if err := json.Unmarshal(encoded, &redacted); err != nil {
		return err
	}
	var page bytes.Buffer
	if err := redacted.page().Render(&page); err != nil {
		return err
	}
	root, err := datadir.OpenRoot(folder)
	if err != nil {
		return err
	}
	_, jsonErr := atomicfile.Write(root, JSONFile, bytes.NewReader(encoded))
	_, pageErr := atomicfile.Write(root, PageFile, &page)
	return errors.Join(jsonErr, pageErr, root.Close())
}
