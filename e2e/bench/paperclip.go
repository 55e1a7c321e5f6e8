package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// nobody is the user that Paperclip runs as in place of root, whom PostgreSQL refuses.
const nobody = 65534

// newPaperclip prepares the published Paperclip in a fresh home. Its first start is `onboard --yes`,
// which serves on loopback alone, and each later one is `run`.
func (b *bench) newPaperclip() (*server, error) {
	bin := filepath.Join(b.tools, "paperclip-full", "node_modules", ".bin")
	program := filepath.Join(bin, "paperclipai")
	if _, err := os.Stat(program); err != nil {
		return nil, fmt.Errorf("`make bench PAPERCLIP=1` installs it: %w", err)
	}
	// Paperclip would try to sign in to whatever has this port.
	listener, err := net.Listen("tcp", "127.0.0.1:54329")
	if err != nil {
		return nil, fmt.Errorf("its database's port is taken, perhaps by a Paperclip that is running: %w", err)
	}
	_ = listener.Close() // It was only a test.
	s, err := b.reserve("paperclip")
	if err != nil {
		return nil, err
	}
	user := &syscall.SysProcAttr{}
	if os.Geteuid() == 0 {
		user.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		err = os.Chown(s.home, nobody, nobody)
	}
	arguments := []string{"onboard", "--yes"}
	s.command = func() *exec.Cmd {
		command := exec.Command(program, arguments...)
		arguments = []string{"run"}
		command.SysProcAttr = user
		command.Env = []string{
			"HOME=" + s.home, "SHELL=/bin/sh", "PATH=" + bin + ":/usr/bin:/bin", "PAPERCLIP_HOME=" + s.dataDir,
			"PORT=" + strconv.Itoa(s.port), "PAPERCLIP_NO_BROWSER=1",
			"PAPERCLIP_TELEMETRY_DISABLED=1", "DO_NOT_TRACK=1", "PAPERCLIP_UPDATE_CHECK=0", "PAPERCLIP_ANNOUNCEMENTS_ENABLED=false",
		}
		return command
	}
	return s, err
}
