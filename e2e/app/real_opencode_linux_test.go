//go:build slow

package app_test

import (
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

func TestRealOpenCodeOnOpenAIAsksIsStoppedAndResumes(t *testing.T) {
	askStopAndResume(t, provider.OpenAI, object{"provider": "opencode", "model": "openai/gpt-5.5"}, func(string) []string {
		return []string{use("apply_patch", object{"patchText": pierPatch})}
	})
}

func TestRealOpenCodeOnAnthropicAsksIsStoppedAndResumes(t *testing.T) {
	askStopAndResume(t, provider.Anthropic, object{"provider": "opencode", "model": "anthropic/claude-sonnet-4-6"}, func(file string) []string {
		return []string{use("edit", object{"filePath": file, "oldString": "Quay", "newString": "Pier"})}
	})
}
