package hostenv_test

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/hostenv"
)

// Started as "erase", the test binary erases its keys and prints the names, then its
// environment as it, its child and other processes see it.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "erase" {
		names := hostenv.EraseProviderKeys()
		inherited, _ := exec.Command("/usr/bin/env").Output()
		shown, _ := os.ReadFile("/proc/self/environ")
		if runtime.GOOS == "darwin" {
			shown, _ = exec.Command("/bin/ps", "-Eww", "-p", fmt.Sprint(os.Getpid())).Output()
		}
		fmt.Printf("%s\n%q\n%q\n%q", strings.Join(names, " "), os.Environ(), inherited, shown)
		syscall.Exit(0)
	}
	m.Run()
}

func TestEraseProviderKeys(t *testing.T) {
	t.Parallel()
	kept := []string{"HOME=/home/ada", "MODE=none", "OPENAI_BASE_URL=http://localhost", "CLAUDE_CODE_MAX_OUTPUT_TOKENS=100", "CERT=/etc/client.pem"}
	for want, keys := range map[string][]string{
		"":                                    nil,
		"ANTHROPIC_API_KEY COPY HEADER":       {"COPY=canary-one", "ANTHROPIC_API_KEY=canary-one\n", "HEADER=Bearer canary-one"},
		"CLAUDE_CODE_OAUTH_TOKEN XAI_API_KEY": {"XAI_API_KEY=canary", "CLAUDE_CODE_OAUTH_TOKEN=canary-two"},
		"WORK":                                {"WORK=sk-ant-canary-made-up-for-this-test"},
		"CLAUDE_CODE_CLIENT_KEY GEMINI_API_KEY OPENAI_API_KEY": {"OPENAI_API_KEY=none", "GEMINI_API_KEY=", "CLAUDE_CODE_CLIENT_KEY=/etc/client.pem"},
	} {
		self, _ := os.Executable()
		cmd := exec.Command(self, "erase")
		cmd.Env = append(append(kept[:2:2], keys...), kept[2:]...)
		output, err := cmd.Output()
		lines := strings.Split(string(output), "\n")
		if err != nil || len(lines) != 4 || lines[0] != want {
			t.Fatalf("got %q, %v; want the names %q", output, err, want)
		}
		for _, view := range lines[1:] {
			if strings.Contains(view, "canary") {
				t.Errorf("a key is left in %s", view)
			}
			for _, entry := range kept {
				if !strings.Contains(view, entry) {
					t.Errorf("%s is missing from %s", entry, view)
				}
			}
		}
	}
}

func TestIsProviderVariable(t *testing.T) {
	t.Parallel()
	for want, names := range map[bool]string{
		true: `ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_BASE_URL ANTHROPIC_CUSTOM_HEADERS anthropic_api_key
			CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_USE_VERTEX
			AWS_BEARER_TOKEN_BEDROCK OPENAI_API_KEY OPENAI_API_BASE OPENAI_ORG_ID OPENAI_PROJECT AZURE_OPENAI_ENDPOINT CODEX_API_KEY
			OPENROUTER_API_KEY XAI_API_KEY GEMINI_API_KEY GOOGLE_API_KEY GOOGLE_GEMINI_BASE_URL MY_OPENAI_KEY`,
		false: `PATH GITHUB_TOKEN DATABASE_URL PAPERCLIP_API_KEY PAPERCLIP_API_URL ANTHROPIC_MODEL CLAUDE_CONFIG_DIR
			CLAUDE_PROJECT_DIR CLAUDE_CODE_MAX_OUTPUT_TOKENS CODEX_HOME GOOGLE_MAPS_KEY MAXAI_KEY`,
	} {
		for name := range strings.FieldsSeq(names) {
			if hostenv.IsProviderVariable(name) != want {
				t.Errorf("IsProviderVariable(%s) is not %v", name, want)
			}
		}
	}
}

func TestAllowed(t *testing.T) {
	for want, names := range map[string]string{
		"set": "HOME USER SHELL TZ LANG LC_TIME SSH_AUTH_SOCK HTTPS_PROXY https_proxy SSL_CERT_FILE NODE_EXTRA_CA_CERTS",
		"":    "DBUS_SESSION_BUS_ADDRESS XDG_RUNTIME_DIR DISPLAY ANTHROPIC_BASE_URL GITHUB_TOKEN NODE_OPTIONS PAPERCLIP_API_KEY",
	} {
		for name := range strings.FieldsSeq(names) {
			t.Setenv(name, "set")
			if got := hostenv.Allowed()[name]; got != want {
				t.Errorf("%s = %q, want %q", name, got, want)
			}
		}
	}
}

func TestLoopbackBypassesTheProxy(t *testing.T) {
	for _, test := range []struct{ upper, lower, want string }{
		{"", "", "localhost,127.0.0.1,::1"},
		{".corp, localhost", "wiki,.corp", ".corp,localhost,wiki,127.0.0.1,::1"},
		{"", "*", "*"},
	} {
		t.Setenv("NO_PROXY", test.upper)
		t.Setenv("no_proxy", test.lower)
		if got := hostenv.Allowed(); got["NO_PROXY"] != test.want || got["no_proxy"] != test.want {
			t.Errorf("%+v: got %q and %q", test, got["NO_PROXY"], got["no_proxy"])
		}
	}
}
