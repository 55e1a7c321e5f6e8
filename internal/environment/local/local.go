// Package local runs programs on this computer, each under its own supervisor.
//
// Three things keep a process from outliving its run. The supervisor ends the run's tree,
// also when the app dies. The app ends the tree when the supervisor dies. When both die,
// the next start ends whatever carries the mark of a run on record.
package local

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
)

// Config says where an Environment finds its supervisor and keeps its records.
type Config struct {
	// Supervisor is the path of paperclip-runnerd.
	Supervisor string
	// StateDir holds one record for each live run. It is made if it is missing. Only one
	// Environment may use it at a time.
	StateDir string
}

// Environment starts supervised processes on this computer.
type Environment struct {
	supervisor string
	records    runnerd.Records

	mu     sync.Mutex
	live   map[*supervisor]struct{}
	closed bool
}

var _ environment.Environment = (*Environment)(nil)

// New returns once no process is left of the runs that an earlier app recorded in
// StateDir. On Linux it makes the calling process a subreaper.
func New(config Config) (*Environment, error) {
	program, err := filepath.Abs(config.Supervisor)
	if err != nil {
		return nil, fmt.Errorf("locate the supervisor: %w", err)
	}
	if err := proctree.ReapOrphans(); err != nil {
		return nil, err
	}
	records, err := runnerd.OpenRecords(config.StateDir)
	if err != nil {
		return nil, fmt.Errorf("open the records of runs: %w", err)
	}
	if err := records.Sweep(""); err != nil {
		return nil, fmt.Errorf("end the runs of an earlier start: %w", err)
	}
	return &Environment{supervisor: program, records: records, live: map[*supervisor]struct{}{}}, nil
}

// FindSupervisor returns the supervisor that lies beside the running executable.
func FindSupervisor() (string, error) {
	executable, err := os.Executable()
	if err == nil {
		executable, err = filepath.EvalSymlinks(executable)
	}
	if err != nil {
		return "", fmt.Errorf("locate the app's executable: %w", err)
	}
	path := filepath.Join(filepath.Dir(executable), runnerd.Program)
	if info, err := os.Stat(path); err != nil || info.IsDir() || info.Mode()&0o111 == 0 {
		return "", missingSupervisor(path)
	}
	return path, nil
}

func missingSupervisor(path string) error {
	return fault.New(fault.Unavailable,
		"Agents cannot run, because %s is missing or not executable. Keep it in the same folder as the app, or reinstall the app.", path)
}

// Start runs a program with the variables of spec and one more, the run's mark. A program
// that cannot start is a fault.Refused; a missing supervisor or a closed Environment is a
// fault.Unavailable. A failed start leaves no process.
func (e *Environment) Start(ctx context.Context, spec environment.Spec) (environment.Process, error) {
	s, err := e.spawn()
	if err != nil {
		return nil, err
	}
	spec.Env = append(slices.Clip(spec.Env), s.record.Mark.Variable())
	remote, err := runnerd.Start(ctx, s.link, spec)
	if err != nil {
		s.kill()
		<-s.gone
		return nil, s.explain(err)
	}
	p := &process{Process: remote, supervisor: s, grace: spec.Grace}
	go func() {
		select {
		case <-s.quit:
			p.stopWithin(min(spec.Grace, runnerd.ShortGrace))
		case <-s.gone:
		}
	}()
	return p, nil
}

func (e *Environment) spawn() (*supervisor, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil, fault.New(fault.Unavailable, "The app is shutting down, so no run can start.")
	}
	record, err := e.records.Add("")
	if err != nil {
		return nil, fmt.Errorf("record the run: %w", err)
	}
	s, err := startSupervisor(e.supervisor, record)
	if err != nil {
		record.Remove()
		return nil, err
	}
	e.live[s] = struct{}{}
	go func() {
		s.wait()
		record.Remove()
		e.mu.Lock()
		defer e.mu.Unlock()
		delete(e.live, s)
		close(s.gone)
	}()
	return s, nil
}

// Busy reports whether any run is live. A run is live until its last process is gone.
func (e *Environment) Busy() bool { return len(e.supervisors()) > 0 }

// Owns reports whether a process belongs to a live run: it is under one of this
// Environment's supervisors, or was until that supervisor died.
func (e *Environment) Owns(pid int) bool {
	var marks []proctree.Mark
	for _, s := range e.supervisors() {
		marks = append(marks, s.record.Mark)
	}
	for len(marks) > 0 && pid > 1 && pid != os.Getpid() {
		if proctree.HasMark(pid, marks...) {
			return true
		}
		process, ok := proctree.Find(pid)
		if !ok {
			return false
		}
		pid = process.Parent
	}
	return false
}

// Close stops every run with a short grace, and returns when no process of any is left.
// It is safe to call twice.
func (e *Environment) Close() {
	e.mu.Lock()
	if !e.closed {
		e.closed = true
		for s := range e.live {
			close(s.quit)
			s.killAfter(runnerd.ShortGrace)
		}
	}
	e.mu.Unlock()
	for _, s := range e.supervisors() {
		<-s.gone
	}
}

func (e *Environment) supervisors() []*supervisor {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Collect(maps.Keys(e.live))
}
