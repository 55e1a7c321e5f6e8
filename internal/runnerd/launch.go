package runnerd

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// program is a started process with the supervisor's ends of its standard streams.
type program struct {
	pid                   int
	stdin, stdout, stderr *os.File
}

// launch starts what spec describes. Its errors are for people, and never quote an
// argument or a variable.
func launch(spec environment.Spec) (program, error) {
	if !filepath.IsAbs(spec.Path) {
		return program{}, refusal("The program's path, %q, is not absolute.", spec.Path)
	}
	if slices.ContainsFunc(slices.Concat(spec.Args, spec.Env), hasNUL) {
		return program{}, refusal("%s cannot start, because an argument or a variable holds a NUL character.", spec.Path)
	}
	for path, content := range spec.Files {
		if err := writeFile(path, content); err != nil {
			return program{}, refusal("The file %s could not be written: %v.", path, fault.Cause(err))
		}
	}
	if err := checkFolder(spec.Dir); err != nil {
		return program{}, err
	}
	started, err := spawn(spec)
	if err != nil {
		return program{}, explain(spec.Path, err)
	}
	return started, nil
}

func spawn(spec environment.Spec) (program, error) {
	const standard = 3
	readers := make([]*os.File, standard+len(spec.Pipes))
	writers := make([]*os.File, len(readers))
	for i := range readers {
		var err error
		if readers[i], writers[i], err = os.Pipe(); err != nil {
			return program{}, err
		}
	}
	cmd := &exec.Cmd{
		Path: spec.Path,
		Args: append([]string{spec.Path}, spec.Args...),
		Dir:  spec.Dir,
		// Never nil, which would mean the supervisor's own.
		Env:        append([]string{}, spec.Env...),
		Stdin:      readers[0],
		Stdout:     writers[1],
		Stderr:     writers[2],
		ExtraFiles: readers[standard:],
		// A program that signals its own process group must not hit the supervisor.
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	if err := cmd.Start(); err != nil {
		return program{}, err
	}
	for _, theirs := range append([]*os.File{readers[0], writers[1], writers[2]}, cmd.ExtraFiles...) {
		_ = theirs.Close()
	}
	for i, pipe := range writers[standard:] {
		go func() {
			_, _ = pipe.Write(spec.Pipes[i])
			_ = pipe.Close()
		}()
	}
	return program{pid: cmd.Process.Pid, stdin: writers[0], stdout: readers[1], stderr: readers[2]}, nil
}

func writeFile(path string, content []byte) error {
	if !filepath.IsAbs(path) {
		return errors.New("the path is not absolute")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft-*")
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return err
}

func checkFolder(dir string) error {
	if dir == "" {
		return nil
	}
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return refusal("The working folder %s does not exist.", dir)
	}
	if err == nil && !info.IsDir() {
		return refusal("The working folder %s is a file, not a folder.", dir)
	}
	if err == nil {
		err = unix.Access(dir, unix.X_OK)
	}
	if err != nil {
		return refusal("The working folder %s cannot be entered: %v.", dir, fault.Cause(err))
	}
	return nil
}

func explain(path string, err error) error {
	_, statErr := os.Stat(path)
	switch {
	case errors.Is(statErr, fs.ErrNotExist):
		return refusal("The program %s does not exist.", path)
	case errors.Is(err, fs.ErrNotExist):
		return refusal("%s cannot start, because the interpreter that it names is not installed.", path)
	case errors.Is(err, fs.ErrPermission):
		return refusal("%s is not executable.", path)
	case errors.Is(err, syscall.ENOEXEC):
		return refusal("%s is not a program for this computer. A script needs a first line such as #!/bin/sh.", path)
	default:
		return refusal("%s could not be started: %v.", path, fault.Cause(err))
	}
}

func refusal(format string, args ...any) error { return fault.New(fault.Refused, format, args...) }

func hasNUL(text string) bool { return strings.ContainsRune(text, 0) }

func exitOf(status syscall.WaitStatus) environment.Exit {
	if !status.Signaled() {
		return environment.Exit{Code: status.ExitStatus()}
	}
	name := unix.SignalName(status.Signal())
	if name == "" {
		name = status.Signal().String()
	}
	return environment.Exit{Code: -1, Signal: name}
}
