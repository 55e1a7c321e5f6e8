package sandbox

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/environment/local"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git/gittest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/peer"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd/runnerdtest"
)

// builtSupervisor names one for a user who cannot build it.
const builtSupervisor = "SANDBOX_TEST_SUPERVISOR"

// CI is root, for whom bubblewrap makes no user namespace.
func TestAllOfThisHoldsForAnOrdinaryUser(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		newRig(t).succeeds(Grants{}, `test "$(id -u)" != 0`)
		return
	}
	const nobody = 65534
	again := exec.CommandContext(t.Context(), "/proc/self/exe")
	again.Dir, again.Env = "/", []string{"PATH=/usr/bin:/bin", builtSupervisor + "=" + runnerdtest.Path(t)}
	again.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if output, err := again.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

type rig struct {
	user
	host    Host
	outside *local.Environment
	work    string
}

func newRig(t *testing.T) rig {
	t.Helper()
	supervisor := os.Getenv(builtSupervisor)
	if supervisor == "" {
		supervisor = runnerdtest.Path(t)
	}
	bubblewrap, err := exec.LookPath("bwrap")
	check(t, err)
	outside, err := local.New(local.Config{Supervisor: supervisor, StateDir: t.TempDir()})
	check(t, err)
	t.Cleanup(outside.Close)
	u := newUser(t)
	return rig{user: u, outside: outside, work: u.folder("app data/workspaces/mara"), host: Host{Outside: outside, Supervisor: supervisor, Bubblewrap: bubblewrap, Private: u.private}}
}

func (r rig) box(grants Grants) *Sandbox {
	r.t.Helper()
	grants.Writable = append(grants.Writable, r.work)
	box, err := r.host.New(grants)
	check(r.t, err)
	return box
}

func (r rig) start(in environment.Environment, script string) environment.Process {
	r.t.Helper()
	process, err := in.Start(r.t.Context(), environment.Spec{
		Path: "/bin/sh", Args: []string{"-c", "exec 2>&1; " + script}, Dir: r.work, Env: []string{"PATH=/usr/bin:/bin", "HOME=" + r.home},
		Pipes: [][]byte{[]byte("piped")}, Grace: time.Minute,
	})
	check(r.t, err)
	return process
}

func (r rig) run(in environment.Environment, script string) (output string, code int) {
	r.t.Helper()
	process := r.start(in, script)
	said, _ := io.ReadAll(process.Stdout())
	exit, err := process.Wait()
	check(r.t, err)
	return string(said), exit.Code
}

func (r rig) succeeds(grants Grants, script string) string {
	r.t.Helper()
	output, code := r.run(r.box(grants), script)
	if code != 0 {
		r.t.Fatalf("%s: exit %d: %s", script, code, output)
	}
	return output
}

// onlyOutside shows that it is the sandbox that stops each command.
func (r rig) onlyOutside(grants Grants, commands ...string) {
	r.t.Helper()
	var inside strings.Builder
	for at, command := range commands {
		fmt.Fprintf(&inside, "if (%s) >/dev/null 2>&1; then echo command %d worked; fi\n", command, at)
	}
	if worked := r.succeeds(grants, inside.String()); worked != "" {
		r.t.Fatalf("of %q, %s", commands, worked)
	}
	if output, code := r.run(r.outside, strings.Join(commands, " && ")); code != 0 {
		r.t.Fatalf("they fail outside too: %s", output)
	}
}

func TestOnlyGrantedFoldersAreInReach(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for _, name := range []string{".ssh/id", "app data/paperclip.db", "diary", "notes/plan"} {
		r.file(name)
	}
	grants := Grants{Readable: []string{r.folder("notes")}, Writable: []string{r.folder("out")}}
	r.succeeds(grants, `test "$(cat <&3)" = piped && cat ~/notes/plan && touch made ~/out/made && grep -q 'CapEff:.0*$' /proc/self/status`)
	if !exists(filepath.Join(r.work, "made")) || !exists(filepath.Join(r.home, "out", "made")) {
		t.Fatal("what was written is gone")
	}
	r.onlyOutside(grants, "cat ~/.ssh/id", "cat ~/'app data/paperclip.db'", "cat ~/diary", "touch ~/notes/plan", fmt.Sprint("kill -0 ", os.Getpid()))
	r.succeeds(grants, "! touch /made && ! touch /etc/hosts")
}

func TestAReadableHomeKeepsItsSecretsEvenOnesThatAreReplaced(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for _, name := range []string{".ssh/id", ".netrc", ".config/gh/hosts.yml", ".config/editor", "app data/paperclip.db", "diary"} {
		r.file(name)
	}
	check(t, os.Symlink(".ssh", filepath.Join(r.home, "keys")))
	grants := Grants{Readable: []string{r.home}}
	r.succeeds(grants, "cat ~/diary ~/.config/editor && touch made")
	r.onlyOutside(grants, "cat ~/.ssh/id", "cat ~/keys/id", "cat ~/.netrc", "cat ~/.config/gh/hosts.yml", "cat ~/'app data/paperclip.db'", "touch ~/diary")

	process := r.start(r.box(grants), "read go; cat ~/.netrc")
	check(t, os.Rename(r.file("draft"), filepath.Join(r.home, ".netrc")))
	check(t, process.Stdin().Close())
	if exit, err := process.Wait(); err != nil || exit.Code != 1 {
		t.Fatalf("got %+v, %v", exit, err)
	}
}

func TestALinkInAWritableFolderGrantsNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.file("letters/one")
	planted := filepath.Join(r.work, "bin")
	check(t, os.Symlink(r.folder("letters"), planted))
	r.onlyOutside(Grants{Readable: []string{planted}, Writable: []string{planted}}, "cat bin/one", "cat ~/letters/one")
}

func TestAProgramIsReachedThroughItsLinksWithItsPackages(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.file("tools/node_modules/library/words")
	script := r.file("tools/node_modules/agent/main")
	check(t, os.WriteFile(script, []byte(`cat "$(dirname "$(readlink -f "$0")")/../library/words"`), 0o600))
	program := filepath.Join(r.folder("launchers"), "agent")
	check(t, os.Symlink("tools", filepath.Join(r.home, "current")))
	check(t, os.Symlink("../current/node_modules/agent/main", program))
	check(t, os.Symlink(r.file("runtime/bin/node"), filepath.Join(r.home, "launchers", "node")))
	r.file("runtime/lib/libnode.so")
	_, needed := r.private.Tools(map[string]string{"PATH": filepath.Dir(program)}, r.work, program)
	r.succeeds(Grants{Readable: needed}, "sh ~/launchers/agent && cat ~/launchers/node ~/runtime/lib/libnode.so")
}

func TestSocketsOutsideAreClosedAndLoopbackIsOpen(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	serve := func(network, address string) string {
		listener, err := net.Listen(network, address)
		check(t, err)
		server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.NotFoundHandler()}
		go func() { _ = server.Serve(listener) }()
		t.Cleanup(func() { _ = server.Close() })
		return strings.TrimPrefix(listener.Addr().String(), "@")
	}
	r.succeeds(Grants{}, "curl -s "+serve("tcp", "127.0.0.1:0"))
	r.onlyOutside(Grants{}, "curl -s http://x --unix-socket "+serve("unix", filepath.Join(t.TempDir(), "s")))
	abstract := "curl -s http://x --abstract-unix-socket " + serve("unix", "@"+rand.Text())
	caveat, err := r.host.Probe(t.Context(), Grants{})
	check(t, err)
	if runnerd.CanConfine() {
		r.onlyOutside(Grants{}, abstract)
	}
	if (caveat == "") != runnerd.CanConfine() {
		t.Fatalf("the probe's caveat is %q", caveat)
	}
	t.Log("abstract sockets are closed:", runnerd.CanConfine())
}

func TestASandboxedProcessIsKnownAsARun(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	process := r.start(r.box(Grants{}), "(setsid env -i curl -s "+listener.Addr().String()+" &); cat")
	defer process.Stop()
	conn, err := listener.Accept()
	check(t, err)
	defer conn.Close()
	if err := peer.Check(conn, r.outside); fault.KindOf(err) != fault.Unauthenticated {
		t.Fatalf("got %v", err)
	}
}

func TestStopGivesTheProgramItsGraceAndItsOwnExit(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	process := r.start(r.box(Grants{}), `trap 'echo tidied; exit 7' TERM; echo ready; while :; do sleep 0.1; done 2>/dev/null`)
	output := bufio.NewReader(process.Stdout())
	_, err := output.ReadString('\n')
	check(t, err)
	process.Stop()
	rest, _ := io.ReadAll(output)
	if exit, err := process.Wait(); err != nil || exit.Code != 7 || string(rest) != "tidied\n" || r.outside.Busy() {
		t.Fatalf("got %+v, %v, %q", exit, err, rest)
	}
}

func TestCommitsWorkAndTheRepositorysSettingsStay(t *testing.T) {
	t.Parallel()
	const commit = "touch new && git add new && git -c user.name=Mara -c user.email=mara@example.com commit -qm Drawn"
	for _, linked := range []bool{true, false} {
		r, repository := newRig(t), gittest.New(t, "map", "one\n")
		if r.work = repository.Path; linked {
			r.work = filepath.Join(r.folder("app data/worktrees"), "task")
			repository.Git("worktree", "add", "-b", "task", r.work)
			repository.Write(".git/hooks/README", "")
		}
		var grants Grants
		check(t, grants.AddCheckout(r.work))
		r.succeeds(grants, commit)
		if subject := repository.Git("log", "--all", "--format=%s", "--", "new"); subject != "Drawn" {
			t.Fatalf("got %q", subject)
		}
		commands := []string{"git config user.name Other", `touch "$(git rev-parse --git-common-dir)/hooks/pre-commit"`}
		if linked {
			commands = append(commands, `touch "$(git rev-parse --git-dir)/config.worktree"`, `touch "$(git rev-parse --git-dir)/commondir"`, "cat '"+repository.Path+"/map'")
		}
		r.onlyOutside(grants, append(commands, "mv .git moved")...)
	}
}

func TestAProbeSaysWhyThereIsNoSandbox(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for bubblewrap, want := range map[string]string{"": "Install it with: sudo ", "/bin/false": "The sandbox did not start."} {
		r.host.Bubblewrap = bubblewrap
		_, err := r.host.Probe(t.Context(), Grants{})
		if refuses(t, err, want); fault.CodeOf(err) != CodeUnavailable || r.outside.Busy() {
			t.Fatalf("got the code %q", fault.CodeOf(err))
		}
	}
}
