package hostenv_test

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const sealedKey = "OPENAI_SEALED_KEY"

// An ordinary user's process that is not dumpable cannot write to its own /proc/self/mem.
func init() {
	if os.Getenv(sealedKey) != "" {
		_ = unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0)
	}
}

func TestEraseRestartsWhereItCannotOverwrite(t *testing.T) {
	t.Parallel()
	// The restart goes by the executable's real path, which the user has to be able to reach.
	dir := t.TempDir()
	if err := exec.Command("/bin/sh", "-c", `cp /proc/$PPID/exe "$0/app" && chmod 755 "$0/.." "$0" "$0/app"`, dir).Run(); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(dir+"/app", "erase")
	cmd.Env = []string{sealedKey + "=canary-sealed", "HOME=/home/ada"}
	if os.Getuid() == 0 {
		const nobody = 65534
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	output, err := cmd.Output()
	text := string(output)
	if err != nil || !strings.HasPrefix(text, sealedKey+"\n") || strings.Contains(text, "canary") || strings.Count(text, "HOME=/home/ada") != 3 {
		t.Errorf("got %q, %v", text, err)
	}
}
