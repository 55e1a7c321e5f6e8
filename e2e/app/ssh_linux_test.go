package app_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/git/gittest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain/keychaintest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/sshlink/sshtest"
)

func startHost(t *testing.T) *sshtest.Host {
	t.Helper()
	return sshtest.Start(t, "/bin/sh")
}

func hostConfig(host *sshtest.Host) object {
	return object{"host": "127.0.0.1", "port": host.Port, "username": sshtest.User, "privateKey": host.PrivateKey, "knownHosts": host.KnownHosts}
}

func (w *world) addHost(host *sshtest.Host) string {
	w.t.Helper()
	return id(w.create(w.company+"/environments", object{"name": "Build box", "driver": "ssh", "config": hostConfig(host)}))
}

func (w *world) addPuppetIn(environmentID string, config ...object) *puppet {
	w.t.Helper()
	mara := w.addPuppet("Mara", config...)
	w.patch("/agents/"+mara.id, object{"defaultEnvironmentId": environmentID})
	return mara
}

// absentFrom looks for text in every file under a folder.
func absentFrom(t *testing.T, folder, text string) {
	t.Helper()
	_ = filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if content, _ := os.ReadFile(name); bytes.Contains(content, []byte(text)) { // Files come and go.
				t.Errorf("%s is in %s", text, name)
			}
		}
		return nil
	})
}

func TestAHostIsTrustedOnFirstUseAndItsTaskThenGoesOn(t *testing.T) {
	t.Parallel()
	w, host := startApp(t), startHost(t)
	config := hostConfig(host)
	delete(config, "knownHosts")
	asked := w.post(w.company+"/environments/probe-config", object{"driver": "ssh", "config": config})
	has(t, asked, object{"ok": false, "details.code": "host_key_unknown", "details.knownHosts": host.KnownHosts})
	w.refused(http.StatusBadRequest, `no setting "hostname"`, "POST", w.company+"/environments", object{"name": "Typo", "driver": "ssh", "config": object{"hostname": "x"}})
	w.refused(http.StatusBadRequest, "port must be a whole number", "POST", w.company+"/environments", object{"name": "Typo", "driver": "ssh", "config": object{"port": "22"}})

	added := w.create(w.company+"/environments", object{"name": "Build box", "driver": "ssh", "config": config})
	route := "/environments/" + id(added)
	has(t, added, object{"hasKey": true, "config.privateKey": "", "config.strictHostKeyChecking": true})
	program := filepath.Join(host.Home, ".paperclip-desktop", "bin", "paperclip-runnerd")
	check(t, os.MkdirAll(filepath.Dir(program), 0o755))
	check(t, os.WriteFile(program, []byte("#!/bin/sh\necho paperclip-outpost 0\n"), 0o755))
	check(t, exec.Command("chown", "-R", strconv.Itoa(host.UID), host.Home).Run())

	mara := w.addPuppetIn(id(added))
	issue := w.assign(mara.id, "")
	contains(t, w.until(issue, "wait.kind", "environment").Get("wait.message").Str, asked.Get("details.fingerprint").Str)
	w.patch(route, object{"config": object{"knownHosts": host.KnownHosts}})
	live := receive(t, mara.runs)
	equal(t, live.env["HOME"], host.Home)
	lease := "/environment-leases/" + w.get(live.route()).Get("contextSnapshot.paperclipEnvironment.leaseId").Str
	has(t, w.get(lease), object{"status": "active", "provider": "ssh", "environmentId": id(added)})
	client{t: t, origin: live.origin}.expect(http.StatusUnauthorized, "GET", "/companies", nil)
	live.finish()
	w.until(live.route(), "status", "succeeded")
	has(t, w.get(lease), object{"status": "released"})

	stranger := w.addAgent("Ivo", "process", object{"command": "no-such-program"})
	w.patch("/agents/"+stranger, object{"defaultEnvironmentId": id(added)})
	contains(t, w.until(w.assign(stranger, ""), "wait.kind", "environment").Get("wait.message").Str, `"no-such-program" is not installed there`)

	host.ChangeKey()
	has(t, w.post(route+"/probe", nil), object{"ok": false, "details.code": "host_key_changed"})
	absentFrom(t, w.dataDir, strings.Split(host.PrivateKey, "\n")[3])
	has(t, w.patch(route, object{"config": object{"privateKey": ""}}), object{"hasKey": false})
}

func TestAWorkspaceGoesToAHostAndComesBack(t *testing.T) {
	t.Parallel()
	w, host := startApp(t), startHost(t)
	project := gittest.New(t, "map.txt", "coast\n", "legend.txt", "old\n", "draft.txt", "x", ".gitignore", "cache\n")
	project.Write("unsaved.txt", "mine\n", "cache", "local")
	mara := w.addPuppetIn(w.addHost(host), object{"cwd": project.Path})
	issue := w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	project.Write("legend.txt", "the user's\n")
	live.patch(issue, object{"status": "done"})
	live.exit <- `set -e; test ! -e cache; id -u >uid; git log --oneline | wc -l >seen; cat unsaved.txt >>map.txt; rm draft.txt
		echo true >draw; chmod 755 draw; ln -s map.txt latest; ln -s /etc/hostname outside; mkdir sealed; echo s >sealed/file; chmod 555 sealed
		git add map.txt; git -c user.name=Mara -c user.email=mara@example.com commit -qm "Add the harbour"; echo theirs >legend.txt`
	has(t, w.settled(issue, 1)[0], object{"status": "succeeded"})
	t.Cleanup(func() { _ = os.Chmod(filepath.Join(project.Path, "sealed"), 0o755) })

	for name, want := range map[string]string{
		"uid": strconv.Itoa(host.UID) + "\n", "seen": "1\n", "map.txt": "coast\nmine\n", "latest": "coast\nmine\n", "sealed/file": "s\n",
		"legend.txt": "the user's\n", "draft.txt": "", "outside": "", "cache": "local",
	} {
		equal(t, name+": "+project.Read(name), name+": "+want)
	}
	for name, want := range map[string]string{"draw": "-rwxr-xr-x", "sealed": "dr-xr-xr-x"} {
		info, err := os.Lstat(filepath.Join(project.Path, name))
		check(t, err)
		equal(t, info.Mode().String(), want)
	}
	equal(t, strings.TrimSpace(project.Git("log", "-1", "--format=%an: %s")), "Mara: Add the harbour")
	equal(t, project.Git("status", "--porcelain", "map.txt"), "")
	aside, _ := filepath.Glob(filepath.Join(project.Path, "legend*remote-*"))
	equal(t, len(aside), 1)
	equal(t, project.Read(filepath.Base(aside[0])), "theirs\n")
	said := w.get(issue + "/comments").Raw
	contains(t, said, "`legend.txt`, whose other version is")
	contains(t, said, "`outside`")

	project.Commit("sealed.txt", "later\n")
	w.create(issue+"/comments", object{"body": "Again", "reopen": true})
	live = receive(t, mara.runs)
	live.patch(issue, object{"status": "done"})
	live.exit <- `{ git log --oneline | wc -l; git status --porcelain; stat -c %a sealed; } >"$TMPDIR/seen"; mv "$TMPDIR/seen" .`
	w.settled(issue, 2)
	equal(t, project.Read("seen"), "3\n555\n")
}

func TestHoweverALinkEndsNoProcessIsLeftAndNoWorkIsLost(t *testing.T) {
	t.Parallel()
	inProcess := func(t *testing.T) *process { return &process{world: startApp(t)} }
	for name, c := range map[string]struct {
		start  func(*testing.T) *process
		end    func(*process, *sshtest.Host, *puppetRun)
		status string
	}{
		"cut": {inProcess, func(_ *process, host *sshtest.Host, _ *puppetRun) { host.Cut() }, "failed"},
		"asleep": {
			func(t *testing.T) *process {
				return &process{world: startApp(t, func(w *world) { w.linkPatience = 10 * time.Second })}
			},
			func(_ *process, host *sshtest.Host, _ *puppetRun) { host.Silence() }, "failed",
		},
		"cancelled": {inProcess, func(p *process, _ *sshtest.Host, live *puppetRun) {
			p.post(live.route()+"/cancel", nil)
			p.until(live.issue(), "wait.kind", "stopped")
			p.post(live.issue()+"/retry", nil)
		}, "cancelled"},
		"killed": {
			func(t *testing.T) *process { return startProcess(t, keychaintest.Start(t).Env()) },
			func(p *process, _ *sshtest.Host, _ *puppetRun) { p.kill(); p.start() }, "interrupted",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			host, folder := startHost(t), t.TempDir()
			p := c.start(t)
			environmentID := p.addHost(host)
			mara := p.addPuppetIn(environmentID, object{"cwd": folder})
			issue := p.assign(mara.id, "")
			live := mara.next(t, "issue_assigned")
			check(t, os.WriteFile(filepath.Join(live.env["PWD"], "half.txt"), []byte("done"), 0o644))
			gone := live.stubborn()
			c.end(p, host, live)
			receive(t, gone)

			resumed := receive(t, mara.runs)
			has(t, p.get(live.route()), object{"status": c.status})
			equal(t, gittest.Folder{Path: folder}.Read("half.txt"), "done")
			resumed.finish()
			p.until(issue, "status", "done")
			p.until(resumed.route(), "status", "succeeded")
			has(t, p.get("/environments/"+environmentID+"/leases"), object{`#(status=="active")#|#`: 0})
		})
	}
}

func TestATaskIsHandedOnOnlyWhenItsRunOnASilentHostHasEnded(t *testing.T) {
	t.Parallel()
	host := startHost(t)
	w := startApp(t, func(w *world) { w.linkPatience = 10 * time.Second })
	mara, noor := w.addPuppetIn(w.addHost(host)), w.addPuppet("Noor")
	issue := w.assign(mara.id, "")
	gone := mara.next(t, "issue_assigned").stubborn()

	// The app learns at once that the link is gone, and the host only by its silence.
	host.Silence()
	w.patch(issue, object{"assigneeAgentId": noor.id})
	host.Cut()
	w.until(issue, "wait.kind", "earlier_run")
	taken := noor.next(t, "issue_assigned")
	select {
	case <-gone:
	default:
		t.Error("the task ran in two places at once")
	}
	taken.finish()
	w.until(issue, "status", "done")
	equal(t, listing(t, filepath.Join(w.dataDir, "remote-runs")), "")
}

func TestAKilledAppRemembersARunThatAHostMayStillHave(t *testing.T) {
	t.Parallel()
	host := startHost(t)
	p := startProcess(t, keychaintest.Start(t).Env())
	mara, noor := p.addPuppetIn(p.addHost(host)), p.addPuppet("Noor")
	issue := p.assign(mara.id, "")
	gone := mara.next(t, "issue_assigned").stubborn()
	host.Silence()
	p.patch(issue, object{"assigneeAgentId": noor.id})
	for range 2 {
		p.kill()
		p.start()
		p.until(issue, "wait.kind", "earlier_run")
	}

	// Its own agent can end it, and so neither that agent nor the next one has to wait.
	p.patch(issue, object{"assigneeAgentId": mara.id})
	receive(t, mara.runs)
	receive(t, gone)
	p.patch(issue, object{"assigneeAgentId": noor.id})
	receive(t, noor.runs).finish()
	p.until(issue, "status", "done")
}

func TestAnACPAgentOnAHostUsesItsFilesThere(t *testing.T) {
	t.Parallel()
	w, host, folder := startApp(t), startHost(t), t.TempDir()
	mara := w.addNativePuppet("Mara", object{"cwd": folder, "acpxPermissionMode": "approve-all"})
	w.patch("/agents/"+mara.id, object{"defaultEnvironmentId": w.addHost(host)})
	issue := w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	const content = "depth,café\n"
	there := filepath.Join(live.env["PWD"], "depths.csv")
	contains(t, there, host.Home)
	has(t, receive(t, live.begin("fs/read_text_file", object{"path": there})), object{"error.code": -32002})
	has(t, receive(t, live.begin("fs/write_text_file", object{"path": there, "content": content})), object{"error.message": ""})
	equal(t, gittest.Folder{Path: folder}.Read("depths.csv"), "")
	useTools(t, live).use("register_deliverable", object{
		"idempotencyKey": "csv", "contentRef": "depths.csv", "filename": "depths.csv", "title": "Depths", "contentType": "text/csv",
		"byteSize": len(content), "sha256": fmt.Sprintf("%x", sha256.Sum256([]byte(content))),
	})
	has(t, w.get(issue+"/attachments"), object{"0.byteSize": len(content)})
	w.post(live.route()+"/cancel", nil)
	w.settled(issue, 1)
	equal(t, gittest.Folder{Path: folder}.Read("depths.csv"), content)
}
