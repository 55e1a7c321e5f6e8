package registry_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
)

func TestUsersGetTheVersionsThatAreTested(t *testing.T) {
	t.Parallel()
	content, err := os.ReadFile("../../../tools/agents/package.json")
	if err != nil {
		t.Fatal(err)
	}
	var tested struct{ Dependencies map[string]string }
	if err := json.Unmarshal(content, &tested); err != nil {
		t.Fatal(err)
	}
	for _, program := range registry.Programs() {
		if want := tested.Dependencies[program.Package]; want == "" || program.Version != want {
			t.Errorf("%s is installed at %q and tested at %q", program.Package, program.Version, want)
		}
	}
}
