// Package install puts a vendor's agent program into the data folder, through the user's own npm.
//
// npm works in a staging folder, which gets its final name only once the program has run, so
// an install is either whole or absent.
package install

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
)

// Phase is where an install stands.
type Phase string

// The phases. Start takes a program from Idle or Failed to Installing.
const (
	Idle       Phase = "idle"
	Installing Phase = "installing"
	Installed  Phase = "installed"
	Failed     Phase = "failed"
)

// Status is what the interface shows of an install.
type Status struct {
	Phase Phase `json:"phase" enum:"idle,installing,installed,failed"`
	// Message says what is being done, or why the install failed.
	Message string `json:"message,omitempty"`
	// Bytes is how much has reached the disk. TotalBytes is an estimate, and never the smaller.
	Bytes      int64 `json:"bytes"`
	TotalBytes int64 `json:"totalBytes"`
}

// Installer keeps programs in one folder, which no other Installer uses meanwhile. It is safe
// for concurrent use.
type Installer struct {
	dir     string
	changed func()
	// life ends with Close.
	life context.Context
	end  context.CancelFunc
	jobs sync.WaitGroup

	mu sync.Mutex
	// unfinished holds the running and the failed installs by command. The disk tells the rest.
	unfinished map[string]Status
}

// New returns an Installer for dir, which is made when it is needed. changed is called from
// another goroutine, with no lock held, when a Status has changed: a few times a second at most.
func New(dir string, changed func()) *Installer {
	life, end := context.WithCancel(context.Background())
	return &Installer{dir: dir, changed: changed, life: life, end: end, unfinished: map[string]Status{}}
}

// Path returns the executable of the program's pinned version, or "" if that is not installed here.
func (i *Installer) Path(program registry.Program) string {
	path := executable(i.home(program), program)
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}

// Status returns where the program's install stands.
func (i *Installer) Status(program registry.Program) Status {
	i.mu.Lock()
	defer i.mu.Unlock()
	if status, found := i.unfinished[program.Command]; found {
		return status
	}
	if i.Path(program) != "" {
		return Status{Phase: Installed}
	}
	return Status{Phase: Idle}
}

// Start installs the program in the background with the npm at the given path, whose whole
// environment is env. It does nothing if the program is installed or being installed, or after Close.
func (i *Installer) Start(program registry.Program, npm string, env []string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.life.Err() != nil || i.unfinished[program.Command].Phase == Installing || i.Path(program) != "" {
		return
	}
	work := job{program: program, npm: npm, env: env, home: i.home(program)}
	work.report = func(status Status) { i.set(program, status) }
	i.unfinished[program.Command] = work.downloading(0)
	i.jobs.Go(func() {
		i.changed()
		if err := work.run(i.life); err != nil {
			i.set(program, Status{Phase: Failed, Message: err.Error()})
		} else {
			i.set(program, Status{Phase: Installed})
		}
	})
}

// Close stops the running installs, and returns when none of their processes or files is left.
func (i *Installer) Close() {
	i.mu.Lock()
	i.end()
	i.mu.Unlock()
	i.jobs.Wait()
}

func (i *Installer) set(program registry.Program, status Status) {
	i.mu.Lock()
	before := i.unfinished[program.Command]
	if status.Phase == Installed {
		delete(i.unfinished, program.Command)
	} else {
		i.unfinished[program.Command] = status
	}
	i.mu.Unlock()
	if status != before {
		i.changed()
	}
}

func (i *Installer) home(program registry.Program) string {
	return filepath.Join(i.dir, program.Command, program.Version)
}

func executable(home string, program registry.Program) string {
	return filepath.Join(home, "node_modules", ".bin", program.Command)
}
