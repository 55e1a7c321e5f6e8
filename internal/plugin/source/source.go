// Package source fetches a plugin's package with npm, and reads its manifest.
package source

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/install"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/manifest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/programs"
	"github.com/paperclip-desktop/paperclip-desktop/internal/tether"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

const fetchTimeout = 2 * time.Minute

// Package is a plugin on disk.
type Package struct {
	// Root holds the manifest.
	Root string
	// Tree is all that its code may need to read. It is empty for a local folder, whose dependencies can be anywhere.
	Tree string
}

// Reader needs Node.js only for a plugin that is written for it.
type Reader struct {
	Programs *programs.Finder
	// Environment is the workers' own, so that the API does not take a manifest's code for the user.
	Environment environment.Environment
	// Patience is how long that code may run.
	Patience time.Duration
}

var (
	// These leave out whatever npm would take for a flag, a path, an address or a git repository.
	nameSyntax    = regexp.MustCompile(`^(@[a-z0-9][a-z0-9._-]*/)?[a-z0-9][a-z0-9._-]*$`)
	versionSyntax = regexp.MustCompile(`^[\w^~<>=*][\w^~<>=*.+| -]*$`)
	archiveName   = regexp.MustCompile(`(?i)\.(tgz|tar\.gz|tar)$`)
)

// InTree returns where npm puts a package.
func InTree(tree, name string) Package {
	return Package{Root: filepath.Join(tree, "node_modules", name), Tree: tree}
}

// Fetch installs a package into a new folder, with the user's own npm. It runs none of the package's scripts.
func (r Reader) Fetch(ctx context.Context, tree, name, version string) (Package, error) {
	if !nameSyntax.MatchString(name) || archiveName.MatchString(name) {
		return Package{}, fault.New(fault.Invalid, "%q is not the name of an npm package. For a folder, set isLocalPath.", text.Clip(name, 100))
	}
	if version = cmp.Or(version, "latest"); !versionSyntax.MatchString(version) || archiveName.MatchString(version) {
		return Package{}, fault.New(fault.Invalid, "%q is not a version, a range or a tag.", text.Clip(version, 100))
	}
	npm, err := r.Programs.Find(ctx, "npm", "")
	if err != nil {
		return Package{}, fault.New(fault.Refused, "Installing a plugin by name needs npm, which comes with Node.js, and this computer has none. %s", programs.GetNode).WithCode(programs.CodeNodeMissing)
	}
	if err := os.MkdirAll(tree, 0o700); err != nil {
		return Package{}, err
	}
	if err := os.WriteFile(filepath.Join(tree, "package.json"), []byte(`{"private":true}`), 0o600); err != nil {
		return Package{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, fetchTimeout, fault.New(fault.Refused, "npm did not finish installing %s within two minutes.", name))
	defer cancel()
	_, stderr, err := tether.Command{Path: npm, Dir: tree, Env: r.Programs.NPMVariables(ctx, npm), Args: []string{
		"install", "--prefix=" + tree, "--global=false", "--save", "--ignore-scripts", "--no-package-lock",
		"--no-audit", "--no-fund", "--no-update-notifier", "--no-color", "--loglevel=error",
		"--fetch-retry-mintimeout=500", "--fetch-retry-maxtimeout=2000", "--", name + "@" + version,
	}}.Output(ctx)
	if err != nil && ctx.Err() == nil {
		err = install.ExplainNPM(name, name+" "+version, stderr)
	}
	return InTree(tree, name), err
}

type packageFile struct {
	Version         string
	PaperclipPlugin struct{ Manifest string }
}

func (p Package) file() (file packageFile) {
	content, _ := readSmall(filepath.Join(p.Root, "package.json"))
	_ = json.Unmarshal(content, &file) // A Go plugin has none.
	return file
}

// Version is the npm package's own, which its manifest's often lags. It is empty if there is none.
func (p Package) Version() string { return p.file().Version }

// readSmall reads just enough to tell that a file is too large. It leaves out a byte order mark.
func readSmall(name string) ([]byte, error) {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil, cmp.Or(err, fs.ErrNotExist)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, manifest.MaxBytes+1))
	return bytes.TrimPrefix(content, []byte("\uFEFF")), err
}

// Read returns the package's checked manifest.
func (r Reader) Read(ctx context.Context, p Package) (manifest.Manifest, error) {
	if info, err := os.Stat(p.Root); errors.Is(err, fs.ErrPermission) {
		return manifest.Manifest{}, fault.New(fault.Refused, "You lack the permission to read the folder %s.", p.Root)
	} else if err != nil || !info.IsDir() {
		return manifest.Manifest{}, fault.New(fault.Refused, "There is no folder %s.", p.Root)
	}
	for _, name := range []string{p.file().PaperclipPlugin.Manifest, pluginsdk.ManifestFile, "dist/manifest.js", "manifest.js"} {
		if !filepath.IsLocal(name) {
			continue
		}
		path := filepath.Join(p.Root, name)
		encoded, err := readSmall(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return manifest.Manifest{}, fault.New(fault.Refused, "The plugin's manifest cannot be read: %v.", err)
		case manifest.IsScript(name):
			if encoded, err = r.evaluate(ctx, p, path); err != nil {
				return manifest.Manifest{}, err
			}
		}
		return manifest.Parse(encoded)
	}
	return manifest.Manifest{}, fault.New(fault.Refused,
		"This is not a plugin, or it is not built yet: it has no %s, and no manifest that its package.json names.", pluginsdk.ManifestFile)
}
