//go:build packages

package packages_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// It is not parallel, so that no other test can find the app in /usr.
func TestTheDebInstallsWorksAndIsRemovedWithTheDataLeft(t *testing.T) {
	if exec.Command("dpkg-query", "--status", "paperclip-desktop").Run() == nil {
		t.Fatal("paperclip-desktop is installed, and this test would replace it. Remove it first.")
	}
	install := func() { run(t, asRoot("dpkg", "--install", built(t, checkout, ".deb"))) }
	purge := func() { run(t, asRoot("dpkg", "--purge", "paperclip-desktop")) }
	t.Cleanup(purge)
	user := logIn(t)

	install()
	app := user.launch("/usr")
	task := app.finishTask()
	app.close()

	purge()
	for _, file := range installation() {
		if _, path, _ := strings.Cut(file, " "); exists(filepath.Join("/usr", path)) {
			t.Errorf("/usr/%s is left", path)
		}
	}

	install()
	app = user.launch("/usr")
	app.wantFinished(task)
	app.followLink(task)
	app.close()
}

func TestTheTarballInstallsForOneUser(t *testing.T) {
	t.Parallel()
	user := logIn(t)
	downloads := filepath.Join(user.home, "Téléchargements")
	tarball, err := os.Open(built(t, checkout, ".tar.gz"))
	check(t, err)
	defer tarball.Close()
	user.run("mkdir", downloads)
	unpack := user.command("tar", "--extract", "--gzip", "--strip-components=1", "--directory", downloads)
	unpack.Stdin = tarball
	run(t, unpack)
	installer, prefix := filepath.Join(downloads, "install.sh"), filepath.Join(user.home, ".local")

	user.run("mkdir", "--mode=555", "closed")
	contains(t, user.refused("env", "PREFIX=closed", installer), "You cannot write to")
	contains(t, user.refused(installer, "--remove"), "is not installed in")

	user.run(installer)
	wantFiles(t, filesUnder(t, prefix), installation())
	app := user.launch(prefix)
	app.finishTask()
	// Installing starts the plugin, which calls nobody until it is given an environment.
	if daytona := app.create("/plugins/install", object{"packageName": "@paperclipai/plugin-daytona"}); daytona.Get("worker.status").Str != "running" {
		t.Errorf("the Daytona plugin does not run: %s", daytona.Raw)
	}
	user.run(installer) // An upgrade must work while the app runs.
	app.close()

	user.run(installer, "--remove")
	wantFiles(t, filesUnder(t, prefix+"/bin"), nil)
	wantFiles(t, filesUnder(t, prefix+"/lib"), nil)
	if exists(filepath.Join(prefix, entryFile)) || !exists(filepath.Join(user.dataDir(), "paperclip.db")) {
		t.Error("removing must take the desktop entry, and leave the data")
	}
}

func TestAFreshCloneInstallsAndPacksTheSameApp(t *testing.T) {
	t.Parallel()
	user := logIn(t)
	clone := filepath.Join(user.home, "my projects", "paperclip desktop")
	prefix := filepath.Join(user.home, `l'app "à" 100% $HOME`)
	git(t, ".", "clone", "file://"+snapshot(t), clone)
	// This runs as whoever runs the tests, for the sake of their Go and npm caches.
	runMake := func(target string) {
		t.Helper()
		cmd := exec.Command("make", "-C", clone, target)
		cmd.Env = append(os.Environ(), "PREFIX="+prefix, "DESTDIR=", "MAKEFLAGS=", "VERSION=")
		run(t, cmd)
	}

	runMake("install")
	wantFiles(t, filesUnder(t, prefix), installation())

	// Once the sources have moved, the installed app can have nothing from them.
	moved := filepath.Join(user.home, "my projects", "moved away")
	check(t, os.Rename(clone, moved))
	clone = moved
	user.env = append(user.env, "XDG_DATA_DIRS="+prefix+"/share:/usr/share")
	app := user.launch(prefix)
	app.finishTask()
	app.close()

	runMake("uninstall")
	wantFiles(t, filesUnder(t, prefix), nil)

	// What `make package` does after compiling, as an ordinary user with a private umask. A small
	// program takes the place of each of ours, which would take long to compress again.
	nfpm, _ := filepath.Glob(checkout + "/.tools/nfpm-*/bin/nfpm")
	if len(nfpm) == 0 {
		t.Fatal("nfpm is missing; `make test-packages` installs it")
	}
	run(t, exec.Command("cp", nfpm[len(nfpm)-1], clone))
	user.own(filepath.Dir(clone))
	user.run("sh", "-ec", `umask 077; cd "$0"
		for program in build/bin/paperclip-* build/bin/remote/* build/bin/plugins/daytona/daytona; do cp /bin/true "$program"; done
		scripts/stage.sh 1.2.0-rc.1 build/bin
		scripts/package-linux.sh 1.2.0-rc.1 "$(dpkg --print-architecture)" ./nfpm`, clone)
	wantPackages(t, clone)
	deb := built(t, clone, ".deb")
	run(t, exec.Command("dpkg", "--compare-versions", run(t, exec.Command("dpkg-deb", "--field", deb, "Version")), "lt", "1.2.0-1"))
	contains(t, run(t, exec.Command("dpkg-deb", "--contents", deb)), "-rwxr-xr-x root/root")
}

// snapshot commits the working tree to a new repository, so that a clone has what is being tested.
func snapshot(t *testing.T) string {
	t.Helper()
	tree, err := filepath.Abs(checkout)
	check(t, err)
	repository := t.TempDir()
	git(t, repository, "init")
	git(t, repository, "--work-tree", tree, "add", "--all")
	git(t, repository, "commit", "--message", "Take a snapshot")
	return repository
}

func asRoot(name string, args ...string) *exec.Cmd {
	if os.Geteuid() == 0 {
		return exec.Command(name, args...)
	}
	return exec.Command("sudo", append([]string{name}, args...)...)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
