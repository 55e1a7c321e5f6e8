package registry_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
)

func TestUsersGetTheVersionsThatAreTested(t *testing.T) {
	t.Parallel()
	var tested struct{ Dependencies map[string]string }
	for _, manifest := range []string{"package.json", "acp/package.json"} {
		content, err := os.ReadFile("../../../tools/agents/" + manifest)
		if err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(content, &tested); err != nil {
			t.Fatal(err)
		}
	}
	for _, program := range registry.Programs() {
		if want := tested.Dependencies[program.Package]; want == "" || program.Version != want {
			t.Errorf("%s is installed at %q and tested at %q", program.Package, program.Version, want)
		}
	}
}
