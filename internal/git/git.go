// Package git drives the user's own git program, for worktrees that are reviewed and then merged.
//
// No call runs a hook, an external diff, a text converter or a file system monitor, and none
// inherits a variable that could point git elsewhere. Names from outside reach git only as full
// ref names, as object ids or after "--". Filters and merge drivers do run, because files that
// belong to Git LFS or git-crypt would be damaged without them.
package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	// oldestMinor is the first 2.x whose merge can be told not to stash the user's work.
	oldestMinor = 27
	// mergeTreeMinor is the first 2.x that can merge without a checkout.
	mergeTreeMinor = 38
	// stopGrace is how long git gets to remove its lock files.
	stopGrace  = 5 * time.Second
	errorBytes = 600
)

// settings outrank every configuration file, in git's own subprocesses too.
var settings = []string{
	"core.hooksPath=" + os.DevNull, "core.fsmonitor=", "core.splitIndex=false", "core.quotePath=false", "core.safecrlf=false",
	"gc.auto=0", "maintenance.auto=false", "rerere.enabled=false", "submodule.recurse=false", "color.ui=false",
	"merge.verifySignatures=false", "user.useConfigOnly=true",
}

var (
	versionLine = regexp.MustCompile(`^git version (\d+)\.(\d+)`)
	objectID    = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
)

// Program is an installed git.
type Program struct {
	path         string
	env          []string
	hasMergeTree bool
}

// NewProgram checks that the git at path is recent enough. env is all that it will inherit.
func NewProgram(ctx context.Context, path string, env []string) (Program, error) {
	own := []string{"LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1"}
	program := Program{path: path, env: slices.Concat(env, own)}
	version, err := runner{Program: program, dir: "/"}.line(ctx, "version")
	if err != nil {
		return Program{}, err
	}
	var major, minor int
	if found := versionLine.FindStringSubmatch(version); found != nil {
		major, _ = strconv.Atoi(found[1])
		minor, _ = strconv.Atoi(found[2])
	}
	if major < 2 || (major == 2 && minor < oldestMinor) {
		return Program{}, fault.New(fault.Refused, "A branch for each task needs git 2.%d or later, and %s is %s.", oldestMinor, path, version)
	}
	program.hasMergeTree = major > 2 || minor >= mergeTreeMinor
	return program, nil
}

// exitError is git's own refusal. It unwraps to a fault, since git words it for people.
type exitError struct {
	status int
	stderr string
}

func (e *exitError) Error() string { return e.Unwrap().Error() }

func (e *exitError) Unwrap() error {
	said := cmp.Or(strings.Join(strings.Fields(e.stderr), " "), fmt.Sprintf("exit status %d", e.status))
	return fault.New(fault.Conflict, "Git could not go on: %s", text.Clip(strings.TrimPrefix(said, "fatal: "), errorBytes))
}

// answeredNo reports the status by which git says "no" or "there are conflicts".
func answeredNo(err error) bool {
	exit, exited := errors.AsType[*exitError](err)
	return exited && exit.status == 1
}

// runner runs git in one folder. Its methods return changed copies.
type runner struct {
	Program
	dir   string
	stdin string
}

func (r runner) with(variables ...string) runner {
	r.env = slices.Concat(r.env, variables)
	return r
}

func (r runner) reading(input string) runner {
	r.stdin = input
	return r
}

// output returns what git printed, even if it failed.
func (r runner) output(ctx context.Context, args ...string) (string, error) {
	var all []string
	for _, setting := range settings {
		all = append(all, "-c", setting)
	}
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, r.path, slices.Concat(all, []string{"-C", r.dir}, args)...)
	command.Env, command.Stdin, command.Stdout, command.Stderr = r.env, strings.NewReader(r.stdin), &stdout, &stderr
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = stopGrace
	err := command.Run()
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		err = cmp.Or[error](ctx.Err(), &exitError{status: exit.ExitCode(), stderr: stderr.String()})
	}
	return stdout.String(), err
}

func (r runner) run(ctx context.Context, args ...string) error {
	_, err := r.output(ctx, args...)
	return err
}

func (r runner) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.output(ctx, args...)
	return strings.TrimSuffix(out, "\n"), err
}

// list splits the output of a command that was given -z.
func (r runner) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.output(ctx, args...)
	if out == "" {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00"), err
}

// lookUp returns an empty string where git answers "no".
func (r runner) lookUp(ctx context.Context, args ...string) (string, error) {
	found, err := r.line(ctx, args...)
	if answeredNo(err) {
		return "", nil
	}
	return found, err
}

func (r runner) resolve(ctx context.Context, ref string) (string, error) {
	return r.lookUp(ctx, "rev-parse", "--quiet", "--verify", ref)
}

func (r runner) isAncestor(ctx context.Context, earlier, later string) (bool, error) {
	err := r.run(ctx, "merge-base", "--is-ancestor", earlier, later)
	if answeredNo(err) {
		return false, nil
	}
	return err == nil, err
}

// signed returns a runner that commits as the user, or as the app if git does not know the user.
func (r runner) signed(ctx context.Context) runner {
	if r.run(ctx, "var", "GIT_AUTHOR_IDENT") == nil && r.run(ctx, "var", "GIT_COMMITTER_IDENT") == nil {
		return r
	}
	return r.with("GIT_AUTHOR_NAME="+appName, "GIT_AUTHOR_EMAIL="+appEmail, "GIT_COMMITTER_NAME="+appName, "GIT_COMMITTER_EMAIL="+appEmail)
}

func (r runner) commit(ctx context.Context, tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return r.signed(ctx).reading(strings.ReplaceAll(message, "\x00", "")+"\n").line(ctx, args...)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// noted returns the line in one of git's small state files, or an empty string.
func noted(path ...string) string {
	content, _ := os.ReadFile(filepath.Join(path...))
	return strings.TrimSuffix(string(content), "\n")
}
