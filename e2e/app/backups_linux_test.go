package app_test

import (
	"archive/zip"
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain/keychaintest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

func (w *world) accountsAre(statuses string) {
	w.t.Helper()
	w.until(w.company+"/ai-connections", "connections.#.status", statuses)
}

// checkedAccounts waits for the look at every key that follows a move or a restore.
func (w *world) checkedAccounts() {
	w.t.Helper()
	eventually(w.t, "the check of the accounts", 20*time.Millisecond, func() bool { return w.query("SELECT count(*) FROM home WHERE accounts_unchecked")[0] == "0" })
}

func (w *world) recheck(connected gjson.Result) {
	w.t.Helper()
	w.post(w.company+"/ai-connections/"+connected.Get("connectionId").Str+"/check", nil)
}

// serveAt starts the binary on another data folder that has p's company.
func (p *process) serveAt(dataDir string, env ...string) *process {
	p.t.Helper()
	other := &process{world: newWorld(p.t), home: p.t.TempDir(), output: filepath.Join(p.t.TempDir(), "stderr")}
	other.dataDir, other.company = dataDir, p.company
	command := serverCommand(p.t, other.home, "serve", "--data-dir", dataDir, "--port", "0", "--no-browser", "--provider-url", "openai="+p.modelURL+"/v1")
	command.Env = append(command.Env, env...)
	other.launch(command)
	other.checkedAccounts()
	return other
}

func TestARestoreKeepsTheKeysOfWhatItReplacesForAsLongAsThat(t *testing.T) {
	t.Parallel()
	keyring := keychaintest.Start(t)
	p := startProcess(t, keyring.Env())
	early := p.connect(provider.Anthropic)
	p.addSecret("Printer", printerToken)
	file := p.backUp()
	archive, err := zip.OpenReader(file)
	check(t, err)
	defer archive.Close()
	for _, entry := range archive.File {
		content, err := fs.ReadFile(archive, entry.Name)
		check(t, err)
		equal(t, bytes.Contains(content, []byte(canary)) || bytes.Contains(content, []byte(printerToken)), false)
	}
	p.remove(early)
	late := p.connect(provider.OpenAI)

	kept := p.restore(file)
	p.accountsAre(`["needs_attention"]`)
	p.checkedAccounts()
	has(t, p.get(p.company+"/secrets"), object{"0.hasValue": true})
	equal(t, len(keyring.Items()), 2)
	p.restore(kept)
	p.recheck(late)

	again := p.restore(file)
	p.expect(http.StatusOK, "DELETE", "/instance/backups/"+filepath.Base(again), nil)
	equal(t, len(keyring.Items()), 2)
	p.expect(http.StatusOK, "DELETE", "/instance/backups/"+filepath.Base(kept), nil)
	equal(t, len(keyring.Items()), 1)
	equal(t, keyring.Items()[0].Secret, printerToken)
}

func TestKeysFollowAMoveAreCopiedForACopyAndAreAskedForElsewhere(t *testing.T) {
	t.Parallel()
	keyring := keychaintest.Start(t)
	first := startProcess(t, keyring.Env())
	connected := first.connect(provider.OpenAI)
	secret, _ := first.addSecret("Printer", printerToken)
	first.stop()
	moved := filepath.Join(t.TempDir(), "moved")
	check(t, os.Rename(first.dataDir, moved))
	p := first.serveAt(moved, keyring.Env())
	p.recheck(connected)
	equal(t, len(keyring.Items()), 2)
	file := p.backUp()
	restored := func() string {
		w := newWorld(t)
		w.command(0, "restore", file)
		return w.dataDir
	}

	twin := first.serveAt(restored(), keyring.Env())
	equal(t, len(keyring.Items()), 4)
	twin.expect(http.StatusOK, "DELETE", secret, nil)
	p.remove(connected)
	twin.recheck(connected)
	equal(t, len(keyring.Items()), 2)

	abroad := first.serveAt(restored(), keychaintest.Start(t).Env())
	has(t, abroad.get(p.company+"/ai-connections"), object{"connections.0.status": "needs_attention", "connections.0.problem": "key_missing"})
	has(t, abroad.get(p.company+"/secrets"), object{"0.name": "Printer", "0.hasValue": false})
}

func TestACopyDeletesNoKeyThatItCouldNotCopyYet(t *testing.T) {
	t.Parallel()
	keyring := keychaintest.Start(t)
	p := startProcess(t, keyring.Env())
	connected := p.connect(provider.OpenAI)
	p.stop()
	original := p.dataDir
	p.dataDir = filepath.Join(t.TempDir(), "copy")
	check(t, os.CopyFS(p.dataDir, os.DirFS(original)))
	keyring.Lock()
	p.start()
	p.remove(connected)
	equal(t, p.query("SELECT count(*) FROM stray_keys")[0], "0")
	keyring.Unlock()
	p.checkedAccounts()
	equal(t, len(keyring.Items()), 1)
}

func TestASignInIsInNoBackupAndOutlivesARestore(t *testing.T) {
	t.Parallel()
	p := startWithFakePrograms(t)
	before := p.backUp()
	attempt := p.signIn(object{"provider": "anthropic"})
	p.enterCode(attempt, "good-code")
	p.until(attempt, "phase", "done")
	signedIn := p.restore(before)
	p.restore(signedIn)
	p.checkedAccounts()
	p.accountsAre(`["connected"]`)

	elsewhere := newWorld(t)
	elsewhere.command(0, "restore", signedIn)
	has(t, p.serveAt(elsewhere.dataDir).get(p.company+"/ai-connections"), object{"connections.0.problem": "signed_out"})
}

// smallDisk is a tmpfs in a mount namespace of its own.
type smallDisk struct {
	t *testing.T
	// path is where the commands that enter see it, and holder the process that keeps the namespace.
	path, holder string
}

func newSmallDisk(t *testing.T) smallDisk {
	t.Helper()
	disk := smallDisk{t: t, path: t.TempDir()}
	holder := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", `mount -t tmpfs -o size=24m tmpfs "$0" && echo mounted && exec cat`, disk.path)
	input, inputErr := holder.StdinPipe()
	output, err := holder.StdoutPipe()
	holder.Stderr = holder.Stdout
	check(t, errors.Join(inputErr, err, holder.Start()))
	t.Cleanup(func() { _ = input.Close(); _ = holder.Wait() })
	if line, _ := bufio.NewReader(output).ReadString('\n'); line != "mounted\n" {
		t.Fatalf("this test needs user namespaces: %s", line)
	}
	disk.holder = strconv.Itoa(holder.Process.Pid)
	return disk
}

func (d smallDisk) enter(inner *exec.Cmd) *exec.Cmd {
	command := exec.Command("nsenter", append([]string{"--target", d.holder, "--user", "--mount", "--preserve-credentials", inner.Path}, inner.Args[1:]...)...)
	command.Env = inner.Env
	return command
}

func (d smallDisk) shell(script string) {
	d.t.Helper()
	if output, err := d.enter(exec.Command("sh", "-c", `cd "$0" && `+script, d.path)).CombinedOutput(); err != nil {
		d.t.Fatalf("%v: %s", err, output)
	}
}

func (d smallDisk) fill() { d.shell("! cat /dev/zero >> filler") }
func (d smallDisk) free() { d.shell("rm filler") }

func (d smallDisk) start() (p *process, serve func() *exec.Cmd) {
	p = &process{world: newWorld(d.t), home: d.t.TempDir(), output: filepath.Join(d.t.TempDir(), "stderr")}
	p.dataDir = filepath.Join(d.path, "data")
	serve = func() *exec.Cmd {
		return d.enter(serverCommand(d.t, p.home, "serve", "--data-dir", p.dataDir, "--port", "0", "--no-browser"))
	}
	p.launch(serve())
	return p, serve
}

func refusesToStart(t *testing.T, command *exec.Cmd, words string) {
	t.Helper()
	output, _ := command.CombinedOutput()
	equal(t, command.ProcessState.ExitCode(), 1)
	contains(t, string(output), words)
}

// writeUntilFull returns how many comments were acknowledged. The log's file can have room for a few.
func (c client) writeUntilFull(issue string) (acknowledged int) {
	c.t.Helper()
	for {
		status, reply := c.try("POST", issue+"/comments", object{"body": strings.Repeat(rand.Text()+" ", 1000)})
		if status != http.StatusCreated {
			equal(c.t, status, http.StatusInsufficientStorage)
			contains(c.t, reply.Get("error").Str, "is full. Free some space")
			return acknowledged
		}
		acknowledged++
	}
}

func TestAFullDiskIsNamedAndLosesNothing(t *testing.T) {
	t.Parallel()
	disk := newSmallDisk(t)
	p, serve := disk.start()
	issue := p.addIssue(nil)
	p.create(issue+"/comments", object{"body": "Before"})
	file := p.backUp()
	disk.fill()
	comments := 1 + p.writeUntilFull(issue)
	contains(t, p.upload(issue, "map.txt", strings.NewReader("North"), http.StatusInsufficientStorage).Raw, "is full")
	p.refused(http.StatusInsufficientStorage, "is full", "POST", "/instance/backups", nil)
	p.refused(http.StatusInsufficientStorage, "is full", "POST", "/instance/restore", object{"path": file})
	has(t, p.get(issue+"/comments"), object{"#": comments})

	disk.free()
	p.create(issue+"/comments", object{"body": "After"})
	p.backUp()
	disk.fill()
	comments += 1 + p.writeUntilFull(issue)
	p.kill()
	refusesToStart(t, serve(), "The disk that holds "+p.dataDir+" is full. Free some space")
	output, err := disk.enter(serverCommand(t, p.home, "backup", "--data-dir", p.dataDir, t.TempDir())).CombinedOutput()
	contains(t, string(output), "Saved 1 company")
	check(t, err)

	disk.free()
	p.launch(serve())
	has(t, p.get(issue+"/comments"), object{"#": comments})
	has(t, p.get("/instance/backups"), object{"backups.#": 2})
	p.stop()
	disk.shell("mount -o remount,ro,bind .")
	refusesToStart(t, serve(), "it is read-only")
}

func TestARunThatMeetsAFullDiskGoesOnWhenThereIsSpace(t *testing.T) {
	t.Parallel()
	disk := newSmallDisk(t)
	p, _ := disk.start()
	mara := p.addPuppet("Mara")
	key := p.keyOf(mara.id)
	issue := p.assign(mara.id, "")
	// From inside its namespace, the app cannot tell this test from a run, so the test shows a token.
	p.header = key.header
	live := mara.next(t, "issue_assigned")
	live.create(issue+"/comments", object{"body": "Half way"})
	disk.fill()
	live.writeUntilFull(issue)
	live.exit <- "echo No space left; exit 1"
	eventually(t, "a refused write", 20*time.Millisecond, func() bool {
		output, _ := os.ReadFile(p.output)
		return strings.Contains(string(output), "cannot record the end of a run")
	})

	disk.free()
	contains(t, p.until(live.route(), "errorCode", "disk_full").Get("error").Str, "goes on when there is space")
	receive(t, mara.runs).finish()
	p.until(issue, "status", "done")
	contains(t, p.get(issue+"/comments").Raw, "Half way")
}

func TestAReadOnlyFolderIsNamedAndCanStillBeBackedUp(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.addIssue(object{"title": "Saved"})
	w.stop()
	home, err := os.MkdirTemp("", "ordinary-") //nolint:usetesting // The other user must be able to reach it.
	check(t, err)
	data := filepath.Join(home, "data")
	t.Cleanup(func() { _ = os.Chmod(data, 0o700); _ = os.RemoveAll(home) })
	check(t, os.Rename(w.dataDir, data))
	ordinary := &syscall.SysProcAttr{}
	if os.Geteuid() == 0 {
		ordinary.Credential = &syscall.Credential{Uid: 65534, Gid: 65534}
		check(t, exec.Command("chown", "-R", "65534:65534", home).Run())
	}
	command := func(args ...string) *exec.Cmd {
		command := serverCommand(t, home, append(args, "--port", "0")...)
		command.SysProcAttr, command.Dir = ordinary, home
		return command
	}

	database := filepath.Join(data, "paperclip.db")
	check(t, os.Chmod(database, 0o400))
	refusesToStart(t, command("serve", "--data-dir", data), "cannot write to "+database+": it is read-only")
	check(t, errors.Join(os.Chmod(database, 0o600), os.Chmod(data, 0o500)))
	refusesToStart(t, command("serve", "--data-dir", data), "cannot write to "+data+": it is read-only")
	refusesToStart(t, command("serve", "--data-dir", filepath.Join(data, "new", "er")), "cannot write to "+data+":")
	refusesToStart(t, command("backup", "--data-dir", data, data), "cannot write to "+data+":")
	check(t, command("backup", "--data-dir", data, "rescued.zip").Run())

	w.command(0, "restore", filepath.Join(home, "rescued.zip"))
	w.start()
	equal(t, w.titles(), "Saved")
}
