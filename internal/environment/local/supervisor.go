package local

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
)

// patience is how long past a run's grace its supervisor may take, before it is taken for
// stuck and the app ends the run itself.
const patience = 5 * time.Second

// supervisor is one paperclip-runnerd process.
type supervisor struct {
	cmd    *exec.Cmd
	link   runnerd.Link
	record runnerd.Record
	stderr strings.Builder // readable once gone is closed
	quit   chan struct{}   // closed when the Environment closes
	gone   chan struct{}   // closed when the supervisor and every process of its run are gone
}

func startSupervisor(path string, record runnerd.Record) (*supervisor, error) {
	stdin, toSupervisor, err := os.Pipe()
	if err != nil {
		return nil, fmt.Errorf("link to the supervisor: %w", err)
	}
	defer func() { _ = stdin.Close() }()
	fromSupervisor, stdout, err := os.Pipe()
	if err != nil {
		_ = toSupervisor.Close()
		return nil, fmt.Errorf("link to the supervisor: %w", err)
	}
	defer func() { _ = stdout.Close() }()

	s := &supervisor{
		link:   runnerd.Link{ReadCloser: fromSupervisor, WriteCloser: toSupervisor},
		record: record,
		quit:   make(chan struct{}),
		gone:   make(chan struct{}),
	}
	s.cmd = &exec.Cmd{
		Path: path, Dir: "/", Env: []string{record.Mark.Variable()},
		Stdin: stdin, Stdout: stdout, Stderr: &s.stderr, WaitDelay: time.Second,
		// In its own session, a signal to the app's terminal or process group misses it.
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := s.cmd.Start(); err != nil {
		_ = s.link.Close()
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			return nil, missingSupervisor(path)
		}
		return nil, fmt.Errorf("start the supervisor: %w", err)
	}
	record.Mark.Attach(s.cmd.Process.Pid)
	return s, nil
}

// wait returns when the supervisor has exited and nothing is left of its run.
func (s *supervisor) wait() {
	if s.cmd.Wait() != nil {
		s.record.End()
	}
}

func (s *supervisor) kill() { _ = s.cmd.Process.Kill() }

// killAfter kills the supervisor if it is still there well after a stop with this grace.
func (s *supervisor) killAfter(grace time.Duration) {
	go func() {
		select {
		case <-time.After(grace + patience):
			s.kill()
		case <-s.gone:
		}
	}()
}

// explain adds what is known of the supervisor's end to an error of the link.
func (s *supervisor) explain(err error) error {
	if fault.KindOf(err) != fault.Internal {
		return err
	}
	return fmt.Errorf("%w (%s: %s)", err, runnerd.Program,
		strings.TrimSpace(s.cmd.ProcessState.String()+" "+s.stderr.String()))
}

// process is a run whose end includes that of its supervisor.
type process struct {
	*runnerd.Process
	supervisor *supervisor
	grace      time.Duration
}

func (p *process) Stop() { p.stopWithin(p.grace) }

func (p *process) stopWithin(grace time.Duration) {
	p.StopWithin(grace)
	p.supervisor.killAfter(grace)
}

func (p *process) Wait() (environment.Exit, error) {
	exit, err := p.Process.Wait()
	<-p.supervisor.gone
	if err != nil {
		return exit, p.supervisor.explain(err)
	}
	return exit, nil
}
