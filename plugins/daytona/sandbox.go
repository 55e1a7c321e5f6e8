package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

type sandbox struct {
	ID              string `json:"id"`
	Name            string `json:"name"`
	State           string `json:"state"`
	DesiredState    string `json:"desiredState"`
	ErrorReason     string `json:"errorReason"`
	Recoverable     bool   `json:"recoverable"`
	ToolboxProxyURL string `json:"toolboxProxyUrl"`
}

// A state that is none of these, known or not, is one that passes.
func (s sandbox) started() bool { return s.State == "started" }
func (s sandbox) resting() bool {
	return s.State == "stopped" || s.State == "archived" || s.State == "paused"
}
func (s sandbox) failed() bool { return s.State == "error" || s.State == "build_failed" }
func (s sandbox) gone() bool   { return s.State == "destroying" || s.State == "destroyed" }

var errGone = errors.New("The Daytona sandbox has been deleted.")

// failedError is a sandbox that will never start.
type failedError struct{ reason string }

func (e failedError) Error() string {
	return "The Daytona sandbox failed: " + text.Sentence(text.Line(e.reason, 500))
}

func sandboxPath(idOrName string) string { return "/sandbox/" + url.PathEscape(idOrName) }

// sandbox reads one that does not exist as destroyed.
func (c client) sandbox(ctx context.Context, idOrName string) (found sandbox, err error) {
	if idOrName == "" {
		return found, errors.New("The lease names no sandbox.")
	}
	if err = c.call(ctx, http.MethodGet, sandboxPath(idOrName), nil, &found); hasStatus(err, http.StatusNotFound) {
		return sandbox{State: "destroyed"}, nil
	}
	return found, err
}

func (c client) labelled(ctx context.Context, label, value string) (found []sandbox, err error) {
	filter, err := json.Marshal(map[string]string{label: value})
	if err != nil {
		return nil, err
	}
	for query := (url.Values{"labels": {string(filter)}}); ; {
		var page struct {
			Items      []sandbox `json:"items"`
			NextCursor string    `json:"nextCursor"`
		}
		err := c.call(ctx, http.MethodGet, "/sandbox?"+query.Encode(), nil, &page)
		if found = append(found, page.Items...); err != nil || page.NextCursor == "" {
			return found, err
		}
		query.Set("cursor", page.NextCursor)
	}
}

type buildInfo struct {
	Dockerfile string `json:"dockerfileContent"`
}

// create returns the id of the sandbox with the name, which it makes if there is none. Daytona allows
// a name once, so an answer that is lost leads to no second sandbox.
func (c client) create(ctx context.Context, name string, labels map[string]string) (id string, err error) {
	spec := struct {
		Name      string            `json:"name"`
		Labels    map[string]string `json:"labels"`
		Target    string            `json:"target,omitempty"`
		Snapshot  string            `json:"snapshot,omitempty"`
		BuildInfo buildInfo         `json:"buildInfo,omitzero"`
		resources
		lifetime
	}{Name: name, Labels: labels, Target: c.Target, Snapshot: c.Snapshot, resources: c.resources, lifetime: c.lifetime}
	if c.Image != "" {
		spec.BuildInfo.Dockerfile = "FROM " + c.Image + "\n"
	}
	var made sandbox
	err = c.retry(ctx, func() error {
		// Asking first also keeps a sandbox of our own from being what exceeds the account's quota.
		if err := c.callOnce(ctx, http.MethodGet, sandboxPath(name), nil, &made); !hasStatus(err, http.StatusNotFound) {
			return err
		}
		err := c.callOnce(ctx, http.MethodPost, "/sandbox", spec, &made)
		if hasStatus(err, http.StatusConflict) {
			return passingError{err}
		}
		return err
	})
	return made.ID, err
}

// change is a request about a sandbox. The zero change waits.
type change struct{ method, suffix string }

// steer reads a sandbox until decide is done with it, and sends the changes that decide asks for.
func (c client) steer(ctx context.Context, id string, decide func(sandbox) (next change, done bool, err error)) (sandbox, error) {
	var refused error
	var refusedIn string
	for pause := c.pause; ; pause = min(pause+c.pause/2, 8*c.pause) {
		s, err := c.sandbox(ctx, id)
		if err != nil {
			return s, err
		}
		next, done, err := decide(s)
		if done || err != nil {
			return s, err
		}
		// A refusal stands only if the state, which Daytona changes by itself too, was not its reason.
		if refused != nil && s.State == refusedIn && next != (change{}) {
			return s, refused
		}
		if refused = nil; next != (change{}) {
			switch err := c.call(ctx, next.method, sandboxPath(id)+next.suffix, nil, nil); {
			case err == nil, hasStatus(err, http.StatusConflict):
			case !hasStatus(err, http.StatusBadRequest, http.StatusNotFound):
				return s, err
			case !strings.Contains(err.Error(), "in progress"):
				refused, refusedIn = err, s.State
			}
		}
		if err := sleep(ctx, pause); err != nil {
			return s, fmt.Errorf("%w The sandbox was still in the state %q.", err, s.State)
		}
	}
}

func (c client) start(ctx context.Context, id string) (sandbox, error) {
	recovered := false
	return c.steer(ctx, id, func(s sandbox) (change, bool, error) {
		switch {
		case s.gone() || s.DesiredState == "destroyed":
			return change{}, true, errGone
		case s.failed() && s.Recoverable && !recovered:
			recovered = true
			return change{http.MethodPost, "/recover"}, false, nil
		case s.failed():
			return change{}, true, failedError{cmp.Or(s.ErrorReason, s.State)}
		case s.resting() && s.DesiredState != "started":
			return change{http.MethodPost, "/start"}, false, nil
		default:
			return change{}, s.started() && cmp.Or(s.DesiredState, s.State) == s.State, nil
		}
	})
}

// stop does not wait for an archive, which can take minutes and is not billed.
func (c client) stop(ctx context.Context, id string) error {
	_, err := c.steer(ctx, id, func(s sandbox) (change, bool, error) {
		switch {
		case s.started() && s.DesiredState != "stopped":
			return change{http.MethodPost, "/stop"}, false, nil
		case s.State == "stopped" && s.DesiredState == "stopped" && c.ArchiveOnRelease:
			return change{http.MethodPost, "/archive"}, false, nil
		default:
			return change{}, s.resting() && s.DesiredState != "started" || s.State == "archiving" || s.failed() || s.gone(), nil
		}
	})
	return err
}

func (c client) delete(ctx context.Context, idOrName string) error {
	_, err := c.steer(ctx, idOrName, func(s sandbox) (change, bool, error) {
		return change{method: http.MethodDelete}, s.gone() || s.DesiredState == "destroyed", nil
	})
	return err
}
