// Package runnerdtest gives tests a built supervisor.
package runnerdtest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
)

// These are read at start-up, before a test can change its folder or its variables.
var (
	goTool, _   = exec.LookPath("go")
	startDir, _ = os.Getwd()
	buildEnv    = append(os.Environ(), "CGO_ENABLED=0")
	tempDir     = os.TempDir()
)

// Path returns a supervisor built from this source tree, which any user may execute. Test
// binaries share one copy, which is linked again only when its source has changed.
func Path(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatalf("build %s (`make test` sets up what it needs): %v", runnerd.Program, err)
	}
	return path
}

var build = sync.OnceValues(func() (string, error) {
	goMod, err := runGo("env", "GOMOD")
	if err != nil {
		return "", err
	}
	checkout := sha256.Sum256([]byte(goMod))
	dir := filepath.Join(tempDir, fmt.Sprintf("paperclip-test-%d-%x", os.Getuid(), checkout[:6]))
	lock, err := lockOwnFolder(dir)
	if err != nil {
		return "", err
	}
	defer func() { _ = lock.Close() }()

	path := filepath.Join(dir, runnerd.Program)
	_, err = runGo("build", "-buildvcs=false", "-o", path, filepath.Join(filepath.Dir(goMod), "cmd", runnerd.Program))
	return path, err
})

func runGo(args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command(goTool, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = startDir, buildEnv, &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, &stderr)
	}
	return strings.TrimSpace(string(output)), nil
}

// lockOwnFolder makes dir if need be, and locks it until the file is closed.
func lockOwnFolder(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	var stat syscall.Stat_t
	if err := syscall.Lstat(dir, &stat); err != nil || int(stat.Uid) != os.Getuid() {
		return nil, fmt.Errorf("%s belongs to another user", dir)
	}
	lock, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		_ = lock.Close()
		return nil, err
	}
	return lock, nil
}
