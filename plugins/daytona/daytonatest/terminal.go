package daytonatest

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"

	"github.com/coder/websocket"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
)

const (
	// A longer message closes the socket, and so does a reader that is this many messages behind.
	maxMessageBytes = 65536
	maxBehind       = 256
)

// terminal is an interactive shell, which outlives its socket. The Fake's lock guards it.
type terminal struct {
	cmd    *exec.Cmd
	size   pty.Winsize
	master *os.File
	conn   *websocket.Conn
}

func (t *terminal) cut() {
	if conn := t.conn; conn != nil {
		go func() { _ = conn.CloseNow() }()
	}
}

// CutLinks drops every terminal's socket with no word of why. The processes run on.
func (f *Fake) CutLinks() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range f.sandboxes {
		for _, open := range s.terminals {
			open.cut()
		}
	}
}

// Terminals counts those that are open, in all sandboxes.
func (f *Fake) Terminals() (count int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range f.sandboxes {
		count += len(s.terminals)
	}
	return count
}

func (f *Fake) createTerminal(s *sandbox, _ http.ResponseWriter, r *http.Request) (int, any) {
	var in struct {
		ID        string            `json:"id"`
		Cwd       string            `json:"cwd"`
		Envs      map[string]string `json:"envs"`
		Cols      uint16            `json:"cols"`
		Rows      uint16            `json:"rows"`
		LazyStart bool              `json:"lazyStart"`
	}
	if err := decode(r, &in); err != nil {
		return f.mismatch(r, err)
	}
	if in.ID == "" || in.Cols > 1000 || in.Rows > 1000 || !in.LazyStart {
		return f.mismatch(r, "it needs an id, at most 1000 columns and rows, and lazyStart since output is not replayed")
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if s.terminals[in.ID] != nil {
		return http.StatusConflict, "PTY session already exists"
	}
	s.terminals[in.ID] = &terminal{cmd: f.shell(s, in.Cwd, in.Envs, "-i"), size: pty.Winsize{Cols: in.Cols, Rows: in.Rows}}
	return http.StatusCreated, object{"sessionId": in.ID}
}

func (f *Fake) deleteTerminal(s *sandbox, _ http.ResponseWriter, r *http.Request) (int, any) {
	f.mu.Lock()
	defer f.mu.Unlock()
	open := s.terminals[r.PathValue("id")]
	if open == nil {
		return http.StatusNotFound, "PTY session not found"
	}
	if delete(s.terminals, r.PathValue("id")); open.master != nil {
		f.kill(func(p proctree.Process) bool { return p.PID == open.cmd.Process.Pid && p.Parent == os.Getpid() })
	}
	return http.StatusOK, object{"message": "PTY session deleted"}
}

func (f *Fake) connectTerminal(s *sandbox, w http.ResponseWriter, r *http.Request) (int, any) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		f.mismatch(r, err)
		return 0, nil
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(maxMessageBytes)
	ctx, id := context.WithoutCancel(r.Context()), r.PathValue("id")
	var open *terminal
	if err := f.whileStarted(s, func() error {
		if open = s.terminals[id]; open == nil || open.master != nil {
			return fmt.Errorf("PTY session %s cannot be joined", id)
		}
		open.conn = conn
		return open.start()
	}); err != nil {
		_ = conn.Write(ctx, websocket.MessageText, fmt.Appendf(nil, `{"type":"control","status":"error","error":%q}`, err))
		return 0, nil
	}
	_ = conn.Write(ctx, websocket.MessageText, []byte(`{"type":"control","status":"connected"}`))
	go open.broadcast(ctx)
	go func() {
		_ = open.cmd.Wait() // The code says how it went.
		f.mu.Lock()
		delete(s.terminals, id)
		halted := s.State != "started"
		f.mu.Unlock()
		// As in Daytona, output that is still on its way is lost.
		_ = open.master.Close()
		if !halted {
			closeWithCode(conn, open.cmd.ProcessState.ExitCode())
		}
	}()
	for {
		_, typed, err := conn.Read(ctx)
		if err != nil {
			return 0, nil
		}
		f.record(typed)
		_, _ = open.master.Write(typed) // If the shell has ended, the socket is about to say so.
	}
}

func closeWithCode(conn *websocket.Conn, code int) {
	status := websocket.StatusInternalError
	if code == 0 {
		status = websocket.StatusNormalClosure
	} else if code < 0 {
		code = 137
	}
	_ = conn.Close(status, fmt.Sprintf(`{"exitCode":%d}`, code))
}

// start leaves a master whose Close interrupts a read, which the library's does not.
func (t *terminal) start() error {
	blocking, err := pty.StartWithSize(t.cmd, &t.size)
	if err != nil {
		return err
	}
	defer blocking.Close()
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.SetNonblock(fd, true)
		t.master = os.NewFile(uintptr(fd), blocking.Name())
	}
	return err
}

// broadcast never holds the shell back: it drops a reader that has fallen behind.
func (t *terminal) broadcast(ctx context.Context) {
	queue := make(chan []byte, maxBehind)
	defer close(queue)
	go func() {
		for message := range queue {
			_ = t.conn.Write(ctx, websocket.MessageBinary, message) // What a lost socket misses is not replayed.
		}
	}()
	buffer := make([]byte, 32<<10)
	for dropped := false; ; {
		n, err := t.master.Read(buffer)
		if err != nil {
			return
		}
		if dropped {
			continue
		}
		select {
		case queue <- append([]byte(nil), buffer[:n]...):
		default:
			dropped = true
			go func() { _ = t.conn.Close(websocket.StatusPolicyViolation, "slow consumer") }()
		}
	}
}
