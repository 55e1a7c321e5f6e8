package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	// A new window fills the screen.
	screenWidth, screenHeight = 1280, 820
	// glancePause is the time between two looks at the screen, and so the precision of what is seen.
	glancePause = 2 * time.Millisecond
	// stillness is how long a picture must last to be the final one.
	stillness = 1500 * time.Millisecond
)

// screen is an Xvfb display whose pixels can be read, so that any program is timed by what it shows.
type screen struct {
	display string
	server  *exec.Cmd
	// file is the server's frame buffer, and pixels the part after its header, at four bytes each.
	file, pixels []byte
	// settings are further variables for the programs on it.
	settings []string
}

// newScreen starts a display. Unless it fails, the caller must call close.
func (b *bench) newScreen() (*screen, error) {
	folder, err := b.folder("screen")
	if err != nil {
		return nil, err
	}
	s := &screen{server: exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-fbdir", folder,
		"-screen", "0", fmt.Sprintf("%dx%dx24", screenWidth, screenHeight))}
	output, err := s.server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := s.server.Start(); err != nil {
		return nil, err
	}
	number, err := bufio.NewReader(output).ReadString('\n')
	if err == nil {
		s.display = ":" + strings.TrimSpace(number)
		err = s.mapPixels(filepath.Join(folder, "Xvfb_screen0"))
	}
	if err != nil {
		s.close()
		return nil, fmt.Errorf("start Xvfb: %w", err)
	}
	return s, nil
}

func (s *screen) mapPixels(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if s.file, err = syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED); err != nil {
		return err
	}
	s.pixels = s.file[len(s.file)-screenWidth*screenHeight*4:]
	return nil
}

func (s *screen) close() {
	// Nothing depends on how the server ends.
	_ = syscall.Munmap(s.file)
	_ = s.server.Process.Signal(syscall.SIGTERM)
	_ = s.server.Wait()
}

// command describes a program on this screen, with no session bus and so no keychain.
func (s *screen) command(home, program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Env = []string{
		"DISPLAY=" + s.display, "HOME=" + home, "XDG_RUNTIME_DIR=" + home, "SHELL=/bin/sh", "PATH=/usr/bin:/bin",
		"LANG=C.UTF-8", "GSETTINGS_BACKEND=memory", "DBUS_SESSION_BUS_ADDRESS=disabled:", "NO_AT_BRIDGE=1",
	}
	command.Env = append(command.Env, s.settings...)
	return command
}

// with returns the same display, for programs that are given more variables.
func (s *screen) with(settings ...string) *screen {
	other := *s
	other.settings = settings
	return &other
}

// picture sums up every sixth row, which no line of text fits between. It leaves out the right
// edge, where a scroll bar fades by itself.
func (s *screen) picture() (sum uint32) {
	const edge = 32
	for row := 0; row < screenHeight; row += 6 {
		sum = crc32.Update(sum, crc32.IEEETable, s.pixels[row*screenWidth*4:][:(screenWidth-edge)*4])
	}
	return sum
}

// hasText tells the many shades of smoothed letters from the few of an empty window.
func (s *screen) hasText() bool {
	shades := map[uint32]bool{}
	for at := 0; at < len(s.pixels) && len(shades) <= 16; at += 4 {
		shades[binary.LittleEndian.Uint32(s.pixels[at:])] = true
	}
	return len(shades) > 16
}

// changes returns the moments at which the picture changed, once enough says so.
func (s *screen) changes(ctx context.Context, enough func(changes []time.Time) bool) ([]time.Time, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("the screen never showed what was awaited"))
	defer cancel()
	var changes []time.Time
	for last := s.picture(); !enough(changes); time.Sleep(glancePause) {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if next := s.picture(); next != last {
			last, changes = next, append(changes, time.Now())
		}
	}
	return changes, nil
}

// drawn waits for the screen to change and come to rest, and returns when its final picture appeared.
func (s *screen) drawn(ctx context.Context) (time.Time, error) {
	changes, err := s.changes(ctx, func(changes []time.Time) bool {
		return len(changes) > 0 && time.Since(changes[len(changes)-1]) > stillness && s.hasText()
	})
	if err != nil {
		return time.Time{}, err
	}
	return changes[len(changes)-1], nil
}

// window is a program that has been started on a screen.
type window struct {
	*exec.Cmd

	began time.Time
}

// open starts a program. Unless it fails, the caller must call close.
func (s *screen) open(home, program string, args ...string) (window, error) {
	opened := window{Cmd: s.command(home, program, args...), began: time.Now()}
	opened.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return opened, opened.Start()
}

// close ends WebKit's processes too, which would otherwise share pages and time with the next window.
func (w window) close() {
	// Each of these fails only for a process that has already ended.
	_ = w.Process.Signal(syscall.SIGTERM)
	_ = w.Wait()
	_ = syscall.Kill(-w.Process.Pid, syscall.SIGKILL)
}
