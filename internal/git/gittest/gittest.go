// Package gittest makes real repositories for tests, untouched by the user's git configuration.
package gittest

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Folder is a checkout that a test works in, as a user or an agent would.
type Folder struct {
	T    *testing.T
	Path string
}

// Env is an environment in which git has no configuration, and so no identity.
func Env() []string {
	return []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "HOME=" + os.DevNull}
}

// Empty returns a repository on the branch main, with no commits.
func Empty(t *testing.T) Folder {
	t.Helper()
	parent, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	Folder{t, parent}.Git("init", "--quiet", "--template=", "my répo")
	repository := Folder{t, filepath.Join(parent, "my répo")}
	repository.Git("symbolic-ref", "HEAD", "refs/heads/main")
	return repository
}

// New returns a repository with one commit of files, given as a name and then its content.
func New(t *testing.T, files ...string) Folder {
	t.Helper()
	repository := Empty(t)
	repository.Commit(files...)
	return repository
}

// Try runs git, and returns its trimmed output.
func (f Folder) Try(args ...string) (string, error) {
	command := exec.CommandContext(f.T.Context(), "git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	command.Dir, command.Env = f.Path, Env()
	out, err := command.CombinedOutput()
	return strings.TrimRight(string(out), "\n"), err
}

// Git is Try for a command that must succeed.
func (f Folder) Git(args ...string) string {
	f.T.Helper()
	out, err := f.Try(args...)
	if err != nil {
		f.T.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return out
}

// Write takes each file's name and then its content.
func (f Folder) Write(files ...string) {
	f.T.Helper()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(f.Path, file[0])
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(file[1]), 0o644)); err != nil {
			f.T.Fatal(err)
		}
	}
}

// Commit writes files and commits everything.
func (f Folder) Commit(files ...string) {
	f.T.Helper()
	f.Write(files...)
	f.Git("add", "--all")
	f.Git("commit", "--quiet", "--allow-empty", "--message=Work")
}

// Read returns a file's content, or an empty string if there is no such file.
func (f Folder) Read(name string) string {
	content, _ := os.ReadFile(filepath.Join(f.Path, name))
	return string(content)
}
