// Package source fetches a plugin's package with npm, and reads its manifest.
package source

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/install"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/manifest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/programs"
	"github.com/paperclip-desktop/paperclip-desktop/internal/tether"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

const (
	fetchTimeout = 2 * time.Minute
	readTimeout  = 15 * time.Second
)

// Package is a plugin on disk.
type Package struct {
	// Root holds the manifest.
	Root string
	// Tree is all that its code may need to read. It is empty for a local folder, whose dependencies can be anywhere.
	Tree string
}

// Reader needs Node.js only for a plugin that is written for it.
type Reader struct{ Programs *programs.Finder }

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

// printManifest marks its line, since the module may print too.
const printManifest = `const [file, mark] = process.argv.slice(1);
import(require("node:url").pathToFileURL(file).href).then(
  (module) => process.stdout.write("\n" + mark + JSON.stringify(module.default ?? module) + "\n", () => process.exit(0)),
  (error) => process.stderr.write("\n" + mark + String(error?.message ?? error), () => process.exit(1)));`

// evaluate runs a manifest that is code, before the user has agreed to anything. So Node.js is told
// to let it write no file and start no program, and it is given no variables.
func (r Reader) evaluate(ctx context.Context, p Package, path string) ([]byte, error) {
	node, err := r.Programs.Node(ctx)
	if err != nil {
		return nil, err
	}
	readable := "*"
	// Node.js would take these two characters for its own syntax.
	if tree, err := filepath.EvalSymlinks(p.Tree); err == nil && p.Tree != "" && !strings.ContainsAny(tree, ",*") {
		readable = tree
		path, _ = filepath.EvalSymlinks(path)
	}
	flag := "--permission"
	if !node.AtLeast(23, 5) && (node.Major != 22 || !node.AtLeast(22, 13)) {
		flag = "--experimental-permission"
	}
	ctx, cancel := context.WithTimeoutCause(ctx, readTimeout, fault.New(fault.Refused, "The plugin's manifest did not load within %.0f seconds.", readTimeout.Seconds()))
	defer cancel()
	mark := rand.Text()
	stdout, stderr, err := tether.Command{
		Path: node.Path, Args: []string{flag, "--allow-fs-read=" + readable, "--no-warnings", "-e", printManifest, path, mark},
		Dir: p.Root, Env: node.Variables, Keep: 2 * manifest.MaxBytes,
	}.Output(ctx)
	if _, printed, found := strings.Cut(stdout, "\n"+mark); found && err == nil {
		line, _, _ := strings.Cut(printed, "\n")
		return []byte(line), nil
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if _, reason, found := strings.Cut(stderr, mark); found {
		stderr = reason
	}
	return nil, fault.New(fault.Refused, "The plugin's manifest did not load: %s", text.Sentence(cmp.Or(text.Line(stderr, 500), fmt.Sprint(cmp.Or(err, errPrintedNothing)))))
}

var errPrintedNothing = errors.New("it gave no value, or one larger than the limit of 1 MB")
