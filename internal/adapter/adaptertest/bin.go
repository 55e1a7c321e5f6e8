// Package adaptertest gives tests the real agent programs, and what adapters' tests share.
package adaptertest

import (
	"os"
	"path/filepath"
	"testing"
)

// BinDir returns the folder that holds the pinned agent programs. Some are scripts, which need
// the folder on their PATH for its node. The test fails if they are not installed.
func BinDir(t testing.TB) string {
	t.Helper()
	root, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for !exists(filepath.Join(root, "go.mod")) && root != filepath.Dir(root) {
		root = filepath.Dir(root)
	}
	dir := filepath.Join(root, ".tools", "agents", "node_modules", ".bin")
	for _, program := range []string{"claude", "codex", "claude-agent-acp", "opencode"} {
		if !exists(filepath.Join(dir, program)) {
			t.Fatalf("%s is not in %s: run `make test`, which installs it", program, dir)
		}
	}
	return dir
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
