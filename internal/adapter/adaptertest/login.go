package adaptertest

import (
	"encoding/base64"
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// StoreLogin makes up a subscription's login in a real program's config folder, and returns
// the token that the program will then send.
func StoreLogin(t testing.TB, id provider.ID, configDir string) (token string) {
	t.Helper()
	if id == provider.Anthropic {
		token = "made-up-plan-token"
		WriteFile(t, filepath.Join(configDir, ".credentials.json"), `{"claudeAiOauth": {"accessToken": "`+token+`",
			"refreshToken": "made-up", "expiresAt": 4000000000000, "scopes": ["user:inference", "user:profile"], "subscriptionType": "max"}}`)
		return token
	}
	encode := func(part string) string { return base64.RawURLEncoding.EncodeToString([]byte(part)) }
	token = encode(`{"alg": "none"}`) + "." +
		encode(`{"exp": 4000000000, "https://api.openai.com/auth": {"chatgpt_account_id": "made-up", "chatgpt_plan_type": "plus"}}`) + ".unsigned"
	WriteFile(t, filepath.Join(configDir, "auth.json"), `{"auth_mode": "chatgpt", "last_refresh": "2026-01-01T00:00:00Z",
		"tokens": {"id_token": "`+token+`", "access_token": "`+token+`", "refresh_token": "made-up", "account_id": "made-up"}}`)
	return token
}

// Offline returns variables that leave a real program no host but loopback: they name a proxy
// of the test's own, which drops every connection.
func Offline(t testing.TB) []string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			_ = connection.Close()
		}
	}()
	proxy := "http://" + listener.Addr().String()
	return []string{"HTTP_PROXY=" + proxy, "HTTPS_PROXY=" + proxy, "ALL_PROXY=" + proxy, "NO_PROXY=127.0.0.1"}
}

// WriteFile writes a private file, and any folders that it needs.
func WriteFile(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}
