package evidence_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial/evidence"
)

func TestNoKeyOrTokenIsWritten(t *testing.T) {
	t.Parallel()
	const key = `odd"key<SECRET>&`
	said := "<script>task-list-of-things " + key + "\nsk-proj-SECRET123\tpcr_SECRET1234 (pcgw_SECRET1234) pcp_SECRET1234"
	found := evidence.Evidence{State: trial.Failed, Failure: said, Stories: []trial.Report{{Records: trial.Records{
		Tasks: []trial.Task{{Comments: []trial.Comment{{Body: said}}}}, Runs: []trial.Run{{Error: said}},
	}}}}
	folder := filepath.Join(t.TempDir(), "new")
	if err := evidence.Write(folder, found, evidence.NewRedactor(secret.New(key))); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{evidence.JSONFile, evidence.PageFile} {
		written, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		if text := string(written); strings.Contains(text, "SECRET") || strings.Contains(text, "<script>") || strings.Count(text, "task-list-of-things [redacted]") != 3 {
			t.Errorf("%s is not redacted as it should be:\n%s", name, text)
		}
	}
}
