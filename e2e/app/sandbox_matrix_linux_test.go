//go:build slow

package app_test

import (
	"path/filepath"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

func TestStoryMatrixInTheSandbox(t *testing.T) {
	storyMatrix(t, func(t *testing.T, manager provider.ID, runner trial.Runner) {
		w := startApp(t, knowingTheStory)
		w.hiringStoryIn(w.addSandbox(nil, nil), manager, runner)
	})
}

func TestOpenCodeWorksInTheSandbox(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.connect(provider.Anthropic)
	sandbox := w.addSandbox(nil, nil)
	for _, adapterType := range []string{"opencode_local", "paperclip_runner"} {
		agent := w.addAgent(adapterType, adapterType, object{
			"command": filepath.Join(adaptertest.BinDir(t), "opencode"), "provider": "opencode", "model": "anthropic/claude-sonnet-4-6", "opencodePermissionMode": "allow",
		})
		w.moveTo(sandbox, agent)
		run := w.settled(w.assign(agent, "script: run basename \"$HOME\"\nscript: finish Drawn."), 1)[0]
		has(t, run, object{"status": "succeeded"})
		contains(t, w.get("/heartbeat-runs/"+run.Get("runId").Str+"/transcript").Raw, "sandbox-home")
	}
}
