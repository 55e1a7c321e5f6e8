package outpost

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/tether"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	versionTimeout = time.Minute
	installTimeout = 15 * time.Minute
)

func entries(variables map[string]string) (all []string) {
	for name, value := range variables {
		all = append(all, name+"="+value)
	}
	return all
}

// provide returns a program's path. One that is missing, or is not the version that the app was
// tested with, is installed beside the outpost, and the computer's own is left alone.
func (s *server) provide(ctx context.Context, program Program, folder string, notices io.Writer) (string, error) {
	own, err := s.search.Find(ctx, program.Command, folder)
	if program.Package == "" {
		if err != nil {
			return "", fault.New(fault.Refused, "The program %q is not installed there.", text.Clip(program.Command, 200))
		}
		return own, nil
	}
	if err := s.checkNode(ctx, program); err != nil {
		return "", err
	}
	home := filepath.Join(s.info.Base, "programs", program.Command+"-"+program.Version)
	installed := filepath.Join(home, "node_modules", ".bin", program.Command)
	if _, err := os.Stat(installed); err == nil {
		return installed, nil
	}
	has := "is not installed there"
	if err == nil {
		said := s.version(ctx, own)
		if slices.Contains(strings.Fields(said), program.Version) {
			return own, nil
		}
		has = fmt.Sprintf("is needed, and the one there says %q", text.Line(said, 100))
	}
	npm, err := s.search.Find(ctx, "npm", "")
	if err != nil {
		return "", fault.New(fault.Refused, "%s %s %s. Install that version, or install npm so that the app can.", program.Name, program.Version, has)
	}
	_, _ = fmt.Fprintf(notices, "Installing %s %s there…", program.Name, program.Version)
	return installed, s.install(ctx, npm, program, home)
}

func (s *server) version(ctx context.Context, path string) string {
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	stdout, _, _ := tether.Command{Path: path, Args: []string{"--version"}, Dir: "/", Env: entries(s.variables(ctx))}.Output(ctx)
	return strings.TrimSpace(stdout)
}

func (s *server) checkNode(ctx context.Context, program Program) error {
	if program.Node == 0 {
		return nil
	}
	var major int
	has := "none"
	if node, err := s.search.Find(ctx, "node", ""); err == nil {
		has = text.Line(s.version(ctx, node), 100)
		_, _ = fmt.Sscanf(has, "v%d", &major)
	}
	if major < program.Node {
		return fault.New(fault.Refused, "%s needs Node.js %d or later, and that computer has %s.", program.Name, program.Node, has)
	}
	return nil
}

// install works in a folder of its own, so that two runs can do it at once.
func (s *server) install(ctx context.Context, npm string, program Program, home string) error {
	if err := os.MkdirAll(filepath.Dir(home), 0o700); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(home), ".partial-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	manifest, err := json.Marshal(map[string]any{
		"private": true, "dependencies": map[string]string{program.Package: program.Version}, "allowScripts": map[string]bool{program.Package: true},
	})
	if err == nil {
		err = os.WriteFile(filepath.Join(staging, "package.json"), manifest, 0o600)
	}
	if err != nil {
		return err
	}
	optional := "--include=optional"
	if program.Lean {
		optional = "--omit=optional"
	}
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	_, stderr, err := tether.Command{Path: npm, Dir: staging, Env: entries(s.variables(ctx)), Args: []string{
		"install", "--prefix=" + staging, "--global=false", optional, "--bin-links", "--no-package-lock", "--no-audit", "--no-fund",
		"--no-update-notifier", "--no-color", "--loglevel=error", "--fetch-retry-mintimeout=500", "--fetch-retry-maxtimeout=2000",
	}}.Output(ctx)
	if err != nil {
		return fault.New(fault.Refused, "npm could not install %s %s there: %s", program.Name, program.Version, text.Sentence(text.Line(stderr+" "+err.Error(), 400)))
	}
	if !slices.Contains(strings.Fields(s.version(ctx, filepath.Join(staging, "node_modules", ".bin", program.Command))), program.Version) {
		return fault.New(fault.Refused, "npm installed %s %s there, but it does not run.", program.Name, program.Version)
	}
	if err := os.Rename(staging, home); err != nil && !os.IsExist(err) {
		return err
	}
	return nil
}
