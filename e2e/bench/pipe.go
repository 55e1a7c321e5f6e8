package main

import (
	"bufio"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// namedPipe returns a pipe by which an agent's program can say that it has started, whoever runs it.
func (b *bench) namedPipe() (*os.File, error) {
	folder, err := b.folder("pipe")
	if err != nil {
		return nil, err
	}
	name := filepath.Join(folder, "pipe")
	if err := errors.Join(os.Chmod(folder, 0o711), syscall.Mkfifo(name, 0o600), os.Chmod(name, 0o622)); err != nil {
		return nil, err
	}
	// Being a writer too keeps the pipe from ending each time that a program closes it.
	return os.OpenFile(name, os.O_RDWR, 0)
}

// readLine waits for the one line that a program writes.
func readLine(ctx context.Context, pipe *os.File) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = pipe.SetReadDeadline(time.Now()) })()
	line, err := bufio.NewReader(pipe).ReadString('\n')
	return strings.TrimSpace(line), err
}
