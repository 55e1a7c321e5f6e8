//go:build slow

package app_test

import (
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

func TestStoryMatrixInTheSandbox(t *testing.T) {
	storyMatrix(t, func(t *testing.T, manager provider.ID, runner trial.Runner) {
		w := startApp(t, knowingTheStory)
		w.hiringStoryIn(w.addSandbox(nil, nil), manager, runner)
	})
}
