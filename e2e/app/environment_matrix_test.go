//go:build slow

package app_test

import (
	"os"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

// storyMatrix calls play with each manager on each runner, one at a time. It puts the pinned
// Node first on the PATH, since the native runner needs one that is new enough.
func storyMatrix(t *testing.T, play func(t *testing.T, manager provider.ID, runner trial.Runner)) {
	t.Helper()
	t.Setenv("PATH", adaptertest.BinDir(t)+":"+os.Getenv("PATH"))
	for _, runner := range []trial.Runner{trial.Legacy, trial.Native} {
		for _, manager := range provider.All() {
			t.Run(string(runner)+"/"+string(manager), func(t *testing.T) { play(t, manager, runner) })
		}
	}
}

func TestStoryMatrixInTheLocalEnvironment(t *testing.T) {
	storyMatrix(t, func(t *testing.T, manager provider.ID, runner trial.Runner) {
		startApp(t, knowingTheStory).hiringStoryIn(site.LocalID, manager, runner)
	})
}
