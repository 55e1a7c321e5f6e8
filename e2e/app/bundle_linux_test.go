package app_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain/keychaintest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// unzip returns the names of an archive's files, and all that is in them.
func unzip(t *testing.T, content []byte) (names, all string) {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	check(t, err)
	for _, file := range archive.File {
		text, err := fs.ReadFile(archive, file.Name)
		check(t, err)
		names, all = names+file.Name+" ", all+string(text)
	}
	return names, all
}

func TestASupportBundleHoldsNoCanary(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	env := []string{keychaintest.Start(t).Env(), "PATH=/usr/bin:/bin", "HOME=" + s.home}
	p := startProcess(t, env...)
	p.home = s.home
	s = beside(p, env...)
	p.connect(provider.Anthropic)
	agentID := p.addAgent("Mara", "process", object{"command": "true", "env": object{"REGION": "plum variable", "ZONE": object{"type": "plain", "value": "fig variable"}}})
	token := p.create("/agents/"+agentID+"/keys", nil).Get("token").Str
	p.create(p.company+"/secrets", object{"name": "Deploy", "value": "pear secret"})
	issue := p.addIssue(object{"title": "Quince <title>", "description": "First line\nmedlar description"})
	p.create(issue+"/comments", object{"body": "damson comment"})
	private := []string{canary, token, "plum variable", "fig variable", "pear secret", "Quince <title>", "medlar description", "damson comment", s.home + "/notes"}

	// No known error logs such things, so this stands in for one that will.
	log, err := os.OpenFile(filepath.Join(p.dataDir, "logs", "app.log"), os.O_APPEND|os.O_WRONLY, 0)
	check(t, err)
	for _, value := range private {
		slog.New(slog.NewJSONHandler(log, nil)).Error("a request failed", "error", "while saving "+value+": disk I/O error")
	}
	_, err = log.WriteString("not a record: Quince\n")
	check(t, errors.Join(err, log.Close()))

	response, err := http.Get(p.origin + "/api/instance/support-bundle")
	check(t, err)
	defer response.Body.Close()
	downloaded, err := io.ReadAll(response.Body)
	check(t, err)
	contains(t, response.Header.Get("Content-Disposition"), "attachment; filename=paperclip-support-")
	file := filepath.Join(t.TempDir(), "bundle.zip")
	s.doctor("--bundle", file)
	saved, err := os.ReadFile(file)
	check(t, err)

	for _, bundle := range [][]byte{downloaded, saved} {
		names, all := unzip(t, bundle)
		equal(t, names, "app.log doctor.json doctor.txt instance.json ")
		for _, word := range []string{canary, token, "plum", "fig v", "pear", "Quince", "medlar", "damson", filepath.Base(s.home), "Mara", "Lantern"} {
			lacks(t, all, word)
		}
		equal(t, strings.Count(all, ": disk I/O error"), len(private))
		for _, part := range []string{"INFO the app started", "~/notes", `"comments": 1`, `"runLogDays": 90`, `"sqlite": "3.`, "accepts its key"} {
			contains(t, all, part)
		}
	}
	said, _ := s.command("doctor", "--bundle", file).CombinedOutput()
	contains(t, string(said), "exists already")
}

func TestASupportBundleTellsOfAStartThatFailed(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	s.write("données #1/paperclip.db", strings.Repeat("junk", 2000))
	contains(t, s.serve(), "damaged")
	folder := t.TempDir()
	s.doctor("--bundle", folder)
	files, err := filepath.Glob(filepath.Join(folder, "paperclip-support-*.zip"))
	check(t, err)
	equal(t, len(files), 1)
	saved, err := os.ReadFile(files[0])
	check(t, err)
	_, all := unzip(t, saved)
	contains(t, all, "the app did not start")
	contains(t, all, "FAILED   Database")
	lacks(t, all, filepath.Base(s.home))
}
