package hostenv

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// SearchPath finds programs as the user's terminal would, although a desktop launcher
// reads no shell profile. It looks in the app's own PATH, then in the login shell's, then
// in the folders that installers commonly use.
type SearchPath struct {
	home      string
	inherited []string

	answered chan struct{} // closed once shell is set
	shell    []string
}

// NewSearchPath returns at once, and asks the login shell in the background.
func NewSearchPath() *SearchPath {
	home, _ := os.UserHomeDir()
	s := &SearchPath{home: home, inherited: absoluteFolders(os.Getenv("PATH")), answered: make(chan struct{})}
	shell, environ := loginShell(), os.Environ()
	go func() {
		defer close(s.answered)
		s.shell = absoluteFolders(askShell(shell, environ))
	}()
	return s
}

// Value returns the PATH for a run. It waits for the login shell's answer, a few seconds
// at most, and does without it if ctx ends first.
func (s *SearchPath) Value(ctx context.Context) string {
	return strings.Join(s.folders(ctx), string(filepath.ListSeparator))
}

// Find returns the absolute path of command: a name to search for, an absolute path, a
// path that starts with ~/, or a path relative to dir. It looks at the disk on each call.
// A program that is missing or not executable is a fault.NotFound.
func (s *SearchPath) Find(ctx context.Context, command, dir string) (string, error) {
	if command == "" {
		return "", fault.New(fault.NotFound, "No program is named. Give a program's name or its full path.")
	}
	if strings.Contains(command, "/") {
		return s.findFile(command, dir)
	}
	if path, ok := search(s.inherited, command); ok {
		return path, nil
	}
	if path, ok := search(s.folders(ctx), command); ok {
		return path, nil
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	return "", fault.New(fault.NotFound,
		"The program %q was not found on your PATH or in the usual folders. Install it, or give its full path.", command)
}

func (s *SearchPath) findFile(command, dir string) (string, error) {
	path := command
	if rest, ok := strings.CutPrefix(command, "~/"); ok && s.home != "" {
		path = filepath.Join(s.home, rest)
	} else if !filepath.IsAbs(command) {
		path = filepath.Join(dir, command)
	}
	if !filepath.IsAbs(path) {
		return "", fault.New(fault.NotFound, "The program %s has no folder to be looked for in. Give its full path.", command)
	}
	if _, err := os.Stat(path); err != nil {
		return "", fault.New(fault.NotFound, "There is no program at %s.", path)
	}
	if !isExecutable(path) {
		return "", fault.New(fault.NotFound, "%s is not an executable program.", path)
	}
	return path, nil
}

func (s *SearchPath) folders(ctx context.Context) []string {
	select {
	case <-s.answered:
	case <-ctx.Done():
	}
	var shell []string
	select {
	case <-s.answered:
		shell = s.shell
	default:
	}
	return unique(slices.Concat(s.inherited, shell, wellKnownFolders(s.home)))
}

func search(folders []string, name string) (string, bool) {
	for _, folder := range folders {
		if path := filepath.Join(folder, name); isExecutable(path) {
			return path, true
		}
	}
	return "", false
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && unix.Access(path, unix.X_OK) == nil
}

// absoluteFolders drops relative entries, which would let a workspace supply its own
// "claude" or "git".
func absoluteFolders(path string) []string {
	return slices.DeleteFunc(filepath.SplitList(path), func(folder string) bool { return !filepath.IsAbs(folder) })
}
