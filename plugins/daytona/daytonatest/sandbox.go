package daytonatest

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/paperclip-desktop/paperclip-desktop/internal/mirror"
	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
)

// Spec is the body of POST /sandbox.
type Spec struct {
	Name      string            `json:"name"`
	Snapshot  string            `json:"snapshot"`
	Target    string            `json:"target"`
	Labels    map[string]string `json:"labels"`
	BuildInfo struct {
		DockerfileContent string `json:"dockerfileContent"`
	} `json:"buildInfo"`
	CPU                 int  `json:"cpu"`
	Memory              int  `json:"memory"`
	Disk                int  `json:"disk"`
	GPU                 int  `json:"gpu"`
	Public              bool `json:"public"`
	AutoStopInterval    *int `json:"autoStopInterval"`
	AutoArchiveInterval *int `json:"autoArchiveInterval"`
	AutoDeleteInterval  *int `json:"autoDeleteInterval"`
	TTLMinutes          int  `json:"ttlMinutes"`
}

// Sandbox is a sandbox at one moment.
type Sandbox struct {
	Spec
	ID, State string
	// Home is its user's folder on this computer.
	Home string
}

type sandbox struct {
	Sandbox
	// next is the state that follows once the present one has been read, so every change needs a poll.
	next      string
	terminals map[string]*terminal
}

func (s *sandbox) gone() bool          { return s.State == "destroying" || s.State == "destroyed" }
func (s *sandbox) mark() proctree.Mark { return proctree.NewMark(s.ID) }

// Sandboxes returns those that have not been deleted, oldest first.
func (f *Fake) Sandboxes() (living []Sandbox) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range f.sandboxes {
		if !s.gone() {
			living = append(living, s.Sandbox)
		}
	}
	return living
}

// Created counts the sandboxes that were ever made.
func (f *Fake) Created() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.sandboxes)
}

// SetState does what Daytona does by itself: "stopped", "archived", "destroyed", or "error", from which it can recover.
func (f *Fake) SetState(id, state string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if s := f.find(id); s == nil {
		f.t.Errorf("the fake Daytona has no sandbox %q", id)
	} else {
		f.enter(s, state, "")
	}
}

func (f *Fake) find(idOrName string) *sandbox {
	for _, s := range f.sandboxes {
		if s.ID == idOrName && s.State != "destroyed" || s.Name == idOrName && !s.gone() {
			return s
		}
	}
	return nil
}

func (f *Fake) enter(s *sandbox, state, next string) {
	if s.State == "started" {
		f.halt(s)
	}
	if s.State, s.next = state, next; s.gone() {
		if err := mirror.RemoveAll(filepath.Dir(s.Home)); err != nil {
			f.t.Error(err)
		}
	}
}

// halt kills a sandbox's processes, and lets no more start.
func (f *Fake) halt(s *sandbox) {
	if s.State != "started" {
		return
	}
	s.State = "stopped"
	for _, open := range s.terminals {
		open.cut()
	}
	clear(s.terminals)
	f.kill(func(p proctree.Process) bool { return proctree.HasMark(p.PID, s.mark()) })
}

func (f *Fake) kill(isRoot func(proctree.Process) bool) {
	now := make(chan struct{})
	close(now)
	if err := proctree.New(isRoot).End(now); err != nil {
		f.t.Error(err)
	}
}

func (f *Fake) describe(s *sandbox) object {
	described := object{
		"id": s.ID, "name": s.Name, "labels": s.Labels, "target": cmp.Or(s.Target, "us"), "toolboxProxyUrl": f.origin + "/toolbox",
		"state": s.State, "desiredState": cmp.Or(s.next, s.State), "recoverable": s.State == "error",
	}
	if s.State == "build_failed" {
		described["desiredState"], described["errorReason"] = "started", "pull access denied for "+BrokenImage
	}
	return described
}

func currentKey(_ http.ResponseWriter, r *http.Request) (int, any) {
	permissions := []string{}
	if r.Header.Get("Authorization") == "Bearer "+Key {
		permissions = []string{"write:sandboxes", "delete:sandboxes"}
	}
	return http.StatusOK, object{"name": "tests", "value": "dtn_***", "permissions": permissions}
}

func snapshot(_ http.ResponseWriter, r *http.Request) (int, any) {
	if r.PathValue("id") != Snapshot {
		return http.StatusNotFound, "Snapshot not found"
	}
	return http.StatusOK, object{"name": Snapshot, "state": "active"}
}

func (f *Fake) create(_ http.ResponseWriter, r *http.Request) (int, any) {
	s := &sandbox{Sandbox: Sandbox{ID: uuid.NewString(), State: "creating"}, next: "started", terminals: map[string]*terminal{}}
	if err := decode(r, &s.Spec); err != nil {
		return f.mismatch(r, err)
	}
	s.Name = cmp.Or(s.Name, s.ID)
	f.mu.Lock()
	defer f.mu.Unlock()
	switch dockerfile := s.BuildInfo.DockerfileContent; {
	case dockerfile == "" && s.CPU+s.Memory+s.Disk+s.GPU > 0, dockerfile != "" && s.Snapshot != "":
		return f.mismatch(r, "a snapshot takes neither resources nor a build")
	case s.Snapshot != "" && s.Snapshot != Snapshot:
		return http.StatusBadRequest, "Snapshot " + s.Snapshot + " not found"
	case s.CPU > 4 || s.Memory > 8 || s.Disk > 10:
		return http.StatusBadRequest, "The request exceeds the maximum allowed per sandbox"
	case f.find(s.Name) != nil:
		return http.StatusConflict, "Sandbox with name " + s.Name + " already exists"
	case strings.TrimSpace(dockerfile) == "FROM "+BrokenImage:
		s.State, s.next = "pending_build", "build_failed"
	}
	folder := filepath.Join(f.root, strconv.Itoa(len(f.sandboxes)))
	s.Home = filepath.Join(folder, "home")
	if err := cmp.Or(os.MkdirAll(s.Home, 0o755), os.Mkdir(filepath.Join(folder, "tmp"), 0o755)); err != nil {
		return http.StatusInternalServerError, err
	}
	f.sandboxes = append(f.sandboxes, s)
	return http.StatusOK, f.describe(s)
}

// list is eventually consistent, as Daytona's is: it lacks a sandbox that is still being created. A page has one item.
func (f *Fake) list(_ http.ResponseWriter, r *http.Request) (int, any) {
	var labels map[string]string
	if err := json.Unmarshal([]byte(cmp.Or(r.FormValue("labels"), "{}")), &labels); err != nil {
		return f.mismatch(r, err)
	}
	from, err := strconv.Atoi(cmp.Or(r.FormValue("cursor"), "0"))
	if err != nil {
		return f.mismatch(r, err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for at := from; at < len(f.sandboxes); at++ {
		s, unmet := f.sandboxes[at], maps.Clone(labels)
		maps.DeleteFunc(unmet, func(name, value string) bool { return s.Labels[name] == value })
		if len(unmet) == 0 && s.State != "creating" && s.State != "destroyed" {
			return http.StatusOK, object{"items": []object{f.describe(s)}, "nextCursor": strconv.Itoa(at + 1)}
		}
	}
	return http.StatusOK, object{"items": []object{}, "nextCursor": nil}
}

// A sandboxHandler runs with the lock held.
type sandboxHandler func(*sandbox, *http.Request) (int, any)

func (f *Fake) onSandbox(handle sandboxHandler) handler {
	return func(_ http.ResponseWriter, r *http.Request) (int, any) {
		f.mu.Lock()
		defer f.mu.Unlock()
		if s := f.find(r.PathValue("id")); s != nil {
			return handle(s, r)
		}
		return http.StatusNotFound, "Sandbox with ID or name " + r.PathValue("id") + " not found"
	}
}

func (f *Fake) read(s *sandbox, _ *http.Request) (int, any) {
	described := f.describe(s)
	switch {
	case s.next == "stopped" && s.AutoDeleteInterval != nil && *s.AutoDeleteInterval == 0:
		f.enter(s, "destroyed", "")
	case s.next != "":
		f.enter(s, s.next, "")
	}
	return http.StatusOK, described
}

func (f *Fake) change(through, to string, from ...string) sandboxHandler {
	return func(s *sandbox, _ *http.Request) (int, any) {
		switch {
		case s.next != "":
			return http.StatusConflict, "Sandbox state change in progress"
		case !slices.Contains(from, s.State):
			return http.StatusBadRequest, "Sandbox is " + s.State
		}
		f.enter(s, through, to)
		return http.StatusOK, f.describe(s)
	}
}
