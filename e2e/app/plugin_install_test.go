package app_test

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

const (
	saveNote = `ask state.set '{"scopeKind":"instance","stateKey":"note","value":"kept"}'`
	readNote = `ask state.get '{"scopeKind":"instance","stateKey":"note"}'`
)

func TestALocalPluginIsInstalledTurnedOffAndRemoved(t *testing.T) {
	t.Parallel()
	w := startApp(t, quickRestarts)
	folder := rawFiles("lamp", object{"capabilities": []string{"plugin.state.read", "plugin.state.write", "ui.page.register"}, "jobs": nil}).
		writeTo(t, filepath.Join(t.TempDir(), `l'été "#1", 100%? $HOME`))
	link := filepath.Join(t.TempDir(), "link")
	check(t, os.Symlink(folder, link))

	has(t, w.post("/plugins/inspect", localOrigin(link)), object{"pluginKey": "lamp", "runtime": "executable", "installedId": "", "unsupportedCapabilities": `["ui.page.register"]`})
	unseen := object{"packageName": link, "isLocalPath": true, "acceptCapabilities": []string{"plugin.state.read"}}
	has(t, w.refused(http.StatusBadRequest, "plugin.state.write", "POST", "/plugins/install", unseen), object{"code": "new_capabilities"})
	has(t, w.get("/plugins"), object{"#": 0})

	p := w.installRaw(link)
	first := w.get(p.route)
	has(t, w.get("/plugins/"+id(first)), object{"packagePath": link})
	has(t, w.post("/plugins/inspect", localOrigin(folder)), object{"installedId": id(first)})
	w.refused(http.StatusBadRequest, "already installed", "POST", "/plugins/install", localOrigin(folder))
	p.run(saveNote)
	p.configure(w.company, object{"colour": "amber"})

	has(t, w.post(p.route+"/disable", object{"reason": "Too bright"}), object{"status": "disabled", "worker.status": "stopped"})
	equal(t, isRunning(first.Get("worker.pid")), false)
	w.stop()
	w.start()
	_, refusal := p.try(readNote)
	has(t, refusal, object{"code": "WORKER_UNAVAILABLE", "error": "Raw lamp is turned off."})
	has(t, w.post(p.route+"/enable", nil), object{"status": "ready", "lastError": ""})

	has(t, w.expect(http.StatusOK, "DELETE", p.route, nil), object{"status": "uninstalled", "worker.status": "stopped"})
	has(t, w.get("/plugins"), object{"#": 0})
	w.refused(http.StatusBadRequest, "was removed", "POST", p.route+"/enable", nil)
	p = w.installRaw(folder)
	has(t, w.get(p.route), object{"id": id(first)})
	has(t, p.run(readNote), object{"result": "kept"})
	p.logged("amber", "1")

	w.expect(http.StatusOK, "DELETE", p.route+"?purge=true", nil)
	w.expect(http.StatusNotFound, "GET", p.route, nil)
	p = w.installRaw(folder)
	equal(t, p.run(readNote).Get("result").Raw, "null")
	equal(t, w.get(p.route+"/config?companyId="+path.Base(w.company)).Raw, "null")
}

func TestWhatIsNoPluginIsRefusedAndLeavesNothing(t *testing.T) {
	t.Parallel()
	w := startApp(t, quickRestarts)
	refuse := func(words string, origin object) {
		t.Helper()
		w.refused(http.StatusBadRequest, words, "POST", "/plugins/install", origin)
	}
	for _, name := range []string{"--registry=x", "../up", "/absolute", "file:here", "owner/repository", "Upper", "a b", "pack.tgz", "@scope", " "} {
		refuse("is not the name of an npm package", object{"packageName": name})
	}
	for _, version := range []string{"-g", "file:..", "npm:other@1", "owner/repository", "pack.tgz", ".."} {
		refuse("is not a version", object{"packageName": "lamp", "version": version})
		refuse("is not", object{"packageName": "lamp@" + version})
	}
	refuse("full path", localOrigin("relative"))
	refuse("There is no folder", localOrigin(filepath.Join(t.TempDir(), "absent")))
	refuse("There is no folder", localOrigin(filepath.Join(w.dataDir, "paperclip.db")))

	written := filepath.Join(t.TempDir(), "written")
	for words, files := range map[string]tree{
		"not built yet":             {"package.json": `{"paperclipPlugin":{"manifest":"../manifest.js"}}`},
		"not a JSON object":         {pluginsdk.ManifestFile: `{"id":`},
		"larger than the limit":     {pluginsdk.ManifestFile: strings.Repeat(" ", 2<<20)},
		`no capability "fly"`:       rawFiles("lamp", object{"capabilities": []string{"fly"}}),
		"inside the plugin's":       rawFiles("lamp", object{"entrypoints": object{"worker": "../worker.sh"}}),
		"did not load: No wick.":    {"manifest.js": `throw new Error("No wick")`},
		"did not load: it gave no ": {"manifest.js": `process.exit(0)`},
		"restricted":                {"manifest.js": fmt.Sprintf(`require("node:fs").writeFileSync(%q, "")`, written)},
	} {
		refuse(words, localOrigin(files.writeTo(t, t.TempDir())))
	}
	_, err := os.Stat(written)
	equal(t, errors.Is(err, os.ErrNotExist), true)
	has(t, w.get("/plugins"), object{"#": 0})
	equal(t, w.pluginFolders(), 0)
}

func TestAManifestMayPrintButCannotActAsTheUser(t *testing.T) {
	t.Parallel()
	w := startApp(t, quickRestarts)
	folder := tree{
		"package.json": `{"type":"module"}`,
		"dist/base.js": "export default " + rawManifest("lamp", nil),
		"dist/manifest.js": fmt.Sprintf(`import base from "./base.js";
			console.log('{"id":"decoy"}');
			setInterval(() => {}, 1000);
			const reply = await fetch(%q).then((reply) => reply.status, () => "no network");
			export default { ...base, description: String(reply) };`, w.origin+"/api/companies"),
	}.writeTo(t, filepath.Join(t.TempDir(), "été #1, 100%?"))
	preview := w.post("/plugins/inspect", localOrigin(folder))
	has(t, preview, object{"pluginKey": "lamp"})
	// The newest versions of Node.js keep it off the network too.
	if reply := preview.Get("description").Str; reply != "no network" {
		equal(t, reply, "401")
	}
}

func TestAManifestOrAStartThatHangsIsGivenUp(t *testing.T) {
	t.Parallel()
	w := startApp(t, withPluginPolicy(func(policy *plugin.Policy) { policy.Start = 200 * time.Millisecond }))
	hanging := tree{"manifest.js": `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)`}
	w.refused(http.StatusBadRequest, "did not load within 200ms", "POST", "/plugins/install", localOrigin(hanging.writeTo(t, t.TempDir())))
	hanging = rawFiles("lamp", nil).with(tree{"start.sh": "sleep 600"})
	w.refused(http.StatusBadRequest, "did not answer initialize within 200ms", "POST", "/plugins/install", localOrigin(hanging.writeTo(t, t.TempDir())))
}

func TestAPluginThatDoesNotStartStaysWithItsError(t *testing.T) {
	t.Parallel()
	w := startApp(t, quickRestarts)
	p := rawPlugin{w: w, route: "/plugins/lamp", folder: t.TempDir()}
	p.write(tree{pluginsdk.ManifestFile: rawManifest("lamp", nil)})
	refusal := w.refused(http.StatusBadRequest, "may need to be built", "POST", "/plugins/install", localOrigin(p.folder))
	has(t, w.get(p.route), object{"id": refusal.Get("details.pluginId").Str, "status": "error", "lastError": refusal.Get("error").Str})

	enable := func(words string) {
		t.Helper()
		w.refused(http.StatusBadRequest, words, "POST", p.route+"/enable", nil)
		contains(t, w.get(p.route+"/health").Get("checks.0.message").Str, words)
	}
	p.write(tree{"worker.sh": rawWorker, "start.sh": "echo 'No oil' >&2; exit 3"})
	enable("exited with code 3. It last printed:\nNo oil")
	check(t, os.Chmod(filepath.Join(p.folder, "worker.sh"), 0o644))
	enable("is not executable")
	check(t, os.Chmod(filepath.Join(p.folder, "worker.sh"), 0o755))

	// Saving its settings is another try.
	p.write(tree{"start.sh": "", "config.sh": "echo 'Wrong oil' >&2; exit 4"})
	p.configure(w.company, object{"oil": "olive"})
	contains(t, w.get(p.route).Get("lastError").Str, "Wrong oil")
	p.write(tree{"config.sh": ""})
	p.configure(w.company, object{"oil": "paraffin"})
	has(t, w.get(p.route), object{"status": "ready", "lastError": ""})
}

func TestAnEditedLocalPluginWaitsForConsent(t *testing.T) {
	t.Parallel()
	w := startApp(t, quickRestarts)
	p := w.addRawPlugin("lamp", nil)
	p.write(tree{pluginsdk.ManifestFile: rawManifest("lamp", object{"version": "1.1.0", "capabilities": []string{"issues.read"}, "jobs": nil})})
	has(t, w.refused(http.StatusBadRequest, "issues.read", "POST", p.route+"/upgrade", nil), object{"details.added.0.words": "Read tasks"})
	has(t, w.get(p.route), object{"status": "ready", "version": "1.0.0"})

	w.stop()
	w.start()
	has(t, w.until(p.route, "status", "upgrade_pending"), object{"version": "1.0.0"})
	w.refused(http.StatusBadRequest, "issues.read", "POST", p.route+"/enable", nil)
	has(t, w.post(p.route+"/upgrade", object{"acceptCapabilities": []string{"issues.read"}}), object{"status": "ready", "version": "1.1.0"})
	has(t, p.run(readNote), object{"error.code": -32001})
	has(t, w.get(p.route+"/jobs"), object{"#": 0})

	p.write(tree{pluginsdk.ManifestFile: rawManifest("torch", nil)})
	w.refused(http.StatusBadRequest, `now has the id "torch"`, "POST", p.route+"/enable", nil)
}

// servePackages is a registry of packages by name and version. It returns npm's setting for it.
func servePackages(t *testing.T, packages map[string]map[string]tree) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		name, archived, _ := strings.Cut(request.URL.Path[1:], "/-/")
		if packages[name] == nil {
			http.NotFound(reply, request)
			return
		}
		if archived == "" {
			versions := object{}
			for version, files := range packages[name] {
				described := object{"dist": object{"tarball": "http://" + request.Host + "/" + name + "/-/" + version + ".tgz"}}
				_ = json.Unmarshal([]byte(files["package.json"]), &described)
				versions[version] = described
			}
			_ = json.NewEncoder(reply).Encode(object{"name": name, "versions": versions, "dist-tags": object{"latest": "1.0.0"}})
			return
		}
		zipped := gzip.NewWriter(reply)
		defer zipped.Close()
		archive := tar.NewWriter(zipped)
		defer archive.Close()
		for file, content := range packages[name][strings.TrimSuffix(archived, ".tgz")] {
			_ = archive.WriteHeader(&tar.Header{Name: "package/" + file, Mode: 0o755, Size: int64(len(content))})
			_, _ = archive.Write([]byte(content))
		}
	}))
	t.Cleanup(server.Close)
	return "npm_config_registry=" + server.URL
}

func TestAPluginFromNPMIsUpgradedRolledBackMovedAndFetchedAgain(t *testing.T) {
	t.Parallel()
	scriptRan := filepath.Join(t.TempDir(), "ran")
	release := func(version string, files tree) tree {
		return files.with(tree{
			"package.json": fmt.Sprintf(`{"name":"@maps/lamp","version":%q,"dependencies":{"wick":"1"},"scripts":{"postinstall":"touch %s"}}`, version, scriptRan),
			"act.sh":       `result='"` + version + `"'`,
		})
	}
	wider := object{"version": "2.0.0", "capabilities": []string{"jobs.schedule", "http.outbound"}}
	registry := servePackages(t, map[string]map[string]tree{
		"wick": {"1.0.0": {"package.json": `{"name":"wick","version":"1.0.0"}`, "index.js": "module.exports = " + rawManifest("lamp", nil)}},
		"@maps/lamp": {
			"1.0.0": release("1.0.0", tree{"manifest.js": `module.exports = require("wick")`, "worker.sh": rawWorker}),
			"2.0.0": release("2.0.0", rawFiles("lamp", wider)),
			"3.0.0": release("3.0.0", rawFiles("lamp", wider).with(tree{"start.sh": "exit 9"})),
		},
	})
	p := startProcess(t, registry)
	const route = "/plugins/lamp"
	serves := func(version string) {
		t.Helper()
		has(t, p.post(route+"/actions/act", nil), object{"data": version})
		equal(t, p.pluginFolders(), 1)
	}
	p.refused(http.StatusBadRequest, "does not have absent latest", "POST", "/plugins/install", object{"packageName": "absent"})
	has(t, p.post("/plugins/inspect", object{"packageName": "@maps/lamp@^2"}), object{"packageName": "@maps/lamp", "packageVersion": "2.0.0"})
	equal(t, p.pluginFolders(), 0)
	has(t, p.post("/plugins/install", object{"packageName": "@maps/lamp"}), object{"status": "ready", "packagePath": ""})
	serves("1.0.0")

	p.refused(http.StatusBadRequest, "http.outbound", "POST", route+"/upgrade", object{"version": "2.0.0"})
	serves("1.0.0")
	consent := func(version string) object {
		return object{"version": version, "acceptCapabilities": []string{"http.outbound"}}
	}
	p.refused(http.StatusBadRequest, "the old one stays. Its worker exited with code 9", "POST", route+"/upgrade", consent("3.0.0"))
	serves("1.0.0")
	lacks(t, p.get(route).Raw, "http.outbound")
	has(t, p.post(route+"/upgrade", consent("2.0.0")), object{"version": "2.0.0"})
	serves("2.0.0")
	equal(t, p.get("/instance/storage").Get(`shares.#(kind=="plugins").bytes`).Int() > 0, true)
	_, err := os.Stat(scriptRan)
	equal(t, errors.Is(err, os.ErrNotExist), true)

	backup := filepath.Base(p.backUp())
	p.stop()
	check(t, os.Rename(p.dataDir, p.dataDir+" moved"))
	p.dataDir += " moved"
	p.start()
	serves("2.0.0")

	p.stop()
	backup, p.dataDir = filepath.Join(p.dataDir, "backups", backup), filepath.Join(t.TempDir(), "elsewhere")
	p.command(0, "restore", backup)
	p.start()
	contains(t, p.until(route, "status", "error").Get("lastError").Str, "Upgrade it to fetch them again")
	has(t, p.post(route+"/upgrade", object{"version": "2.0.0"}), object{"status": "ready"})
	serves("2.0.0")
	p.expect(http.StatusOK, "DELETE", route, nil)
	equal(t, p.pluginFolders(), 0)
}

func TestAStartClearsAwayACutInstallButNoFolderOfTheUsers(t *testing.T) {
	t.Parallel()
	w := startApp(t, func(w *world) {
		tree{"plugins/" + store.NewID() + "/package.json": "{}"}.writeTo(t, w.dataDir)
		rawFiles("lamp", nil).writeTo(t, filepath.Join(w.dataDir, "plugins", "mine"))
	})
	w.stop()
	equal(t, w.pluginFolders(), 1)
	_, err := os.Stat(filepath.Join(w.dataDir, "plugins", "mine", "worker.sh"))
	check(t, err)
}

func TestWithNoUsableNodeOnlyPluginsThatNeedItAreRefused(t *testing.T) {
	t.Parallel()
	tools := tree{"node": "#!/bin/sh\necho v18.19.0"}.writeTo(t, t.TempDir())
	p := startProcess(t, "PATH="+tools+":/usr/bin:/bin")
	for _, files := range []tree{
		{"manifest.js": "module.exports = {}"},
		rawFiles("script", object{"entrypoints": object{"worker": "worker.js"}}).with(tree{"worker.js": ""}),
	} {
		refusal := p.refused(http.StatusBadRequest, "has version 18.19.0. Install Node.js", "POST", "/plugins/install", localOrigin(files.writeTo(t, t.TempDir())))
		has(t, refusal, object{"code": "node_missing"})
	}
	equal(t, p.addRawPlugin("lamp", nil).run("result=1").Raw, "1")
}
