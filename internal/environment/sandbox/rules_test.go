package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git/gittest"
)

// user is a made-up home folder, which holds the app's data.
type user struct {
	t       *testing.T
	home    string
	private Private
}

func newUser(t *testing.T) user {
	t.Helper()
	u := user{t: t, home: resolved(t.TempDir())}
	variables := map[string]string{"HOME": u.home, "DBUS_SESSION_BUS_ADDRESS": "unix:path=" + u.home + "/the%20session/bus,guid=1"}
	u.private = FindPrivate(u.folder("app data"), func(name string) string { return variables[name] })
	return u
}

func (u user) folder(name string) string {
	u.t.Helper()
	path := filepath.Join(u.home, name)
	check(u.t, os.MkdirAll(path, 0o700))
	return path
}

func (u user) file(name string) string {
	u.t.Helper()
	path := filepath.Join(u.folder(filepath.Dir(name)), filepath.Base(name))
	check(u.t, os.WriteFile(path, []byte(name), 0o600))
	return path
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refuses(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a refusal with %q", err, words)
	}
}

func TestWhichFoldersCanBeAdded(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	disguised := filepath.Join(u.home, "harmless")
	check(t, os.Symlink(u.folder(".ssh"), disguised))
	for folder, words := range map[string]string{
		u.folder("app data"): "the app's own data", u.folder("app data/runs"): "the app's own data",
		u.folder(".aws/sso"): "credentials", disguised: "credentials", "/": "Choose a folder inside", "/tmp": "Choose a folder inside",
		u.file("plan"): "There is no folder", u.home + "/absent": "There is no folder",
	} {
		refuses(t, u.private.CheckAdded(folder, false), words)
	}
	for _, folder := range []string{u.home, u.folder(".config"), u.folder("the session")} {
		check(t, u.private.CheckAdded(folder, false))
		refuses(t, u.private.CheckAdded(folder, true), "which is private")
		_, err := Host{Private: u.private}.New(Grants{Writable: []string{folder}})
		refuses(t, err, "which is private")
	}
	check(t, u.private.CheckAdded(u.folder(".ssh-notes"), true))
}

func TestThePathOpensNothingPrivate(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	tools, rust := u.folder("node/bin"), u.folder(".rustup")
	closed := []string{u.home, u.folder(".ssh"), u.folder("app data"), "/tmp", "."}
	outside := map[string]string{"PATH": strings.Join(append(closed, tools), ":"), "SSH_AUTH_SOCK": "/agent", "XDG_CACHE_HOME": "/cache"}
	variables, needed := u.private.Tools(outside, "/own")
	if !slices.Contains(needed, tools) || !slices.Contains(needed, rust) || slices.ContainsFunc(closed, func(path string) bool { return slices.Contains(needed, path) }) {
		t.Errorf("got %q", needed)
	}
	if len(variables) != 3 || variables["HOME"] != "/own" || variables["RUSTUP_HOME"] != rust {
		t.Errorf("got %q", variables)
	}
}

func TestAPointerToAnotherCheckoutsRepositoryGrantsNothing(t *testing.T) {
	t.Parallel()
	u, repository := newUser(t), gittest.New(t, "map", "one\n")
	repository.Git("worktree", "add", "-b", "theirs", filepath.Join(u.home, "theirs"))
	check(t, os.Link(filepath.Join(u.home, "theirs", ".git"), filepath.Join(u.folder("mine"), ".git")))
	var grants Grants
	check(t, grants.AddCheckout(u.folder("mine")))
	if len(grants.Writable) != 1 || len(grants.Readable) != 0 {
		t.Fatalf("got %+v", grants)
	}
}

func TestSeatbeltGetsPathsAsParametersAndTheDeepestRuleLast(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	odd := u.folder(`app data/work")) (allow default) ;%s`)
	settings := u.file(filepath.Join("app data", filepath.Base(odd), "config"))
	seen, err := u.private.viewOf(Grants{Readable: []string{u.home}, Writable: []string{odd}, Guarded: []string{settings}})
	check(t, err)
	spec := underSeatbelt(seen, environment.Spec{Path: "/bin/agent", Args: []string{"-p"}})
	profile := spec.Args[1]
	if spec.Path != sandboxExec || !slices.Equal(spec.Args[len(spec.Args)-3:], []string{"--", "/bin/agent", "-p"}) {
		t.Fatalf("got %s %q", spec.Path, spec.Args)
	}
	for _, unwanted := range []string{u.home, "allow default", "%!", "SecurityServer", "securityd"} {
		if strings.Contains(profile, unwanted) {
			t.Errorf("the profile holds %q", unwanted)
		}
	}
	if !strings.HasPrefix(profile, "(version 1)\n(deny default)\n") || strings.Count(profile, "(") != strings.Count(profile, ")") {
		t.Errorf("the profile is malformed:\n%s", profile)
	}
	rest := profile
	for _, want := range [][2]string{
		{u.home, "(allow file-read* "}, {u.home + "/.ssh", "(deny file-read-data "}, {u.folder("app data"), "(deny file-read-data "},
		{odd, " file-write* network-bind "}, {settings, "(deny file-write* "},
	} {
		at := slices.IndexFunc(spec.Args, func(arg string) bool { return strings.HasSuffix(arg, "="+want[0]) })
		name, _, _ := strings.Cut(spec.Args[at], "=")
		before, after, found := strings.Cut(rest, `(subpath (param "`+name+`"))`)
		if line := before[strings.LastIndex(before, "\n")+1:]; !found || !strings.Contains(line, want[1]) {
			t.Fatalf("the rule for %s is out of order, or is %q", want[0], line)
		}
		rest = after
	}
}

func TestEachCauseIsExplainedWithItsRemedy(t *testing.T) {
	t.Parallel()
	for setting, words := range map[string]string{
		"user.max_user_namespaces=0": "sysctl user.max_user_namespaces", "kernel.unprivileged_userns_clone=0": "sysctl kernel.unprivileged_userns_clone=1",
		"kernel.apparmor_restrict_unprivileged_userns=1": "bwrap-userns-restrict", "none=": "inside a container. bwrap: setting up",
	} {
		refuses(t, explainBubblewrap("bwrap: setting up uid map: Permission denied", func(name string) string { return strings.TrimPrefix(setting, name+"=") }), words)
	}
	if got := installCommand(func(path string) bool { return path == "/usr/bin/dnf" }); got != "sudo dnf install bubblewrap" {
		t.Errorf("got %q", got)
	}
	_, err := socketCaveat("unix:abstract=/tmp/dbus-1", false)
	refuses(t, err, "Linux 6.12")
	if caveat, err := socketCaveat("unix:path=/run/user/1/bus", false); err != nil || !strings.Contains(caveat, "abstract sockets") {
		t.Errorf("got %q, %v", caveat, err)
	}
}
