package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// patience only bounds a server that is broken.
const patience = 2 * time.Minute

// server is a program that serves Paperclip's API. It can be started again on the same data.
type server struct {
	*client
	// home is the program's HOME and working folder, and dataDir its data folder.
	home, dataDir string
	port          int
	// command describes one start.
	command func() *exec.Cmd

	process *os.Process
	exited  chan struct{}
}

// newServer prepares paperclip-server on a fresh data folder. The flags follow `serve`.
func (b *bench) newServer(flags ...string) (*server, error) {
	s, err := b.reserve("server")
	if err != nil {
		return nil, err
	}
	flags = append([]string{"serve", "--data-dir", s.dataDir, "--port", strconv.Itoa(s.port), "--no-browser", "--keychain", "memory"}, flags...)
	s.command = func() *exec.Cmd {
		command := exec.Command(filepath.Join(b.bin, "paperclip-server"), flags...)
		command.Env = []string{"HOME=" + s.home, "SHELL=/bin/sh", "PATH=/usr/bin:/bin"}
		return command
	}
	return s, nil
}

// reserve finds a home and a port for a server.
func (b *bench) reserve(name string) (*server, error) {
	home, err := b.folder(name)
	if err != nil {
		return nil, err
	}
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	return &server{client: newClient("http://127.0.0.1:" + strconv.Itoa(port)), home: home, dataDir: filepath.Join(home, "data"), port: port}, nil
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

// start returns the time from starting the program until its health route says "ok".
// Unless it fails, the caller must call stop.
func (s *server) start(ctx context.Context) (time.Duration, error) {
	output, err := os.Create(filepath.Join(s.home, "output"))
	if err != nil {
		return 0, err
	}
	defer output.Close()
	command := s.command()
	command.Dir, command.Stdout, command.Stderr = s.home, output, output
	began := time.Now()
	if err := command.Start(); err != nil {
		return 0, err
	}
	exited := make(chan struct{})
	s.process, s.exited = command.Process, exited
	go func() {
		_ = command.Wait() // Only an early exit matters, and the output explains that.
		close(exited)
	}()
	if err := s.awaitHealth(ctx, began); err != nil {
		printed, _ := os.ReadFile(output.Name())
		return 0, errors.Join(fmt.Errorf("%s did not start: %w\n%s", command.Path, err, printed), s.stop())
	}
	return time.Since(began), nil
}

func (s *server) awaitHealth(ctx context.Context, began time.Time) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		if health, err := s.get(ctx, "/health"); err == nil && health.Get("status").Str == "ok" {
			return nil
		}
		// The pause grows, so that asking costs a quick start and a slow one the same small share.
		select {
		case <-time.After(time.Since(began) / 200):
		case <-s.exited:
			return errors.New("it exited")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// stop asks the program to quit, and waits for that. It does nothing if the program is not running.
func (s *server) stop() error {
	if s.process == nil {
		return nil
	}
	defer func() { s.process = nil }()
	s.http.CloseIdleConnections()
	_ = s.process.Signal(syscall.SIGTERM) // It may have exited already.
	select {
	case <-s.exited:
		return nil
	case <-time.After(patience):
		return errors.Join(errors.New("the server did not quit when asked"), s.process.Kill())
	}
}
