// Package opener hands a folder or a link to the user's own file manager, browser or mail program.
package opener

import (
	"context"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// patience is how long a launcher has to report failure. Some run for as long as
// the program that they started, so silence counts as success.
const patience = 1500 * time.Millisecond

// Open shows target: the absolute path of a folder, or an http, https or mailto URL.
// Files are refused, because opening one can run it. What is opened outlives the app.
func Open(ctx context.Context, target string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	args, err := arguments(target)
	if err != nil {
		return err
	}
	launcher := "xdg-open"
	if runtime.GOOS == "darwin" {
		launcher = "/usr/bin/open"
	}
	cmd := exec.CommandContext(context.WithoutCancel(ctx), launcher, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); errors.Is(err, exec.ErrNotFound) {
		return fault.New(fault.Unavailable, "Cannot open %s, because xdg-open is missing. Install the xdg-utils package.", target)
	} else if err != nil {
		return fault.New(fault.Unavailable, "Cannot open %s: %v.", target, err)
	}

	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	select {
	case err := <-exited:
		if err != nil {
			return fault.New(fault.Unavailable, "No program on this computer could open %s.", target)
		}
	case <-time.After(patience):
	case <-ctx.Done():
	}
	return nil
}

// arguments returns the launcher's arguments. A valid target cannot start with a dash.
func arguments(target string) ([]string, error) {
	if filepath.IsAbs(target) {
		return folderArguments(target)
	}
	if link, err := url.Parse(target); err == nil {
		web := (link.Scheme == "http" || link.Scheme == "https") && link.Hostname() != ""
		if web || link.Scheme == "mailto" {
			return []string{link.String()}, nil
		}
	}
	return nil, fault.New(fault.Invalid, "Only a folder's full path or an http, https or mailto link can be opened.")
}

func folderArguments(path string) ([]string, error) {
	folder, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, fault.New(fault.NotFound, "The folder %s does not exist, or cannot be read.", path)
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil, fault.New(fault.Invalid, "%s is not a folder.", path)
	}
	if runtime.GOOS == "darwin" && filepath.Ext(folder) != "" {
		// It may be a bundle, which macOS would launch. Reveal it instead.
		return []string{"-R", folder}, nil
	}
	return []string{folder}, nil
}
