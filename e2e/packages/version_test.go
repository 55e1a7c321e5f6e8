package packages_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const checkout = "../.."

func TestAnyDescriptionGivesAPackageVersion(t *testing.T) {
	t.Parallel()
	for described, want := range map[string]string{
		"v1.2.0":                       "1.2.0",
		"1.2":                          "1.2.0",
		"v1.2.0-dirty":                 "1.2.0+dirty",
		"v1.2.0-14-g1a2b3c4":           "1.2.0+14.g1a2b3c4",
		"v1.2.0-rc-1":                  "1.2.0-rc.1",
		"v1.2.0-rc.1-4-g1a2b3c4-dirty": "1.2.0-rc.1+4.g1a2b3c4.dirty",
		"1.2.0-rc.1+4.g1a2b3c4":        "1.2.0-rc.1+4.g1a2b3c4",
		"1a2b3c4-dirty":                "0.0.0+1a2b3c4.dirty",
		"1234567":                      "0.0.0+1234567",
		"nightly/l'été_$HOME*":         "0.0.0+nightly.l.t.HOME",
		"版":                            "0.0.0+dev",
	} {
		if got := run(t, exec.Command(checkout+"/scripts/version.sh", described)); got != want {
			t.Errorf("%s gives %s, want %s", described, got, want)
		}
	}
}

func TestTheVersionComesOnlyFromTheSourcesOwnRepository(t *testing.T) {
	t.Parallel()
	outer := t.TempDir()
	sources := filepath.Join(outer, "my sources")
	check(t, os.CopyFS(filepath.Join(sources, "scripts"), os.DirFS(checkout+"/scripts")))
	want := func(pattern string) {
		t.Helper()
		if got := run(t, exec.Command(filepath.Join(sources, "scripts", "version.sh"))); !regexp.MustCompile(pattern).MatchString(got) {
			t.Errorf("got %s, want %s", got, pattern)
		}
	}
	for _, repository := range []string{outer, sources} {
		want(`^0\.0\.0\+dev$`)
		git(t, repository, "init")
		want(`^0\.0\.0\+dev$`)
		git(t, repository, "commit", "--allow-empty", "--message", "Begin")
	}
	want(`^0\.0\.0\+[0-9a-f]{7}$`)
	git(t, sources, "tag", "v2.1.0")
	want(`^2\.1\.0$`)
}

func git(t *testing.T, folder string, args ...string) {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"}, args...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	run(t, cmd)
}

// run returns what a command printed, which must succeed.
func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var complaints strings.Builder
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, output, &complaints)
	}
	return strings.TrimSpace(string(output))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
