package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// nobody is the user that Paperclip runs as in place of root, whom PostgreSQL refuses.
const nobody = 65534

// newPaperclip prepares the published Paperclip in a fresh home. As its README has it, the first
// start is `onboard --yes`, which serves on loopback alone, and each later one is `run`.
func (b *bench) newPaperclip() (*server, error) {
	bin := filepath.Join(b.tools, "paperclip-full", "node_modules", ".bin")
	program := filepath.Join(bin, "paperclipai")
	if _, err := os.Stat(program); err != nil {
		return nil, fmt.Errorf("`make bench PAPERCLIP=1` installs it: %w", err)
	}
	s, err := b.reserve("paperclip")
	if err != nil {
		return nil, err
	}
	databasePort, err := freePort()
	user := &syscall.SysProcAttr{}
	if os.Geteuid() == 0 {
		user.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		err = errors.Join(err, os.Chown(s.home, nobody, nobody))
	}
	arguments := []string{"onboard", "--yes"}
	s.command = func() *exec.Cmd {
		command := exec.Command(program, arguments...)
		arguments = []string{"run"}
		command.SysProcAttr = user
		command.Env = []string{
			"HOME=" + s.home, "SHELL=/bin/sh", "PATH=" + bin + ":/usr/bin:/bin", "PAPERCLIP_HOME=" + s.dataDir,
			"PORT=" + strconv.Itoa(s.port), "PAPERCLIP_EMBEDDED_POSTGRES_PORT=" + strconv.Itoa(databasePort), "PAPERCLIP_NO_BROWSER=1",
			"PAPERCLIP_TELEMETRY_DISABLED=1", "DO_NOT_TRACK=1", "PAPERCLIP_UPDATE_CHECK=0",
		}
		return command
	}
	return s, err
}
