package daytonatest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

var errNotStarted = errors.New("Sandbox is not started")

func (f *Fake) inSandbox(handle func(*sandbox, http.ResponseWriter, *http.Request) (int, any)) handler {
	return func(w http.ResponseWriter, r *http.Request) (int, any) {
		f.mu.Lock()
		s := f.find(r.PathValue("sandbox"))
		started := s != nil && s.State == "started"
		f.mu.Unlock()
		switch {
		case s == nil:
			return http.StatusNotFound, "Sandbox not found"
		case !started:
			return http.StatusBadRequest, errNotStarted
		}
		return handle(s, w, r)
	}
}

func (f *Fake) shell(s *sandbox, cwd string, variables map[string]string, args ...string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", args...)
	cmd.Dir = cmp.Or(cwd, s.Home)
	cmd.Env = []string{
		"HOME=" + s.Home, "TMPDIR=" + filepath.Join(s.Home, "..", "tmp"), "PATH=" + f.Path, "SHELL=/bin/sh",
		"DAYTONA_SANDBOX_ID=" + s.ID, s.mark().Variable(),
	}
	for name, value := range variables {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// whileStarted keeps a stop from missing what do starts or writes.
func (f *Fake) whileStarted(s *sandbox, do func() error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if s.State != "started" {
		return errNotStarted
	}
	return do()
}

func homeFolder(s *sandbox, _ http.ResponseWriter, _ *http.Request) (int, any) {
	return http.StatusOK, object{"dir": s.Home}
}

// upload takes files[i].path and then files[i].file, and only for the sandbox's own folder.
func (f *Fake) upload(s *sandbox, _ http.ResponseWriter, r *http.Request) (int, any) {
	parts, err := r.MultipartReader()
	if err != nil {
		return f.mismatch(r, err)
	}
	var path string
	for at := 0; ; at++ {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return http.StatusOK, nil
		}
		if want := fmt.Sprintf("files[%d].%s", at/2, []string{"path", "file"}[at%2]); err != nil || part.FormName() != want {
			return f.mismatch(r, "its next part must be "+want)
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return f.mismatch(r, err)
		}
		if at%2 == 0 {
			path = string(content)
			continue
		}
		if inside, err := filepath.Rel(s.Home, path); err != nil || !filepath.IsLocal(inside) {
			return f.mismatch(r, path+" is not in the home folder")
		}
		if err := f.whileStarted(s, func() error {
			return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644))
		}); err != nil {
			return http.StatusBadRequest, err
		}
	}
}

// execute has no input, merges the two outputs, and loses the bytes that JSON cannot carry.
func (f *Fake) execute(s *sandbox, _ http.ResponseWriter, r *http.Request) (int, any) {
	var in struct {
		Command string            `json:"command"`
		Cwd     string            `json:"cwd"`
		Envs    map[string]string `json:"envs"`
		Timeout int               `json:"timeout"`
	}
	if err := decode(r, &in); err != nil {
		return f.mismatch(r, err)
	}
	if in.Command == "" || in.Timeout <= 0 {
		return f.mismatch(r, "it needs a command, and a timeout since the default is in doubt")
	}
	var output bytes.Buffer
	cmd := f.shell(s, in.Cwd, in.Envs, "-c", in.Command)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &output, &output, &syscall.SysProcAttr{Setpgid: true}
	if err := f.whileStarted(s, cmd.Start); err != nil {
		return http.StatusBadRequest, err
	}
	late := time.AfterFunc(time.Duration(in.Timeout)*time.Second, func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })
	_ = cmd.Wait() // The code says how it went.
	if !late.Stop() {
		return http.StatusRequestTimeout, "command execution timeout"
	}
	return http.StatusOK, object{"exitCode": cmd.ProcessState.ExitCode(), "result": output.String()}
}
