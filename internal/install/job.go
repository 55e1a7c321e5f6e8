package install

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/tether"
)

const (
	progressPeriod = 400 * time.Millisecond
	// npm can wait for ever on a connection that has gone quiet.
	stallTimeout = 5 * time.Minute
	checkTimeout = time.Minute
)

var errStalled = errors.New("stalled")

// job is one try at installing a program.
type job struct {
	program registry.Program
	npm     string
	env     []string
	// home is where the finished install goes. All else in its parent is left from earlier tries or versions.
	home   string
	report func(Status)
}

// run returns a fault unless the program is now in home.
func (j job) run(ctx context.Context) error {
	staging := j.home + ".partial"
	// What cannot be removed now goes at the next try.
	defer func() { _ = os.RemoveAll(staging) }()
	err := j.stage(staging)
	if err == nil {
		err = j.download(ctx, staging)
	}
	if err == nil {
		err = j.check(ctx, staging)
	}
	if err == nil {
		err = j.publish(staging)
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return fault.New(fault.Unavailable, "The install was stopped.")
	case fault.KindOf(err) == fault.Internal:
		return fault.New(fault.Unavailable, "%s could not be installed: %v.", j.program.Name, err)
	default:
		return err
	}
}

func (j job) stage(staging string) error {
	if err := os.RemoveAll(filepath.Dir(j.home)); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(scratch(staging), "tmp"), 0o700); err != nil {
		return err
	}
	manifest, err := json.Marshal(map[string]any{
		"name": "paperclip-desktop-" + j.program.Command, "private": true,
		"dependencies": map[string]string{j.program.Package: j.program.Version},
		// The install scripts of Claude Code and OpenCode are what put their executables in place.
		"allowScripts": map[string]bool{j.program.Package: true},
	})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(staging, "package.json"), manifest, 0o600)
}

func (j job) download(ctx context.Context, staging string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { j.watch(ctx, staging, cancel) })
	defer watcher.Wait()
	defer cancel(nil)

	optional := "--include=optional"
	if j.program.Lean {
		optional = "--omit=optional"
	}
	_, stderr, err := j.command(staging, j.npm, "install", "--prefix="+staging,
		// A cache of its own shows the download's progress, and goes with the staging folder.
		"--cache="+filepath.Join(scratch(staging), "cache"),
		// The user's settings choose the registry, but not what is installed or where.
		"--global=false", optional, "--bin-links",
		"--no-package-lock", "--no-audit", "--no-fund", "--no-update-notifier", "--no-color", "--loglevel=error",
		"--fetch-retry-mintimeout=500", "--fetch-retry-maxtimeout=2000",
	).Output(ctx)
	switch {
	case errors.Is(err, errStalled):
		return fault.New(fault.Unavailable, "The download made no progress for %.0f minutes. Check your connection and try again.", stallTimeout.Minutes())
	case err != nil && stderr != "":
		return j.explain(stderr)
	default:
		return err
	}
}

// watch reports the staging folder's growth until ctx ends, and calls stop if there is none.
func (j job) watch(ctx context.Context, staging string, stop context.CancelCauseFunc) {
	ticker := time.NewTicker(progressPeriod)
	defer ticker.Stop()
	var written int64
	grew := time.Now()
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-ticker.C:
			if size := diskUse(staging); size > written {
				written, grew = size, now
				j.report(j.downloading(written))
			} else if now.Sub(grew) > stallTimeout {
				stop(errStalled)
			}
		}
	}
}

func (j job) downloading(written int64) Status {
	return Status{
		Phase: Installing, Message: "Downloading " + j.program.Name + " " + j.program.Version + "…",
		Bytes: written, TotalBytes: max(written, j.program.InstallBytes),
	}
}

// check runs the program, since npm succeeds even when the optional package that holds it is missing.
func (j job) check(ctx context.Context, staging string) error {
	written := diskUse(staging)
	j.report(Status{Phase: Installing, Message: "Checking that " + j.program.Name + " runs…", Bytes: written, TotalBytes: written})
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	command := j.command(staging, executable(staging, j.program), "--version")
	command.Env = append(command.Env, "HOME="+scratch(staging))
	stdout, stderr, err := command.Output(ctx)
	if err != nil || !slices.Contains(strings.Fields(stdout), j.program.Version) {
		return fault.New(fault.Unavailable, "npm finished, but %s %s does not run. Try again, or follow the vendor's instructions.%s",
			j.program.Name, j.program.Version, quote(stderr+stdout))
	}
	return nil
}

func (j job) publish(staging string) error {
	if err := os.RemoveAll(scratch(staging)); err != nil {
		return err
	}
	return os.Rename(staging, j.home)
}

func (j job) command(staging, path string, args ...string) tether.Command {
	env := append(slices.Clip(j.env), "TMPDIR="+filepath.Join(scratch(staging), "tmp"))
	return tether.Command{Path: path, Args: args, Dir: staging, Env: env}
}

func scratch(staging string) string { return filepath.Join(staging, "scratch") }

// diskUse adds up the files in dir, each once however many names it has.
func diskUse(dir string) (total int64) {
	counted := map[uint64]bool{}
	// Files come and go while npm works, so errors are expected.
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			if stat, ok := info.Sys().(*syscall.Stat_t); ok && !counted[stat.Ino] {
				counted[stat.Ino] = true
				total += info.Size()
			}
		}
		return nil
	})
	return total
}
