package secret_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
)

func TestASecretCannotBePrintedOrMarshalled(t *testing.T) {
	t.Parallel()
	const text = "sk-very-private"
	key := secret.New(text)
	var shown bytes.Buffer
	for _, holder := range []any{key, &key, struct{ hidden secret.Value }{key}, map[string]any{"key": key}} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q"} {
			fmt.Fprintf(&shown, verb, holder)
		}
		slog.New(slog.NewJSONHandler(&shown, nil)).Info("logged", "holder", holder)
	}
	if strings.Contains(shown.String(), text) {
		t.Errorf("the secret is in %s", shown.String())
	}
	if encoded, err := json.Marshal(struct{ Key secret.Value }{key}); err == nil {
		t.Errorf("it was marshalled as %s", encoded)
	}
	if key.Reveal() != text {
		t.Errorf("Reveal gave %q", key.Reveal())
	}
}
