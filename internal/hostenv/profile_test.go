package hostenv_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/hostenv"
)

func TestProfileKeysAreNamedWithTheirPlaces(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("ZDOTDIR", "")
	t.Setenv("XDG_CONFIG_HOME", "")
	for name, content := range map[string]string{
		".profile": "# export OPENAI_API_KEY=old\nexport EDITOR=vi ANTHROPIC_API_KEY='one' # XAI_API_KEY=no\n" +
			"export OPENAI_API_KEY=\"\"\nunset GROQ_API_KEY\n[ -f ~/.keys ] && . \"$HOME/.keys\"\n",
		".keys":                      "source ~/.profile\r\nMINE=sk-ant-api03-abcdefgh; export MINE\r\n",
		".zshrc":                     "export CLAUDE_CODE_MAX_OUTPUT_TOKENS=9\nexport GEMINI_API_KEY=$(pass show gemini)",
		".config/fish/conf.d/a.fish": "set -gx OPENAI_API_KEY two\n",
		".tcshrc":                    "setenv MISTRAL_API_KEY three\n",
	} {
		file := filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	if err := syscall.Mkfifo(filepath.Join(home, ".bashrc"), 0o600); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, key := range hostenv.ProfileKeys() {
		got = append(got, fmt.Sprintf("%s %s:%d", key.Name, filepath.Base(key.File), key.Line))
	}
	want := []string{"ANTHROPIC_API_KEY .profile:2", "MISTRAL_API_KEY .tcshrc:1", "GEMINI_API_KEY .zshrc:2", "OPENAI_API_KEY a.fish:1", "MINE .keys:2"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
