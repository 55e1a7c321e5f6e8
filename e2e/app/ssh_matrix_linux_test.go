//go:build slow

package app_test

import (
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/git/gittest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

func TestStoryMatrixOnAHost(t *testing.T) { storyMatrix(t, storyOnAHost) }

func TestRealOpenCodeOnAHost(t *testing.T) {
	t.Parallel()
	w, host, folder := startApp(t), startHostWithPrograms(t), t.TempDir()
	w.connect(provider.Anthropic)
	mara := w.addAgent("Mara", "paperclip_runner", object{"provider": "opencode", "model": "anthropic/claude-sonnet-4-6", "opencodePermissionMode": "allow", "cwd": folder})
	w.patch("/agents/"+mara, object{"defaultEnvironmentId": w.addHost(host)})
	issue := w.assign(mara, "script: run pwd | tee where.txt\nscript: finish Printed.")
	has(t, w.settled(issue, 1)[0], object{"status": "succeeded"})
	has(t, w.get(issue), object{"status": "done"})
	contains(t, gittest.Folder{Path: folder}.Read("where.txt"), host.Home)
	absentFrom(t, host.Home, canary)
}
